"""Made-up classes for the benchmarks: every submission distinct, and 40% with a bug."""

import json
import random
import re
import sys
from pathlib import Path

from nbformat import v4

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


def write_tour_class(folder: Path, size: int, suffix: str = ".py") -> Path:
    folder.mkdir(parents=True)
    for number in range(size):
        cells = tour_cells(number)
        text = notebook(cells) if suffix == ".ipynb" else "\n\n\n".join(cells) + "\n"
        (folder / f"s{number:04}{suffix}").write_text(text, encoding="utf-8")
    return folder


def notebook(cells: list[str]) -> str:
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return json.dumps(
        v4.new_notebook(cells=[v4.new_code_cell(code) for code in cells], metadata={"kernelspec": kernel})
    )
