"""Small sets of points with whole coordinates."""

import numpy as np

from softmark.quiz import table

NAMES = "ABCDEFGH"


def on_a_line(q, n, high):
    """(n,) different whole numbers from 1 to `high`, in order."""
    return np.array(sorted(q.rng.sample(range(1, high + 1), n)))


def on_a_grid(q, n, high):
    """(n, 2) different points, with coordinates from 1 to `high`."""
    return np.column_stack(np.divmod(q.rng.sample(range(high * high), n), high)) + 1


def point_table(rows):
    """A column for each point; `rows` is {heading: values}."""
    n = len(next(iter(rows.values())))
    return table(["point", *NAMES[:n]], [[heading, *values] for heading, values in rows.items()])


def named(chosen):
    """The names of the points at which a mask is true."""
    return [name for name, taken in zip(NAMES, chosen) if taken]
