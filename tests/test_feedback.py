"""What a student is told."""

import re

import numpy as np
import pytest

from small_course import answers, edit, make_course
from softmark import Course
from support import ROOT, grade, softmark, write
from tour_answers import SLIPS, STYLES, VECTORISED, slip, tour

EXERCISES = Course(ROOT).assignment("tour").exercises
BY_INDEX = "{0: theta, 1: y_mean - x_mean @ theta}"


@pytest.fixture(scope="module")
def tour_reports(tmp_path_factory):
    files = {f"{name}.py": tour(style) for name, style in STYLES.items()}
    files |= {f"{mistake}.py": tour(**{exercise: slip(exercise, mistake)}) for exercise, mistake in SLIPS}
    # Like a known mistake on most cases, but not on all.
    nearly = slip("ridge_fit", "lam_without_n").replace("+ lam *", "+ (lam if n > d else 2 * lam) *")
    files["nearly.py"] = tour(ridge_fit=nearly)
    ridge, conv = VECTORISED["ridge_fit"], VECTORISED["conv2d"]
    files["reordered.py"] = tour(
        ridge_fit=ridge.replace("theta, y_mean - x_mean @ theta", "y_mean - x_mean @ theta, theta"),
        conv2d=conv.replace("stride, pad):", "pad, stride):\n    print('stride', stride)"),
        softmax=VECTORISED["softmax"].replace("    return", "    breakpoint()\n    return"),
    )
    files["by_index.py"] = tour(ridge_fit=ridge.replace("theta, y_mean - x_mean @ theta", BY_INDEX))
    gain = VECTORISED["information_gain"]
    files["other_error.py"] = tour(
        information_gain=gain.replace("    p = ", "    math.sqrt(min(labels))\n    p = ") + "import math"
    )
    return grade("tour", write(tmp_path_factory.mktemp("class"), files))


def test_every_known_mistake_of_the_tour_has_been_rewritten():
    assert set(SLIPS) == {(name, known.name) for name, found in EXERCISES.items() for known in found.mistakes}


@pytest.mark.parametrize("style", STYLES)
def test_right_answers_get_full_marks_and_no_hint(tour_reports, style):
    items = tour_reports[style]["items"].values()
    assert [(item["score"], item["mistake"], item["message"]) for item in items] == [(3, None, "")] * 6


@pytest.mark.filterwarnings("ignore::RuntimeWarning", "ignore::PendingDeprecationWarning")
@pytest.mark.parametrize(("exercise", "mistake"), SLIPS)
def test_a_known_mistake_gets_its_own_hint_and_a_call_that_shows_it(tour_reports, exercise, mistake):
    report = tour_reports[mistake]
    item = report["items"][exercise]
    hint = next(known.hint for known in EXERCISES[exercise].mistakes if known.name == mistake)
    assert (item["mistake"], item["message"].splitlines()[0]) == (mistake, hint)
    assert 15 <= report["score"] < 18

    *setup, call = item["example"]["call"].splitlines()
    results = []
    for code in (tour(), tour(**{exercise: slip(exercise, mistake)})):
        exec(code + "\n".join(setup), scope := {})
        try:
            results.append(flattened(eval(call, scope)))
        except ValueError:
            results.append(None)
    right, wrong = results
    assert wrong is None or wrong.shape != right.shape or not np.allclose(wrong, right)
    numbers = re.findall(r"\d+\.?\d*", "".join(setup))
    assert len(numbers) <= 64 and all(len(number.partition(".")[2]) <= 2 for number in numbers)


def flattened(value):
    return (
        np.hstack([np.ravel(part) for part in value]) if isinstance(value, (tuple, list)) else np.ravel(value)
    )


def test_a_dict_is_no_tuple(tour_reports):
    item = tour_reports["by_index"]["items"]["ridge_fit"]
    assert item["score"] == 0 and "is a dict of 2 items, but should be a tuple" in item["message"]


def test_a_near_match_is_not_named(tour_reports):
    item = tour_reports["nearly"]["items"]["ridge_fit"]
    assert (item["verdict"], item["mistake"]) == ("wrong", None)


def test_another_exception_on_the_same_cases_is_not_named(tour_reports):
    item = tour_reports["other_error"]["items"]["information_gain"]
    assert (item["verdict"], item["mistake"]) == ("raised", None) and "ValueError" in item["message"]


def test_things_in_the_wrong_order_and_leftovers_from_debugging(tour_reports):
    items = tour_reports["reordered"]["items"]
    assert "right values in the wrong order" in items["ridge_fit"]["message"]
    assert "parameters are out of order" in items["conv2d"]["message"]
    assert items["conv2d"]["example"]["printed"] == "stride 0"
    assert items["softmax"]["verdict"] == "passed"


UNLISTED = {
    "transposed": ("gram", "return np.c_[X @ X.T, X].T", "is the transpose of the right answer"),
    "factor": ("spread", "return 2 * np.var(x)", "always 2 times the right answer"),
    "sign": ("centre", "return x.mean() - x", "has the wrong sign"),
    "offset": ("spread", "return np.var(x) + 1", "always too large by 1"),
    "column": ("centre", "return (x - x.mean())[:, None]", "only its axes need to change"),
    "one_group": ("spread", "return np.var(x[:10])", "right except on “long”"),
    "overflow": ("centre", "return np.exp(x + 1000) * 0", "NaN, after an overflow in `exp`"),
    "log_zero": ("centre", "return 0 * np.log(0 * x)", "the logarithm of zero"),
    "no_return": ("centre", "x - x.mean()", "Is a `return` missing?"),
    "in_place": ("centre", "x -= x.mean(); return x", "changes its argument `x` in place"),
    "exception": ("centre", "return np.reshape(x, (7, 7))", "`return np.reshape(x, (7, 7))`"),
    "rounded": ("centre", "return (x - x.mean()).round(3)", "is rounded"),
    "integers": ("centre", "return (x - x.mean()).astype(int)", "cut down to whole numbers"),
    "stub_left": ("centre", "raise NotImplementedError\n    return x - x.mean()", "left over from the stub"),
    "twice": ("centre", "return x - x.mean()\ndef centre(x):\n    return x", "defined 2 times"),
    "helper_left_out": ("centre", "import tools\n    return tools.centre(x)", "was not handed in"),
    "shortcut": ("centre", "return x - np.average(x)", "np.average"),
}
GRAM = "def gram(X):\n    rows = np.c_[X @ X.T, X]\n    "
UNUSUAL = {
    "generator": {"gram": GRAM + "return (iter(row) for row in rows)"},
    "deque": {"gram": GRAM + "import collections; return collections.deque(rows)"},
    "view": {"gram": GRAM + "return dict(enumerate(rows)).values()"},
    "matrix": {"gram": GRAM + "return np.matrix(rows)"},
    "table": {"gram": GRAM + "return type('Table', (), {'__array__': lambda *_, **__: rows})()"},
    "fractions": {"gram": GRAM + "from fractions import Fraction; return [map(Fraction, r) for r in rows]"},
    "temporary_file": {"gram": GRAM + "import os, tempfile; os.fsync(tempfile.TemporaryFile()); return rows"},
    "strict_elsewhere": {
        "centre": "def centre(x):\n    np.seterr(all='raise')\n    return x - x.mean()",
        "spread": "import warnings\ndef spread(x):\n    warnings.simplefilter('error')\n    return x.var()",
        "gram": GRAM + "return np.where(True, rows, np.log(0 * rows))",
    },
    "catches_a_warning": {
        "gram": f"""import warnings\n{GRAM}with warnings.catch_warnings():
        warnings.simplefilter("error")
        try:
            return rows / 0
        except RuntimeWarning:
            return rows"""
    },
}
SECOND_CHANCES = {
    "wrong": {"centre": "def centre(x):\n    return x"},
    "blank": {"centre": "def centre(x):\n    raise NotImplementedError"},
    "absent": {"centre": ""},
    "unparsable": {"centre": "def centre(x):\n    return x -"},
    "endless": {"centre": "def centre(x):\n    while True: pass"},
}
OTHERS = {
    "both_wrong": SECOND_CHANCES["wrong"]
    | {"spread": "def spread(x):\n    return sum(centre(x)**2) / (len(x) - 1)"},
    "not_listed": {"gram": "", "centre": "def centre(x):\n    gram(x[None])\n    return x - x.mean()"},
    "loops_late": {"spread": "def spread(x):\n    while len(x) > 20: pass\n    return np.var(x)"},
}


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    course = make_course(tmp_path_factory.mktemp("course"))
    variants = SECOND_CHANCES | OTHERS | UNUSUAL
    for name, (exercise, body, _) in UNLISTED.items():
        variants[name] = {exercise: f"def {exercise}({'X' if exercise == 'gram' else 'x'}):\n    {body}"}
    write(course / "class", {f"{name}.py": answers(**changes) for name, changes in variants.items()})
    return grade("stats", "class", cwd=course)


@pytest.mark.parametrize("name", UNLISTED)
def test_an_unlisted_mistake_is_described(reports, name):
    exercise, _, expected = UNLISTED[name]
    item = reports[name]["items"][exercise]
    assert expected in item["message"]
    assert item["mistake"] is None and item["score"] < item["max_score"]
    assert not any(word in item["message"] for word in ("softmark", "site-packages", "Traceback"))


@pytest.mark.parametrize("name", UNUSUAL)
def test_unusual_but_right_code_gets_full_marks(reports, name):
    assert [item["message"] for item in reports[name]["items"].values()] == [""] * 3
    assert reports[name]["score"] == 7


def test_partial_credit(reports):
    assert reports["in_place"]["items"]["centre"]["score"] == 1.8
    assert reports["one_group"]["items"]["spread"]["score"] == 2
    late = reports["loops_late"]["items"]["spread"]
    assert (late["score"], late["verdict"], late["example"]["actual"]) == (2, "timeout", "no answer in time")


@pytest.mark.parametrize("name", SECOND_CHANCES)
def test_a_broken_prerequisite_is_charged_once(reports, name):
    items = reports[name]["items"]
    assert (items["centre"]["score"], items["spread"]["score"], items["spread"]["verdict"]) == (
        0,
        4,
        "passed",
    )
    assert "with a correct `centre`" in items["spread"]["message"]


def test_a_second_chance_still_finds_the_exercises_own_mistake(reports):
    item = reports["both_wrong"]["items"]["spread"]
    assert (item["score"], item["mistake"]) == (0, "sample_variance")


def test_the_judge_answers_only_listed_prerequisites(reports):
    assert reports["not_listed"]["items"]["centre"]["verdict"] == "raised"


def test_the_judges_answers_are_limited_and_may_call_back(tmp_path):
    course = make_course(
        tmp_path,
        {
            "assignments/stats/assignment.yaml": """
                title: Sums
                exercises: {total: 1, squares: 1}
                limits: {seconds: 0.3}
            """,
            "reference/stats.py": """
                def total(f, n):
                    "The sum of f(0) to f(n - 1); with no f, of the numbers themselves."
                    return sum(map(f, range(n))) if f else sum(list(range(n)) if n < 10**10 else range(n))

                def squares(n):
                    "The sum of the first n squares."
                    return total(lambda i: i * i, n)
            """,
            "solutions/stats/key.py": """
                from reference import stats
                from softmark import Exercise

                total, squares = Exercise(stats.total), Exercise(stats.squares, uses=[stats.total])
                total.cases("small")(lambda rng, size: (None, size + 1))
                squares.cases("small")(lambda rng, size: size + 1)
            """,
        },
    )
    calls = {"fair": "lambda i: i * i, n", "endless": "None, 10**11", "huge": "None, 10**9"}
    write(
        course / "class",
        {f"{name}.py": f"def squares(n):\n    return total({c})" for name, c in calls.items()},
    )
    found = {name: report["items"]["squares"] for name, report in grade("stats", "class", cwd=course).items()}
    assert {name: item["verdict"] for name, item in found.items()} == {
        "fair": "passed",
        "endless": "timeout",
        "huge": "over_limit",
    }


def test_an_answer_that_breaks_judged_by_is_wrong_and_a_broken_judged_by_is_the_keys_fault(tmp_path):
    helper = "def centred(answer, x):\n    assert abs(answer.sum()) < 1e-6\n    return answer\n"
    files = {
        "assignments/stats/stats_helpers.py": helper,
        "ada.py": answers(centre="def centre(x): return x"),
    }
    course = make_course(tmp_path, files)
    key = course / "solutions/stats/key.py"
    edit(key, 'forbid=["np.average"]', "judged_by=centred")
    edit(key, "from reference", "from assignments.stats.stats_helpers import centred\nfrom reference")
    assert grade("stats", "ada.py", cwd=course)["ada"]["items"]["centre"]["verdict"] == "wrong"
    edit(course / "assignments/stats/stats_helpers.py", "return answer", "return answer[100]")
    assert (
        "stats_helpers.py" in softmark("grade", "stats", "ada.py", "--no-record", cwd=course, code=2).stderr
    )
