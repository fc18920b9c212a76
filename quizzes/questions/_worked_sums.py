"""Arithmetic and lists, written out for worked solutions and alt text."""

from softmark.quiz import approx, vec

from ._written_out import dot_terms, sum_terms


def weighted_sum(weights, values):
    """0.8 · 3 + 0.2 · (−1), without the terms of weight zero."""
    return dot_terms([w for w in weights if w], [v for w, v in zip(weights, values) if w]) or "0"


def mean_of(values):
    """(3 + 4) / 2 = 3.5; a lone value stands as it is."""
    if len(values) < 2:
        return approx(sum(values))
    return rf"\frac{{{sum_terms(values)}}}{{{len(values)}}} {equals(sum(values) / len(values))}"


def equals(value):
    """The end of a calculation: "= 2.5" where four places are exact, and "≈ 0.3333" where not."""
    sign = "=" if abs(round(value, 4) - value) < 1e-9 else r"\approx"
    return f"{sign} {approx(value)}"


def in_words(items):
    """A, B and C."""
    *most, last = [str(item) for item in items] or ["none"]
    return f"{', '.join(most)} and {last}" if most else last


def coordinates(points):
    return in_words(map(vec, points))
