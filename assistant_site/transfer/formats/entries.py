"""What a reader is given and what it yields, which is all that storing knows of any format."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date, datetime, time, tzinfo
from typing import IO, Literal

from django.utils.translation import gettext as _

EntryStatus = Literal["open", "candidate", "done", "dropped"]
Opener = Callable[[], IO[bytes]]

MOST_TASKS = 100_000
MOST_ROWS = 500_000


class Unreadable(Exception):
    """One file cannot be read, though the others still can. The message says why."""


class TooLarge(Exception):
    """The import is past a stated limit, and none of it is stored."""


@dataclass(frozen=True, slots=True)
class DateHabits:
    """The owner's time zone, today and date order, by which dates are read."""

    zone: tzinfo
    today: date
    day_first: bool = True


@dataclass(frozen=True, slots=True)
class WrittenRepeat:
    """A repeat as the other tool had it. With no `rule`, it could not be read."""

    written: str
    rule: str = ""
    is_from_words: bool = False  # Then "monthly" on the 31st means each month's last day.
    start: date | None = None  # None where the file does not say, and today must do.
    start_is_guessed: bool = False
    # The rule may name the days of another zone, or those on which each task starts. These are the
    # days that `start` then stands for, the likeliest first.
    counted_from: tuple[date, ...] = ()
    from_completion: bool = False
    dates_used: int = 0  # So many of the rule's first dates have had their task.
    dealt_with_through: date | None = None
    left_out: frozenset[date] = frozenset()


@dataclass(slots=True, kw_only=True)
class TaskEntry:
    """A task or, with a `repeat`, a series."""

    where: str
    identity: str  # The same on every reading of the file; `parent` and `series` name one.
    uid: str = ""  # Another name for `parent` to use, even from another file.
    scope: str = ""  # What tells its project from another of the same name.
    is_own: bool = False  # From a table that Forenoon wrote.
    text: str
    notes: list[str] = field(default_factory=list)
    status: EntryStatus = "open"
    due_on: date | None = None
    due_time: time | None = None
    weight: int = 0
    list_name: str = ""
    tags: list[str] = field(default_factory=list)
    parent: str = ""
    hidden_until: date | None = None
    starts_on: date | None = None  # Like `hidden_until`, it tells how far ahead a series asks.
    created_at: datetime | None = None
    closed_at: datetime | None = None
    repeat: WrittenRepeat | None = None
    series: str = ""
    occurs_on: date | None = None  # The date of `series` that it answers, if not its due date.
    doubts: list[str] = field(default_factory=list)

    def keep(self, label: str, value: str) -> None:
        """Put into the notes what has no field of its own."""
        if value:
            self.notes.append(f"{label}: {value}")

    def doubt(self, sentence: str) -> None:
        """Say, in the preview and in the notes, what was not understood."""
        self.doubts.append(sentence)
        self.notes.append(sentence)


@dataclass(frozen=True, slots=True, kw_only=True)
class Note:
    """A memory. One that comes again with the same identity and other words replaces itself."""

    where: str
    identity: str
    text: str
    source: str
    tags: tuple[str, ...] = ()
    category: str = "fact"
    project: str = ""
    is_episode: bool = False
    archived: bool = False
    from_mail: bool = False
    suggested: bool = False
    created_at: datetime | None = None
    updated_at: datetime | None = None
    vault: str = ""  # The folder or archive in which a Markdown file was handed over.
    path: str = ""  # Where it goes in the Markdown export, if it has a place of its own.
    original: bytes = b""
    file_names: tuple[str, ...] = ()  # Of the files that it lists without linking to them.
    files: tuple["Attachment", ...] = ()


@dataclass(frozen=True, slots=True)
class Attachment:
    """A picture or another file that came beside notes."""

    path: str
    name: str
    digest: str
    open: Opener


@dataclass(frozen=True, slots=True)
class Skipped:
    """Something that is not imported."""

    where: str
    why: str


@dataclass(frozen=True, slots=True)
class Remark:
    """Something that is imported on a guess, or in part."""

    where: str
    what: str


@dataclass(frozen=True, slots=True)
class OwnExport:
    """Forenoon's own export, whose tables need no translating."""

    tables: dict[str, object]
    files: dict[str, Opener] = field(default_factory=dict)  # By `own_export.folder_of`.


Found = TaskEntry | Note | OwnExport | Skipped | Remark


def refuse_too_many_rows(rows: int) -> None:
    """Raise TooLarge if a file has more rows than a reader may hold in memory."""
    if rows > MOST_ROWS:
        raise TooLarge(_("A file has more than 500,000 rows. Import it in parts."))


def refuse_too_many(tasks: int) -> None:
    """Raise TooLarge if there are more tasks than one import may hold."""
    if tasks > MOST_TASKS:
        raise TooLarge(_("There are more than 100,000 tasks. Import them in parts."))
