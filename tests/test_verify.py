"""`verify` finds each kind of weak key, and a broken course gets one clear message."""

import sys

import pytest

from small_course import answers, edit, make_course
from support import pin_secret, softmark, write

KEY, SETTINGS = "solutions/stats/key.py", "assignments/stats/assignment.yaml"
AT_DEF = sys.version_info < (3, 11)  # older Pythons blame the `def` below a decorator
SQUARE = "X[:, np.arange(len(X)) % X.shape[1]] + np.eye(len(X))"
SATURATED = "1000.0 * (z == z.max(axis=-1, keepdims=True))"


@pytest.fixture
def course(tmp_path):
    return make_course(tmp_path, {"solutions/stats/solution.py": answers()})


def test_a_sound_course_passes(course):
    assert "No problems found" in softmark("verify", cwd=course).stdout


@pytest.mark.parametrize(
    ("topic", "weaken", "survivor"),
    [
        ("regression", f"ridge_fit, lambda X, y, lam: ({SQUARE}, y, lam + 0.1)", "lam_times_features"),
        ("reinforcement", "q_update, lambda *drawn: (*drawn[:5], 0.5, drawn[6])", "swapped_alpha"),
        ("convolution", "conv2d, lambda x, w, b, stride, pad: (x, w, b, 1, pad)", "window_ignores_stride"),
        ("classification", f"softmax, lambda z: ({SATURATED},)", "no_exponential"),
    ],
    ids=["square matrices", "alpha of a half", "stride 1", "saturated softmax"],
)
def test_a_weakened_key_lets_a_named_mistake_survive(tmp_path, topic, weaken, survivor):
    softmark("init", tmp_path / "ml", cwd=tmp_path)
    pin_secret(tmp_path / "ml")
    with open(tmp_path / "ml" / "solutions" / topic / "key.py", "a", encoding="utf-8") as key:
        key.write(f"""
import dataclasses
weakened, lazy = {weaken}
def lazily(draw):
    return lambda rng, size: lazy(*(d if isinstance(d := draw(rng, size), tuple) else (d,)))
weakened.groups[:] = [dataclasses.replace(group, draw=lazily(group.draw)) for group in weakened.groups]
""")
    output = softmark("verify", "tour", "--seeds", 1, cwd=tmp_path / "ml", code=1).stdout
    assert f"mistake {survivor} (the course's hidden cases): it survives with full marks" in output


@pytest.mark.parametrize(
    ("file", "old", "new", "finding"),
    [
        ("reference/stats.py", "less its mean", "minus its mean", "stale. Run `softmark build`"),
        ("solutions/stats/solution.py", "sum(x) / len(x)", "sum(x)", "solution.py fails it"),
        (KEY, "rng.normal(size=(size + 1, size + 2))", "np.eye(2)", "a constant answer passes the gate"),
        ("reference/stats.py", "less its mean.", "less its mean.\n\n    >>> 1 + 1\n    3\n    ", "is untrue"),
        (KEY, "rng.normal(size=size + 20)", "np.random.rand(20)", "differ from run to run"),
        (KEY, "sample_variance(x)", "sample_variance(x, y)", "It must take (x)"),
        (KEY, "x.var(ddof=1)", "x.var() * 1.0003", "within 10 times the tolerance"),
        (KEY, "x.var(ddof=1)", "x.variance()", "raises AttributeError on every case"),
        (KEY, "Exercise(stats.gram)", "Exercise(stats.gram, rtol=1e-12)", "as float32"),
        (KEY, 'forbid=["np.average"]', "uses=[stats.spread]", "`uses` forms a cycle"),
        (KEY, "uses=[centre]", "uses=[stats.ramp]", "ramp, which is not a graded exercise"),
        (
            KEY,
            "@gram.cases",
            "spread.mistake('Again.')(lambda x: x.var(ddof=1))\n@gram.cases",
            "like another",
        ),
        (KEY, "x.var(ddof=1)", "x.var(ddof=int(x[0] > 1.3))", "(seed "),
    ],
)
def test_each_weakness_is_reported_with_its_fix(course, file, old, new, finding):
    edit(course / KEY, "from reference", "import numpy as np\nfrom reference")
    edit(course / file, old, new)
    assert finding in softmark("verify", "--seeds", 30 * ("seed" in finding), cwd=course, code=1).stdout


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        (KEY, "stats.gram)", "stats.gram", ["key.py, line 6", "SyntaxError", "Correct that code"]),
        (KEY, "stats.gram)", "stats.grahm)", ["key.py, line 6", "grahm"]),
        (KEY, "size=size + 20", "size=size / 2", ["key.py, line 15", "'long' of spread"]),
        (KEY, "rng.normal(size=size + 20)", "[1, 2]", ["stats.py, line 5", "of spread", "key.py, line 13"]),
        (KEY, "return rng.normal(size=size + 20)", "pass", ["key.py, line 13", "as a tuple: `return x`"]),
        (KEY, "long(rng, size)", "long(rng)", [f"key.py, line {13 + AT_DEF}", "(rng, size)"]),
        ("reference/stats.py", "return np.hstack", "np.hstack", ["key.py, line 17", "returns None"]),
        (KEY, "rng.normal(size=size + 20)", "rng.normal(size=3) * 1e400", ["key.py, line 13", "returns NaN"]),
        (KEY, '@gram.cases("wide")', "@gram.cases", [f"key.py, line {17 + AT_DEF}", "needs a name"]),
        (KEY, '@gram.cases("wide")', "", ["key.py", "gram has no cases", "Add a group"]),
        (SETTINGS, "gram:", "grams:", ["assignment.yaml, line 5", "Did you mean 'gram'?"]),
        (SETTINGS, "gram: 1", "gram: one", ["assignment.yaml, line 5", "`gram` in `exercises` must be a"]),
        (SETTINGS, "spread: 4", "spread: 4 points", ["assignment.yaml, line 4", "`spread` in `exercises`"]),
        (SETTINGS, "spread: 4", "spread:4", ["assignment.yaml, line 4", "a space after the colon"]),
        (SETTINGS, "gram: 1", "centre: 1", ["assignment.yaml, line 5", "given twice"]),
        (SETTINGS, "seconds", "second", ["assignment.yaml, line 7", "Did you mean 'seconds'?"]),
        (SETTINGS, "limits:", "packages: [nosuch]\nlimits:", ["assignment.yaml, line 6", "Install it"]),
        ("course.yaml", "title: My course", "title: ML: the course", ["course.yaml, line 1", "quotes"]),
        ("course.yaml", "title: My course", "", ["course.yaml, line", "Add a line `title: ...`"]),
        ("course.yaml", "[stats]", "[stat]", ["course.yaml lists no assignment 'stats'", "Add it"]),
        ("course.yaml", 'fingerprint: "', 'fingerprint: "0', ["secret", "different cases"]),
    ],
)
def test_a_broken_course_gives_one_message_and_exit_2(course, file, old, new, message):
    write(course, {"ada.py": answers()})
    edit(course / file, old, new)
    done = softmark("grade", "stats", "ada.py", cwd=course, code=2)
    assert done.stdout == "" and len(done.stderr.splitlines()) == 1
    assert [part for part in message if part not in done.stderr] == [], done.stderr


def test_a_second_grader_needs_the_same_secret(course):
    write(course, {"ada.py": answers()})
    secret = (course / ".softmark" / "secret").read_text()
    (course / ".softmark" / "secret").unlink()
    assert "secret is missing" in softmark("grade", "stats", "ada.py", cwd=course, code=2).stderr
    softmark("grade", "stats", "ada.py", "--fail-under", 100, cwd=course, env={"SOFTMARK_SECRET": secret})
