"""Do the hidden cases bite? Grade every one-token change to the worked solutions.

    python benchmarks/mutation.py [TOPIC ...] [--secret TEXT] [--seconds N]

A mutant is killed when the exercise that was changed loses marks. A survivor is excused only if
mutation_survivors.yaml says why it is still a right answer. The exit code is 1 below the target.
"""

import argparse
import os
import secrets
import shutil
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import yaml
from mutation_changes import Mutant, mutants

import softmark
from softmark import Course, Verdict

TARGET = 0.98
HERE = Path(__file__).resolve().parent
Excuses = dict[str, dict[str, str]]  # by function, each changed line and its reason


def hurried_copy(course: Course, folder: Path, seconds: float) -> Course:
    """The course with a shorter default time limit, since an endless mutant spends all that it is given."""
    shutil.copy(course.root / "course.yaml", folder)
    for part in ("reference", "assignments", "solutions"):
        shutil.copytree(course.root / part, folder / part)
    for file in folder.glob("assignments/*/assignment.yaml"):
        settings = {"limits": {"seconds": seconds}} | yaml.safe_load(file.read_text(encoding="utf-8"))
        file.write_text(yaml.safe_dump(settings, sort_keys=False), encoding="utf-8")
    return Course(folder)


def verdicts(course: Course, topic: str) -> Iterator[tuple[Mutant, Verdict]]:
    """Each mutant of a topic's solution, with the verdict on its own exercise."""
    assignment = course.assignment(topic)
    solution = assignment.solution_of(topic).read_text(encoding="utf-8")
    changed = list(mutants(solution, assignment.points))
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "unchanged.py").write_text(solution, encoding="utf-8")
        for number, mutant in enumerate(changed):
            Path(folder, f"mutant{number}.py").write_text(mutant.source, encoding="utf-8")
        batch = softmark.grade(course, topic, folder, jobs=1, record=False)
    reports = {report.student: report for report in batch.reports}
    if reports["unchanged"].score != reports["unchanged"].max_score:
        sys.exit(f"{topic}: the worked solution itself loses marks, so a kill would prove nothing.")
    for number, mutant in enumerate(changed):
        own = [item for item in reports[f"mutant{number}"].items if item.name in mutant.exercises]
        if not own or any(item.verdict in (Verdict.MISSING, Verdict.GRADER_ERROR) for item in own):
            sys.exit(f"{topic}.{mutant.definition} was not graded with `{mutant.line}`.")
        lost = (item.verdict for item in own if item.score != item.max_score)
        yield mutant, next(lost, Verdict.PASSED)


def tally(course: Course, topic: str, excuses: Excuses) -> Counter[str]:
    """Count the mutants by their fate, and print whatever needs reading."""
    fates: Counter[str] = Counter()
    unused = {(definition, line) for definition, lines in excuses.items() for line in lines}
    for mutant, verdict in verdicts(course, topic):
        if verdict is not Verdict.PASSED:
            fates["killed"] += 1
            fates[verdict.value] += 1
        elif mutant.line in excuses.get(mutant.definition, {}):
            fates["excused"] += 1
            unused.discard((mutant.definition, mutant.line))
        else:
            fates["survived"] += 1
            print(f"  survived in {topic}.{mutant.definition}: {mutant.line}")
    for definition, line in sorted(unused):
        print(f"  excused, yet killed or gone, in {topic}.{definition}: {line}")
    return fates


def main() -> int:
    course = Course(HERE.parent)
    topics = [one.name for one in course.assignments if one.solution_of(one.name).is_file()]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("topics", nargs="*", metavar="TOPIC", help="by default, all of them")
    parser.add_argument("--secret", default=secrets.token_hex(16), help="by default, a new random one")
    parser.add_argument("--seconds", type=float, default=0.3, help="per exercise; students get 2")
    options = parser.parse_args()
    if unknown := set(options.topics) - set(topics):
        parser.error(f"no worked solution for {', '.join(sorted(unknown))}; choose from {', '.join(topics)}")
    os.environ["SOFTMARK_SECRET"] = options.secret
    print(f"secret {options.secret}")

    excuses = yaml.safe_load((HERE / "mutation_survivors.yaml").read_text(encoding="utf-8"))
    total: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        course = hurried_copy(course, Path(folder), options.seconds)
        for topic in options.topics or topics:
            fates = tally(course, topic, excuses.get(topic, {}))
            counts = ", ".join(f"{fates[fate]} {fate}" for fate in ("killed", "excused", "survived"))
            print(f"{topic}: {counts}", flush=True)
            total += fates
    killed, wrong = total["killed"], total["killed"] + total["survived"]
    everything = wrong + total["excused"]
    causes = ", ".join(f"{total[verdict.value]} {verdict}" for verdict in Verdict if total[verdict.value])
    print(f"\nKilled: {causes}")
    print(f"Of all mutants: {killed}/{everything} = {killed / everything:.1%}")
    print(f"Of those not excused: {killed}/{wrong} = {killed / wrong:.1%} (target {TARGET:.0%})")
    return int(killed / wrong < TARGET)


if __name__ == "__main__":
    sys.exit(main())
