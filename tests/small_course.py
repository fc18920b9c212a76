"""A three-exercise course on another subject, for tests that change a course or break it."""

import softmark
from support import pin_secret, write

FILES = {
    "reference/stats.py": '''
        import numpy as np

        def centre(x):
            """x less its mean."""
            return x - x.mean()

        def spread(x):
            """The mean square of centre(x)."""
            return float(np.mean(centre(x) ** 2))

        def gram(X):
            """X times its transpose, beside X itself."""
            return np.hstack([X @ X.T, X])

        def ramp(n):
            """0, 1, ..., n - 1."""
            return np.arange(n)
    ''',
    "assignments/stats/assignment.yaml": """
        title: Statistics
        exercises:
          centre: 2
          spread: 4
          gram: 1
        limits:
          seconds: 0.4
    """,
    "solutions/stats/key.py": """
        from reference import stats
        from softmark import Exercise

        centre = Exercise(stats.centre, forbid=["np.average"])
        spread = Exercise(stats.spread, uses=[centre])
        gram = Exercise(stats.gram)

        @centre.cases("typical")
        @spread.cases("typical")
        def typical(rng, size):
            return rng.normal(size=size + 2)

        @spread.cases("long")
        def long(rng, size):
            return rng.normal(size=size + 20)

        @gram.cases("wide")
        def wide(rng, size):
            return rng.normal(size=(size + 1, size + 2))

        @spread.mistake("Divide by n, not by n - 1.")
        def sample_variance(x):
            return x.var(ddof=1)
    """,
}

RIGHT = {
    "centre": "def centre(x):\n    return x - sum(x) / len(x)\n",
    "spread": "def spread(x):\n    return np.mean(centre(x) ** 2)\n",
    "gram": "def gram(X):\n    return np.c_[X @ X.T, X]\n",
}


def make_course(folder, files=()):
    pin_secret(softmark.init(folder, empty=True).root)
    write(folder, FILES)
    edit(folder / "course.yaml", "assignments: []", "assignments: [stats]")
    write(folder, dict(files))
    softmark.build(softmark.Course(folder))
    return folder


def edit(file, old, new):
    text = file.read_text(encoding="utf-8")
    assert old in text, old
    file.write_text(text.replace(old, new), encoding="utf-8")


def answers(**replacements):
    return "import numpy as np\n" + "".join(f"{code}\n" for code in (RIGHT | replacements).values())
