"""Tell a phrase that schedules the task from one that is part of its title.

The words on either side decide, with these facts of the phrase:

    joined     it begins with its own joining word, such as "on" or "by"
    deadline   that word can only mean a due date
    noun       unless joined, it may describe the next word: "Friday night drinks"
    opening    except at the start of the line
    unsure     it may do so even when joined: "on the 3rd floor"
    last       nothing of the title may follow: "Tuesdays with Morrie"
    short      it has a short weekday, which may be another word: "sun hats"
    figures    it is written in figures, like a version, a score or a size
    span       it is a length of time, which may count from something else
    uncounted  a number before it would make it something else: "5 раз в неделю", "60 Вт"
    rough      it is an hour with no am or pm
    dotted     it is a time written like a price
    beside     it is a time only next to a date or a repeat: "thurs 2.30"
"""

import re
from itertools import takewhile

from assistant_site.capture.grammar.line import Line, Part, Phrase
from assistant_site.capture.grammar.notation import Word
from assistant_site.capture.grammar.schedule import SUNDAY, UNITS

_LAST_HOUR_ON_A_DIAL = 12
_LONGEST_TITLE_WORDS = 6
_FORWARD = (*UNITS, "this", "weekend", "ending")  # Facts of a date that cannot have gone by.
# From one time to another. It has am, pm or minutes, which "10-12 people" has not.
_HOURS = re.compile(r"(?=.*[m:])\d\d?(?:[:.]\d\d)?(?:[ap]m)?[-–]\d\d?(?:[:.]\d\d)?(?:[ap]m)?")
_FRACTIONS = frozenset(
    ["1/3", "2/3", "24/7"]
    + [f"{top}/{bottom}" for bottom in (2, 4, 8, 16) for top in range(1, bottom, 2)]
)


def is_doubtful(line: Line, phrase: Phrase, part: Part) -> bool:
    """Return True if the phrase may be part of the title, and so must stay text."""
    before, after = _word_before(line, phrase), _word_after(line, phrase)
    return (
        _is_in_a_title(line, phrase, before, after, part)
        or (before is not None and _is_named(line, phrase, before))
        or (before is not None and _is_governed(phrase, before, part))
        or (after is not None and _is_continued(line, phrase, after, part))
        or (after is not None and _may_describe(line, phrase, before, after, part))
        or _is_some_other_figure(line, phrase, before)
        or _is_some_other_word(line, phrase, after)
        or (part is Part.DATE and _is_one_of_two_weekdays(line, phrase))
        or (part is Part.REPEAT and _is_asked_about(line, phrase))
        or (part is Part.TIME and _is_no_time(line, phrase))
    )


def is_the_occasion(line: Line, phrase: Phrase) -> bool:
    """Return True for "dinner with Ann", but not "buy wine for dinner" or "dinner plates"."""
    after = _word_after(line, phrase)
    describes = "noun" in phrase.facts and after and after.key not in phrase.language.following
    return not (describes or _speaks_of_money(line))


def _word_before(line: Line, phrase: Phrase) -> Word | None:
    """Return the word of the title that leads straight into the phrase, if there is one."""
    at = phrase.start - 1
    if at < 0 or at in line.taken or line.words[at].tail or line.words[phrase.start].head:
        return None
    return line.words[at]


def _word_after(line: Line, phrase: Phrase) -> Word | None:
    at = phrase.end
    if at == len(line.words) or at in line.taken or line.words[at].head:
        return None
    last = line.words[at - 1]
    return None if last.tail and not last.is_abbreviated else line.words[at]


def _is_in_a_title(
    line: Line, phrase: Phrase, before: Word | None, after: Word | None, part: Part
) -> bool:
    """Return True if capitals show a title, as in "Around the World in 80 Days"."""
    own = line.words[phrase.start : phrase.end]
    in_title_case = all(not word.body[:1].islower() for word in line.words)
    stands_apart = part is Part.REPEAT or own[0].key not in phrase.language.governing
    if in_title_case and not after and stands_apart:
        return False
    capitals = [word for word in own[before is None :] if word.is_capitalised]
    odd = sum(word.key not in phrase.language.proper for word in capitals)
    led = before is not None and before.is_capitalised and phrase.start > 1
    followed = after is not None and after.is_capitalised and not _begins_a_phrase(line, phrase.end)
    if before is None and not odd:  # "Tomorrow Never Dies", but not "Tomorrow Sam comes".
        beyond = line.words[phrase.end + 1 : phrase.end + 2]
        return followed and own[-1].is_capitalised and any(word.is_capitalised for word in beyond)
    if not odd:
        return followed and own[-1].is_capitalised and "deadline" not in phrase.facts
    return odd > 1 or led or (after is not None and not _begins_a_phrase(line, phrase.end))


def _is_named(line: Line, phrase: Phrase, before: Word) -> bool:
    """Return True for "plan next week", "watch Wednesday", "read Luke 2:15" and "TGI Fridays"."""
    facts, naming = phrase.facts, phrase.language.naming
    if "joined" in facts:
        return False
    is_verse = "minute" in facts and "figures" in facts and before.is_capitalised
    if not (line.words[phrase.start].is_capitalised or is_verse):
        return phrase.start == 1 and before.key in naming and "beginning" in facts
    if "last" in facts and phrase.start > 1 and before.body[:1].isupper():
        return True
    earlier = reversed(line.words[max(0, phrase.start - _LONGEST_TITLE_WORDS) : phrase.start])
    for word in earlier:
        if word.key in naming:
            return True
        if not (word.is_capitalised or word.key in phrase.language.governing):
            break
    return False


def _is_governed(phrase: Phrase, before: Word, part: Part) -> bool:
    """Return True for "about Friday", "closed on Friday" and "bought on Monday"."""
    language, facts = phrase.language, phrase.facts
    if "deadline" in facts:
        return False
    if before.key in language.stating or ("uncounted" in facts and _is_number(phrase, before)):
        return True
    if part is Part.DATE and before.key in language.past:
        return not any(name in facts for name in _FORWARD)
    is_a_letter = before.body == "A" and phrase.start > 1  # "Vitamin A".
    return "joined" not in facts and before.key in language.governing and not is_a_letter


def _is_number(phrase: Phrase, word: Word) -> bool:
    return word.key[-1:].isdigit() or any(phrase.language.grammar.match("number", [word]))


def _is_continued(line: Line, phrase: Phrase, after: Word, part: Part) -> bool:
    """Return True for "every day of the trip", "Monday or Tuesday" and "3rd and 4th floors"."""
    if after.key in phrase.language.continuing:
        return "span" in phrase.facts
    beyond = phrase.end + 1
    if after.key not in phrase.language.linking or beyond == len(line.words):
        return False
    if part is Part.REPEAT:  # Half of "every March and September" would be the wrong series.
        is_a_link = after.key.isalpha() and not line.phrases_at("detail", phrase.end)
        return is_a_link and any(line.phrases_at(rule, beyond) for rule in ("repeat", "cycle"))
    is_figure = "unsure" in phrase.facts and line.words[beyond].key[:1].isdigit()
    return is_figure or bool(line.phrases_at(part, beyond))


def _may_describe(line: Line, phrase: Phrase, before: Word | None, after: Word, part: Part) -> bool:
    """Return True if the phrase may be an adjective to the next word."""
    language, facts = phrase.language, phrase.facts
    is_joined = "joined" in facts and not (before and before.key in language.topical)
    is_unsure = "unsure" in facts or ("short" in facts and part is Part.DATE)
    if not (is_unsure or ("noun" in facts and not is_joined)):
        return False
    if _begins_a_phrase(line, phrase.end) or _HOURS.fullmatch(after.key):
        return False
    if after.key in language.following:
        return "last" in facts
    opens = line.all_taken(0, phrase.start)
    if opens and (phrase.start > 0 if part is Part.TIME else "opening" in facts and not is_unsure):
        return False  # "Tomorrow at 5 dentist", "next Friday team lunch".
    # "Weekly clean" and "daily call" are nouns, so a verb says nothing for a bare repeat.
    may_open = is_joined or (part is not Part.REPEAT and opens)
    return not (may_open and language.verb.fullmatch(after.key))


def _begins_a_phrase(line: Line, at: int) -> bool:
    return any(line.phrases_at(rule, at) for rule in ("time", "date", "repeat", "detail", "weight"))


def _is_some_other_figure(line: Line, phrase: Phrase, before: Word | None) -> bool:
    """Return True for figures that are a version, a verse or a fraction."""
    facts = phrase.facts
    if "unsure" not in facts or not ("figures" in facts or "rough" in facts):
        return False
    if _is_a_day(line, phrase.start - 1) or _is_a_day(line, phrase.end):
        return False
    if before and before.key in phrase.language.labelling:
        return True
    if "rough" in facts:
        return facts["hour"] > _LAST_HOUR_ON_A_DIAL and "minute" not in facts
    if "joined" in facts or "weekday" in facts:
        return False
    is_foreign = before is not None and not phrase.language.script.search(before.key)
    is_verse = facts.get("minute") % 5 != 0  # "John 3:16".
    return is_foreign or is_verse or line.words[phrase.start].key in _FRACTIONS


def _is_a_day(line: Line, at: int) -> bool:
    return line.taken.get(at) in {Part.DATE, Part.REPEAT}


def _is_no_time(line: Line, phrase: Phrase) -> bool:
    """Return True for "raise it by 5 tomorrow" and "pay Sam tomorrow 12.30"."""
    facts = phrase.facts
    follows, leads = _is_a_day(line, phrase.start - 1), _is_a_day(line, phrase.end)
    if "beside" in facts:
        may_lead = "joined" not in facts and facts["minute"] % 15 == 0
        if facts.get("minute") % 5 or not (follows or (leads and may_lead)):
            return True
    if "dotted" not in facts or ("joined" in facts and (follows or leads)):
        return False
    return _speaks_of_money(line)


def _speaks_of_money(line: Line) -> bool:
    return any(word.key in each.paying for each in line.languages for word in line.words)


def _is_asked_about(line: Line, phrase: Phrase) -> bool:
    """Return True for "find out why it rings every night" and "ask if they bill monthly"."""
    language = phrase.language
    clause = takewhile(lambda word: not word.tail, reversed(line.words[: phrase.start]))
    words = {word.key for word in clause}
    is_supposed = "unsure" in phrase.facts and words & language.supposing
    return bool(is_supposed or words & language.asking)


def _is_some_other_word(line: Line, phrase: Phrase, after: Word | None) -> bool:
    """Return True for a short weekday that may be another word: "SAT", "sat on", "winter sun"."""
    if "short" not in phrase.facts or len(phrase.positions) > 1:
        return False
    word = line.words[phrase.start]
    if word.key not in phrase.language.homonyms or line.phrases_at("time", phrase.end):
        return False
    return after is not None or word.body.isupper() or phrase.facts["weekday"] == SUNDAY


def _is_one_of_two_weekdays(line: Line, phrase: Phrase) -> bool:
    """Return True for "swim tue thu", which may mean once or every week, but not one day alone."""
    if "weekday" not in phrase.facts or len(phrase.positions) > 1:
        return False
    beside = (at for at in (phrase.start - 1, phrase.end) if at >= 0)
    others = (other for at in beside for other in line.phrases_at("weekday", at))
    return any(line.words[other.start].key not in other.language.homonyms for other in others)
