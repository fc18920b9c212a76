"""A scatter plot of two classes."""

from softmark.quiz import Plot, vec


def labelled_plot(X, positive, span, size=260, title=""):
    """The rows of X on square axes over `span`: a plus where `positive` is true, and otherwise a ring."""
    pluses, rings = sorted(X[positive].tolist()), sorted(X[~positive].tolist())
    alt = f"Positive points {', '.join(map(vec, pluses))}; negative points {', '.join(map(vec, rings))}."
    alt = f"{title}. {alt}" if title else alt
    plot = Plot(alt, x=span, y=span, xlabel="x₁", ylabel="x₂", step=1, size=(size, size), title=title)
    plot.points(pluses, "plus")
    plot.points(rings, "ring")
    return plot
