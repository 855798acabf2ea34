"""What the built-in judge is told, and what it answers."""

from dataclasses import dataclass
from datetime import date, time
from enum import StrEnum


class Mark(StrEnum):
    MATTERS = "matters"
    SCAM = "scam warning"
    NEITHER = "neither"


@dataclass(frozen=True, slots=True)
class Lesson:
    """One correction by the owner. A field that the correction left alone is None."""

    id: int
    sender: str
    subject: str
    features: bytes
    mark: str | None = None
    group: str | None = None
    has_due_date: bool | None = None


@dataclass(frozen=True, slots=True)
class Request:
    """One thing that a mail asks. `quote` and `amount` are as the sender wrote them."""

    title: str
    quote: str
    due_on: date | None = None
    due_time: time | None = None
    amount: str = ""
    attachment: str = ""  # The name of the file that asks it, unless the mail's own text does.
    action: str = ""  # Such as "pay" or "reply", where the judge names one.


@dataclass(frozen=True, slots=True)
class Verdict:
    """A judgement. Its words are in the owner's language, but for those quoted from the mail.

    `group` is a label, or empty; `group_key` names a built-in group whatever the language.
    `task_title` is empty where the mail should make no candidate task, whatever its date.
    `due_if_it_matters` is the day that a correction to "matters" should bring.
    `requests` is everything that a mail which matters asks, the first that binds first.
    `is_unsure` says that the mail is shown because the judge could not rule it out.
    """

    mark: Mark
    group: str
    group_key: str
    summary: str
    why: str
    due_on: date | None
    due_if_it_matters: date | None
    task_title: str
    features: bytes
    lesson_id: int | None = None
    requests: tuple[Request, ...] = ()
    is_unsure: bool = False
