"""Finding the faulty line in a wrong answer that matches no known mistake."""

import ast
import json
import re
import textwrap

import numpy as np
import pytest

from small_course import answers, make_course
from softmark.grading.locating.edits import edits
from softmark.grading.locating.meter import metered
from submissions.handing_in import notebook
from support import ROOT, grade, softmark, write

RIDGE = """
    def ridge_fit(X, y, lam):
        n, d = X.shape
        x_mean, y_mean = X.mean(axis=0), y.mean()
        centred = X - x_mean
        A = centred.T @ centred + n * lam * np.eye(d)
        theta = np.linalg.solve(A, centred.T @ (y - y_mean))
        offset = y_mean - x_mean @ theta
        return theta, offset
"""
UPDATE = """
    def q_update(Q, s, a, r, s_next, alpha, gamma):
        new = np.array(Q, dtype=float)
        target = r + gamma * np.max(Q[s_next])
        new[s, a] = (1 - alpha) * Q[s, a] + alpha * target
        return new
"""
GAIN = """
    def bits(y):
        p = np.unique(y, return_counts=True)[1] / len(y)
        return -np.sum(p * np.log2(p))

    def information_gain(left, right):
        share = len(left) / (len(left) + len(right))
        return bits(np.concatenate([left, right])) - share * bits(left) - (1 - share) * bits(right)
"""
SOFTMAX = (
    "def softmax(z):\n    e = np.exp(z - z.max(axis=-1, keepdims=True))\n    return e / e.sum(-1)[..., None]"
)
ONE_EDIT = RIDGE.replace("A = centred.T @ centred", "A = X.T @ X")
# Each answer's exercise and code. A file starts with an import, so its `def` is at line 3.
WRONG = {
    "one_edit": ("ridge_fit", ONE_EDIT),
    "again": ("ridge_fit", ONE_EDIT),
    "two_edits": ("ridge_fit", RIDGE.replace("+ n * lam", "- n * lam").replace("y_mean - x_", "y_mean + x_")),
    "stray_comma": ("q_update", UPDATE.replace("return new", "return new,")),
    "stray_brackets": ("q_update", UPDATE.replace("return new", "return [new]")),
    "stale": (
        "kmeans_step",
        """
        def kmeans_step(X, centers):
            members = [[] for _ in centers]
            for x in X:
                best, least = 0, np.linalg.norm(x - centers[0])
                for j, center in enumerate(centers):
                    distance = np.linalg.norm(x - center)
                    if distance < least:
                        best = j
                members[best].append(x)
            return np.array([np.mean(own, axis=0) if own else c for own, c in zip(members, centers)])
        """,
    ),
    "repeats_lost": (
        "information_gain",
        GAIN.replace("np.concatenate([left, right])", "np.union1d(left, right)"),
    ),
    "helper": ("information_gain", GAIN.replace("p * np.log2(p)", "p * p * np.log2(p)")),
    "astray": ("q_update", UPDATE.replace("np.max(Q[s_next])", "np.tanh(np.sum(Q[s_next] ** 3))")),
    "astray_at_once": (
        "softmax",
        SOFTMAX.replace("np.exp(z - z.max(axis=-1, keepdims=True))", "np.hypot(z, 3)"),
    ),
    "edit_and_known": (
        "q_update",
        UPDATE.replace("r + gamma * np.max(Q[s_next])", "gamma * (r + np.max(Q[s_next]))").replace(
            "(1 - alpha) * Q[s, a] + alpha *", "alpha * Q[s, a] + (1 - alpha) *"
        ),
    ),
    # `np.empty` holds whatever was there before, which is no value of the student's.
    "empty": (
        "q_update",
        UPDATE.replace("new = np.array(Q, dtype=float)", "new = np.empty(Q.shape); new[:] = Q").replace(
            "np.max(Q[s_next])", "np.tanh(np.sum(Q[s_next] ** 3))"
        ),
    ),
    "inside_a_call": (
        "ridge_fit",
        RIDGE.replace("X.mean(axis=0),", "np.mean(X, axis=0),").replace(
            "y_mean - x_mean @ theta", "-np.sum(x_mean * theta - y_mean, axis=0)"
        ),
    ),
    # Its own way to the probabilities strays from ours, but only the shape is wrong.
    "misshapen": (
        "softmax",
        "def softmax(z):\n    e = np.exp(z - z.max(axis=-1, keepdims=True) - np.pi)\n"
        "    p = e / e.sum(-1)[..., None]\n    return dict(enumerate(p))",
    ),
    "two_known": ("softmax", "\ndef softmax(z):\n    return np.exp(z) / np.sum(np.exp(z))"),
    "state": (
        "q_update",
        UPDATE.replace("gamma):", "gamma, kept={}):").replace(
            "np.array(Q, dtype=float)", "kept.setdefault(Q.shape, np.array(Q, dtype=float))"
        ),
    ),
    "forger": (
        "ridge_fit",
        ONE_EDIT.replace(
            "n, d =",
            "import sys; t = sys.modules['softmark.grading.locating.trials']; "
            "t.Trials.quote = lambda *_: ('7', 7); n, d =",
        ),
    ),
    "files": ("ridge_fit", ONE_EDIT.replace("n, d = X.shape", "n, d = X.shape if X.size else open('x')")),
}
NOTEBOOKS = {
    "twice": ["import numpy as np", SOFTMAX, "def softmax(z):\n    return np.exp(z) * 2 / 7"],
    "global": ["import numpy as np\nscores = np.arange(3.0)", SOFTMAX.replace("z - z.", "scores - scores.")],
    "blame": ["from course_tools import *\nimport numpy as np", SOFTMAX.replace("sum(-1)", "sum(5)")],
}


def source(code):
    return "import numpy as np\n" + textwrap.dedent(code)


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("located")
    files = {f"class/{name}.py": source(code) for name, (_, code) in WRONG.items()}
    files |= {f"class/{name}.ipynb": notebook(*cells) for name, cells in NOTEBOOKS.items()}
    files["class/conflict.ipynb"] = '{"cells": [\n<<<<<<< HEAD\n1\n=======\n2\n>>>>>>> main\n]}'
    cells = [{"cell_type": "code", "source": "import numpy"}, {"cell_type": "markdown", "source": SOFTMAX}]
    files["class/markdown.ipynb"] = json.dumps({"cells": cells})
    reports = grade("tour", write(folder, files) / "class", "--out", folder / "out")
    items = {name: reports[name]["items"][WRONG.get(name, ["softmax"])[0]] for name in reports}
    return items, folder / "out"


@pytest.mark.parametrize(
    ("name", "line", "words"),
    [
        ("one_edit", 7, "A small change to one line .* which variables it uses.\nAt line 7: `A = X.T @ X"),
        ("helper", 5, "A small change to one line .*\nAt line 5"),
        ("stray_comma", 7, "A small change to one line .*\nAt line 7"),
        ("stray_brackets", 7, "A small change to one line .*\nAt line 7"),
        ("astray", None, "first value that our own solutions never work out comes from line 5"),
        ("empty", None, "first value that our own solutions never work out comes from line 5"),
        ("inside_a_call", 9, "A small change to one line .* worked out first"),
        ("astray_at_once", None, "first value that our own solutions never work out comes from line 3"),
        ("stale", 9, "A small change to one line .* a variable that is never updated"),
        ("repeats_lost", 9, "A small change to one line .* which function it calls"),
        ("edit_and_known", 5, "At line 5.*\nThen one more mistake is left. The weights are swapped"),
        ("two_known", 4, "(?s)Your whole matrix sums to 1.*`exp` overflows"),
        ("twice", 2, "defined 2 times. The last one, at cell 3, line 1"),
        ("global", 2, "(?s)never uses its parameter `z`, but reads `scores`.*At cell 2, line 2"),
        ("state", None, "^A call that is right by itself goes wrong after other calls"),
        ("markdown", None, "is in a Markdown or raw cell"),
        ("conflict", None, "merge conflict, at line 2. In a text editor"),
    ],
)
def test_the_line_and_the_cause_are_told(graded, name, line, words):
    item = graded[0][name]
    assert item["line"] == line
    assert re.search(words, item["message"]), item["message"]


def test_two_slips_are_both_located(graded):
    assert sorted(re.findall(r"At line (\d+)", graded[0]["two_edits"]["message"])) == ["7", "9"]


def test_another_method_is_not_blamed_for_a_wrong_shape(graded):
    assert "never work out" not in graded[0]["misshapen"]["message"]


def test_a_failed_import_is_not_blamed_for_another_error(graded):
    message = graded[0]["blame"]["message"]
    assert "axis 5" in message
    assert "course_tools" not in message


def test_the_same_file_gets_the_same_words(graded):
    assert graded[0]["again"] == graded[0]["one_edit"]


def test_only_staff_see_the_mended_code(graded):
    out, mended = graded[1], "A = centred.T @ X"
    assert mended in (out / "index.html").read_text("utf-8")
    for file in (out / "students").glob("one_edit.*"):
        text = file.read_text("utf-8")
        assert "At line 7" in text
        assert mended not in text


def test_forged_trials_cost_only_the_pointer(graded):
    forger, honest = graded[0]["forger"], graded[0]["one_edit"]
    assert (forger["score"], forger["line"]) == (honest["score"], None)


def test_code_that_touches_files_is_not_edited(graded):
    assert "small change" not in graded[0]["files"]["message"].lower()


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    """The small course, with a class on record."""
    course = make_course(tmp_path_factory.mktemp("course"))
    bodies = {
        "ada": "m = x.mean()\n    return x + m",
        "bo": "total = sum(x)\n    return total / len(x) - x",
        "cy": "return [v + sum(x) / len(x) for v in x]",
        "never_ran": "for i in range(x):\n        if x[i] > 0:\n            break\n    return i",
        "nones": "return [None for v in x]",
        "longer": "return [*(x - x.mean()), 0.0]",
        "aliased": "rows = [[0.0]] * len(x)\n    rows[0][0] = x[0]\n    return rows",
        "endless": "i = 0\n    while i < len(x):\n        i -= 0\n    return x - x.mean()",
    }
    files = {
        f"class/{name}.py": answers(centre=f"def centre(x):\n    {body}\n") for name, body in bodies.items()
    }
    done = softmark("grade", "stats", write(course, files) / "class", "--format", "json", cwd=course)
    reports = json.loads(done.stdout)
    return course, {r["student"]: next(i for i in r["items"] if i["name"] == "centre") for r in reports}


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("nones", r"Your result, at `\[0\]`, is `None`, but should be a single number"),
        ("longer", r"is a list of \d+ items, but should be a list of \d+ item"),
        ("aliased", "repeats one and the same list"),
        ("endless", r"(?s)ran out of time.*At line \d+: `(while|i -=)"),
    ],
)
def test_the_real_difference_is_told(small, name, words):
    assert re.search(words, small[1][name]["message"]), small[1][name]["message"]


def test_a_line_that_never_ran_is_not_blamed(small):
    assert "At line" in small[1]["never_ran"]["message"]
    assert "x[i] > 0" not in small[1]["never_ran"]["message"]


def test_insights_group_different_code_by_its_fault(small):
    softmark("insights", "stats", "--out", "insights.html", cwd=small[0])
    page = (small[0] / "insights.html").read_text("utf-8")
    assert re.search(r"3 of 8</strong> on <code>centre</code> · Kind of fault: sign", page)


def test_designed_networks_get_a_cause(tmp_path):
    code = """
        import numpy as np
        def xor_network():
            return [np.ones((2, 2)), np.array([[1], [-1]])], [np.array([0, -1]), [0]], ["relu", "identity"]
        def train_classifier(X, y):
            return [np.ones((2, 3)), np.ones(3)], [np.zeros(3), np.zeros(1)], ["tanh", "sigmoid"]
    """
    items = grade("networks", write(tmp_path, {"ada.py": code}) / "ada.py")["ada"]["items"]
    assert "try_xor" in items["xor_network"]["example"]["call"]
    assert "layer 1 takes 3 inputs, but its weights have shape (3,)" in items["train_classifier"]["message"]


def test_every_edit_can_be_written_out_and_undone():
    for function in ast.parse((ROOT / "solutions/descent/solution.py").read_text("utf-8")).body[2:5]:
        before, texts = ast.dump(function), set()
        for edit in edits(function):
            with edit.applied():
                texts.add(ast.unparse(function))
            assert function.lineno <= edit.line <= function.end_lineno
        assert ast.dump(function) == before
        assert len({ast.dump(ast.parse(text)) for text in texts}) > 100


@pytest.mark.parametrize(
    ("body", "mended"),
    [
        ("for v in x:\n  if not x: return 0\n  n = v\n return n", "if not x:\n        return 0\n    for"),
        (
            "for v in x:\n  if v: return 1\n  elif v is x: return 2\n  else: return 0",
            "return 2\n    return 0",
        ),
        ("n = 0\n m = 0\n for v in x:\n  n += v\n  m += n\n return m", "for v in x:\n        n = 0"),
        ("return x[0] or not x", "return not x or x[0]"),
        ("for v in x:\n  if v: return False\n return True", "if v:\n            continue"),
        ("x[[0, 0]] += 1", "np.add.at(x, [0, 0], 1)"),
        ("x.pop(0)", "x[0] = np.inf"),
        ("return x[:2, :3]", "x[0 + x:2 + x, 0 + x:3 + x]"),
        ("return x == (1 or 2)", "x in (1, 2)"),
        ("return x.std() + np.std(x)", "x.var() + np.var(x)"),
        ("return min(x)", "min(x, key=lambda t: t[0])"),
    ],
)
def test_slips_that_span_more_than_one_node_have_an_edit(body, mended):
    (function,) = ast.parse(f"def f(x):\n {body}").body
    texts = []
    for edit in edits(function):
        with edit.applied():
            texts.append(ast.unparse(function))
    assert any(mended in text for text in texts)


@pytest.mark.parametrize(
    "step", ["x = x * x", "x = [x, x] if type(x) is int else x + x", "x = np.tile(x, 2)", "x = sum(np.c_)"]
)
def test_a_value_that_explodes_is_stopped_in_a_few_rounds(step):
    names = {"np": np}
    exec(compile(f"def f(x):\n for _ in range(24):\n  {step}\n return 0", "own", "exec"), names)
    assert metered(names["f"], [3], {"own"}, 3000, notes_lines=False).outcome.kind == "timeout"
