"""How `quiz mark` and `insights` grow with the class: python benchmarks/insights.py [FOLDER]

The class has copiers, unnamed bugs and an unfair pool member. With a FOLDER, the pages are kept there.
"""

import random
import sys
import tempfile
from pathlib import Path

from classes import write_tour_class
from measure import SOFTMARK, Cost, measure

import softmark
from made_up_class import PECULIAR, UNNAMED, ability, answer_sheet, disguised
from softmark.quiz.papers import Seat
from tour_answers import slip

SIZES = (300, 3000)
MOST_TIME, MOST_MEMORY = 11, 2  # times, from the smaller class to the larger
QUIZ = """title: Midterm
points: 3
questions:
  - entropy_split
  - q_update
  - conv_shape
  - kmeans_round
  - {pick: 1, from: [forward_pass, relu_unit_gradient, dense_parameter_count]}
  - {pick: 2, from: [sigmoid_and_nll, logistic_step, softmax_and_cross_entropy]}
"""


def write_class(root: Path, size: int) -> None:
    course = softmark.Course(root)
    worked = (root / "solutions" / "convolution" / "solution.py").read_text("utf-8")
    files = sorted(write_tour_class(root / "class", size).iterdir())
    for number, file in enumerate(files):
        rng, weak = random.Random(file.stem), ability(file.stem) < 0
        added = [code for code in UNNAMED.values() if rng.random() < 0.1 * weak]
        added += [slip("softmax", "down_columns")] * (rng.random() < 0.05 + 0.4 * weak)
        added += [slip("ridge_fit", "lam_without_n")] * (rng.random() < 0.3 * weak)
        added += [disguised(PECULIAR, "abc"[number % 3])] * (number in (15, 16, 17))
        added += [disguised(worked, "mine")] * (number == 28)
        file.write_text("\n".join([file.read_text("utf-8"), *added]), "utf-8")
    students = [file.stem for file in files]
    (root / "roster.csv").write_text("\n".join(["student", *students]), "utf-8")
    (root / "quizzes" / "benchmark.yaml").write_text(QUIZ, "utf-8")
    softmark.issue_quiz(course, "benchmark", root / "papers", roster=root / "roster.csv")
    seats = {student: Seat(student) for student in students}
    unfair = lambda _, variant: 2 * (variant.question == "relu_unit_gradient")  # noqa: E731
    answer_sheet(course, "benchmark", root / "answers.csv", seats, unfair)


def costs(root: Path, size: int) -> dict[str, Cost]:
    softmark.init(root)
    # In a process of its own: a child's peak memory starts from its parent's.
    measure(sys.executable, __file__, "--write", root, size, cwd=root)
    measure(SOFTMARK, "grade", "tour", "class", cwd=root)
    return {
        "quiz mark": measure(
            SOFTMARK, "quiz", "mark", "benchmark", "answers.csv", "--out", "marked", cwd=root
        ),
        "insights": measure(SOFTMARK, "insights", "--out", "insights.html", cwd=root),
    }


def main(folder: Path) -> bool:
    small, large = (costs(folder / str(size), size) for size in SIZES)
    within = True
    for command in small:
        one, other = small[command], large[command]
        time, memory = other.cpu / one.cpu, other.peak_mb / one.peak_mb
        within &= time <= MOST_TIME and memory < MOST_MEMORY
        print(
            f"{command}: {one.cpu:.1f} to {other.cpu:.1f} CPU seconds ({time:.1f} times), "
            f"{one.peak_mb:.0f} to {other.peak_mb:.0f} MB ({memory:.2f} times)"
        )
    return within


if __name__ == "__main__":
    if sys.argv[1:2] == ["--write"]:
        write_class(Path(sys.argv[2]), int(sys.argv[3]))
    else:
        with tempfile.TemporaryDirectory() as scratch:
            sys.exit(not main(Path(sys.argv[1] if sys.argv[1:] else scratch).resolve()))
