"""What programs get besides each app's own schemas, which these hold unchanged."""

from dataclasses import dataclass
from datetime import date, datetime
from typing import Generic, Self, TypeVar

from assistant_site.api.models import Token
from assistant_site.core.history import Outcome
from assistant_site.core.models import HistoryEntry
from mail_app.schemas import MailOut, OfferOut
from memory_app.schemas import HitOut
from series_app.schemas import DueOut
from tasks_app.schemas import TaskOut

Item = TypeVar("Item")


@dataclass(frozen=True)
class Page(Generic[Item]):
    """`count` is of the whole list. `next_offset` is null on the last page."""

    items: list[Item]
    count: int
    next_offset: int | None


@dataclass(frozen=True)
class Done(Generic[Item]):
    """What a change made, in data and in words. `undo` is the history entry that takes it back."""

    result: Item
    message: str
    undo: int | None


def done(outcome: Outcome[object], result: Item) -> Done[Item]:
    return Done(result, outcome.message, undo_of(outcome))


def undo_of(outcome: Outcome[object]) -> int | None:
    return outcome.entry.pk if outcome.entry else None


@dataclass(frozen=True)
class CountsOut:
    """As on the page: a mail's candidate counts as that mail, and another's turn is not due."""

    headline: str
    tasks: int
    late: int
    due_today: int
    candidates: int
    series_due: int
    mails: int
    mail_backlog: int
    proposals: int


@dataclass(frozen=True)
class TodayOut:
    """The first rows of each section, as the page shows them. `counts` covers the rest too."""

    date: date
    counts: CountsOut
    spoken: str
    tasks: list[TaskOut]
    candidates: list[TaskOut]
    series: DueOut
    mails: list[MailOut]
    memories: list[HitOut]
    offers: list[OfferOut]


@dataclass(frozen=True)
class EntryOut:
    """`via` and `undone_via` name a token, a program or Forenoon. They are null for the person."""

    id: int
    summary: str
    who: str
    via: str | None
    made_at: datetime
    undone_at: datetime | None
    undone_via: str | None

    @classmethod
    def of(cls, entry: HistoryEntry) -> Self:
        return cls(
            id=entry.pk,
            summary=str(entry),
            who=entry.actor.username,
            via=entry.via or None,
            made_at=entry.made_at,
            undone_at=entry.undone_at,
            undone_via=entry.undone_via or None,
        )


@dataclass(frozen=True)
class TokenOut:
    id: int
    name: str
    scope: str
    created_at: datetime
    last_used_at: datetime | None

    @classmethod
    def of(cls, token: Token) -> Self:
        return cls(token.pk, token.name, token.scope, token.created_at, token.last_used_at)
