"""Memories that nobody searched for, but that belong beside a task, a mail or a new note."""

from django.db.models import Q

from assistant_site.core.models import User
from memory_app.models import Kind, Memory
from memory_app.queries.searching import Hit
from memory_app.queries.wording import exact_terms
from memory_app.rules.bearing import bears_on, topics
from memory_app.rules.bm25 import MAX_QUERY_TERMS
from memory_app.rules.overlap import revises
from memory_app.rules.query import read_query

_CONTENDERS = 12
_OPENING = 2_000  # What a text is about shows in its first characters.
# A term is rare while at most this many memories hold it, or this part of them.
_RARE_COUNT, _RARE_PART = 8, 0.02
_PART_OF_BEST = 0.5


def related(user: User, text: str, *, limit: int = 3) -> list[Hit]:
    """The few memories that clearly bear on a title, or a subject and summary; usually none."""
    text = text[:_OPENING]
    sought = exact_terms(user, topics(text)[:MAX_QUERY_TERMS])
    few = max(_RARE_COUNT, _RARE_PART * sought.collection.memories)
    if not (rare := {term for term, found in sought.frequencies.items() if found <= few}):
        return []
    hits = [
        Hit(memory, score / sought.most, sought)
        for memory, score in sought.best(_CONTENDERS, Q()).items()
        if bears_on(memory.text[:_OPENING], memory.tags, text, rare)
    ]
    return [hit for hit in hits[:limit] if hit.score >= _PART_OF_BEST * hits[0].score]


def overlapping_note(user: User, text: str, *, project: str = "", but: int = 0) -> Memory | None:
    """The active note of the same scope that `text` repeats or revises, if any."""
    text = text[:_OPENING]
    sought = exact_terms(user, read_query(text).words)
    notes = sought.best(_CONTENDERS, Q(kind=Kind.NOTE, project=project))
    others = (note for note in notes if note.pk != but)
    return next((note for note in others if revises(text, note.text[:_OPENING])), None)


def older_overlap(user: User, memory: Memory) -> Memory | None:
    """The note that this one may have been written to replace."""
    if memory.is_episode or not memory.is_active:
        return None
    note = overlapping_note(user, memory.text, project=memory.project, but=memory.pk)
    return note if note and note.created_at <= memory.created_at else None
