"""Memories that nobody searched for, but that belong beside a task, a mail or a new note.

Search returns whatever shares a word. Shown unasked, "Book club meets on Thursdays" beside "Book
the boiler service" is noise, so only words that name a topic count here.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from django.db.models import Q

from assistant_site.core.models import User
from assistant_site.core.text.analyser import Token, composed, is_unspaced, terms, tokens
from memory_app.models import Kind, Memory
from memory_app.overlap import revises
from memory_app.search.bm25 import MAX_QUERY_TERMS, read_query
from memory_app.search.recall import Hit
from memory_app.search.terms import Sought, exact_terms

# What errands and mails say whatever they are about.
_EVERYDAY = frozenset(
    terms("""
    add arrange ask back book bring buy call can cancel change check clean clear collect come
    confirm contact drop email fill find finish fix get give go help keep know let like look make
    may meet move need order organise pay phone pick plan please prepare put read remember remind
    renew repair replace reply return review ring say schedule see send set sign sort start submit
    take talk tell text thank try update use visit want wash will write
    annual appointment bill confirmation date dear due hello hi information invoice last new next
    notice number old one payment ready reminder re fwd service soon thing time
    day week month year today tomorrow tonight morning afternoon evening weekend pm
    monday tuesday wednesday thursday friday saturday sunday
    january february march april june july august september october november december
    взять вызвать вернуть забрать заказать заменить записать записаться заплатить купить найти
    написать напомнить напоминание оплатить ответить отнести отправить позвонить поменять починить
    проверить продлить сделать спросить узнать новый нужно надо номер счет
    день неделя месяц год сегодня завтра утро вечер
    понедельник вторник среда четверг пятница суббота воскресенье
    """)
)
_TITLE_TOPICS = 3  # Up to here a text is a title, and one word can be what it is about.
_SHARED_PART = 0.25  # Of the shorter text's topics.
_CONTENDERS = 12
_OPENING_LENGTH = 2_000  # What a text is about shows in its first characters.
# A term is rare while at most this many memories hold it, or this part of them.
_RARE_COUNT, _RARE_PART = 8, 0.02
_PART_OF_BEST = 0.5
_LINK = re.compile(r"\[\[[^\[\]\n]*\]\]")


@dataclass(frozen=True)
class Subject:
    """What a memory is about: its opening, its tags, and the terms that few memories hold."""

    text: str
    tags: Sequence[str]
    rare: set[str]

    @cached_property
    def words(self) -> list[str]:
        """The first words by which to look for what it bears on."""
        found = topics(" ".join([self.text, *self.tags]))
        return [token.word for token in found if token.term in self.rare][:_CONTENDERS]

    @cached_property
    def _held(self) -> set[str]:
        return {token.term for token in topics(self.text)} | self._leading

    @cached_property
    def _leading(self) -> set[str]:
        """Its first topic, and the terms of its tags."""
        first = {token.term for token in topics(self.text)[:1]}
        return first | {term for tag in self.tags for term in terms(tag)}

    def bears_on(self, text: str) -> bool:
        """Return True if the memory and this text clearly share a topic."""
        asked = topics(text)
        shared = [token for token in asked if token.term in self._held]
        if not any(token.term in self.rare for token in shared):
            return False
        if len(shared) > 1:
            return len(shared) >= _SHARED_PART * min(len(asked), len(self._held))
        if len(asked) == 1:
            return True
        (word,) = shared
        is_its_subject = word.term in self._leading
        if len(asked) <= _TITLE_TOPICS:
            # "Water the ferns" opens with what to do, and is not about water.
            return (is_its_subject and not _is_imperative(word, text)) or _is_name(word, text)
        return is_its_subject and word == asked[0] and not _is_imperative(word, text)


def related(user: User, text: str, *, limit: int = 3) -> list[Hit]:
    """Return the few memories that clearly bear on a task or a mail. Usually there are none."""
    text = text[:_OPENING_LENGTH]
    sought = exact_terms(user, topics(text)[:MAX_QUERY_TERMS])
    rare = _rare(sought)
    if not rare:
        return []
    hits = [
        Hit(memory, score / sought.most, sought)
        for memory, score in sought.best(_CONTENDERS, Q()).items()
        if Subject(_opening(memory), memory.tags, rare).bears_on(text)
    ]
    return [
        hit
        for hit in hits[:limit]
        if hit.score >= _PART_OF_BEST * hits[0].score or _is_named_in(hit.memory, text)
    ]


def bearing_on_any(user: User, texts: Sequence[str]) -> list[Hit]:
    """Return the best note for each of these tasks that has one, at the cost of one search."""
    words = [token for text in texts for token in topics(text)]
    if not words:
        return []
    sought = exact_terms(user, words[:MAX_QUERY_TERMS])
    rare = _rare(sought)
    sought.keep_rarest(rare)
    notes = sought.best(_CONTENDERS, Q(kind=Kind.NOTE))
    subjects = {note: Subject(_opening(note), note.tags, rare) for note in notes}
    best = (next((note for note in notes if subjects[note].bears_on(text)), None) for text in texts)
    return [Hit(note) for note in dict.fromkeys(best) if note]


def subject_of(user: User, memory: Memory) -> Subject:
    text = _opening(memory)
    words = topics(" ".join([text, *memory.tags]))[:MAX_QUERY_TERMS]
    return Subject(text, memory.tags, _rare(exact_terms(user, words)))


def overlapping_note(
    user: User, text: str, *, project: str = "", list_id: int | None = None, but: int = 0
) -> Memory | None:
    """Return the active note that `text` repeats or revises, of those that it could supersede."""
    text = text[:_OPENING_LENGTH]
    sought = exact_terms(user, read_query(text).words)
    sought.keep_rarest(sought.weights)
    placed = Q(task_list=None) | Q(task_list=list_id)
    notes = sought.best(_CONTENDERS, Q(placed, owner=user, kind=Kind.NOTE, project=project))
    others = (note for note in notes if note.pk != but)
    return next((note for note in others if revises(text, note.text[:_OPENING_LENGTH])), None)


def older_overlap(user: User, memory: Memory) -> Memory | None:
    """Return the note that this one may have been written to replace."""
    if memory.is_episode or not memory.is_active or memory.owner_id != user.pk:
        return None
    note = overlapping_note(
        user, memory.text, project=memory.project, list_id=memory.task_list_id, but=memory.pk
    )
    return note if note and note.created_at <= memory.created_at else None


@lru_cache(maxsize=32)  # Each of a few texts is compared with each of a dozen memories.
def topics(text: str) -> Sequence[Token]:
    """Return the distinct words that say what a text is about, in order."""
    distinct = {token.term: token for token in reversed(list(tokens(text))) if _is_topic(token)}
    return sorted(distinct.values(), key=lambda token: token.start)


def _opening(memory: Memory) -> str:
    """Return its first words. A longer note, such as an index, is not about all it links to."""
    text = memory.text[:_OPENING_LENGTH]
    return text if memory.is_one_line else _LINK.sub(" ", text)


def _is_named_in(memory: Memory, text: str) -> bool:
    """Return True if the text holds the note's title, which counts however long the note is."""
    title = {token.term for token in topics(memory.title)}
    return bool(title) and title <= {token.term for token in topics(text)}


def _rare(sought: Sought) -> set[str]:
    few = max(_RARE_COUNT, _RARE_PART * sought.collection.memories)
    return {term for term, found in sought.frequencies.items() if found <= few}


def _is_topic(token: Token) -> bool:
    if is_unspaced(token.word):
        return len(token.word) > 1
    is_small_number = token.word.isdigit() and len(token.word) <= 4
    return len(token.term) > 1 and token.term not in _EVERYDAY and not is_small_number


def _is_imperative(word: Token, text: str) -> bool:
    return word.start == 0 and composed(text)[word.end :].startswith((" the ", " a ", " my "))


def _is_name(word: Token, text: str) -> bool:
    return word.start > 0 and composed(text)[word.start].isupper() and not text.istitle()
