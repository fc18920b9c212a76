"""The files of a student kit. It is built up from public parts; nothing is made by deleting from a key."""

import ast
import base64
import io
import json
import mimetypes
import re
import zipfile
from pathlib import Path
from urllib.parse import unquote

from markupsafe import Markup

from ..course import Assignment, stub
from ..errors import SoftmarkError
from ..grading.drawing import PUBLIC, Drawer
from ..markup import to_html
from ..reports.pages import render
from .frozen import FILE, Frozen, freeze

_ENGINE = Path(__file__).resolve().parents[1]
_STARTING_POINTS = ("kit/checker.py", "grading/worker.py", "sandbox/inside.py")


def kit_files(assignment: Assignment) -> dict[str, bytes]:
    """Each file's contents, by its path within the kit."""
    name, templates = assignment.name, _ENGINE / "kit" / "template"
    cases = _public_cases(assignment)
    # A borrowed topic's helpers are handed out only if a case names one of them.
    helpers = {
        module: source
        for module, source in assignment.helpers.items()
        if module == f"{name}_helpers" or f'"helper","{module}"'.encode() in cases
    }
    texts = {
        "handout.html": handout_page(assignment),
        f"{name}.py": stub.stub_text(assignment),
        f"{name}.ipynb": _notebook(assignment),
        **{f"{module}.py": source for module, source in helpers.items()},
    }
    files = {path: text.encode() for path, text in texts.items()}
    files |= {template.stem: template.read_bytes() for template in sorted(templates.glob("*.txt"))}
    files |= {f"_checker/{path}": source for path, source in _checker_modules().items()}
    return files | {f"_checker/{FILE}": cases}


def solution_files(assignment: Assignment) -> dict[str, bytes]:
    """The hand-out for after the deadline. A borrowed exercise brings none of the rest of its topic."""
    pieces = []
    for topic in dict.fromkeys(assignment.topics.values()):
        file = assignment.solution_of(topic)
        if not file.is_file():
            raise SoftmarkError(f"{file} does not exist. Write the worked solution before handing it out.")
        text = file.read_text(encoding="utf-8-sig")
        wanted = {name for name, home in assignment.topics.items() if home == topic}
        pieces += [text.strip()] if topic == assignment.name else _excerpt(text, wanted)
    imports = [
        piece
        for piece in dict.fromkeys(pieces)
        if piece.startswith(("import ", "from ")) and "\n" not in piece
    ]
    solution = "\n\n\n".join(
        filter(None, ["\n".join(imports), *(p for p in dict.fromkeys(pieces) if p not in imports)])
    )
    return kit_files(assignment) | {f"{assignment.name}.py": f"{solution}\n".encode()}


def zipped(folder: str, files: dict[str, bytes]) -> bytes:
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(f"{folder}/{name}", data)
    return buffer.getvalue()


def _excerpt(text: str, wanted: set[str]) -> list[str]:
    """The top-level statements that define `wanted`, and what those refer to."""
    statements = ast.parse(text).body
    kept: set[ast.stmt] = set()
    while more := [s for s in statements if s not in kept and _defined_by(s) & wanted]:
        kept.update(more)
        wanted = wanted | {node.id for s in more for node in ast.walk(s) if isinstance(node, ast.Name)}
    lines = text.splitlines()
    starts = {s: min(node.lineno for node in [s, *getattr(s, "decorator_list", [])]) for s in kept}
    return ["\n".join(lines[starts[s] - 1 : s.end_lineno]) for s in statements if s in kept]


def _defined_by(statement: ast.stmt) -> set[str]:
    if isinstance(statement, (ast.FunctionDef, ast.ClassDef)):
        return {statement.name}
    if isinstance(statement, (ast.Import, ast.ImportFrom)):
        return {alias.asname or alias.name.partition(".")[0] for alias in statement.names}
    return {n.id for n in ast.walk(statement) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}


def handout_page(assignment: Assignment) -> str:
    return render("handout.html", assignment=assignment, body=handout_body(assignment))


def handout_body(assignment: Assignment) -> Markup:
    """The handout as HTML, with its figures inside it."""
    file = assignment.folder / "README.md"
    text = file.read_text("utf-8-sig", "replace") if file.is_file() else f"# {assignment.settings.title}"

    def embed(match: re.Match[str]) -> str:
        image = assignment.folder / unquote(match[1])
        if not image.is_file() or not image.resolve().is_relative_to(assignment.folder.parent.resolve()):
            raise SoftmarkError(
                f"The image {match[1]} is not a file under assignments/. Put it beside the handout."
            )
        data = base64.b64encode(image.read_bytes()).decode()
        return f'<img src="data:{mimetypes.guess_type(image)[0]};base64,{data}"'

    try:
        return Markup(re.sub(r'<img src="(?!https?:|data:)([^"]*)"', embed, to_html(text)))
    except SoftmarkError as error:
        raise SoftmarkError(f"{file}: {error}") from None


def _notebook(assignment: Assignment) -> str:
    from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

    introduction = (
        f"# {assignment.settings.title}\n\nRead `handout.html` first. {stub.instructions(assignment)}\n\n"
        "The last cell checks the cells that you have run. On Colab, first upload the kit as a zip, "
        f"then run `!unzip -o {assignment.name}.zip` and `%cd {assignment.name}`."
    )
    cells = [new_markdown_cell(introduction), new_code_cell(stub.IMPORTS)]
    for name, definition in stub.definitions(assignment).items():
        cells += [
            new_markdown_cell(f"## `{name}` ({assignment.points[name]:g} points)"),
            new_code_cell(definition),
        ]
    cells += [new_markdown_cell("## Check your work"), new_code_cell("import check\n\ncheck.run();")]
    for number, cell in enumerate(cells):
        cell.id = f"cell-{number}"  # so that releasing again gives the same bytes
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return json.dumps(new_notebook(cells=cells, metadata={"kernelspec": kernel}), indent=1) + "\n"


def _public_cases(assignment: Assignment) -> bytes:
    drawers = [Drawer(exercise, assignment.root) for exercise in assignment.exercises.values()]
    settings, limits = assignment.settings, assignment.settings.limits
    exercises = [(drawer.contract, drawer.practice(PUBLIC)) for drawer in drawers]
    return freeze(
        Frozen(
            assignment.name,
            settings.packages,
            assignment.helpers,
            limits.seconds,
            limits.memory_mb,
            exercises,
        )
    )


def _checker_modules() -> dict[str, bytes]:
    """The engine's own modules that the check imports, found by following their relative imports."""
    modules = {"__init__.py": b""}  # the engine's own lists an API that the kit does not carry
    waiting = [_ENGINE / path for path in _STARTING_POINTS]
    while waiting:
        file = waiting.pop()
        if file.is_file() and (path := file.relative_to(_ENGINE).as_posix()) not in modules:
            modules[path] = file.read_bytes()
            waiting += [file.with_name("__init__.py")]
            for node in ast.walk(ast.parse(modules[path])):
                if isinstance(node, ast.ImportFrom) and node.level:
                    base = file.parents[node.level - 1].joinpath(*(node.module or "").split("."))
                    waiting += [base.with_suffix(".py"), *(base / f"{alias.name}.py" for alias in node.names)]
    return dict(sorted(modules.items()))
