"""Find "remind me 15 minutes before" in a line. Its fact `lead` is that while, in minutes."""

import re
from collections.abc import Iterator

from assistant_site.capture.grammar.line import Line, Part, Phrase
from assistant_site.capture.grammar.notation import Facts
from assistant_site.core.text.date_words import ENGLISH, RUSSIAN

_LONGEST_PHRASE_WORDS = 10
_COUNTS = {
    **ENGLISH.numbers,
    **RUSSIAN.numbers,
    "thirty": 30,
    "forty": 40,
    "forty-five": 45,
    "тридцать": 30,
    "сорок": 40,
    "a": 1,
    "an": 1,
    "the": 1,
    "a couple of": 2,
    "пару": 2,
    "полтора": 1.5,
    "half an": 0.5,
    "a half": 0.5,
    "пол": 0.5,
    "a quarter of an": 0.25,
    "четверть": 0.25,
}
_UNITS = {
    1: "m|mins?|minutes?|мин|минут[уы]?",
    60: "h|hrs?|hours?|ч|час|часа|часов",
    24 * 60: "d|days?|день|дня|дней|сутки|суток",
    7 * 24 * 60: "weeks?|недел[юиь]",
}
_ASK = (
    "(?:and |please )?(?:remind(?: me| us)?|(?:with |set )?(?:a )?reminder)"
    "|(?:и )?(?:напомни(?:те|ть)?(?: мне| нам)?|напоминание|с напоминанием)"
)
_WHILE = (
    rf"(?:(?P<count>\d{{1,5}}(?:[.,]5)?|{'|'.join(_COUNTS)})[ -]?)?"
    rf"(?P<unit>{'|'.join(_UNITS.values())})"
)
_BEFORE = "before(?:hand| it| that)?|earlier|early|prior|ahead|in advance"
_AHEAD = [
    re.compile(f"(?:{_ASK}) {_WHILE} (?:{_BEFORE})"),
    re.compile(f"(?:{_ASK}) за {_WHILE}(?: до(?: начала| этого)?| заранее)?"),
    re.compile(f"(?:{_ASK}) (?P<unit>накануне)"),
]
_ON_TIME = re.compile(
    f"(?:{_ASK}) (?:at (?:the|that|its) time|on time|then|вовремя)|(?:and )?remind me|напомни мне"
)
_OPENING = re.compile("remind me to|напомни(?:ть)? мне|напомни")


def take_reminders(line: Line) -> list[Phrase]:
    """Take the phrases that ask for a reminder, each as long as it can be, and return them."""
    phrases = []
    for start in range(len(line.words)):
        for end, words in reversed(list(_runs_from(line, start))):
            lead = _lead(words, opens=start == 0)
            if lead is not None:
                phrases.append(Phrase(start, end, Facts((("lead", lead),))))
                line.take(Part.REMINDER, phrases[-1])
                break
    return phrases


def stands_alone(line: Line, phrase: Phrase) -> bool:
    """Return True if the line has a day, and the phrase does not run on into the title.

    It does in "remind me an hour before leaving" and "ask Tom to remind me".
    """
    if not {Part.DATE, Part.TIME, Part.REPEAT} & set(line.taken.values()):
        return False
    if phrase.start == 0:
        return True
    ends = phrase.end == len(line.words) or phrase.end in line.taken
    is_asked_of_another = line.words[phrase.start - 1].key in {"to", "will", "not", "не"}
    return (ends or bool(line.words[phrase.end - 1].tail)) and not is_asked_of_another


def _runs_from(line: Line, start: int) -> Iterator[tuple[int, str]]:
    keys = []
    for at, word in enumerate(line.words[start : start + _LONGEST_PHRASE_WORDS], start):
        if not line.is_free(at):
            return
        keys.append(word.key)
        yield at + 1, " ".join(keys)


def _lead(words: str, *, opens: bool) -> int | None:
    if _ON_TIME.fullmatch(words) or (opens and _OPENING.fullmatch(words)):
        return 0
    for pattern in _AHEAD:
        found = pattern.fullmatch(words)
        if found:
            return _minutes(found.groupdict().get("count") or "1", found["unit"])
    return None


def _minutes(count: str, unit: str) -> int:
    sizes = (size for size, names in _UNITS.items() if re.fullmatch(names, unit))
    number = _COUNTS.get(count) or float(count.replace(",", "."))
    return int(number * next(sizes, 24 * 60))  # The eve is a day before.
