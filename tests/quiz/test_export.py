"""`quiz export`: sit what it writes, as Canvas and Moodle would score it."""

import re
from base64 import b64decode
from html import unescape
from itertools import chain
from xml.etree.ElementTree import fromstring, parse
from zipfile import ZipFile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import softmark
from lms_players import canvas_groups, moodle_questions
from softmark.quiz import load_questions
from softmark.quiz.answers.forms import NumberBoxes, OptionList
from softmark.quiz.groups import deal_groups
from softmark.quiz.printing import fixed
from softmark.quiz.quizfile import load_quiz
from support import ROOT, bundled_quizzes, write

FILES = {"canvas": "quiz.zip", "moodle": "quiz.xml"}
both = pytest.mark.parametrize("to", FILES)


def export(desk, to, quiz="all", *options, variants=3):
    desk.said = desk.run("export", quiz, "--to", to, "--variants", variants, "--out", FILES[to], *options)
    if to == "moodle":
        return moodle_questions(desk.root / FILES[to])
    return [question for _, questions in canvas_groups(desk.root / FILES[to]) for question in questions]


def ask(desk, *lines):
    """Make `own` a quiz of one question, with this body."""
    code = "from softmark import question\n@question\ndef own(q):\n    " + "\n    ".join(lines)
    write(desk.root, {"quizzes/questions/own.py": code, "quizzes/own.yaml": "title: O\nquestions: [own]"})


def only(desk, to, *lines):
    ask(desk, *lines)
    return export(desk, to, "own", "--force", variants=1)[0]


def boxes(part, value, exported):
    if isinstance(exported, OptionList) and not part.offered:
        shown = part.option(value)
        return [option.letter for option in exported.options if option.text == shown]
    if not isinstance(exported, NumberBoxes):
        return [part.written(value)]
    return [fixed(x, 6 if part.whole else part.places) for x in value]


def named(questions, name):
    return [question for question in questions if question.name.split()[0] == name]


@both
def test_every_bundled_question_is_exported_and_only_its_key_earns_full_marks(desk, to):
    bundled_quizzes(desk.root)
    exported = export(desk, to, "every", variants=2)
    groups = deal_groups(load_quiz(desk.course, "every"), desk.course.secret)
    drawn = [keyed for group in groups for keyed in group.variants(2)]
    assert len(exported) == 2 * len(load_questions(desk.course)) >= 160
    for question, keyed in zip(exported, drawn, strict=True):
        parts = keyed.variant.parts
        exports = [(to == "canvas" and getattr(own, "one_box", None)) or own for own in keyed.exports()]
        key = [boxes(part, part.answer, own) for part, own in zip(parts, exports)]
        assert question.score(*chain(*key)) == 1, question.name
        if not any(part.offered or part.is_exported_as_choice or not any(part.answer) for part in parts):
            assert question.score(*("0" for _ in chain(*key))) < 0.01, question.name
        for index, part in enumerate(parts):
            confusable = getattr(part, "confusable", part.matches)
            for mistake in part.mistakes:
                slip = boxes(part, mistake.value, exports[index])  # none, if it is not among the options
                if slip and not any(confusable(mistake.value, right) for right in keyed.accepted[index]):
                    typed = [*key[:index], slip, *key[index + 1 :]]
                    assert question.score(*chain(*typed)) < 1, (question.name, mistake.name)


@both
def test_a_student_may_go_on_from_a_rounded_part_or_from_the_exact_one(desk, to):
    for question in named(export(desk, to, variants=8), "ratio"):
        a, b, c = map(int, re.findall(r"\\\([abc] = (\d+)", question.text))
        for x in (a / b, round(a / b, 2), round(a / b, 3)):
            assert question.score(f"{a / b:.2f}", f"{c * x + 5:.2f}") == 1
        assert question.score(f"{a / b:.2f}", f"{c * a / b + 6:.2f}") == 0.5
        assert question.score(f"{b / a:.2f}", f"{c * a / b:.2f}") == 0


@both
@pytest.mark.parametrize("more", ["pass", "q.ask_count('n?', 7)"])
def test_an_inexact_answer_may_be_rounded_either_way(desk, to, more):
    question = only(desk, to, "q.ask('x?', (5 / 12) ** 0.5)", more)
    rest = ["7"] * (more != "pass")
    typed = ["0.644", "0.645", "0.6455", "0.646", "0.647"]
    assert [question.score(x, *rest) == 1 for x in typed] == [False, True, True, True, False]


@both
@pytest.mark.parametrize("more", ["pass", "q.ask_count('n?', 7)"])
def test_an_option_that_is_its_own_letter_has_no_other(desk, to, more):
    only(desk, to, "q.ask_choice('Which?', ['A', 'B', 'neither'], 'A', shuffle=False)", more)
    file = desk.root / FILES[to]
    files = [file.read_bytes()] if to == "moodle" else map(ZipFile(file).read, ZipFile(file).namelist())
    text = re.sub("</?strong>", "", b"".join(files).decode())
    assert "C. neither" in text and "A. A" not in text


@both
def test_any_mixture_of_rounded_and_unrounded_parts_counts(desk, to):
    question = only(
        desk,
        to,
        "x, y = q.ask('x?', 1 / 3, places=2), q.ask('y?', 0.125, places=2)",
        "q.ask('z?', 300 * x + 40 * y, places=2)",
    )
    for x in (1 / 3, 0.33):
        for y in (0.125, 0.12, 0.13):
            assert question.score("0.33", f"{y:.2f}", f"{300 * x + 40 * y:.2f}") == 1
    assert question.score("0.33", "0.13", "104.5") == pytest.approx(2 / 3)


@both
def test_matrices_shapes_choices_and_figures(desk, to):
    questions = export(desk, to)
    for question in named(questions, "doubling"):
        matrix = re.search(r"bmatrix\}(.*)\\end", question.text)[1]
        a, b, c, d = (str(2 * int(x)) for x in re.findall(r"\d+", matrix))
        assert question.score(a, f"{b}.0", c, d) == 1
        assert question.score(a, b, c, "0") == 0.75
    for question in named(questions, "tiles"):
        w, h = re.search(r'alt="A corner at \((\d+), (\d+)', question.text).groups()
        tiles = str(int(w) * int(h))
        for shape in (f"{h}x{w}", f"{h} X {w}", f"({h}, {w})", f"{h}*{w}"):
            assert question.score(shape, tiles) == 1
        assert question.score(f"{w}x{h}", tiles) == question.score(f"{h}x9x{w}", tiles) == 0.5
        source = re.search(r'src="([^/]*)/([^"]*)', question.text)
        if to == "canvas":
            svg = ZipFile(desk.root / "quiz.zip").read(source[2])
        else:
            svg = b64decode(parse(desk.root / "quiz.xml").find(f".//file[@name='{source[2]}']").text)
        assert source[1] == {"canvas": "%24IMS-CC-FILEBASE%24", "moodle": "@@PLUGINFILE@@"}[to]
        assert fromstring(svg).get("aria-label") == f"A corner at ({w}, {h})."
    for question in named(questions, "evens"):
        options = re.findall(r"([A-D])\.</strong> (\d+)", question.text)
        largest = max(options[:4], key=lambda option: option[1])[0]
        even = ", ".join(label for label, number in options[4:] if int(number) % 2 == 0)
        assert question.score(largest, even) == 1
        assert question.score(largest, "A, B, C, D") == 0.5


@pytest.mark.parametrize(
    ("call", "kind", "right", "wrong"),
    [
        (
            "ask('?', 2 / 3)",
            "numerical",
            ["0.667", "0.666667", "0.666"],
            ["0.6659", "0.6672", "0.67", "nonsense"],
        ),
        ("ask('?', 0.4985)", "numerical", ["0.498", "0.499"], ["0.497", "0.5"]),
        ("ask('?', 2 / 3, places=4)", "numerical", ["0.6667", "0.666667", "0.6666"], ["0.6665", "0.6668"]),
        ("ask_count('?', 1024)", "numerical", ["1024"], ["1024.1"]),
        ("ask_count('?', 0)", "fill_in_multiple_blanks", ["0", "0.0"], ["nonsense", "1"]),
        (
            "ask('?', -1 / 3e4, places=6)",
            "fill_in_multiple_blanks",
            ["-0.000033", "-.0000333"],
            ["0", "-0.00003"],
        ),
        ("ask('?', [1234.5])", "fill_in_multiple_blanks", ["1234.5", "1234.500", "1,234.5"], ["1234"]),
        ("ask_choice('?', 'xyz', 'y', shuffle=False)", "multiple_choice", ["B"], ["A", "C"]),
        ("ask_choices('?', 'xyz', 'xz', shuffle=False)", "multiple_answers", ["A, C"], ["A", "A, B, C"]),
    ],
)
def test_canvas_uses_its_own_question_types_wherever_they_mark_rightly(desk, call, kind, right, wrong):
    question = only(desk, "canvas", f"q.{call}")
    assert question.kind == kind
    assert [question.score(typed) for typed in right + wrong] == [1] * len(right) + [0] * len(wrong)


def test_a_canvas_blank_takes_padding_a_calculators_digits_and_a_decimal_comma(desk):
    ask(desk, "q.ask('?', [2, -2 / 3, 0.125], places=2)")
    (question,) = export(desk, "canvas", "own", variants=1)
    for typed in (
        ("2.00", "-0.6666666667", "0.125"),
        ("2,00", "-0,67", "0,13"),
        ("2.000000", "-.666666666667", "0.1250"),
    ):
        assert question.score(*typed) == 1, typed
    assert question.score("2,01", "-0,7", "0.1") == 0


@both
def test_an_export_keeps_the_limits_and_promises_no_follow_through(desk, to):
    bundled_quizzes(desk.root)
    export(desk, to, "tour", variants=1)
    if to == "moodle":
        told = " ".join(desk.said.split())
        wanted = ["Attempts allowed to 3", "Time limit to 20 min", "Last attempt"]
    else:
        with ZipFile(desk.root / "quiz.zip") as package:
            told = package.read(next(name for name in package.namelist() if "meta" in name)).decode()
        wanted = ["<allowed_attempts>3<", "<time_limit>20<", "keep_latest"]
    assert [text for text in [*wanted, "against the key alone"] if text not in told] == []
    assert "carry on" not in told
    desk.issue(quiz="tour")
    assert "carry on from your" in (desk.root / "out/students/ada.html").read_text("utf-8")


@both
def test_whole_numbers_with_zeros_share_a_box_so_that_zeros_earn_nothing(desk, to):
    question = only(desk, to, "q.ask('?', [[0, 4], [0, -2]], places=2, mistakes={'Lost.': [[0, 4], [0, 0]]})")
    right = ["0 4 0 -2", "0, 4, 0, -2", "[0 4; 0 -2]", "[[0, 4], [0, -2]]", "0.00 4.00 0.00 -2.00"]
    assert [question.score(typed) for typed in right] == [1] * len(right)
    assert [question.score(typed) for typed in ("0", "0 0 0 0", "1 0 1 0")] == [0, 0, 0]
    assert to == "canvas" or question.hint(0, "0 4 0 0") == "Lost."


def test_in_canvas_decimals_with_zeros_share_a_blank_so_that_zeros_earn_nothing(desk):
    question = only(desk, "canvas", "q.ask('?', [0, 1 / 3, 0.001, -0.5], places=2)")
    right = ["0 0.33 0 -0.5", "0.00 0.34 0.00 -0.50", "[0, 0.33, 0, -0.5]", "0 0,33 0 -0,50", "0 .33 0 -.5"]
    assert [question.score(typed) for typed in [*right, "0 0.333333 0.001 -0.5"]] == [1] * 6
    assert [question.score(typed) for typed in ("0", "0 0 0 0", "0 0.3 0 -0.5", "0 0.35 0 -0.5")] == [0] * 4


def test_in_moodle_the_zeros_among_decimals_earn_under_a_hundredth_and_nothing_is_negative(desk):
    question = only(desk, "moodle", "q.ask('?', [0, 0.25, 0, 0.75])")
    assert 0 < question.score(*"0000") < 0.01 and question.score(*"1010") == 0
    assert question.score("1", "0.25", "0", "0.75") < question.score("0", "0.25", "0", "0.75") == 1


def test_hints_go_with_the_answers_that_earn_them(desk):
    ratio = named(export(desk, "moodle"), "ratio")[0]
    a, b = map(int, re.findall(r"\\\([ab] = (\d+)", ratio.text))
    assert ratio.hint(0, f"{b / a:.2f}") == "Put a on top."
    ratio = named(export(desk, "canvas"), "ratio")[0]
    assert re.search(f"If you got {fixed(b / a, 2)}: Put .* on top", ratio.feedback["general_fb"])
    assert "Worked" in ratio.feedback["general_fb"] and "Worked" not in ratio.text

    choice = "q.ask_choice('?', 'xyz', '{}', shuffle=False, mistakes={{'{}': 'x'}})"
    menus = only(desk, "canvas", choice.format("y", "First."), choice.format("z", "Second."))
    assert (menus.kind, menus.score("B", "C"), menus.score("A", "C")) == ("multiple_dropdowns", 1, 0.5)
    for blank, hint in zip(menus.blanks, ["First.", "Second."]):
        assert hint in menus.feedback[f"{next(iter(menus.listed(blank)))}_fb"]


def test_any_hint_survives_the_cloze_syntax(desk):
    @settings(max_examples=40, derandomize=True, deadline=None, database=None)
    @given(
        st.lists(st.sampled_from([*"{}#~\\&<>=%:x\"'", "]]>", "&lt;"]), min_size=1, max_size=8).map("".join)
    )
    def survives(hint):
        ask(desk, f"q.ask('?', 1, mistakes={{{hint!r}: 2, 'Next.': 3}})")
        softmark.export_quiz(desk.course, "own", "quiz.xml", to="moodle", variants=1)
        text = parse(desk.root / "quiz.xml").find(".//questiontext/text").text
        feedback, rest = re.split(r"(?<!\\)[~}]", text.partition("~2:0.0005#")[2], maxsplit=1)
        html = unescape(feedback).replace(r"\}", "}").replace(r"\#", "#")
        assert (unescape(html), "<" in html) == (hint, False)
        assert rest.startswith("3:0.0005#Next.}")

    survives()


def test_moodle_keeps_the_parts_weights_in_whole_numbers(desk):
    question = only(desk, "moodle", "q.ask('?', [1, 2, 3], weight=0.5)", "q.ask('?', 4, weight=1.5)")
    assert [gap.sub_grade for gap in question.gaps] == [1, 1, 1, 9]


def test_overlapping_pools_never_give_a_student_one_question_twice(desk):
    pools = "[{pick: 2, from: algebra, points: 3}, {pick: 1, from: [ratio, evens], multiple_choice: true}]"
    write(desk.root, {"quizzes/pools.yaml": f"title: A/B & <C>\nquestions: {pools}"})
    export(desk, "canvas", "pools")
    groups = canvas_groups(desk.root / "quiz.zip")
    names = [name for _, group in groups for name in {question.name.split()[0] for question in group}]
    assert sorted(names) == ["doubling", "evens", "ratio", "tiles"]
    assert [points for points, _ in groups] == [3, 3, 1]
    assert sum(len(group) for _, group in groups) == 4 * 3
    export(desk, "moodle", "pools")
    categories = [node.text for node in parse(desk.root / "quiz.xml").iterfind(".//category/text")]
    assert [re.sub(r"(\d\d) .* \(", r"\1 (", name) for name in categories] == [
        f"$course$/A//B & <C>/0{number} (mark {points})" for number, points in enumerate((3, 3, 1), 1)
    ]


@both
def test_the_multiple_choice_form_has_one_right_option(desk, to):
    desk.edit("points: 2", "multiple_choice: true", "quizzes/all.yaml")
    for question in named(export(desk, to), "ratio"):
        a, b = map(int, re.findall(r"\\\([ab] = (\d+)", question.text))
        right = re.search(rf"([A-D])\.</strong> <span[^>]*>\\\({fixed(a / b, 2)}\\\)", question.text)[1]
        assert [label for label in "ABCD" if max(question.score(label, x) for x in "ABCD") == 1] == [right]


def test_variants_come_from_the_secret_and_the_attempt(desk, monkeypatch):
    def texts(*options, variants=3):
        return [q.text for q in named(export(desk, "moodle", "all", *options, variants=variants), "ratio")]

    first = texts()
    assert len(set(first)) == 3 and texts(variants=5)[:3] == first
    assert not set(texts("--attempt", 2)) & set(first)
    monkeypatch.setenv("SOFTMARK_SECRET", "another secret altogether")
    assert not set(texts()) & set(first)


def test_canvas_gets_the_quiz_unpublished_and_with_its_solutions_hidden(desk):
    export(desk, "canvas")
    with ZipFile(desk.root / "quiz.zip") as package:
        meta = fromstring(package.read(next(name for name in package.namelist() if "meta" in name)))
    found = {node.tag.partition("}")[2]: node.text for node in meta}
    wanted = {"title": "Everything", "points_possible": "8", "hide_results": "always", "available": "false"}
    assert wanted.items() <= found.items()


@both
def test_a_failure_names_its_cause_and_leaves_the_earlier_file(desk, to):
    export(desk, to)
    before, command = (desk.root / FILES[to]).read_bytes(), ("export", "own", "--to", to, "--force", "--out")
    ask(desk, "q.ask('What is $\\beta$?', 1)")
    assert "own holds a control character" in desk.run(*command, FILES[to], code=2)
    ask(desk, "q.ask('?', 1 / 0)")
    assert "own.py, line 4: ZeroDivisionError" in desk.run(*command, FILES[to], code=2)
    assert "Ask for 1 to 100,000" in desk.run(*command, FILES[to], "--variants", 10**9, code=2)
    assert f"imports a {FILES[to][4:]} file" in desk.run(*command, "roster.csv", code=2)
    assert (desk.root / FILES[to]).read_bytes() == before


def test_the_manuals_commands_work(desk):
    bundled_quizzes(desk.root)
    manual = (ROOT / "docs" / "quiz-exports.md").read_text("utf-8")
    for command in re.findall(r"^softmark quiz (.*)", manual, re.MULTILINE):
        desk.run(*command.split())
    assert len(list(desk.root.glob("papers/*/*.pdf"))) == 8
    assert [len(questions) for _, questions in canvas_groups(desk.root / "tour.zip")] == [30] * 3
    assert len(moodle_questions(desk.root / "tour.xml")) == 90
