"""What an import did, or would do. The preview, the result page and the command all show it."""

import datetime
from collections import Counter
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from typing import Any

from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from assistant_site.transfer.formats.entries import Remark, Skipped

KIND_LABELS = {
    "tasks": _("Tasks"),
    "series": pgettext_lazy("plural", "Series"),
    "memories": _("Memories"),
    "mails": _("Mails"),
    "task_files": _("Files of tasks"),
    "memory_files": _("Files of memories"),
}
FORMAT_LABELS = {
    "forenoon": _("Forenoon export"),
    "google-tasks": "Google Tasks",
    "icalendar": "iCalendar",
    "taskwarrior": "Taskwarrior",
    "todo.txt": "todo.txt",
    "todoist": "Todoist",
    "vikunja": "Vikunja",
    "csv": _("Table of tasks"),
    "json-lines": _("Memories as JSON Lines"),
    "text": _("Memories as Markdown or text"),
    "mail": _("Mail"),
}
"""Told the stage, how much of it is done, and how much there is. Never inside a transaction."""

KINDS = tuple(KIND_LABELS)


class Stage(TextChoices):
    FILES = "files", _("Reading files")
    TASKS = "tasks", _("Tasks and series")
    MEMORIES = "memories", _("Memories")
    MAIL = "mail", _("Mail")
    EXPORT = "export", _("Forenoon export")


Progress = Callable[[Stage, int, int], None]


@dataclass(frozen=True)
class Example:
    """A row of the preview."""

    text: str
    due: datetime.date | None = None
    detail: str = ""
    status: str = "open"
    time: datetime.time | None = None
    kind: str = "tasks"


@dataclass
class Report:
    """The counts are by kind, as KINDS lists them."""

    added: Counter[str] = field(default_factory=Counter)
    updated: Counter[str] = field(default_factory=Counter)
    unchanged: Counter[str] = field(default_factory=Counter)
    formats: list[str] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    remarks: list[Remark] = field(default_factory=list)
    guessed: list[Example] = field(default_factory=list)  # Series whose date the file left open.
    examples: list[Example] = field(default_factory=list)
    history_entry: int | None = None

    def count(self, kind: str, *, added: int, unchanged: int, updated: int = 0) -> None:
        self.added[kind] += added
        self.updated[kind] += updated
        self.unchanged[kind] += unchanged


def report_data(report: Report) -> dict[str, Any]:
    """Return what `import --json` prints."""
    counts = {"added": report.added, "updated": report.updated, "unchanged": report.unchanged}
    return {
        **{name: count.total() for name, count in counts.items()},
        "skipped": [asdict(skipped) for skipped in report.skipped],
        "remarks": [asdict(remark) for remark in report.remarks],
        "guessed": [
            {"name": one.text, "next": one.due, "rule": one.detail} for one in report.guessed
        ],
        "formats": report.formats,
        "kinds": {
            kind: {name: count[kind] for name, count in counts.items()}
            for kind in KINDS
            if any(count[kind] for count in counts.values())
        },
    }


def report_in_full(report: Report) -> dict[str, Any]:
    """Return what an upload keeps for its page."""
    examples = [asdict(example) for example in report.examples]
    return report_data(report) | {"examples": examples, "history_entry": report.history_entry}
