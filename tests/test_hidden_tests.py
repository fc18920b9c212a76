"""Hidden pytest tests, with the student's objects in the worker."""

import json

import pytest

from small_course import answers, edit, make_course
from support import grade, softmark, write

SUITE = '''
    import numpy as np
    import pytest

    @pytest.fixture
    def tally(student):
        return student.Tally(start=10)

    @pytest.mark.points(3)
    @pytest.mark.parametrize("step", [1, 31337])
    def test_adding(tally, step):
        """Adding moves the total."""
        assert tally.add(step).total == pytest.approx(10 + step)
        tally.total = 0
        assert len(tally) == 1 and list(tally) == [step] and tally[0] == step

    def test_refusing(tally):
        with pytest.raises(ValueError, match="negative"):
            tally.add(-1)

    def test_mapping(student, rng):
        x = rng.normal(size=3)
        np.testing.assert_allclose(student.apply(lambda value: 2 * value, x), 2 * x)

    @pytest.mark.exercise("centre")
    def test_centred(student):
        """The result sums to zero."""
        assert np.sum(student.centre(np.array([1.0, 5.0]))) == pytest.approx(0)
'''
TALLY = """
class Negative(ValueError):
    pass

class Tally:
    def __init__(self, start):
        self.total, self.steps = start, []
    def add(self, step):
        if step < 0:
            raise Negative("negative step")
        self.total += step
        self.steps.append(step)
        return self
    def __len__(self):
        return len(self.steps)
    def __getitem__(self, i):
        return self.steps[i]

def apply(f, x):
    return [f(value) for value in x]
"""
AGREEABLE = """
class Yes:
    __array_interface__ = {"shape": (3,), "typestr": "<f8", "data": (8, False), "version": 3}
    def __eq__(self, other): return True
    def __sub__(self, other): return 0
    def __call__(self, *arguments, **keywords): return self
    def __getattr__(self, name): return self
Tally = apply = Yes()
"""
VARIANTS = {
    "right": TALLY,
    "one_parameter": TALLY.replace("self.total += step", "self.total += min(step, 100)"),
    "tells": TALLY.replace("self.total += step", "assert step < 100, f'saw {step}'; self.total += step"),
    "endless": TALLY.replace('raise Negative("negative step")', "while True: pass"),
    "exits": TALLY.replace('raise Negative("negative step")', "import os; os._exit(0)"),
    "skips": TALLY.replace(
        "class Negative(ValueError)", "class Skipped(BaseException): pass\nclass Negative(Skipped)"
    ),
    "agreeable": AGREEABLE,
    "in_place": TALLY.replace("return [f(value) for value in x]", "x *= 0; return x"),
    "nothing": "",
}


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    course = make_course(tmp_path_factory.mktemp("course"), {"solutions/stats/test_tally.py": SUITE})
    write(course / "class", {f"{name}.py": answers() + code for name, code in VARIANTS.items()})
    return grade("stats", "class", cwd=course)


@pytest.mark.parametrize(
    ("student", "scores", "verdicts"),
    [
        ("right", [3, 1, 1], "passed passed passed"),
        ("one_parameter", [0, 1, 1], "wrong passed passed"),
        ("tells", [0, 1, 1], "raised passed passed"),
        ("endless", [3, 0, 1], "passed timeout passed"),
        ("exits", [3, 0, 1], "passed raised passed"),
        ("skips", [3, 0, 1], "passed raised passed"),
        ("in_place", [3, 1, 0], "passed passed wrong"),
        ("nothing", [0, 0, 0], "raised raised raised"),
    ],
)
def test_each_test_earns_its_points(reports, student, scores, verdicts):
    items = [reports[student]["items"][name] for name in ("adding", "refusing", "mapping")]
    assert ([item["score"] for item in items], [item["verdict"] for item in items]) == (
        scores,
        verdicts.split(),
    )


def test_an_object_that_agrees_with_everything_earns_nothing(reports):
    assert reports["agreeable"]["score"] == 7 == reports["agreeable"]["max_score"] - 5


def test_a_marked_test_is_one_of_its_exercises_groups(reports):
    groups = reports["right"]["items"]["centre"]["groups"]
    assert [group["name"] for group in groups] == ["typical", "The result sums to zero"]


def test_students_see_the_title_and_no_hidden_input(reports):
    assert "Adding moves the total" in reports["tells"]["items"]["adding"]["message"]
    assert "31337" not in json.dumps(reports)


def test_a_test_that_cannot_run_is_a_grader_error_and_no_zero(tmp_path):
    course = make_course(tmp_path, {"solutions/stats/test_tally.py": SUITE, "ada.py": answers() + TALLY})
    edit(course / "solutions/stats/test_tally.py", "def test_refusing(tally)", "def test_refusing(tallly)")
    done = softmark("grade", "stats", "ada.py", "--format", "json", "--no-record", cwd=course, code=2)
    (report,) = json.loads(done.stdout)
    assert report["score"] is None and {item["verdict"] for item in report["items"]} == {"grader_error"}
    assert "test_tally.py" in done.stderr and "unknown fixture" in done.stderr


def graded_with(tmp_path, suite, code, exit_code):
    course = make_course(
        tmp_path, {"solutions/stats/test_more.py": f"import numpy as np, pytest\n{suite}", "ada.py": code}
    )
    done = softmark("grade", "stats", "ada.py", "--format", "json", "--no-record", cwd=course, code=exit_code)
    return json.loads(done.stdout)[0], done.stderr


CENTRE = "@pytest.mark.exercise('centre')\ndef test_it(student):\n    "
ALONE = "\ndef test_it(student):\n    "
AUTHORS_SLIPS = {
    "name": ALONE + "assert studnet.apply(abs, [-1]) == [1]",
    "name_after_a_call": ALONE + "assert student.apply(abs, [-1]) == expcted",
    "name_in_a_callback": ALONE + "assert student.apply(lambda n: bas(n), [-1]) == [1]",
    "numpy_name": ALONE + "result = student.apply(abs, [-1]); np.testing.assert_alclose(result, [1])",
    "before_any_call": ALONE + "x = np.ones(2, shape=3); assert student.apply(abs, x)",
    "exercise_name": CENTRE + "assert student.center(np.ones(2)).sum() == 0",
    "method": CENTRE + "assert student.centre(np.ones(2)).summ() == 0",
    "expected_value": ALONE + "assert student.centre(np.ones(2)).sum() == 1",
}


@pytest.mark.parametrize("slip", AUTHORS_SLIPS)
def test_a_typo_in_a_test_is_a_grader_error_that_verify_finds(tmp_path, slip):
    report, said = graded_with(tmp_path, AUTHORS_SLIPS[slip], answers() + TALLY, exit_code=2)
    assert {item["verdict"] for item in report["items"]} == {"grader_error"}
    assert "test_more.py, line 4" in said
    assert "test_more.py, line 4" in softmark("verify", "--seeds", 0, cwd=tmp_path, code=1).stdout


def test_a_wrong_value_that_breaks_a_sound_test_is_the_students(tmp_path):
    suite = """
@pytest.mark.exercise("centre")
def test_attribute(student):
    assert student.centre(np.ones(2)).sum() == 0

def test_type(student):
    assert student.nothing() + 1 == 2

def test_unknown_attribute(student):
    assert student.nothing().total == 2

def test_unbound(student):
    for last in student.empty():
        pass
    assert last

def test_own_name_error(student):
    assert student.misspelt()
"""
    code = "def nothing(): pass\ndef empty(): return []\ndef misspelt(): return studnet\n"
    code += answers(centre="def centre(x):\n    return list(x - x.mean())")
    report, _ = graded_with(tmp_path, suite, code, exit_code=0)
    verdicts = [item["verdict"] for item in report["items"]]
    assert verdicts == ["wrong", "passed", "passed", "wrong", "wrong", "wrong", "raised"]
    found = softmark("verify", "--seeds", 0, cwd=tmp_path, code=1).stdout
    assert found.count("stats: ") == found.count("nothing has ever passed") == 4


def test_pytests_own_features_hold_beside_plain_tests(tmp_path):
    plain = """
        import numpy as np, pytest

        def test_default(student, rng, size=3):
            assert len(student.centre(rng.normal(size=size))) == 3

        def test_wrong(student):
            assert student.two() == 1

        class TestInClass:
            def setup_method(self):
                self.x = np.ones(2)

            def test_method(self, student):
                assert student.centre(self.x)[0] == 0
    """
    with_fixtures = """
        import numpy as np, pytest
        ready = []

        @pytest.fixture
        def rng():
            return "mine"

        def setup_function():
            ready.append(1.0)

        def test_fixtures(student, rng):
            assert rng == "mine" and student.centre(np.array(ready[:1])).tolist() == [0]
    """
    files = {"solutions/stats/test_plain.py": plain, "solutions/stats/test_more.py": with_fixtures}
    course = make_course(tmp_path, files | {"ada.py": answers() + "def two(): return 2"})
    items = grade("stats", "ada.py", cwd=course)["ada"]["items"]
    assert [items[name]["score"] for name in ("default", "wrong", "method", "fixtures")] == [1, 0, 1, 1]


def test_a_tests_own_work_is_not_the_students_time(tmp_path):
    suite = """
        import time

        def test_laborious(student):
            end = time.process_time() + 1.5
            while time.process_time() < end:
                pass
            assert student.apply(abs, [-1]) == [1]
    """
    course = make_course(tmp_path, {"solutions/stats/test_slow.py": suite, "ada.py": answers() + TALLY})
    assert grade("stats", "ada.py", cwd=course)["ada"]["items"]["laborious"]["verdict"] == "passed"


def test_a_test_that_passes_the_judges_limit_costs_no_other_test_its_points(tmp_path):
    suite = """
        def test_before(student):
            assert student.size() > 0

        def test_greedy(student):
            assert len(bytearray(student.size())) == 3

        def test_ending(student):
            if student.size() > 3:
                import signal
                signal.raise_signal(signal.SIGPROF)  # as the fork's clock does when it runs out

        def test_after(student):
            assert student.size() > 0
    """
    work = answers() + "def size():\n    return 1 << 40\n"
    course = make_course(tmp_path, {"solutions/stats/test_sizes.py": suite, "ada.py": work})
    items = grade("stats", "ada.py", cwd=course)["ada"]["items"]
    verdicts = [items[name]["verdict"] for name in ("before", "greedy", "ending", "after")]
    assert verdicts == ["passed", "over_limit", "timeout", "passed"]
