"""A student's home page, their assignments, and handing in code."""

import io

from flask import abort, flash, redirect, request, send_file, url_for
from flask.typing import ResponseReturnValue as Reply

from ...api.limits import TooMany
from ...api.uploads import Closed, NoAnswer
from ...filenames import safe_filename
from ...model.assessment import Assessment
from ...model.attempt import Attempt
from ..unnamed import upload_name
from ..visitors import now, page, site, students, term, visitor

MAX_UPLOAD = 100 << 20
MAX_FILES = 200
PATIENCE = 1.0  # seconds for which a receipt waits, to be the feedback instead

NUMBER = "<int(max=2147483647):number>"


def released(kind: str, short_name: str) -> Assessment:
    """What an address names. Before its release, work looks the same as work that does not exist."""
    named = {(work.kind, work.short_name): work for work in term().assessments()}
    return _if_released(named.get((kind, short_name)))


def _if_released(work: Assessment | None) -> Assessment:
    return work if work and work.policy.is_released(now()) else abort(404)


def download(data: bytes, name: str) -> Reply:
    response = send_file(io.BytesIO(data), "application/octet-stream", as_attachment=True, download_name=name)
    response.headers["Cache-Control"] = "no-store"
    return response


def handed_in_file(attempt: Attempt, index: int, *, named: bool = True) -> Reply:
    work = term().submission(attempt)
    if index >= len(work.files):
        abort(404)
    name, data = list(work.files.items())[index]
    if not named:
        name = upload_name(name, index) or abort(403, "An archive names its files, so show names first.")
    return download(data, "".join(filter(str.isprintable, name.rpartition("/")[2])) or safe_filename(name))


@students.get("/")
def home() -> Reply:
    return page("home", rows=term().work_of(visitor().id, now()))


@students.get("/assignments/<name>")
def assignment(name: str) -> Reply:
    assessment, student = released("assignment", name), visitor().id
    return page(
        "assignment",
        assessment=assessment,
        mark=term().mark(assessment, student),
        attempts=term().attempts(assessment, student),
        holds=term().solution_waits_for(assessment, now()),
    )


@students.get("/assignments/<name>/kit.zip")
def kit(name: str) -> Reply:
    return download(released("assignment", name).kit() or abort(404), f"{name}.zip")


@students.get("/assignments/<name>/solution.zip")
def solution(name: str) -> Reply:
    if term().solution_waits_for(assessment := released("assignment", name), now()):
        abort(404)
    return download(assessment.kit(solved=True) or abort(404), f"{name}-solution.zip")


@students.post("/assignments/<name>")
def hand_in(name: str) -> Reply:
    assessment = released("assignment", name)
    if site().no_sandbox:
        abort(503, "This server cannot run code safely, so it takes none. Please tell the course staff.")
    try:
        number, is_new = term().hand_in(assessment, visitor().id, _uploaded(), now())
    except (Closed, NoAnswer, TooMany) as refusal:
        abort({Closed: 403, NoAnswer: 400, TooMany: 429}[type(refusal)], str(refusal))
    if not is_new:
        flash("These files were already handed in, as the attempt below, so no new attempt was made.", "info")
    return redirect(url_for(".submission", number=number), 303)


@students.get(f"/results/{NUMBER}", endpoint="quiz_result")
@students.get(f"/submissions/{NUMBER}")
def submission(number: int) -> Reply:
    """The receipt, which becomes the feedback."""
    assessment, attempt = _own_attempt(number)
    if not attempt.result and number not in site().backlog.failed:
        site().backlog.add(assessment, attempt)  # `softmark grade` may have stored it, and then been stopped
        site().linger(lambda: site().backlog.wait(number, PATIENCE))
        attempt = term().attempt(number) or attempt
    locating = site().backlog.is_locating(number, attempt.student)  # asked before the report is read
    mark, report = term().mark(assessment, attempt.student), term().report(attempt)
    shown = {"assessment": assessment, "attempt": attempt, "report": report, "mark": mark}
    return page(f"{assessment.kind}_result", locating=locating, **shown)


@students.get(f"/submissions/{NUMBER}/waiting")
def is_waiting(number: int) -> Reply:
    """For the receipt's script. In a backlog the whole class asks this, so it is answered from memory."""
    return {"waiting": site().backlog.holds(number, visitor().id)}


@students.get(f"/submissions/{NUMBER}/locating")
def is_locating(number: int) -> Reply:
    return {"waiting": site().backlog.is_locating(number, visitor().id)}


@students.get(f"/submissions/{NUMBER}/files/<int:index>")
def submitted_file(number: int, index: int) -> Reply:
    return handed_in_file(_own_attempt(number)[1], index)


def _own_attempt(number: int) -> tuple[Assessment, Attempt]:
    attempt = term().attempt(number)
    if not attempt or attempt.student != visitor().id:
        abort(404)
    return _if_released(next(iter(term().assessments([attempt.assessment])), None)), attempt


def _uploaded() -> dict[str, bytes]:
    uploads = [upload for upload in request.files.getlist("files") if upload.filename]
    names = [(upload.filename or "").replace("\\", "/").rpartition("/")[2][-200:] for upload in uploads]
    if len(uploads) > MAX_FILES or len(set(names)) < len(names):
        abort(400, f"Hand in at most {MAX_FILES} files, each with its own name, or one zip of them.")
    files = {name: upload.read() for name, upload in zip(names, uploads)}
    if not any(files.values()):
        abort(400, "No file was chosen, or it is empty. Choose your saved work.")
    return files
