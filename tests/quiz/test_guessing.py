"""The multiple-choice form must not give its answer away."""

import numpy as np
import pytest

from guessing import win_rates
from softmark import Course, question
from softmark.quiz import load_questions
from softmark.quiz.multiple_choice import as_multiple_choice
from support import ROOT


@question
def off_by_one(q):
    n = q.rng.integers(20, 900)
    q.ask_count(f"{n}?", n, mistakes={"One more.": n + 1, "One less.": n - 1, "Twice.": 2 * n})


@question
def one_entry_wrong(q):
    x = q.rng.integers(10, 90, size=3)
    q.ask_count(f"{x}?", x, mistakes={f"entry_{i}: Look again.": x + 2 * np.eye(3)[i] for i in range(3)})


@question
def chances(q):
    p = q.rng.decimals(0.05, 0.95, 0.01)
    q.ask(f"{p}?", p, mistakes={"Squared.": p * p, "Halved.": p / 2, "Complement.": 1 - p})


@question
def mistakes_leave_things_out(q):
    c = q.rng.integers(2, 10)
    mistakes = {"No weights.": f"{c} (1 - z .* z)", "No slope.": f"{c} a"}
    q.ask_formula("?", f"{c} (a .* (1 - z .* z))", {"a": ("m",), "z": ("m",)}, mistakes=mistakes)


@question
def most_changes_are_right_too(q):
    """With y = 1 or -1, squaring y changes nothing here, and dividing by it is multiplying."""
    c = q.rng.integers(2, 10)
    q.ask_formula("?", f"{c} abs(y x)", {"x": (), "y": ()}, within={"y": [-1, 1]}, mistakes={"No.": "x"})
    q.ask_any("?", c, lambda x: None if x > 0 else "Not positive.", mistakes={"No.": -c})


@pytest.mark.parametrize("asked", [off_by_one, one_entry_wrong, chances], ids=lambda one: one.name)
def test_no_rule_of_thumb_does_much_better_than_chance(asked):
    (rates,) = win_rates(asked, 300)
    assert max(rates.values()) < 0.42, rates.most_common(3)


def test_a_known_mistake_is_always_on_offer_and_no_decoy_is_impossible():
    for seed in range(100):
        (part,) = as_multiple_choice(chances, chances.draw(seed), seed).parts
        assert part.mistakes and all(0 < float(option.strip("$")) < 1 for option in part.options)


def test_a_formula_does_not_stand_out_by_its_length():
    (rates,) = win_rates(mistakes_leave_things_out, 100)
    assert max(rates.values()) < 0.42, rates.most_common(3)


def test_no_decoy_divides_a_power_by_its_own_base():
    @question
    def square(q):
        q.ask_formula("?", "3 x^2", {"x": ()}, mistakes={"No factor.": "x^2"})

    drawn = (as_multiple_choice(square, square.draw(seed), seed) for seed in range(40))
    assert not [option for one in drawn for option in one.parts[0].options if "x^{2}}{x}" in option]


def test_no_other_option_would_earn_marks_if_it_were_typed():
    bank = load_questions(Course(ROOT)).values()
    for asked, seed in [*((one, 0) for one in bank), *((most_changes_are_right_too, n) for n in range(20))]:
        typed = asked.draw(seed)
        for part, choice in zip(typed.parts, as_multiple_choice(asked, typed, seed, every=False).parts):
            if part.is_exported_as_choice:
                right = [part.accepts(part.read(option.strip("$"))) for option in choice.options]
                assert right == [index in choice.answer for index in range(len(right))], choice.options
