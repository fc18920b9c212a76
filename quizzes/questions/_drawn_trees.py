"""Decision trees that are made up at random, to be drawn and read."""

from typing import Any, NamedTuple

from softmark.quiz import Diagram, num

MARGIN = 2  # a threshold keeps this far from the sides of its region, so that the region can hold a label


class Split(NamedTuple):
    """An inner node. A leaf is just its value."""

    feature: int
    threshold: int
    left: Any
    right: Any

    def __str__(self):
        return f"x{chr(ord('₁') + self.feature)} ≥ {self.threshold}"

    @property
    def test(self):
        return rf"$x_{self.feature + 1} \ge {self.threshold}$"


def random_tree(q, leaves, region, above=None):
    """A tree whose leaves can all be reached within `region`, {feature: (low, high)}.

    No node tests the same feature as the one `above` it.
    """
    if len(leaves) == 1:
        return leaves[0]
    feature = q.rng.choice([j for j in region if j != above])
    (low, high), fewest = region[feature], max(1, len(leaves) // 3)
    q.require(high - low >= 2 * MARGIN)
    threshold = q.rng.integers(low + MARGIN, high - MARGIN + 1)
    cut = q.rng.integers(fewest, len(leaves) - fewest + 1)
    left = random_tree(q, leaves[:cut], region | {feature: (low, threshold)}, feature)
    right = random_tree(q, leaves[cut:], region | {feature: (threshold, high)}, feature)
    return Split(feature, threshold, left, right)


def splits_of(tree):
    return [tree, *splits_of(tree.left), *splits_of(tree.right)] if isinstance(tree, Split) else []


def leaves_of(tree):
    return leaves_of(tree.left) + leaves_of(tree.right) if isinstance(tree, Split) else [tree]


def walk(tree, x):
    """The nodes that `x` visits, from the root to its leaf."""
    if not isinstance(tree, Split):
        return [tree]
    return [tree, *walk(tree.right if x[tree.feature] >= tree.threshold else tree.left, x)]


def walk_in_words(tree, x):
    *splits, leaf = walk(tree, x)
    answers = (f"{node.test}? {'Yes' if x[node.feature] >= node.threshold else 'No'}." for node in splits)
    return f"{' '.join(answers)} The leaf is ${num(leaf)}$."


def draw_tree(tree, label=str, branches=("no", "yes"), title="", width=66):
    """Leaves are shaded, and stand `width` pixels apart."""

    def described(node):
        if not isinstance(node, Split):
            return f"leaf {label(node)}"
        sides = zip(branches if any(branches) else ("left", "right"), (node.left, node.right))
        return f"{label(node)} ({'; '.join(f'{side}: {described(child)}' for side, child in sides)})"

    def place(node, path, first_column):
        """Draw `node` midway above its children, and return its column."""
        if not isinstance(node, Split):
            diagram.node(path, first_column, len(path), label(node), shaded=True)
            return first_column
        left = place(node.left, (*path, 0), first_column)
        right = place(node.right, (*path, 1), first_column + len(leaves_of(node.left)))
        diagram.node(path, (left + right) / 2, len(path), label(node), shape="box")
        for side, branch in enumerate(branches):
            diagram.edge(path, (*path, side), branch, arrow=False)
        return (left + right) / 2

    alt = f"{title or 'A tree'}, from the root: {described(tree)}."
    diagram = Diagram(alt, spacing=(width, 74 if any(branches) else 54), title=title)
    place(tree, (), 0)
    return diagram
