"""Whatever a worker sends is the student's fault: it never makes the grader fail."""

import json
from contextlib import closing

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from small_course import RIGHT, answers, make_course
from softmark import Course
from softmark.grading.judge import Judge, open_launcher
from softmark.grading.rpc import Endpoint
from softmark.grading.tasks import prepare_key
from softmark.model.submission import Submission
from softmark.values import Malformed, encode
from submissions.handing_in import save
from support import ROOT, SECRET, grade
from tour_answers import STYLES

SUITE = """
    def test_box(student):
        box = student.box(lambda value: value() if callable(value) else value)
        assert len(box) == 1 and list(box) == [2] and box[0] == 2 and box.size() == 1
"""
BOX = """
class Box:
    def __len__(self): {0}; return 1
    def __iter__(self): {1}; return iter([2])
    def __getitem__(self, index): {2}; return 2
    def size(self): {3}; return 1
def box(lent): {4}; return Box()
"""
# It writes to its link to the judge, which is its only socket.
SEND = """
import os, stat
def send(*messages):
    for descriptor in range(3, 32):
        try:
            if stat.S_ISSOCK(os.fstat(descriptor).st_mode):
                for message in messages:
                    os.write(descriptor, len(message).to_bytes(4, "little") + message)
        except OSError:
            pass
"""
PLACES = [*RIGHT, *range(5)]
ARRAY = np.zeros(2)


class Other:
    """Travels as any description that a worker cares to give."""

    def __init__(self, *description):
        self.description = list(description)

    def __repr__(self):
        return f"Other{tuple(self.description)}"


def encoded(value):
    return encode(value, lambda other: other.description)


def forging(place, *messages):
    """Right answers, one of which first sends `messages`."""
    call = f"send(*{messages!r})"
    forger = {place: RIGHT[place].replace(":\n", f":\n    {call}\n")} if place in RIGHT else {}
    return SEND + answers(**forger) + BOX.format(*(call if place == at else "pass" for at in range(5)))


FORGERIES = {
    "tag": forging("centre", encoded([ARRAY, 1])),
    "outcome_tag": forging("centre", encoded(["value", [[ARRAY, b""]] * 4])),
    "outcome_tag_as_built": "import sys\n"
    + answers(
        gram="def gram(X):\n"
        "    sys.modules['softmark.grading.cases'].Outcome.plain = lambda self: [np.zeros(2), b'']"
    ),
    "tag_in_a_test": forging(4, encoded([ARRAY, 1])),
    "length": forging(0, encoded(["value", "many"])),
    "endless_calls": forging(4, *[encoded(["call", Other("mine", 0), [], {}])] * 2000),
}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return make_course(tmp_path_factory.mktemp("course"), {"solutions/stats/test_box.py": SUITE})


def test_a_forged_reply_costs_the_student_and_not_the_grader(course):
    files = {f"{name}.py": code for name, code in FORGERIES.items()}
    save(course / "class", files | {"honest.py": forging("centre")})
    reports = grade("stats", "class", cwd=course)
    assert reports.pop("honest")["score"] == 8
    assert all(0 < report["score"] < 8 for report in reports.values())


WORDS = ["value", "error", "call", "returned", "raised", "over_limit", "mine", "yours", "StopIteration", ""]
SCALARS = st.one_of(
    st.sampled_from([*WORDS, None, True, -1, 0, 1, 2**70, 10**400, 1e308, 1j, "\ud800"]),
    st.floats(),
    st.binary(max_size=4),
)
ARRAYS = arrays.arrays(
    st.sampled_from(["?", "i1", "u8", "f2", "f8", "c16", "U2", ">f4"]),
    arrays.array_shapes(min_dims=0, min_side=0, max_side=4),
)
VALUES = st.recursive(
    SCALARS | ARRAYS,
    lambda inner: st.one_of(
        st.lists(inner, max_size=4),
        st.lists(inner, max_size=4).map(tuple),
        st.dictionaries(SCALARS, inner, max_size=3),
        st.sets(SCALARS, max_size=3),
        st.lists(inner, max_size=3).map(lambda parts: Other(*parts)),
        st.builds(Other, st.sampled_from(["mine", "yours"]), st.integers(-1, 2)),
    ),
    max_leaves=8,
)
TAGS = st.sampled_from(WORDS) | VALUES
OUTLINES = st.recursive(
    st.sampled_from([*WORDS, "<f8", "|O8", None, -1, 0, 2, 1.5]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(
            st.sampled_from(["array", "bytes", "set", "dict", "complex", "other"]), inner, max_size=1
        )
    ),
    max_leaves=8,
).map(lambda outline: len(text := json.dumps(outline).encode()).to_bytes(4, "little") + text)
PAYLOADS = VALUES.map(encoded) | OUTLINES | st.binary(max_size=12)
OUTCOMES = st.tuples(TAGS, PAYLOADS) | st.tuples(
    TAGS, PAYLOADS, st.lists(VALUES, max_size=2), TAGS, TAGS, TAGS
)
STRINGS = st.lists(PAYLOADS, min_size=1, max_size=6)


def sent(*message):
    frames = []
    Endpoint(frames.append, None).post(*message)
    return frames[0]


# Frames of plain byte strings, whole and damaged.
BARE = st.builds(
    lambda frame, at, cut, extra: frame[:at] + extra + frame[at + cut :],
    st.builds(sent, st.sampled_from(WORDS), STRINGS),
    st.integers(4, 40),
    st.sampled_from([0, 1, 1000]),
    st.binary(max_size=2),
)
MESSAGES = (
    PAYLOADS
    | BARE
    | st.one_of(
        st.tuples(TAGS, VALUES),
        st.tuples(st.just("value"), VALUES),
        st.tuples(
            st.just("value"), st.builds(lambda outcome, n: [list(outcome)] * n, OUTCOMES, st.integers(1, 6))
        ),
        st.tuples(st.just("error"), st.lists(TAGS, max_size=2), TAGS),
        st.tuples(
            st.just("call"), st.builds(Other, TAGS, st.just(0)), st.lists(VALUES, max_size=2), st.just({})
        ),
    ).map(lambda message: encoded(list(message)))
)


@settings(derandomize=True, database=None)
@given(st.lists(st.binary(max_size=8), max_size=300))
def test_byte_strings_arrive_as_they_were_sent(strings):
    assert Endpoint(None, lambda: sent("value", strings)).reply() == strings


@settings(derandomize=True, database=None)
@given(STRINGS, st.integers(1, 40), st.binary(min_size=1, max_size=3))
def test_a_frame_that_is_too_short_or_too_long_is_refused(strings, cut, extra):
    frame = sent("value", strings)
    for damaged in (frame[:-cut], frame + extra):
        with pytest.raises(Malformed):
            Endpoint(None, iter([damaged]).__next__).reply()


def judging(root, name):
    assignment = Course(root).assignment(name)
    with closing(open_launcher(assignment, sandbox=True)) as launcher:
        judge = Judge(prepare_key(assignment, SECRET), launcher)
        yield lambda code: judge.grade(Submission("ada", {"work.py": code.encode()}))


@pytest.fixture(scope="module")
def grade_stats(course):
    yield from judging(course, "stats")


@pytest.fixture(scope="module")
def grade_tour():
    yield from judging(ROOT, "tour")


@settings(derandomize=True, max_examples=80, deadline=None, database=None)
@given(st.sampled_from(PLACES), st.lists(MESSAGES, min_size=1, max_size=3))
def test_no_messages_make_the_grader_fail(grade_stats, place, messages):
    report = grade_stats(forging(place, *messages))
    assert report.grader_error is None and report.problem is None


# Each spoils a right answer while keeping much of its shape, so that it gets far into the comparison.
SPOILERS = [
    *(f"np.asarray(x).astype({kind!r})" for kind in ("?", "u8", "f2", "g", "c16", "U3")),
    *(f"np.asarray(x, object) * 0 + {number}" for number in ("10**400", "2**70", "np.nan", "1e308", "1j")),
    *("np.asarray(x)[None][:0]", "dict(enumerate(np.ravel(x)))", "set(np.ravel(x).tolist())", "value"),
    "np.frompyfunc(lambda _: value, 1, 1)(x)",
]


@settings(derandomize=True, max_examples=80, deadline=None, database=None)
@given(st.sampled_from(list(STYLES["loops"])), st.sampled_from(SPOILERS), VALUES)
def test_no_result_makes_comparing_or_explaining_fail(grade_tour, name, spoiler, value):
    report = grade_tour(
        f"import sys, numpy as np\n{STYLES['loops'][name].replace(f'def {name}(', 'def right(')}\n"
        f"def {name}(*arguments):\n"
        f"    value = sys.modules['softmark.values'].decode({encoded(value)!r}, list)\n"
        f"    spoil, result = lambda x: {spoiler}, right(*arguments)\n"
        "    return tuple(map(spoil, result)) if type(result) is tuple else spoil(result)\n"
    )
    assert report.grader_error is None
    assert next(item for item in report.items if item.name == name).groups
