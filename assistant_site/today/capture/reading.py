"""Turn what was found in a line into a task, a series or a memory."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import date, time, timedelta
from enum import StrEnum

from assistant_site.today.capture import words
from assistant_site.today.capture.dates import is_after_midnight, to_date, to_time
from assistant_site.today.capture.finding import facts_of, find_occasion, find_parts, find_schedule
from assistant_site.today.capture.line import Line, Part
from assistant_site.today.capture.repeats import to_series

# Twice the longest text of a task, so nothing that could be saved goes unread.
_LONGEST_LINE = 2000
_MEMORY_OPENING_WORDS = 2
_FIRST_COLON = re.compile(r"^(\w+) ?:")


class Kind(StrEnum):
    TASK = "task"
    SERIES = "series"
    NOTE = "note"
    EPISODE = "episode"


@dataclass(frozen=True)
class Reading:
    part: Part
    words: str  # As they were typed.


@dataclass(frozen=True)
class Schedule:
    due_on: date | None = None  # For a series, its first date, from which its rule is counted.
    due_time: time | None = None
    rule: str = ""
    from_completion: bool = False


@dataclass(frozen=True, kw_only=True)
class Capture(Schedule):
    kind: Kind = Kind.TASK
    text: str
    weight: int = 0
    list_name: str = ""
    tags: tuple[str, ...] = ()
    readings: tuple[Reading, ...] = ()


def read(
    line: str,
    *,
    today: date,
    date_order: str | None,
    literal: Collection[str] = frozenset(),
    series_from: date | None = None,
) -> Capture:
    """Read a line; whatever is in doubt stays in its text.

    The words of a `Part` named in `literal` stay too, and are not read as anything else.
    `series_from` takes the place of any start that the line gives its repeat.
    """
    line = line.strip()
    if Part.MEMORY not in literal and (memory := _memory(line)):
        return memory
    if len(line) > _LONGEST_LINE:
        return Capture(text=line)
    found = Line(line)
    find_parts(found, today, date_order)
    if Part.WEIGHT not in literal and (spaced := _with_marks_apart(found)):
        found = Line(spaced)
        find_parts(found, today, date_order)
    _give_back(found, literal)
    text = words.without(found.words, found.taken)
    if not text.strip("?…)]"):
        return Capture(text=line)
    schedule = _schedule(found, today, date_order, series_from)
    return Capture(
        **vars(schedule),
        kind=Kind.SERIES if schedule.rule else Kind.TASK,
        text=text if found.taken or literal else words.unquote(text),
        weight=max(facts_of(found, Part.WEIGHT).all("weight"), default=0),
        list_name=next(iter(_names(found, Part.LIST)), ""),
        tags=_names(found, Part.TAG),
        readings=_readings(found),
    )


def read_schedule(phrase: str, *, today: date, date_order: str | None) -> Schedule | None:
    """Read text known to be a date or a repeat; None unless every word of it is understood."""
    if len(phrase) > _LONGEST_LINE:
        return None
    line = Line(phrase, has_title=False)
    find_schedule(line, today, date_order)
    is_understood = line.words and line.all_taken(0, len(line.words))
    return _schedule(line, today, date_order) if is_understood else None


def _memory(text: str) -> Capture | None:
    """A date or a # in a memory is part of what is to be remembered."""
    text = _FIRST_COLON.sub(r"\1: ", text)
    line = Line(" ".join(text.split(maxsplit=_MEMORY_OPENING_WORDS)[:_MEMORY_OPENING_WORDS]))
    if not (openings := line.phrases_at("memory", 0)):
        return None
    opening = openings[0]
    line.take(Part.MEMORY, opening)
    return Capture(
        kind=Kind.EPISODE if "episode" in opening.facts else Kind.NOTE,
        text="".join(text.split(maxsplit=opening.end)[opening.end :]),
        readings=_readings(line),
    )


def _with_marks_apart(line: Line) -> str:
    """Return the line with "tomorrow!!!" as two words, or "" if no word that was read ends so."""
    typed = [str(word) for word in line.words]
    marked = [at for at in line.taken if line.words[at].tail.endswith("!!")]
    for at in marked:
        bare = typed[at].rstrip("!")
        typed[at] = f"{bare} {typed[at].removeprefix(bare)[:3]}"
    return " ".join(typed) if marked else ""


def _give_back(line: Line, literal: Collection[str]) -> None:
    parts = {part for part, _ in line.found}
    days = parts & {Part.DATE, Part.REPEAT}
    if days and days <= set(literal):  # Left behind, the time would be read as today's.
        literal = {*literal, Part.TIME}
    line.give_back(literal)


def _schedule(
    line: Line, today: date, date_order: str | None, series_from: date | None = None
) -> Schedule:
    day, repeat, clock = (facts_of(line, part) for part in (Part.DATE, Part.REPEAT, Part.TIME))
    if not line.has_title:  # Another program's 5:30 is on the 24-hour clock.
        clock = clock.without("dial")
    due_time = to_time(clock, day + repeat, find_occasion(line)) if clock.pairs else None
    facts = repeat + day.filed_under("start")
    if repeat.pairs and (series := to_series(facts, today, date_order)):
        if series_from:  # If that leaves it no date, it stays a series, which saving refuses.
            moved = to_series(facts, today, date_order, since=series_from)
            series = moved or replace(series, first_on=series_from)
        return Schedule(series.first_on, due_time, series.rule, "after_done" in repeat)
    due_on = to_date(day, today, date_order) if day.pairs or due_time else None
    if due_on and due_time and is_after_midnight(due_time, clock, day):
        due_on += timedelta(days=1)
    return Schedule(due_on, due_time)


def _names(line: Line, part: Part) -> tuple[str, ...]:
    """The names after # or @, each once, in the spelling that came first."""
    marked = [line.words[phrase.start] for kind, phrase in line.found if kind is part]
    names: dict[str, str] = {}
    for word in marked:
        names.setdefault(word.key, word.body[1:])
    return tuple(names.values())


def _readings(line: Line) -> tuple[Reading, ...]:
    """One for each part, in the order of the line."""
    typed: dict[Part, list[str]] = {}
    for at, part in sorted(line.taken.items()):
        word = line.words[at]
        typed.setdefault(part, []).append(word.body + word.tail * (line.taken.get(at + 1) is part))
    return tuple(Reading(part, " ".join(each)) for part, each in typed.items())
