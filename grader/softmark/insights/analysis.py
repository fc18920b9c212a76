"""Read one assessment's records, once and a few at a time, and put the findings together."""

from collections.abc import Sequence

from ..gradebook.assessments import Assessment
from ..gradebook.book import Gradebook
from ..gradebook.records import Attempt
from .failures import Failures
from .findings import Insight
from .scores import Scores


def analyse(book: Gradebook, assessment: Assessment, attempts: Sequence[Attempt]) -> Insight:
    scores, failures = Scores(), Failures()
    for report in book.submissions.reports(attempts):
        scores.add(report)
        failures.add(report)
    return Insight(
        assessment.name,
        assessment.title,
        len(attempts),
        scores.max_score,
        scores.distribution(),
        scores.items(),
        failures.mistakes({}),
        failures.shared(2),
        failures.hard_coded,
    )
