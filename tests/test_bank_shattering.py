"""The shattering questions count by argument; these tests count by trying hypotheses."""

import re
from itertools import combinations, product
from pathlib import Path

import numpy as np
import pytest

from softmark import Course
from softmark.quiz import Figure, load_questions

ANGLES = np.linspace(0, 2 * np.pi, 360) + 0.001
DIRECTIONS = np.column_stack([np.cos(ANGLES), np.sin(ANGLES)])


@pytest.fixture(scope="module")
def bank():
    return load_questions(Course(Path(__file__).parents[1]))


def labelings_by_lines(points):
    orders = np.argsort(DIRECTIONS @ points.T).tolist()
    return len({frozenset(order[:cut]) for order in orders for cut in range(len(points) + 1)})


def test_lines_give_the_keyed_labelings_to_the_plotted_points(bank):
    for seed in range(40):
        variant = bank["line_shatters_points"].draw(seed)
        figures = [block for block in variant.body if isinstance(block, Figure)]
        sets = [np.array(re.findall(r"\((\d), (\d)\)", figure.alt), dtype=int) for figure in figures]
        counts = [labelings_by_lines(points) for points in sets]
        shattered, count = variant.parts
        assert shattered.answer == tuple(i for i in range(4) if counts[i] == 2 ** len(sets[i]))
        assert count.answer == (counts[int(re.search(r"set (\d)", count.prompt)[1]) - 1],)


def labelings_on_a_line(description, n):
    everything = frozenset(range(n))
    rays = {frozenset(range(start, n)) for start in range(n + 1)}
    intervals = {frozenset(range(*ends)) for ends in combinations(range(n + 1), 2)} | {frozenset()}
    if "two intervals" in description:
        return {one | other for one, other in product(intervals, repeat=2)}
    found = intervals if "one interval" in description else rays
    return found | {everything - ones for ones in found} if "either" in description else found


def test_growth_functions_match_the_class_as_it_is_described(bank):
    for seed in range(25):
        variant = bank["growth_on_a_line"].draw(seed)
        *counts, break_point = variant.parts
        for part in counts:
            n = int(re.search(r"\d+", part.prompt)[0])
            assert part.answer == (len(labelings_on_a_line(variant.text, n)),)
        least = next(n for n in range(1, 9) if len(labelings_on_a_line(variant.text, n)) < 2**n)
        assert break_point.answer == (least,)
