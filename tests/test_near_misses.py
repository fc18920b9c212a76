"""The bundled cases tell a right answer from a nearly right one, whatever the course's secret."""

import shutil

import pytest
import yaml

from near_misses import RIGHT, SLIPS
from softmark import Course
from softmark.grading.cases import attempt_copy
from softmark.grading.comparing.compare import is_right
from softmark.grading.drawing import Drawer
from support import ROOT, grade, write

# A careless draw misses the slips in these under only a few secrets in a hundred.
RARELY_MISSED = ("gradient_descent", "smoothness_constant", "max_pool_backward", "discounted_return")
VERSIONS = range(max(map(len, SLIPS.values())))


def slips_in(version):
    """A file holds at most one slip for each exercise."""
    return {name.partition(".")[2]: slips[version] for name, slips in SLIPS.items() if version < len(slips)}


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    """The bundled keys, behind one assignment that borrows from all of them."""
    root = tmp_path_factory.mktemp("course")
    for part in ("reference", "solutions", "assignments"):
        shutil.copytree(ROOT / part, root / part)
    shutil.copy(ROOT / "course.yaml", root)
    assignment = {"title": "Near misses", "exercises": dict.fromkeys(SLIPS, 1)}
    write(root, {"assignments/tour/assignment.yaml": yaml.safe_dump(assignment), "class/right.py": RIGHT})
    for version in VERSIONS:
        source = RIGHT
        for right, wrong in slips_in(version).values():
            assert source.count(right) == 1, right
            source = source.replace(right, wrong)
        write(root, {f"class/slips{version}.py": source})
    return root


@pytest.mark.parametrize(
    "secret",
    [
        "the first secret to try",
        *(
            pytest.param(secret, marks=pytest.mark.exhaustive)
            for secret in ("the second secret to try", "and the third one")
        ),
    ],
)
def test_every_slip_loses_marks_and_no_right_answer_does(root, secret):
    reports = grade("tour", "class", "--jobs", 1, cwd=root, env={"SOFTMARK_SECRET": secret})
    assert reports["right"]["score"] == len(SLIPS)
    unnoticed = []
    for version in VERSIONS:
        for name, (_, wrong) in slips_in(version).items():
            item = reports[f"slips{version}"]["items"][name]
            assert item["verdict"] in ("passed", "wrong"), item  # a slip that crashes would prove nothing
            if item["score"] == 1:
                unnoticed.append(f"{name}: {wrong}")
    assert not unnoticed


@pytest.mark.parametrize("name", SLIPS)
def test_no_slip_is_caught_by_the_luck_of_a_secret(name):
    topic, _, exercise = name.partition(".")
    drawer = Drawer(Course(ROOT).assignment(topic).exercises[exercise], ROOT)
    scored = {group.name for group in drawer.exercise.groups if group.scored}
    secrets = range(100 if exercise in RARELY_MISSED else 12)
    draws = [[case for case in drawer.cases(f"secret {n}") if case.group in scored] for n in secrets]
    for right, wrong in SLIPS[name]:
        exec(RIGHT.replace(right, wrong), names := {})
        for cases in draws:
            outcomes = (attempt_copy(names[exercise], case, drawer.contract) for case in cases)
            assert not all(is_right(*pair, drawer.contract) for pair in zip(outcomes, cases)), wrong
