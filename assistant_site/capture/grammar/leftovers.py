"""Tell whether a phrase that was read is only a part of a longer one that was not.

"The Friday before 20 January" is not 20 January. A language's rules `leftover` and `clock leftover`
list the words that belong with a date or a time, with these facts:

    weak       it counts only if words such as "until" or "or" tie it to the phrase
    occasion   a dash does not tie it: "book a holiday - Friday"
    numeral    it counts only as the other end of a range or choice: "3 or 4 January"
    clock      that range is one of times
    leading    it counts only before the phrase
    trailing   it counts only after the phrase
    vague      it counts only before a whole week, month or year: "late next month"
    season     it is a part of the year, which limits a repeat if it opens the line
    length     it is a length of time, from which the phrase may be counted
"""

from collections.abc import Iterator
from itertools import groupby

from assistant_site.capture.grammar.line import Line, Part, Phrase
from assistant_site.capture.grammar.notation import Facts

_SCHEDULE = {Part.DATE, Part.TIME, Part.REPEAT}
_MOST_TYING_WORDS = 4
_LONGEST_LEFTOVER_WORDS = 8


def parts_read_in_part(line: Line) -> set[Part]:
    """Return the parts that must stay text, because words beside them were not understood."""
    phrases = sorted(
        ((part, phrase) for part, phrase in line.found if part in _SCHEDULE),
        key=lambda pair: pair[1].start,
    )
    parts: set[Part] = set()
    for run in _runs(line):
        inside = [(part, phrase) for part, phrase in phrases if phrase.start in run]
        days = [(part, phrase) for part, phrase in inside if part is not Part.TIME]
        is_repeat = any(part is Part.REPEAT for part, _phrase in days)
        first, last = (days or inside)[0][1], (days or inside)[-1][1]
        if _is_led(line, "leftover", run.start, first, is_repeat=is_repeat) or _is_followed(
            line, "leftover", run.stop, last, is_repeat=is_repeat
        ):
            parts |= _SCHEDULE if days else {Part.TIME}
    if Part.REPEAT in line.taken.values() and _has_an_unread_limit(line):
        parts |= _SCHEDULE
    for part, phrase in phrases:
        if part is Part.TIME and (
            _is_led(line, "clock leftover", phrase.start, phrase)
            or _is_followed(line, "clock leftover", phrase.end, phrase)
        ):
            parts.add(part)
    return parts


def _has_an_unread_limit(line: Line) -> bool:
    """Return True for "in summer water the roses daily" and "daily walk the dog until Easter"."""
    opening = _leftovers_at(line, "leftover", 0)
    if any("season" in leftover.facts and not _describes(line, leftover) for leftover in opening):
        return True
    return any(
        word.key in language.limiting
        and _is_unread(line, at)
        and any("numeral" not in each.facts for each in _leftovers_at(line, "leftover", at + 1))
        for at, word in enumerate(line.words)
        for language in line.languages
    )


def _runs(line: Line) -> Iterator[range]:
    """Yield each unbroken stretch of words that were read as a date, a time or a repeat."""
    positions = range(len(line.words))
    for is_read, group in groupby(positions, lambda at: line.taken.get(at) in _SCHEDULE):
        run = list(group)
        if is_read:
            yield range(run[0], run[-1] + 1)


def _is_followed(
    line: Line, rule: str, end: int, phrase: Phrase, *, is_repeat: bool = False
) -> bool:
    ties: list[str] = []
    for at in range(end, end + _MOST_TYING_WORDS + 1):
        if not (_is_unread(line, at) and _runs_into(line, at)):
            break
        for leftover in _leftovers_at(line, rule, at):
            if _continues(line, leftover, phrase, ties):
                return True
        key = line.words[at].key
        if not any(
            key in language.tying or (is_repeat and key in language.lasting)
            for language in line.languages
        ):
            break
        ties.append(key)
    return False


def _continues(line: Line, leftover: Phrase, phrase: Phrase, ties: list[str]) -> bool:
    facts, language = leftover.facts, leftover.language
    if "leading" in facts or "vague" in facts or (_is_weak(line, leftover) and not ties):
        return False
    if "numeral" in facts and not _is_a_range(line, leftover, ties, phrase.end - 1):
        return False
    if _is_near(phrase.facts) and not ties and ("weekday" in facts or "day" in facts):
        return False  # "Tomorrow, Wednesday" says one thing twice.
    is_a_bound = not language.bounding.isdisjoint(ties) and "numeral" not in facts
    return is_a_bound or not _describes(line, leftover)


def _is_led(line: Line, rule: str, start: int, phrase: Phrase, *, is_repeat: bool = False) -> bool:
    ties: list[str] = []
    for end in range(start, start - _MOST_TYING_WORDS - 1, -1):
        if not (_is_unread(line, end - 1) and _runs_into(line, end)):
            break
        for leftover in _leftovers_until(line, rule, end):
            if _is_a_topic(line, leftover, phrase, start):
                return False
            if _leads(line, leftover, phrase, ties, start, is_repeat=is_repeat):
                return True
        key = line.words[end - 1].key
        if not any(key in language.tying for language in line.languages):
            break
        ties.append(key)
    return False


def _leads(
    line: Line, leftover: Phrase, phrase: Phrase, ties: list[str], start: int, *, is_repeat: bool
) -> bool:
    facts = leftover.facts
    is_offset = line.words[start].key in leftover.language.bounding
    is_its_day = "hour" in phrase.facts and "year" in facts
    if "occasion" in facts:
        ties = [tie for tie in ties if tie.isalpha()]
    is_tied = bool(ties) or is_its_day or (is_offset and "length" in facts)
    if "trailing" in facts or (_is_weak(line, leftover) and not is_tied):
        return False
    is_kind_of_day = any(name in facts for name in ("weekend", "weekends", "workdays"))
    if "vague" in facts or (is_kind_of_day and not (ties or is_offset)):
        return "beginning" in phrase.facts
    if "numeral" in facts:
        return _is_a_range(line, leftover, ties, start)
    if ties or is_repeat or is_offset or "leading" in facts:
        return True
    # "The party on Saturday" may well be answered tomorrow, or by Friday.
    return "deadline" not in phrase.facts and ("length" in facts or not _is_near(phrase.facts))


def _is_a_topic(line: Line, leftover: Phrase, phrase: Phrase, start: int) -> bool:
    """Return True for "rent for January" or "билеты на пятницу", which are whole in themselves."""
    language = leftover.language
    if "hour" in phrase.facts and "length" not in leftover.facts:
        return False  # A time alone would be today's.
    if not leftover.start or line.words[leftover.start - 1].key not in language.introducing:
        return False
    if "length" in leftover.facts:
        return line.words[start].key not in language.bounding  # "За неделю до пятницы".
    return "beginning" not in phrase.facts or "month" in leftover.facts


def _is_a_range(line: Line, leftover: Phrase, ties: list[str], edge: int) -> bool:
    """Return True if one word such as "or" joins a number to a phrase's number, unit or month."""
    language, word = leftover.language, line.words[edge]
    if (line.taken[edge] is Part.TIME) != ("clock" in leftover.facts):
        return False
    is_counted = any(map(str.isdigit, word.key)) or any(
        any(language.grammar.match(rule, [word])) for rule in ("number", "unit", "whole month")
    )
    return is_counted and len(ties) == 1 and ties[0] in language.linking


def _describes(line: Line, leftover: Phrase) -> bool:
    """Return True if it belongs to the next word, as in "at the Sunday market"."""
    at, language = leftover.end, leftover.language
    if not _is_unread(line, at) or line.words[at - 1].tail or line.words[at].head:
        return False
    key = line.words[at].key
    return not (key in language.following or key in language.tying or language.verb.fullmatch(key))


def _is_weak(line: Line, leftover: Phrase) -> bool:
    is_homonym = line.words[leftover.end - 1].key in leftover.language.homonyms
    return is_homonym or "weak" in leftover.facts or "figures" in leftover.facts


def _is_near(facts: Facts) -> bool:
    return "days" in facts and "span" not in facts


def _is_unread(line: Line, at: int) -> bool:
    if not 0 <= at < len(line.words):
        return False
    return not (at in line.taken or at in line.named or line.words[at].quoted)


def _runs_into(line: Line, at: int) -> bool:
    return line.words[at - 1].runs_on


def _leftovers_at(line: Line, rule: str, start: int) -> list[Phrase]:
    """Return the longest that begin there. Unlike a phrase to be read, they may be protected."""
    end = start
    while _is_unread(line, end) and end < start + _LONGEST_LEFTOVER_WORDS:
        end += 1
    found = line.phrases_in(rule, start, end)
    return [phrase for phrase in found if phrase.end == found[0].end]


def _leftovers_until(line: Line, rule: str, end: int) -> list[Phrase]:
    """Return those that end there, the longest first."""
    start = end
    while _is_unread(line, start - 1) and start > end - _LONGEST_LEFTOVER_WORDS:
        start -= 1
    found = (phrase for at in range(start, end) for phrase in line.phrases_in(rule, at, end))
    return [phrase for phrase in found if phrase.end == end]
