"""Reads of the dates in the notes that a person may see."""

from collections.abc import Iterable
from datetime import date

from django.db.models import Exists, F, OuterRef, Q, QuerySet

from assistant_site.core.models import User
from assistant_site.core.text.clipping import one_line
from memory_app.dated.models import DateAnswer, NoteDate
from memory_app.dated.reading import LONGEST_TITLE
from memory_app.models import Memory
from memory_app.selection import active_memories, visible_memories


def visible_answers(user: User) -> QuerySet[DateAnswer]:
    return DateAnswer.objects.filter(memory__in=visible_memories(user))


def coming_dates(user: User) -> QuerySet[NoteDate]:
    """Return the dates of notes in recall that have not passed, the soonest first."""
    is_seen = Exists(active_memories(user).filter(pk=OuterRef("memory")))
    as_meant = Q(date_order="") | Q(date_order=F("memory__owner__date_order"))
    coming = NoteDate.objects.filter(is_seen, as_meant, day__gte=user.today())
    return coming.order_by("day", "memory", "pk")


def offered_dates(user: User) -> list[NoteDate]:
    """Return the dates whose time to be offered has come, and that nobody has answered."""
    today = user.today()
    if not NoteDate.objects.filter(day__gte=today, offer_from__lte=today).exists():
        return []  # As on most days, when the query below would only slow Today.
    answers = DateAnswer.objects.filter(memory=OuterRef("memory"), day=OuterRef("day"))
    return one_a_day(coming_dates(user).filter(~Exists(answers), offer_from__lte=today))


def dates_of(user: User, memory: Memory) -> list[tuple[NoteDate, DateAnswer | None]]:
    """Return a note's coming dates, each with its answer."""
    answers = {answer.day: answer for answer in DateAnswer.objects.filter(memory=memory)}
    dates = one_a_day(coming_dates(user).filter(memory=memory))
    return [(dated, answers.get(dated.day)) for dated in dates]


def quotes_of(user: User, memory: Memory) -> set[str]:
    """Return the sentences of a note that name its coming dates."""
    if not NoteDate.objects.filter(memory=memory).exists():
        return set()  # As for most notes, whose page the query below would only slow.
    return {dated.quote for dated in coming_dates(user).filter(memory=memory)}


def one_a_day(dates: Iterable[NoteDate]) -> list[NoteDate]:
    """Join all that a note says of one day, since one answer holds for it. Nothing is saved."""
    joined: dict[tuple[int, date], NoteDate] = {}
    for dated in dates:
        first = joined.setdefault((dated.memory_id, dated.day), dated)
        if dated.title not in first.title:
            subject, colon, _clause = first.title.partition(": ")
            more = dated.title.removeprefix(subject + colon)
            first.title = one_line(f"{first.title}; {more}", LONGEST_TITLE)
    return list(joined.values())
