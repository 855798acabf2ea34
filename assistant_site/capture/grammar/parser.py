"""Find what a line says about itself, and turn it into a task, a series or a memory.

The surest parts are found first, and no word is read twice: marks (!, #, @, +), the reminder, set
phrases that only look like dates, the repeat, the date and the time, and the words of importance.
"""

import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from datetime import date, time, timedelta
from enum import StrEnum
from itertools import dropwhile, islice

from assistant_site.capture.grammar import notation
from assistant_site.capture.grammar.doubt import is_doubtful, is_the_occasion
from assistant_site.capture.grammar.leftovers import parts_read_in_part
from assistant_site.capture.grammar.line import Line, Part, Phrase
from assistant_site.capture.grammar.notation import Facts
from assistant_site.capture.grammar.reminder import stands_alone, take_reminders
from assistant_site.capture.grammar.schedule import (
    UNITS,
    is_after_midnight,
    to_date,
    to_series,
    to_time,
)

# Twice the longest text of a task, so nothing that could be saved goes unread.
_LONGEST_LINE = 2000
_MEMORY_OPENING_WORDS = 2
_FIRST_COLON = re.compile(r"^(\w+) ?:")
# A name begins with a letter, which leaves "#42" and "@5pm" alone. "#ff8800" is a colour.
_NAME = r"[^\W\d_][\w/&+.-]*"
_LIST = re.compile(rf"#(?!(?=\D*\d)[0-9a-fA-F]{{6}}$){_NAME}(?:['’][\w/&+.-]+)*")
_TAG = re.compile(rf"@{_NAME}")
_PERSON = re.compile(rf"\+{_NAME}")
_MARKS = {"!": 1, "!!": 2, "!!!": 3}
# Each try at a repeat or its details expands a rule, the one costly step.
_MOST_TRIES = 8
# A date further off than this is written with more care than "8/10".
_SOON_DAYS = 90

_Test = Callable[[Facts], object]


class Kind(StrEnum):
    TASK = "task"
    SERIES = "series"
    NOTE = "note"
    EPISODE = "episode"


@dataclass(frozen=True)
class Reading:
    """The words that were read as one part of a line."""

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
    """All that a line says. `text` is what is left for the title."""

    kind: Kind = Kind.TASK
    text: str
    weight: int = 0
    remind_before: int | None = None  # In minutes.
    list_name: str = ""
    tags: tuple[str, ...] = ()
    person: str = ""  # The name after "+".
    readings: tuple[Reading, ...] = ()
    remark: str = ""  # Why something that the line asks for stays in its text.


def read(
    line: str,
    *,
    today: date,
    date_order: str | None,
    literal: Collection[str] = frozenset(),
    series_from: date | None = None,
    is_person: Callable[[str], object] = lambda name: False,
) -> Capture:
    """Read a line; whatever is in doubt stays in its text.

    The words of a `Part` named in `literal` stay too, and are not read as anything else.
    `series_from` takes the place of any start that the line gives its repeat.
    A name after "+" is read only if `is_person` knows it.
    """
    line = line.strip()
    memory = None if Part.MEMORY in literal else _memory(line)
    if memory:
        return memory
    if len(line) > _LONGEST_LINE:
        return Capture(text=line)
    found = _with_parts(line, today, date_order, is_person)
    spaced = _with_marks_apart(found)
    if spaced and Part.WEIGHT not in literal:
        found = _with_parts(spaced, today, date_order, is_person)
    _give_back(found, literal)
    text = notation.without(found.words, found.taken)
    if not text.strip("?…)]"):
        return Capture(text=line)
    schedule = _schedule(found, today, date_order, series_from)
    return Capture(
        **vars(schedule),
        kind=Kind.SERIES if schedule.rule else Kind.TASK,
        text=text if found.taken or literal else notation.unquote(text),
        weight=max(_facts_of(found, Part.WEIGHT).all("weight"), default=0),
        remind_before=max(_facts_of(found, Part.REMINDER).all("lead"), default=None),
        list_name=next(iter(_names(found, Part.LIST)), ""),
        tags=_names(found, Part.TAG),
        person=next(iter(_names(found, Part.PERSON)), ""),
        readings=_readings(found),
    )


def read_schedule(phrase: str, *, today: date, date_order: str | None) -> Schedule | None:
    """Read text known to be a date or a repeat; None unless every word of it is understood."""
    if len(phrase) > _LONGEST_LINE:
        return None
    line = Line(phrase, has_title=False)
    _find_schedule(line, today, date_order)
    is_understood = line.words and line.all_taken(0, len(line.words))
    return _schedule(line, today, date_order) if is_understood else None


def is_mark(word: str) -> bool:
    """Return True if a line could name a list, a tag or a person with this word."""
    return any(pattern.fullmatch(word) for pattern in (_LIST, _TAG, _PERSON))


def _memory(text: str) -> Capture | None:
    """Return the memory if the line opens like one. Any date or # in it stays in its text."""
    text = _FIRST_COLON.sub(r"\1: ", text)
    line = Line(" ".join(text.split(maxsplit=_MEMORY_OPENING_WORDS)[:_MEMORY_OPENING_WORDS]))
    openings = line.phrases_at("memory", 0)
    if not openings:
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
        literal = {*literal, Part.TIME, Part.REMINDER}
    line.give_back(literal)


def _schedule(
    line: Line, today: date, date_order: str | None, series_from: date | None = None
) -> Schedule:
    day, repeat, clock = (_facts_of(line, part) for part in (Part.DATE, Part.REPEAT, Part.TIME))
    if not line.has_title:  # Another program's 5:30 is on the 24-hour clock.
        clock = clock.without("dial")
    due_time = to_time(clock, day + repeat, _find_occasion(line)) if clock.pairs else None
    facts = repeat + day.filed_under("start")
    series = to_series(facts, today, date_order) if repeat.pairs else None
    if series:
        if series_from:  # If that leaves it no date, it stays a series, which saving refuses.
            moved = to_series(facts, today, date_order, since=series_from)
            series = moved or replace(series, first_on=series_from)
        return Schedule(series.first_on, due_time, series.rule, "after_done" in repeat)
    due_on = to_date(day, today, date_order) if day.pairs or due_time else None
    if due_on and due_time and is_after_midnight(due_time, clock, day):
        due_on += timedelta(days=1)
    return Schedule(due_on, due_time)


def _names(line: Line, part: Part) -> tuple[str, ...]:
    """Return the names after #, @ or +, each once, in the spelling that came first."""
    marked = [line.words[phrase.start] for kind, phrase in line.found if kind is part]
    names: dict[str, str] = {}
    for word in marked:
        names.setdefault(word.key, word.body[1:])
    return tuple(names.values())


def _readings(line: Line) -> tuple[Reading, ...]:
    """Return one reading for each part, in the order of the line."""
    typed: dict[Part, list[str]] = {}
    for at, part in sorted(line.taken.items()):
        word = line.words[at]
        typed.setdefault(part, []).append(word.body + word.tail * (line.taken.get(at + 1) is part))
    return tuple(Reading(part, " ".join(each)) for part, each in typed.items())


def _with_parts(
    text: str, today: date, date_order: str | None, is_person: Callable[[str], object]
) -> Line:
    """Return the line with its parts taken. If a reminder is in doubt, it is read without one."""
    line = Line(text)
    reminders = take_reminders(line)
    _find_parts(line, today, date_order, is_person)
    if not all(stands_alone(line, reminder) for reminder in reminders):
        line = Line(text)
        _find_parts(line, today, date_order, is_person)
    return line


def _find_parts(
    line: Line, today: date, date_order: str | None, is_person: Callable[[str], object]
) -> None:
    _find_marks(line)
    _find_person(line, is_person)
    for longest, *_ in line.places("name"):
        line.protected.update(longest.positions)
        if "partial" not in longest.facts:
            line.named.update(longest.positions)
    _find_schedule(line, today, date_order)
    _find_weight_words(line)


def _find_schedule(line: Line, today: date, date_order: str | None) -> None:
    """Take the line's date, time and repeat, each whole or not at all."""
    if _find_repeat(line, today, date_order):
        _find_time(line, is_dated=True)
        is_whole = _find_details(line, today, date_order)
        _find_date(line, today, date_order)
        if not is_whole or _names_a_weekday_in_vain(line):
            line.give_back({Part.REPEAT, Part.DATE, Part.TIME})
        elif _is_for_the_next_day(line):
            line.give_back({Part.TIME})
    else:
        _find_time(line, is_dated=_find_date(line, today, date_order))
    line.give_back(parts_read_in_part(line))


def _names_a_weekday_in_vain(line: Line) -> bool:
    """Return True for "every 3 months on Friday", where only the first date would be a Friday."""
    day, repeat = _facts_of(line, Part.DATE), _facts_of(line, Part.REPEAT)
    is_one_day = any(name in day for name in ("this", "weeks", "day", "first", "deadline"))
    if "weekday" not in day or is_one_day:
        return False
    first = dict(reversed(line.found))
    one, other = first[Part.DATE], first[Part.REPEAT]
    is_beside = line.all_taken(min(one.end, other.end), max(one.start, other.start))
    return "months" in repeat or "years" in repeat or (is_beside and "weeks" not in repeat)


def _is_for_the_next_day(line: Line) -> bool:
    """Return True for "every Friday night at 1", whose time is not on the days of its rule."""
    clock, repeat = _facts_of(line, Part.TIME), _facts_of(line, Part.REPEAT)
    if not clock.pairs or "days" in repeat:
        return False
    return is_after_midnight(to_time(clock, repeat, Facts()), clock, repeat)


def _find_occasion(line: Line) -> Facts:
    """Return what the title says of the half of the day. Its words stay in the title."""
    named = (longest for longest, *_ in line.places("occasion"))
    return sum((phrase.facts for phrase in named if is_the_occasion(line, phrase)), Facts())


def _facts_of(line: Line, part: Part) -> Facts:
    return sum((phrase.facts for kind, phrase in line.found if kind is part), Facts())


def _find_marks(line: Line) -> None:
    has_list = False
    for at, word in enumerate(line.words):
        if not line.is_free(at):
            continue
        if word.body in _MARKS:
            line.take(Part.WEIGHT, Phrase(at, at + 1, Facts((("weight", _MARKS[word.body]),))))
        elif _TAG.fullmatch(word.body):
            line.take(Part.TAG, Phrase(at, at + 1, Facts()))
        elif not has_list and _LIST.fullmatch(word.body):
            line.take(Part.LIST, Phrase(at, at + 1, Facts()))
            has_list = True


def _find_person(line: Line, is_person: Callable[[str], object]) -> None:
    for at, word in enumerate(line.words):
        if line.is_free(at) and _PERSON.fullmatch(word.body) and is_person(word.body[1:]):
            line.take(Part.PERSON, Phrase(at, at + 1, Facts()))
            return


def _trusted(line: Line, rule: str, part: Part, makes_sense: _Test) -> Iterator[Phrase]:
    """Yield the phrases that are beyond doubt, and mark the others as doubted."""
    for phrases in line.places(rule):
        longest = phrases[0]
        # "On Friday 3rd floor" may give up its unsure end. "3 March 1990" may not give up its year.
        rivals = [each for each in phrases if each.end == longest.end or "unsure" in longest.facts]
        sound = (each for each in rivals if not (line.has_title and is_doubtful(line, each, part)))
        chosen = None if _is_linked_to_doubt(line, longest) else next(sound, None)
        if chosen and makes_sense(chosen.facts):
            yield chosen
        else:
            line.doubted.update(longest.positions)


def _is_linked_to_doubt(line: Line, phrase: Phrase) -> bool:
    """Return True if this is the second half of "Monday or Tuesday"."""
    link = phrase.start - 1
    return link - 1 in line.doubted and line.words[link].key in phrase.language.linking


def _find_repeat(line: Line, today: date, date_order: str | None) -> bool:
    tries = islice(_trusted(line, "repeat", Part.REPEAT, bool), _MOST_TRIES)
    for phrase in tries:
        if to_series(phrase.facts, today, date_order):
            line.take(Part.REPEAT, phrase)
            return True
        line.protected.update(phrase.positions)
    return False


def _find_details(line: Line, today: date, date_order: str | None) -> bool:
    """Grow the repeat to the right, then to the left. Return False if it refuses a start or end."""
    repeat = next(phrase for part, phrase in line.found if part is Part.REPEAT)
    details = list(islice(_trusted(line, "detail", Part.REPEAT, bool), _MOST_TRIES))
    later = [detail for detail in details if detail.start > repeat.start]
    earlier = [detail for detail in reversed(details) if detail.start < repeat.start]
    for detail in later + earlier:
        is_beside = line.all_taken(min(repeat.end, detail.end), max(repeat.start, detail.start))
        known = _facts_of(line, Part.REPEAT)
        if not (is_beside or "anywhere" in detail.facts):
            continue
        if not _says_again(known, detail.facts) and to_series(
            known + detail.facts, today, date_order
        ):
            line.take(Part.REPEAT, detail)
        elif "anywhere" in detail.facts:
            return False
    return True


def _says_again(known: Facts, detail: Facts) -> bool:
    """Return True if the detail gives a start or an end that the repeat already has."""

    def says(facts: Facts, limit: str) -> bool:
        return bool(facts.under(limit).pairs or facts.under("season").pairs)

    return any(says(known, limit) and says(detail, limit) for limit in ("start", "until"))


def _find_date(line: Line, today: date, date_order: str | None) -> bool:
    def is_a_due_date(facts: Facts) -> bool:
        day = to_date(facts, today, date_order)
        if day is None or not line.has_title:
            return day is not None
        if _is_like_a_size(facts) and (day - today).days > _SOON_DAYS:
            return False
        return day >= today or "deadline" in facts

    def rank(phrase: Phrase) -> tuple[bool, bool, int]:
        """A deadline wins, then "tomorrow" or a date that opens the line, then the last."""
        is_plain = "days" in phrase.facts or line.all_taken(0, phrase.start)
        return "deadline" in phrase.facts, is_plain, -phrase.start if is_plain else phrase.start

    phrases = list(_trusted(line, "date", Part.DATE, is_a_due_date))
    phrase = max(phrases, key=rank, default=None)
    if not phrase:
        return False
    if any(_are_halves(phrase.facts, other.facts) for other in phrases):
        line.doubted.update(at for each in phrases for at in each.positions)
        return False
    repeat = _facts_of(line, Part.REPEAT)
    if repeat.pairs:
        if "month" in repeat and "month" in phrase.facts:  # "Every 14 Jan, 14 Apr" has no start.
            return False
        start = phrase.facts.filed_under("start")
        if _says_again(repeat, start) or not to_series(repeat + start, today, date_order):
            return False
    line.take(Part.DATE, phrase)
    return True


def _are_halves(chosen: Facts, other: Facts) -> bool:
    """Return True for the two ends of "next month book club on Thursday"."""

    def is_loose(facts: Facts) -> bool:
        is_placed = any(name in facts for name in ("month", "this", "deadline", *UNITS))
        return ("weekday" in facts or "day" in facts) and not is_placed

    if "deadline" in chosen:
        return False
    return ("beginning" in chosen and is_loose(other)) or (
        "beginning" in other and is_loose(chosen)
    )


def _is_like_a_size(facts: Facts) -> bool:
    """Return True for bare figures such as 8/10 or 5/6."""
    is_bare = "first" in facts and not any(name in facts for name in ("joined", "year", "weekday"))
    return is_bare and facts["second"] - facts["first"] in {1, 2}


def _find_time(line: Line, *, is_dated: bool) -> None:
    """Take the first time that is beyond doubt.

    A time alone means today, so in "move it to Friday at 5" it stays with its doubtful date.
    """
    for phrase in _trusted(line, "time", Part.TIME, bool):
        is_beside_doubt = not line.doubted.isdisjoint({phrase.start - 1, phrase.end})
        if is_dated or not is_beside_doubt:
            line.take(Part.TIME, phrase)
            return


def _find_weight_words(line: Line) -> None:
    for phrase, *_ in line.places("weight"):
        opens, closes = line.all_taken(0, phrase.start), line.all_taken(phrase.end, len(line.words))
        if _is_denied(line, phrase):
            continue
        if opens or (closes and not is_doubtful(line, phrase, Part.WEIGHT)):
            line.take(Part.WEIGHT, phrase)


def _is_denied(line: Line, phrase: Phrase) -> bool:
    """Return True for "non urgent" and "not all that important"."""
    language = phrase.language
    earlier = reversed(line.words[: phrase.start])
    word = next(dropwhile(lambda word: word.key in language.grading, earlier), None)
    return word is not None and not word.tail and word.key in language.denying
