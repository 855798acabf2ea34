"""Memories and proposals as programs get them: the same from `--json`, the API and MCP."""

from dataclasses import dataclass
from datetime import date, datetime, time
from typing import Any, Self

from assistant_site.core.models import User
from memory_app.dated.models import DateAnswer, NoteDate
from memory_app.models import Memory
from memory_app.queries import Hit, OfferedNote


@dataclass(frozen=True)
class _Described:
    """What a memory and a search hit have in common."""

    id: int
    title: str
    text: str
    category: str
    project: str | None
    list_id: int | None
    kind: str
    tags: tuple[str, ...]
    source: str | None
    from_mail: bool
    suggested: bool
    updated_at: datetime

    @classmethod
    def _of(cls, memory: Memory, **rest: Any) -> Self:
        return cls(
            id=memory.pk,
            title=memory.title,
            text=memory.text,
            category=memory.category,
            project=memory.project or None,
            list_id=memory.task_list_id,
            kind=memory.kind,
            tags=tuple(memory.tags),
            source=memory.source or None,
            from_mail=memory.from_mail,
            suggested=memory.is_suggestion,
            updated_at=memory.updated_at,
            **rest,
        )


@dataclass(frozen=True)
class MemoryOut(_Described):
    created_at: datetime
    archived: bool
    replaced_by: int | None
    recall_count: int
    relevance: float
    recalled_at: datetime | None

    @classmethod
    def of(cls, memory: Memory, viewer: User) -> Self:
        is_own = memory.owner_id == viewer.pk  # Its recalls would tell of its owner's searches.
        return cls._of(
            memory,
            created_at=memory.created_at,
            archived=memory.archived,
            replaced_by=memory.replaced_by_id,
            recall_count=memory.recall_count if is_own else 0,
            relevance=memory.relevance if is_own else 0.0,
            recalled_at=memory.recalled_at if is_own else None,
        )


@dataclass(frozen=True)
class HitOut(_Described):
    """A search hit. It omits the counts of recalls, so asking twice gives the same answer."""

    score: float | None
    by_meaning: bool

    @classmethod
    def of(cls, hit: Hit) -> Self:
        score = round(hit.score, 6) if hit.sought else None
        return cls._of(hit.memory, score=score, by_meaning=hit.by_meaning)


@dataclass(frozen=True)
class SourceOut:
    id: int
    text: str
    score: float
    from_mail: bool


@dataclass(frozen=True)
class ProposalOut:
    id: int
    text: str
    category: str
    project: str | None
    state: str
    written_by: str | None
    sources: tuple[SourceOut, ...]
    overlaps: int | None

    @classmethod
    def of(cls, offer: OfferedNote) -> Self:
        proposal = offer.proposal
        return cls(
            id=proposal.pk,
            text=proposal.text,
            category=proposal.category,
            project=proposal.project or None,
            state=proposal.state,
            written_by=proposal.written_by or None,
            sources=tuple(
                SourceOut(e.pk, e.text, round(e.retention.score, 6), e.from_mail)
                for e in offer.sources
            ),
            overlaps=offer.overlap.pk if offer.overlap else None,
        )


@dataclass(frozen=True)
class NoteDateOut:
    """For a whole month, `day` is its last day."""

    memory: int
    day: date
    is_month: bool
    due_time: time | None
    title: str
    quote: str
    offer_from: date
    declined: bool
    taken: bool

    @classmethod
    def of(cls, dated: NoteDate, answer: DateAnswer | None = None) -> Self:
        return cls(
            memory=dated.memory_id,
            day=dated.day,
            is_month=dated.is_month,
            due_time=dated.at,
            title=dated.title,
            quote=dated.quote,
            offer_from=dated.offer_from,
            declined=bool(answer and answer.is_declined),
            taken=bool(answer and answer.task_id),
        )
