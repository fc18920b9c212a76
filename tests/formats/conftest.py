import pytest

from softmark import Course
from softmark.course.secret import fingerprint
from support import SECRET, write

FILES = {
    "course.yaml": f"title: Tiny\nassignments: [hw]\nsecret_fingerprint: '{fingerprint(SECRET)}'\n",
    ".softmark/secret": SECRET,
    "roster.csv": "student\nada\n",
    "assignments/hw/assignment.yaml": "title: Homework\nexercises: {double: 2, halve: 1}\n",
    "reference/hw.py": (
        'def double(x):\n    """Twice x."""\n    return 2 * x\n\n\n'
        'def halve(x):\n    """Half of x."""\n    return x / 2\n'
    ),
    "solutions/hw/key.py": (
        "from reference import hw\nfrom softmark import Exercise\n\n"
        "double, halve = Exercise(hw.double), Exercise(hw.halve)\n\n\n"
        "@double.cases('typical')\n@halve.cases('typical')\n"
        "def typical(rng, size):\n    return (rng.normal(size=size),)\n"
    ),
}


@pytest.fixture
def tiny(tmp_path, monkeypatch):
    """A course whose one assignment, hw, asks for `double` (2 points) and `halve` (1)."""
    monkeypatch.delenv("SOFTMARK_SECRET", raising=False)
    return Course(write(tmp_path / "course", FILES))
