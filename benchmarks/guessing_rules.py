"""How often guessing wins on the bank as multiple choice: python benchmarks/guessing_rules.py [SEEDS]"""

import sys
from pathlib import Path
from statistics import fmean

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))
from guessing import win_rates
from softmark import Course
from softmark.quiz import load_questions

MOST = 0.3  # over the whole bank, where chance is 0.25


def main(seeds: int) -> bool:
    bank = load_questions(Course(Path(__file__).resolve().parents[1]))
    parts = [(name, rates) for name, question in bank.items() for rates in win_rates(question, seeds)]
    means = {rule: fmean(rates[rule] for _, rates in parts) for rule in parts[0][1]}
    print(f"{len(parts)} parts, {seeds} variants of each")
    for rule in sorted(means, key=means.get, reverse=True):
        name, rates = max(parts, key=lambda part: part[1][rule])
        print(f"{rule:24} {means[rule]:.1%}, and at most {rates[rule]:.0%}, on {name}")
    best = [max(rates.values()) for _, rates in parts]
    print(f"Each part's best rule wins {fmean(best):.0%}; over 60% on {sum(x > 0.6 for x in best)} parts.")
    return max(means.values()) <= MOST


if __name__ == "__main__":
    sys.exit(not main(int(sys.argv[1]) if sys.argv[1:] else 100))
