"""What capture needs to know of a language, and the slots that all languages share.

A language's grammar has these rules, and any others that they refer to:

    memory   how a memory begins
    name     set phrases that only look like a date, such as "Black Friday"
    weight   words of importance
    repeat   a phrase that makes a series
    detail   what may be added to a repeat: its days, start, end, or "after done"
    time     a time of day
    occasion a word of the title that tells the half of the day, such as "dinner"
    date     a due date
    leftover, clock leftover   words that belong with a date or a time beside them
    cycle    what may follow "every"
    number   a count, in figures or words

`schedule` lists the facts that give a meaning; `doubt` and `leftovers` list those that ask for
caution. A name with the fact `partial` is a piece of a date that cannot be read.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from assistant_site.capture.grammar.notation import Facts, Grammar, Slot, listed, shaped
from assistant_site.core.text.date_words import DateWords
from assistant_site.core.text.folding import fold

_YEAR = r"(?P<year>(?:19|20|21)\d\d)"
_ANY_YEAR = r"(?P<year>(?:19|20|21)?\d\d)"
_HOUR = r"(?P<padded>0(?=\d\b))?(?P<hour>1?\d|2[0-3])"
_MINUTE = r"(?P<minute>[0-5]\d)"


@dataclass(frozen=True)
class Language:
    grammar: Grammar
    script: re.Pattern[str]  # A line with none of these letters is not searched in this language.
    unbroken: frozenset[str]  # Words of the grammar that end in punctuation.
    proper: frozenset[str]  # Words whose capital letter is no sign of a title.
    governing: frozenset[str]  # Before a bare phrase, these make it a topic: "about Friday".
    stating: frozenset[str]  # Before any phrase, these make it a statement: "closed on Friday".
    past: frozenset[str]  # After these, a day may be one that has gone: "bought on Monday".
    asking: frozenset[str]  # After these, a repeat is what is asked about: "why it rings daily".
    supposing: frozenset[str]  # After these, so is a repeat in one word: "if it is paid weekly".
    paying: frozenset[str]  # With one of these, 2.30 may be a price, and dinner a purchase.
    topical: frozenset[str]  # After these, a joining word may be theirs: "work on Friday's talk".
    naming: frozenset[str]  # After these comes a title: "listen to Manic Monday".
    labelling: frozenset[str]  # Before figures, these make them a label: "version 2.10.26".
    continuing: frozenset[str]  # After a length of time, these tie it elsewhere: "a week of".
    following: frozenset[str]  # Words that a date cannot be describing: "Friday about the car".
    linking: frozenset[str]  # Between two phrases, these make a choice or a range.
    tying: frozenset[str]  # These may stand between the pieces of one date: "Friday in March".
    bounding: frozenset[str]  # Those of them that make a limit or an offset: "until", "before".
    limiting: frozenset[str]  # Those that limit a repeat from anywhere in the line.
    lasting: frozenset[str]  # These tie only to a repeat: "every day for the summer".
    introducing: frozenset[str]  # After these, a date is a subject of its own: "rent for May".
    denying: frozenset[str]  # Before a weight, these take it back: "not urgent".
    grading: frozenset[str]  # These may stand between the two: "not all that urgent".
    homonyms: frozenset[str]  # Short weekdays that are words in their own right.
    verb: re.Pattern[str]  # How the task begins in "Friday call the bank".


def word_set(words: str) -> frozenset[str]:
    return frozenset(fold(words).split())


def common_slots(words: DateWords) -> dict[str, Slot]:
    """Return slots for figures, and for the words that `date_words` lists."""
    months = {**words.months, **words.inflected_months, **words.short_months}
    weekdays = {**words.weekdays, **words.inflected_weekdays}
    month = f"(?P<month>{'|'.join(months)})"
    return {
        "relative": listed("days", words.relative_days),
        "month": listed("month", months),
        "weekday": listed("weekday", weekdays),
        "weekday.short": listed("weekday", words.short_weekdays),
        "weekday.run": _run_of_weekdays({**weekdays, **words.short_weekdays}),
        "month.last": listed("last_month", months),
        "month.run": shaped(
            rf"(?P<month>{'|'.join(months)})[-–](?P<last_month>{'|'.join(months)})",
            month=months,
            last_month=months,
        ),
        "count": shaped(r"(?P<count>[1-9]\d{0,2})"),
        "count.word": listed("count", words.numbers),
        "day": shaped(r"(?P<day>0?[1-9]|[12]\d|3[01])"),
        "year": shaped(_YEAR),
        "iso": shaped(rf"{_YEAR}[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)"),
        "figures": shaped(rf"(?P<first>\d\d?)[-/.](?P<second>\d\d?)[-/.]{_YEAR}"),
        "figures.slashed": shaped(rf"(?P<first>\d\d?)/(?P<second>\d\d?)(?:/{_ANY_YEAR})?"),
        "figures.dotted": shaped(r"(?P<first>\d\d?)\.(?P<second>0[1-9]|1[0-2])"),
        "figures.short": shaped(r"(?P<first>\d\d?)[-.](?P<second>\d\d)[-.](?P<year>\d\d)"),
        "figures.loose": shaped(r"(?P<first>\d\d?)\.(?P<second>\d)\.(?P<year>\d\d)"),
        "day-month": shaped(rf"(?P<day>\d\d?)-?{month}(?:-?{_YEAR})?", month=months),
        "hour": shaped(_HOUR),
        "hour.word": listed("hour", {word: n for word, n in words.numbers.items() if n <= 12}),
        "clock": shaped(f"{_HOUR}:{_MINUTE}"),
        "clock.dotted": shaped(rf"{_HOUR}\.{_MINUTE}"),
    }


def _run_of_weekdays(weekdays: Mapping[str, int]) -> Slot:
    """Return a slot that reads "mon-fri" as a range, and "mon/wed/fri" as a list."""

    def read(key: str) -> Facts | None:
        names = re.split(r"[-–/,&+]", key)
        if len(names) < 2 or not all(name in weekdays for name in names):
            return None
        first, *others = (weekdays[name] for name in names)
        is_range = len(others) == 1 and key[len(names[0])] in "-–"
        fact = "through.weekday" if is_range else "weekday"
        return Facts((("weekday", first), *((fact, other) for other in others)))

    return read
