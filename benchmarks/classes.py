"""Made-up classes for the benchmarks: every submission distinct, and 40% with a bug."""

import random
import re
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))
from tour_answers import SLIPS, STYLES, slip

BUGGY = 0.4
LOCALS = re.compile(r"\b(rows|cols|labels|target|theta|total|out|new|after)\b")


def tour_cells(number: int) -> list[str]:
    """One student's tour: a mix of styles, with local names of their own."""
    rng = random.Random(number)
    answers = {name: rng.choice(list(STYLES.values()))[name] for name in STYLES["loops"]}
    if number % 10 < 10 * BUGGY:
        exercise, mistake = rng.choice(list(SLIPS))
        answers[exercise] = slip(exercise, mistake)
    return ["import numpy as np", *(LOCALS.sub(rf"\1_{number}", code.strip()) for code in answers.values())]


def write_tour_class(folder: Path, size: int) -> Path:
    folder.mkdir(parents=True)
    for number in range(size):
        (folder / f"s{number:04}.py").write_text("\n\n\n".join(tour_cells(number)) + "\n", encoding="utf-8")
    return folder
