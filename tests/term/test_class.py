"""The roster, staff's marks and the exports."""

import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import softmark
from softmark.written.sheet import read_points

WORKSHEET = (
    "Identifier,Full name,Email address,Status,Grade,Maximum grade,Grade can be changed,"
    "Last modified (submission),Last modified (grade),Feedback comments\n"
    'Participant 51,Ada Okafor,ada@x.edu,Submitted,,100.00,Yes,"Sunday, 1 November 2026, 7:30 PM",-,\n'
    "Participant 52,Ben Sample,ben@x.edu,No submission,55.00,100.00,Yes,-,-,\n"
)


def test_a_roster_as_a_spreadsheet_saves_it(either):
    roster = "\ufeffAutumn class;;\n\nID;Name;E-mail\n00123;Doe, Jane;ada@x.edu\n7;Zoë Sample;zoe@x.edu\n"
    either.write({"roster.csv": roster})
    either.write({f"class/{name}.py": either.code() for name in ("ADA@x.edu", "Zoë Sample", "nobody")})
    either.run("roster", "roster.csv")
    assert "nobody is not on the roster" in either.run("grade", "hw", "class")
    assert either.marks() == {"00123": 10, "7": 10}
    assert [row["name"] for row in either.rows("exported.csv")] == ["Doe, Jane", "Zoë Sample"]
    either.write({"roster.csv": "id\n123\n7\n"})  # saved again, without the zeros
    assert "0 added, 0 dropped" in either.run("roster", "roster.csv")
    assert "00123  Doe, Jane  ada@x.edu" in either.run("roster")


def test_a_dropped_student_gets_their_marks_back(either):
    either.write({"both.csv": "ada\nben\n", "one.csv": "ben\n", "ada.csv": "ada\n"})
    either.run("roster", "both.csv")
    either.hand_in("ada")
    assert "Dropped ada" in either.run("roster", "one.csv")
    assert either.marks() == {"ben": None}
    either.run("roster", "ada.csv", "--add")
    assert either.marks() == {"ada": 10, "ben": None}


def test_records_follow_a_student_to_a_new_id(either):
    either.run("grade", "hw", either.zip({"okaforada_11_91_hw.py": either.code(halve=3)}))
    either.run("override", "hw", "okaforada_11", 7, "--reason", "partly right")
    either.write({"mail.csv": "name,email\nAda Okafor,ada@x.edu\n", "ids.csv": "id,email\n00123,ADA@x.edu\n"})
    assert "records of okaforada_11 are now those of ada@x.edu" in either.run("roster", "mail.csv")
    assert "0 added, 0 dropped" in either.run("roster", "ids.csv")
    assert "Recorded 0 new" in either.run("grade", "hw", "download.zip")
    assert either.marks() == {"00123": 7}


def test_a_newcomer_does_not_inherit_a_namesakes_marks(term):
    term.write({"old.csv": "id,name\n1,Ada Okafor\n", "new.csv": "id,name\n2,Ada Okafor\n"})
    term.run("roster", "old.csv")
    term.hand_in("1")
    assert "1 added, 1 dropped" in term.run("roster", "new.csv")
    assert term.marks() == {"2": None}


def test_a_student_who_dropped_is_not_taken_for_their_namesake(term):
    term.write({"old.csv": "id,name\n1,Ada Okafor\n2,Ada Okafor\n", "new.csv": "id,name\n2,Ada Okafor\n"})
    term.run("roster", "old.csv")
    term.run("roster", "new.csv")
    term.hand_in("1")
    assert term.marks() == {"2": None}


def test_names_stay_text(either):
    names = ["=1+1", "<script>", "../x", "::error::no", "##[group]", "o'; DROP TABLE students; --"]
    either.set("staff_marked: {project: 20}", "course.yaml")
    either.write({"roster.csv": "student,project,comment\n" + "".join(f"{n},5,<script>\n" for n in names)})
    said = either.run("roster", "roster.csv") + either.run("import-marks", "project", "roster.csv")
    said += either.run("roster") + either.run("marks") + either.run("history", "::error::no")
    assert "##[" not in said and not any(line.lstrip().startswith("::") for line in said.splitlines())
    assert either.marks("project") == dict.fromkeys(["'=1+1", *names[1:]], 5)
    either.run("export", "--to", "feedback")
    with zipfile.ZipFile("feedback.zip") as pages:
        assert len(pages.namelist()) == 6
        assert not any("/" in name or b"<script>" in pages.read(name) for name in pages.namelist())


def test_moodle_in_and_out(term):
    term.set("due: 2026-10-31 20:00\nlate: {percent_per_day: 10}")
    term.write({"worksheet.csv": WORKSHEET})
    term.run("grade", "hw", term.zip({"Ada Okafor_51_assignsubmission_file/hw.py": term.code()}))
    assert "Recorded 0 new" in term.run("grade", "hw", "download.zip", "worksheet.csv")  # which adds the time
    assert "--from goes with --to canvas and --to moodle" in term.run("export", "--to", "moodle", code=2)
    term.run("export", "--to", "moodle", "--from", "worksheet.csv")
    (row,) = term.rows("moodle-import.csv")  # ben's 55 is left alone
    assert (row["Identifier"], row["Grade"], row["Feedback comments"]) == (
        "Participant 51",
        "90.00",
        "1 day late, 10% off",
    )
    term.run("export", "--to", "feedback")
    with zipfile.ZipFile("feedback.zip") as pages:
        assert pages.namelist() == ["Ada Okafor_51_assignsubmission_file_/feedback.html"]


def test_canvas_in_two_commands_with_no_roster(term):
    header = "Student,ID,SIS User ID,SIS Login ID,Section,HW 1 (71)\nPoints Possible,,,,,10.00\n"
    term.write({"canvas.csv": f'{header}"Okafor, Ada",11,00123,ada,A,\n"Sample, Ben",12,00124,ben,A,9.00\n'})
    term.run("grade", "hw", term.zip({"okaforada_11_91_hw.py": term.code(halve=3)}))
    term.run("export", "--to", "canvas", "--from", "canvas.csv", "--column", "HW 1")
    assert [(row["ID"], row["HW 1 (71)"]) for row in term.rows("canvas-import.csv")] == [
        ("", "10.00"),
        ("11", "6.00"),
    ]


@pytest.fixture
def essays(term):
    term.set("staff_marked: {essay: 5, plot: 2}")
    term.write({"roster.csv": "id,email\n00123,ada@x.edu\nben,ben@x.edu\n"})
    term.run("roster", "roster.csv")
    term.hand_in("00123")
    return term


@pytest.mark.parametrize(
    "table",
    [
        "student,essay,plot,comment\n00123,4.5,1,Clear\nben,,,\nTotal,45,10,\n",
        "\ufeffEssays;;;\n\nEmail;ESSAY;Plot (/2);Essay comment\nADA@x.edu;4,5;1/2;Clear\nben;-;n/a;\n",
        "feedback\tplot\tid\tessay\r\nClear\t50%\t123\t4.50 pts\r\n",
    ],
)
def test_staff_marks_as_people_save_them(essays, table):
    assert essays.marks()["00123"] is None  # the code alone is not yet the mark
    essays.write({"marks.csv": table})
    assert essays.run("import-marks", "hw", "marks.csv") == "Recorded 2 marks for hw.\n"
    assert "Recorded 0 marks" in essays.run("import-marks", "hw", "marks.csv")
    assert essays.marks() == {"00123": 15.5, "ben": None}
    assert "staff mark for essay = 4.5" in (said := essays.run("history", "ada@x.edu")) and "Clear" in said


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("student,essay\nben,1\n00123,45\n", "line 3: essay is out of 5"),
        ("student,essay\nben,1\n00123,4/10\n", "not out of 5"),
        ("student,essay\nben,1\n00123,-1\n", "not a mark"),
        ("student,essay\nben,1\n00123,B+\n", "not a mark"),
        ("student,essay\nben,1\nBEN,2\n", "another mark for essay on line 2"),
        ("student,score\nben,1\n", "student,essay,plot,comment"),
        ("essay,plot\n1,1\n", "must name the student"),
    ],
)
def test_a_bad_table_records_nothing(essays, table, message):
    essays.write({"marks.csv": table})
    assert message in essays.run("import-marks", "hw", "marks.csv", code=2)
    assert softmark.history(essays.course, "ben").decisions == []


def test_a_second_table_adds_to_the_first(essays):
    essays.write(
        {"a.csv": "student,essay,plot\n00123,3,\nzed,1,1\n", "b.csv": "student,essay,plot\n00123,,2\n"}
    )
    assert "line 3 was left out: zed is not on the roster" in essays.run("import-marks", "hw", "a.csv")
    assert essays.marks()["00123"] is None
    essays.run("import-marks", "hw", "b.csv")
    assert essays.marks()["00123"] == 15


@settings(derandomize=True, deadline=None, database=None)
@given(st.integers(0, 10_000), st.sampled_from(["{}", "{}%", "{}/100", "{} points"]), st.sampled_from(".,"))
def test_points_read_back(cents, spelling, decimal):
    assert read_points(spelling.format(f"{cents / 100:.2f}").replace(".", decimal), 100) == cents / 100


def test_a_separator_that_could_mean_thousands_is_refused():
    assert read_points("1,250", 10) == 1.25
    with pytest.raises(softmark.SoftmarkError, match="thousands"):
        read_points("1,250", 2000)


def test_marks_that_are_left_out_are_named(term):
    term.hand_in("zed")
    term.hand_in("ada", work="lab")
    term.write({"roster.csv": "ada\n"})
    assert "zed has records but is not on the roster" in term.run("roster", "roster.csv")
    term.edit("course.yaml", "hw, lab", "hw")
    assert "lab has records but is no longer in the course" in term.run("export")


def test_work_that_only_staff_mark_counts_once_it_is_marked(term):
    term.set("staff_marked: {project: 20}", "course.yaml")
    term.write({"roster.csv": "ada\nben\ncleo\n", "marks.csv": "student,project\nada,15\ncleo,0\n"})
    term.run("roster", "roster.csv")
    term.hand_in("ben")
    term.run("import-marks", "project", "marks.csv")
    assert "project has no mark for ben: waiting" in term.run(
        "export", "--missing-as-zero", "--out", "all.csv"
    )
    totals = [(float(row["total"]), float(row["out_of"])) for row in term.rows("all.csv")]
    assert totals == [(15, 20), (10, 30), (0, 20)]  # hw has no deadline, and ben's project waits


def test_a_quiz_is_issued_to_those_on_the_roster(term):
    issue = ("quiz", "issue", "check", "--out", "papers")
    assert "There is no roster" in term.run(*issue, code=2)
    assert not (term.root / ".softmark/gradebook.sqlite").exists()
    term.hand_in("zed")
    assert "There is no roster" in term.run(*issue, code=2)
    term.write({"old.csv": "ada\nben\n", "new.csv": "ada\ncleo\n"})
    term.run("roster", "old.csv")
    term.run("roster", "new.csv")
    term.run(*issue)
    assert [row["student"] for row in term.rows("papers/answers.csv")] == ["ada", "cleo"]
    term.run("quiz", "mark", "check", term.all_right())
    assert term.marks("quiz:check") == {"ada": 4, "cleo": 4}
    assert "1 new, 1 as issued before" in term.run(*issue, "--roster", "old.csv")
    assert "Give either" in term.run(*issue, "--roster", "old.csv", "--forms", 2, code=2)


def test_only_a_column_of_groups_changes_them(term):
    def groups_after(table):
        term.write({"roster.csv": table})
        said = term.run("roster", "roster.csv")
        return [who.group for who in softmark.roster(term.course)], said.splitlines()[1:]

    assert groups_after("id,group\nada,Red\nben,Red\n") == (["Red", "Red"], [])
    assert groups_after("id\nada\nben\n") == (["Red", "Red"], [])
    assert groups_after("id,group\nada,Red\nben,Blue\n") == (["Red", "Blue"], ["Moved ben from Red to Blue."])
    assert groups_after("id,team\nada,\nben,\n") == (["", ""], ["No longer in a group: ada, ben."])
