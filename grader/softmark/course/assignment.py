"""An assignment: which exercises, for how many points, under which limits."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ..errors import SoftmarkError, did_you_mean
from ..packages import NotInstalled, Packages, install_command, resolve
from .code import digest_of, import_from
from .data import code_digest, file_digest, files_under, matching_files
from .exercise import Exercise
from .notebook_tests import FILE, NotebookTests
from .settings import AssignmentSettings
from .variable import Variable
from .yamlfile import line_of, located, read_yaml


@dataclass(frozen=True)
class Assignment:
    root: Path  # of the course
    name: str
    settings: AssignmentSettings

    @property
    def folder(self) -> Path:
        return self.root / "assignments" / self.name

    @cached_property
    def points(self) -> dict[str, float]:
        """Each exercise's points, in order."""
        return {self._split(entry)[1]: points for entry, points in self.settings.exercises.items()}

    @cached_property
    def topics(self) -> dict[str, str]:
        """The topic that each exercise comes from."""
        return {name: topic for topic, name in map(self._split, self.settings.exercises)}

    def _split(self, entry: str) -> tuple[str, str]:
        """The topic and the name. In `Net.forward`, `Net` is a class, unless a topic is called that."""
        first, _, rest = entry.partition(".")
        is_topic = rest and (first[:1].islower() or (self.root / "solutions" / first).is_dir())
        return (first, rest) if is_topic else (self.name, entry)

    @cached_property
    def exercises(self) -> dict[str, Exercise]:
        """The functions and classes that are judged against `reference/`. Imports the keys."""
        return {name: found for name, found in self._answers.items() if isinstance(found, Exercise)}

    @cached_property
    def variables(self) -> dict[str, Variable]:
        """The names that are read after a whole run, and judged against the solution's."""
        return {name: found for name, found in self._answers.items() if isinstance(found, Variable)}

    @property
    def tests_file(self) -> Path:
        return self.root / "solutions" / self.name / FILE

    @cached_property
    def notebook_tests(self) -> NotebookTests:
        """The questions whose tests run among the student's own cells, as imported ones do."""
        return read_yaml(self.tests_file, NotebookTests) if self.tests_file.is_file() else NotebookTests(1)

    @property
    def hints(self) -> dict[tuple[str, str], str]:
        """Of each known mistake, by its exercise and its name."""
        answers = self._answers.values()
        return {(answer.name, known.name): known.hint for answer in answers for known in answer.mistakes}

    @cached_property
    def _answers(self) -> dict[str, Exercise | Variable]:
        found: dict[str, Exercise | Variable] = {}
        for entry in self.settings.exercises:
            name = self._split(entry)[1]
            if name in self.notebook_tests.questions:
                continue
            if name in found:
                raise self._error(entry, f"two exercises are named {name!r}. Keep one.")
            keyed = self._in_key(self.topics[name])
            found[name] = keyed[name] if name in keyed else self._keyless(entry, name)
            if isinstance(found[name], Variable) and (entry != name or not self.solution_files):
                notebook = self.solution_of(self.name).with_suffix(".ipynb")
                raise self._error(entry, f"{name!r} is a Variable, so {notebook} must define it.")
        return found

    def _keyless(self, entry: str, name: str) -> Variable:
        """An exercise that no key defines is the solution's own name."""
        key, solution = self.key_of(name), self.solution_files
        # Beside a key, solution.py is only a worked answer, so an unknown name is more likely a slip.
        is_reference = bool(solution) and not (key.is_file() and self.solution_path.suffix == ".py")
        if entry == name and name.isidentifier() and is_reference:
            return Variable(name)
        if not key.is_file():
            raise self._error(
                entry,
                f"{name!r} needs a key. Write {key}, or name its topic: `topic.{name}`. "
                f"If it is a variable, put solution.ipynb in {key.parent}.",
            )
        fix = did_you_mean(name, self._in_key(self.topics[name])) or " Add it there."
        raise self._error(entry, f"{key} has no Exercise for {name!r}.{fix}")

    @cached_property
    def solution_path(self) -> Path:
        """The worked solution: a folder, a notebook or a script. It may not exist."""
        script = self.solution_of(self.name)
        others = (script.with_suffix(""), script.with_suffix(".ipynb"))
        return next((path for path in others if path.exists()), script)

    @cached_property
    def solution_files(self) -> dict[str, bytes]:
        """The worked solution, as a student would hand it in."""
        path = self.solution_path
        if path.is_file():
            return {f"{self.name}{path.suffix}": path.read_bytes()}
        return {name: file.read_bytes() for name, file in files_under(path).items()}

    @cached_property
    def files(self) -> dict[str, Path]:
        """The public data files, by the path at which code opens them."""
        found: dict[str, Path] = {}
        for pattern in self.settings.files:
            with located(self.folder / "assignment.yaml", pattern):
                found |= matching_files(self.folder, pattern)
        return found

    @cached_property
    def hidden_files(self) -> dict[str, Path]:
        """The files that replace public ones in the run that is scored."""
        found = files_under(self.root / "solutions" / self.name / "hidden")
        for name, file in found.items():
            if name not in self.files and not self.tests_file.is_file():  # hidden tests may have their own
                fix = did_you_mean(name, self.files) or " List the public one under `files:`."
                raise SoftmarkError(f"{file} replaces no public file, as there is no {name!r}.{fix}")
        return found

    @cached_property
    def helpers(self) -> dict[str, str]:
        """The source of the public helper modules, by module name."""
        files = (self.root / "assignments" / topic / f"{topic}_helpers.py" for topic in self._all_topics)
        return {file.stem: file.read_text(encoding="utf-8-sig") for file in files if file.is_file()}

    @cached_property
    def draws_numbers(self) -> bool:
        """Whether students are likely to use `numpy.random`, as its own helpers or worked solution do."""
        sources = [*self.solution_files.values(), self.helpers.get(f"{self.name}_helpers", "").encode()]
        return any(re.search(rb"\b(np|numpy)\.random\b", source) for source in sources)

    @cached_property
    def test_files(self) -> list[Path]:
        """The assignment's own hidden pytest files, and those of other topics that name its exercises."""
        files = set((self.root / "solutions" / self.name).glob("test_*.py"))
        for name, topic in self.topics.items():
            for file in (self.root / "solutions" / topic).glob("test_*.py"):
                if re.search(rf"['\"]{re.escape(name)}['\"]", file.read_text("utf-8", "replace")):
                    files.add(file)
        return sorted(files)

    @cached_property
    def version(self) -> str:
        """A digest of the code and settings that decide a score."""
        files = sorted((self.root / "reference").rglob("*.py"))
        for topic in self._all_topics:
            files += sorted(set((self.root / "solutions" / topic).glob("*.py")) - {self.solution_of(topic)})
        # Stored results carry this digest, so a limit that is left at its default must add nothing to it.
        stated = repr(self.settings.limits).replace(", cell_seconds=10.0, run_seconds=60.0", "")
        rules = f"({self.settings.exercises!r}, {stated}, {self.settings.packages!r})"
        return digest_of(files, rules, *self.helpers.values(), *self._data_digests())

    def _data_digests(self) -> Iterator[str]:
        data = [
            *self.files.items(),
            *self.hidden_files.items(),
            *files_under(self.folder / "starter").items(),
            *files_under(self.root / "solutions" / self.name / "held_out").items(),
            *([(FILE, self.tests_file)] if self.tests_file.is_file() else []),
        ]
        yield from (f"{name} {file_digest(file)}" for name, file in data)
        yield from filter(None, [self.settings.predictions])
        key = self.solution_of(self.name).with_name("key.py")
        names_variables = b"Variable" in key.read_bytes() if key.is_file() else bool(self.points)
        if names_variables or self.solution_path.suffix != ".py":  # else it is only a worked answer
            yield from (f"{name} {code_digest(name, data)}" for name, data in self.solution_files.items())

    def keyed(self, topic: str) -> dict[str, Exercise]:
        """Every exercise in a topic's key, whether or not this assignment sets it."""
        return {name: found for name, found in self._in_key(topic).items() if isinstance(found, Exercise)}

    def _in_key(self, topic: str) -> dict[str, Exercise | Variable]:
        if not (self.root / "solutions" / topic / "key.py").is_file():
            return {}
        values = vars(import_from(self.root, f"solutions.{topic}.key")).values()
        return {value.name: value for value in values if isinstance(value, (Exercise, Variable))}

    @cached_property
    def packages(self) -> Packages:
        try:
            return resolve(self.settings.packages)
        except NotInstalled as error:
            name, command = str(error.name), install_command(self.settings.packages)
            fix = f"Install it with `{command}`, or remove it." if command else "Remove it."
            raise self._error(name, f"no package {name!r} can be imported here. {fix}") from None

    @property
    def why_skipped(self) -> str:
        """Empty unless it lacks packages that the rest of the course may do without."""
        command = self.settings.skip_without_packages and install_command(self.settings.packages)
        return f"needs `{command}`" if command else ""

    def key_of(self, exercise: str) -> Path:
        return self.root / "solutions" / self.topics[exercise] / "key.py"

    def solution_of(self, topic: str) -> Path:
        return self.root / "solutions" / topic / "solution.py"

    @property
    def _all_topics(self) -> list[str]:
        return sorted({self.name, *self.topics.values()})

    def _error(self, entry: str, message: str) -> SoftmarkError:
        return SoftmarkError(f"{line_of(self.folder / 'assignment.yaml', entry)}: {message}")
