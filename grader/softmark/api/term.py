"""The table of use cases. Each is a function in a module beside this one, and takes the term first."""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..course.scaffold import create_course
from .records import Place, Records


class _OnFirstUse:
    """Stands for a module, and then for a method from it. So a command imports only what it runs."""

    def __init__(self, module: str, name: str = "") -> None:
        self._module, self._name = module, name

    def __getattr__(self, name: str) -> "_OnFirstUse":
        if name.startswith("_"):
            raise AttributeError(name)
        return _OnFirstUse(self._module, name)

    def __get__(self, term: object, owner: type) -> Any:
        return getattr(import_module(f".{self._module}", __package__), self._name).__get__(term, owner)


if TYPE_CHECKING:
    from . import (
        access,
        accounts,
        authoring,
        backups,
        checkup,
        ci,
        decisions,
        deploying,
        enrolment,
        exporting,
        final_marks,
        grades,
        grading,
        imported_marks,
        importing,
        insights,
        issuing,
        leaderboard,
        lti_launch,
        lti_outbox,
        lti_setup,
        lti_sync,
        marking,
        next_term,
        practice,
        progress,
        publishing,
        questions,
        quiz_export,
        quiz_marks,
        regrade,
        rubrics,
        scheduling,
        serving,
        sittings,
        solutions,
        uploads,
        verifying,
    )
else:
    globals().update({file.stem: _OnFirstUse(file.stem) for file in Path(__file__).parent.glob("[!_]*.py")})


class Term(Records):
    """The course in `folder`, or the nearest one at or above the working directory, with its records."""

    # Authoring
    contents = authoring.contents
    import_assignment = importing.import_assignment
    build = authoring.build
    release = authoring.release
    verify = verifying.verify
    preview_questions = questions.preview_questions
    practice_questions = questions.practice_questions
    new_term = next_term.new_term
    write_ci = ci.write_ci

    # The class
    set_roster = enrolment.set_roster
    preview_roster = enrolment.preview_roster
    roster = enrolment.roster
    write_links = access.write_links
    new_link = access.new_link
    new_links = access.new_links
    missing_links = access.missing_links
    offer_link = access.offer_link
    first_instructor_link = access.first_instructor_link
    revoke_link = access.revoke_link
    link_owner = access.link_owner
    links = access.links
    staff_members = access.staff_members
    link_holder = access.link_holder
    sign_in = access.sign_in
    signed_in = access.signed_in
    sign_out = access.sign_out
    set_extra_time = enrolment.set_extra_time
    extra_time = enrolment.extra_time

    # Setting and grading work
    set_dates = scheduling.set_dates
    grade = grading.grade
    issue_quiz = issuing.issue_quiz
    mark_quiz = quiz_marks.mark_quiz
    export_quiz = quiz_export.export_quiz
    plan_regrade = regrade.plan_regrade
    why_stale = regrade.why_stale
    apply_regrade = regrade.apply_regrade

    # Staff's decisions
    extend = decisions.extend
    override = decisions.override
    excuse = decisions.excuse
    discard = decisions.discard
    withdraw = decisions.withdraw
    import_marks = imported_marks.import_marks

    # Marking written answers
    markings = marking.markings
    marking_of = marking.marking_of
    add_rubric_line = rubrics.add_rubric_line
    change_rubric_line = rubrics.change_rubric_line
    publish = publishing.publish
    is_published = publishing.is_published
    why_not_publish = publishing.why_not_publish
    own_parts = publishing.own_parts
    model_answers_are_out = publishing.model_answers_are_out
    request_regrade = publishing.request_regrade
    regrade_requests = publishing.regrade_requests
    answer_request = publishing.answer_request

    # Reading the records
    marks = final_marks.marks
    categories = grades.categories
    final_grades = grades.final_grades
    own_grade = grades.own_grade
    history = final_marks.history
    orphans = final_marks.orphans
    rename = final_marks.rename
    export = exporting.export
    leaderboards = leaderboard.leaderboards
    class_insights = insights.class_insights
    matching_code = insights.matching_code
    solution_waits_for = solutions.solution_waits_for
    overview = progress.overview
    in_use = progress.in_use
    being_sat = progress.being_sat
    work_of = progress.work_of
    students = progress.students
    marked_students = progress.marked_students
    students_named = progress.students_named
    attempts = progress.attempts
    attempt = progress.attempt
    submission = progress.submission
    report = progress.report
    backup = backups.backup
    restore = backups.restore

    # What students do
    hand_in = uploads.hand_in
    attempts_left = uploads.attempts_left
    group_of = uploads.group_of
    candidate = sittings.candidate
    sitting_behind = sittings.sitting_behind
    local_copy_name = sittings.local_copy_name
    end_overdue_sittings = sittings.end_overdue_sittings
    open_questions = practice.open_questions
    practice_outcomes = practice.practice_outcomes
    next_question = practice.next_question
    variant_for = practice.variant_for
    record_practice = practice.record_practice

    # An LMS, and OpenID
    list_accounts = accounts.list_accounts
    assign_accounts = accounts.assign_accounts
    revoke_account = accounts.revoke_account
    sign_in_with_openid = accounts.sign_in_with_openid
    lti_keys = lti_setup.lti_keys
    canvas_configuration = lti_setup.canvas_configuration
    registration_url = lti_setup.registration_url
    register_platform = lti_setup.register_platform
    add_platform = lti_setup.add_platform
    remove_platform = lti_setup.remove_platform
    link_course = lti_setup.link_course
    unlink_course = lti_setup.unlink_course
    begin_launch = lti_launch.begin_launch
    accept_launch = lti_launch.accept_launch
    finish_launch = lti_launch.finish_launch
    finish_picking = lti_launch.finish_picking
    lms_courses = lti_outbox.lms_courses
    held_columns = lti_outbox.held_columns
    overwrite_column = lti_outbox.overwrite_column
    lti_status = lti_outbox.lti_status
    sync_now = lti_outbox.sync_now
    sync_lms = lti_sync.sync_lms

    # Running a server
    deploy = deploying.deploy
    doctor = checkup.doctor
    gradebook_answers = serving.gradebook_answers
    load_all = serving.load_all
    backlog = serving.backlog
    start_judges = serving.start_judges
    stop_judges = serving.stop_judges
    grade_waiting = serving.grade_waiting

    def reopened(self) -> "Term":
        """The course as its files are now, with the same gradebook and judges."""
        return Term(self.root, self.lasting)


def init(folder: Place, *, empty: bool = False, force: bool = False) -> Term:
    """Copy the bundled course to `folder`, or start an empty one, with a new secret."""
    return Term(create_course(Path(folder), empty, force).root)
