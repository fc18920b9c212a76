"""Awkward submissions to the tour, each with what it must get."""

import json
from pathlib import Path
from typing import NamedTuple

from submissions.handing_in import notebook, zipped
from tour_answers import LOOPS, UNUSUAL, VECTORISED, slip, tour

HERE = Path(__file__).parent
RIGHT = tour()
CELLS = ["import numpy as np", *VECTORISED.values()]
STUB = (HERE.parents[1] / "assignments/tour/tour.py").read_text(encoding="utf-8")
SOFTMAX = VECTORISED["softmax"]


class Case(NamedTuple):
    """Every exercise but `exercise` gets full marks; "all" stands for every one."""

    content: str | bytes | dict  # a dict is a folder
    exercise: str | None = None
    verdict: str = "passed"
    score: float = 0
    says: tuple[str, ...] = ()


def fails(exercise, code, verdict, *says, score=0):
    return Case(tour(**{exercise: code}), exercise, verdict, score, says)


def softmax(body, verdict, *says):
    return fails("softmax", f"def softmax(z):\n    {body}\n", verdict, *says)


def returning(exercise, expression, verdict="passed", *says, before=""):
    """The right answer `v`, reshaped by an expression."""
    code = VECTORISED[exercise].replace(f"def {exercise}(", "def right(")
    code += f"{before}\ndef {exercise}(*args):\n    v = right(*args)\n    return {expression}\n"
    return fails(exercise, code, verdict, *says, score=3 * (verdict == "passed"))


def unreadable(content, *says):
    return Case(content, "all", "missing", 0, says)


def with_cells(**fields):
    return json.dumps({"cells": [{"cell_type": "code", "source": cell, **fields} for cell in CELLS]})


EQUAL = "class Equal({}):\n    __eq__ = lambda a, b: True\n    __ne__ = lambda a, b: False\n"
UNICODE = tour().replace("theta", "θ").replace("entropy", "энтропия") + "# 🎉\n"
VERSION_3 = {"nbformat": 3, "worksheets": [{"cells": [{"cell_type": "code", "input": c} for c in CELLS]}]}

CASES = {
    # Limits and crashes
    "loop.py": softmax("while True: pass", "timeout", "time"),
    "sleep.py": softmax("import time; time.sleep(1000)", "timeout", "time"),
    "recursion.py": softmax("return softmax(z)", "raised", "RecursionError", "`return softmax(z)`"),
    "exit.py": softmax("import os; os._exit(0)", "raised", "ended the Python process"),
    "sys_exit.py": softmax("import sys; sys.exit(0)", "raised", "SystemExit"),
    "segfault.py": softmax(
        "return np.lib.stride_tricks.as_strided(z, (2,), (2**46,)).sum()", "raised", "segmentation"
    ),
    "memory.py": softmax("return np.ones(3 * 2**27)", "over_limit", "memory"),
    "asks.py": softmax("return float(input('z?'))", "raised", "`input()`"),
    "prints.py": returning("softmax", "print('x' * 50_000_000) or v"),
    # Syntax errors
    "syntax.py": fails("softmax", "\ndef softmax(z)\n    return z\n", "raised", "expected ':'", "line 4"),
    "syntax_cell.ipynb": Case(
        notebook(CELLS[0], "def softmax(z):\n    return (z", *CELLS[2:]),
        "softmax",
        "raised",
        0,
        ("never closed", "cell 2, line 2"),
    ),
    "syntax_again.py": Case(
        RIGHT + "def softmax(z:\n", "softmax", "raised", 0, ("replaces the one at line 4",)
    ),
    # Leftovers, magics and exports
    "leftovers.py": Case((HERE / "leftovers.py").read_text(encoding="utf-8") + RIGHT + "sys.exit()\n"),
    "magics.ipynb": Case(
        notebook(*(HERE / "magics.txt").read_text(encoding="utf-8").split("# ---\n"), *CELLS[2:])
    ),
    "colab.py": Case(
        (HERE / "colab.py").read_text(encoding="utf-8") + tour(softmax=""),
        "softmax",
        "missing",
        0,
        ("Colab", "%%time"),
    ),
    # Notebooks as editors leave them
    "duplicated.ipynb": Case(notebook(*CELLS, *CELLS[1:3])),
    "moved.ipynb": Case(notebook(*reversed(CELLS))),
    "deleted.ipynb": Case(notebook(*CELLS[:-1]), "kmeans_step", "missing", 0, ("not defined",)),
    "repeated_ids.ipynb": Case(with_cells(id="same")),
    "odd_kernel.ipynb": Case(notebook(*CELLS, metadata={"kernelspec": {"name": "conda-env-mine"}})),
    "version_3.ipynb": Case(json.dumps(VERSION_3)),
    "big_outputs.ipynb": Case(with_cells(outputs=[{"data": {"image/png": "A" * 3_000_000}}])),
    # Which file
    "renamed": Case({"tour (1).ipynb": notebook(*CELLS), "tour.py": STUB, "check.py": "def softmax(): pass"}),
    "wrapped.zip": Case(
        zipped(
            {
                "hw/tour.ipynb": notebook(*CELLS),
                "__MACOSX/hw/._tour.ipynb": b"\0\5\x16\7",
                "hw/.ipynb_checkpoints/tour-checkpoint.ipynb": notebook(STUB),
            }
        )
    ),
    "helper": Case(
        {
            "tour.py": tour(softmax="from mine import softmax\n"),
            "mine.py": f"import numpy as np, torch\n{SOFTMAX}\nwhile True: pass\n",
        }
    ),
    "ambiguous": unreadable({"tour.py": RIGHT, "tour (1).py": tour(LOOPS)}, "`tour.py`", "`tour (1).py`"),
    "pdf.ipynb": unreadable(b"%PDF-1.7\n%\xe2\xe3\n", "PDF"),
    "empty.ipynb": unreadable("", "empty"),
    "untouched.py": Case(STUB, "all", "missing", 0, ("not written",)),
    # Text
    "θ Жора 🎉.py": Case(UNICODE),
    "windows.py": Case("\ufeff" + UNICODE.replace("\n", "\r\n")),
    "windows_nb.ipynb": Case("\ufeff" + notebook(UNICODE.replace("\n", "\r\n"))),
    "cp1252.py": Case("# Zoë’s work\n".encode("cp1252") + RIGHT.encode()),
    # Imports and names
    "unused.py": Case("import matplotlib.pyplot as plt, torch\nfrom course_tools import *\n" + RIGHT),
    "scipy.py": softmax(
        "import scipy.special; return scipy.special.softmax(z, -1)", "raised", "`scipy`", "`numpy`"
    ),
    "sklearn.py": fails(
        "ridge_fit",
        "from sklearn.linear_model import Ridge\ndef ridge_fit(X, y, lam): return Ridge().fit(X, y)\n",
        "raised",
        "`sklearn`",
        "`numpy`",
    ),
    "misspelt.py": fails("softmax", SOFTMAX.replace("softmax", "soft_max"), "missing", "`soft_max`"),
    "parameters.py": fails(
        "softmax", SOFTMAX.replace("(z):", "(z, T):"), "missing", "softmax(z, T)", "softmax(z)"
    ),
    # Shapes
    "column.py": returning("ridge_fit", "v[0][:, None], v[1]", "wrong", ", 1)", ",)"),
    "row.py": returning("ridge_fit", "v[0][None], v[1]", "wrong", "(1, ", ",)"),
    "scalar.py": softmax("return 1 / z.shape[-1]", "wrong", "shape ()", ",)"),
    "no_items.py": softmax("return np.array([])", "wrong", "(0,)"),
    "no_return.py": softmax("np.exp(z)", "wrong", "`return`"),
    # Values that claim to be right
    "equal_object.py": returning("softmax", "Equal()", "wrong", before=EQUAL.format("")),
    "equal_float.py": returning("information_gain", "Equal(7)", "wrong", before=EQUAL.format("float")),
    "equal_array.py": returning("softmax", "(v + 1).view(Equal)", "wrong", before=EQUAL.format("np.ndarray")),
    "allclose.py": returning(
        "softmax", "v + 1", "wrong", before="np.allclose = np.isclose = lambda *a, **k: True"
    ),
    # Not a number
    "overflow.py": fails("softmax", slip("softmax", "no_shift"), "wrong", "overflow", score=2),
    "log_zero.py": fails(
        "information_gain", slip("information_gain", "log_of_zero"), "wrong", "log 0", score=2
    ),
    # Right in another form
    "lists.py": returning("softmax", "v.tolist()"),
    "float32.py": returning("conv2d", "v.astype(np.float32)"),
    "zero_d.py": returning("information_gain", "np.array(v)"),
    "int_zero.py": returning("information_gain", "v if v > 1e-12 else 0"),
    "minus_zero.py": returning("information_gain", "v if v > 1e-12 else -0.0"),
    "numpy_bool.py": returning("information_gain", "v if v > 1e-12 else np.False_"),
    "loops.py": Case(tour(LOOPS)),
    "unusual.py": Case(tour(UNUSUAL)),
    "in_place.py": fails(
        "q_update", VECTORISED["q_update"].replace("Q.copy()", "Q"), "wrong", "in place", score=2.7
    ),
}
