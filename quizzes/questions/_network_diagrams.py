"""Pictures of networks."""

from itertools import pairwise

from softmark.quiz import Diagram, vec


def signed(weight):
    """With its sign and a margin, since an edge that runs up to a bare digit looks like a minus."""
    return f" {weight:+} ".replace("-", "−")


def network_diagram(W, v, b=None, c=None):
    """Two inputs, a hidden layer with weights W and biases b, and one output with weights v and bias c."""
    units = range(len(v))
    alt = " ".join(
        f"Hidden unit h{j + 1} has weights {vec(W[:, j])} from x1 and x2"
        + ("." if b is None else f", and bias {b[j]}.")
        for j in units
    )
    alt += f" The output g has weights {vec(v)} from the hidden units" + (
        "." if c is None else f", and bias {c}."
    )
    diagram, middle = Diagram(alt, spacing=(230, 90)), (len(v) - 1) / 2

    def labelled(name, bias):
        return name if bias is None else f"{name}\nb = {bias}".replace("-", "−")

    diagram.node("g", 1.8, middle, labelled("g", c))
    for i in range(2):
        diagram.node(("x", i), 0, middle + (i - 0.5) * 1.4, "x" + "₁₂"[i])
    for j in units:
        diagram.node(j, 1, j, labelled("h" + "₁₂₃"[j], None if b is None else b[j]), shaded=True)
        diagram.edge(j, "g", signed(v[j]))
        for i in range(2):
            diagram.edge(("x", i), j, signed(W[i, j]), along=0.25)
    return diagram


def stack_diagram(boxes):
    """Layers from left to right, each a box of text."""
    alt = "In order: " + "; ".join(box.replace("\n", ", ") for box in boxes) + "."
    diagram = Diagram(alt, spacing=(128, 80))
    for place, box in enumerate(boxes):
        diagram.node(place, place, 0, box, shape="box", shaded=place > 0)
    for start, end in pairwise(range(len(boxes))):
        diagram.edge(start, end)
    return diagram
