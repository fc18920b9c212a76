"""Auto-graded assignments and randomized quizzes.

Public names load on first use: the sandbox imports this package too, and must stay small.
"""

from importlib import import_module
from typing import Any

_PUBLIC = {
    "errors": ["SoftmarkError"],
    "results": ["Item", "Report", "Verdict"],
    "api.authoring": ["build", "contents", "init", "release"],
    "api.demo": ["demo"],
    "api.grading": ["Batch", "grade"],
    "api.verifying": ["Verified", "verify"],
    "api.access": ["new_link", "revoke_link", "set_extra_time", "write_links"],
    "api.ci": ["write_ci"],
    "api.insights": ["class_insights"],
    "api.term.roster": ["roster", "set_roster"],
    "api.term.decisions": ["discard", "excuse", "extend", "import_marks", "override", "withdraw"],
    "api.term.backup": ["backup", "restore"],
    "api.term.export": ["export"],
    "api.term.marks": ["history", "marks"],
    "api.term.regrade": ["apply_regrade", "plan_regrade"],
    "course": ["Course", "Exercise"],
    "quiz": ["question"],
    "api.quizzes": ["issue_quiz", "preview_questions"],
    "api.quiz_export": ["export_quiz"],
    "api.quiz_marks": ["mark_quiz"],
}
_HOMES = {name: module for module, names in _PUBLIC.items() for name in names}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)
