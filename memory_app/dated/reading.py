"""Decide which dates of a note are worth a task, what to call each, and when to offer it.

The reader in `core.text.dates` finds the days. The nearest words that say what a day is for decide:
those before it, then those after it, then its table column, then the headings above it.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from enum import Enum, auto
from functools import cache
from itertools import islice
from typing import NamedTuple

from dateutil.relativedelta import relativedelta

from assistant_site.core.text.clipping import one_line
from assistant_site.core.text.date_patterns import date_words
from assistant_site.core.text.date_words import end_of_month
from assistant_site.core.text.dates import Calendar, Form, mentions, order_shown, time_near
from assistant_site.core.text.folding import fold, fold_in_place
from memory_app.dated import cues
from memory_app.dated.statements import Statement, statements
from memory_app.outline import outline

LONGEST_TITLE = 200
_MOST_STATEMENTS = 500  # Of those that may name a day. A longer note is a log.
_LOG_ENTRIES = 3  # So many dates with no year are a log, if one had passed when it was written.
_LONGEST_STATEMENT, _LONGEST_HEADING = 1000, 120
_MOST_IN_A_STATEMENT = 6  # More dates in one sentence are a timetable.
_DEADLINE_LEAD_DAYS, _OTHER_LEAD_DAYS = 21, 7
# With no word for what it is for, "3 May" may as well be last May, and 2045 is trivia.
_NEAR, _FAR, _FARTHEST = timedelta(days=200), timedelta(days=3 * 365), timedelta(days=40 * 365)
_JUST_MISSED = timedelta(days=30)  # A deadline with no year that fell before this is next year's.
_LONGEST_STAY = timedelta(days=45)  # A holiday counts by its start, and a contract by its end.

_ADDRESS = re.compile(r"(?:https?://|www\.)\S+|\S{1,64}@\S+|\d+(?:\.\d+){3,}")
_RANGE = re.compile(r"\s*(?:[-–—→]|to|until|till|through|по|до)\s*")
_CLAUSE_END = re.compile(r"[,;(|]|\. | [-–—] | (?:and|but|then|so|и|а|но) ")
_MEASURE = re.compile(
    r" ?(?:(?:cups?|tsp|tbsp|inch\w*|of|full|kg|mm|cm|ml|стакан\w*|кг|л)\b|[\"%])"
)
# The reader of dates knows only the years 1900 to 2099, and leaves any other behind its day.
_DISTANT_YEAR = re.compile(r",? (?:1[0-8]|2[1-9])\d\d(?= ?(?:$|[.,;)(](?!\d)|г\b|год))")
_SHORT_MONTH = re.compile(r"(?<![\w/.])(0[1-9]|1[0-2])/(\d\d)(?![\w/])")
_BULLET = re.compile(r"^(?:[-*+•] +)?(?:\[ \] +)?")
_EDGES = " ,;:.-–—(|"


@dataclass(frozen=True)
class Dated:
    """A day worth a task. For a whole month it is the month's last day."""

    day: date
    is_month: bool
    at: time | None
    offer_from: date
    title: str
    quote: str
    written_on: date


class _Purpose(Enum):
    DEADLINE = auto()
    ENGAGEMENT = auto()
    RECORD = auto()


class _Named(NamedTuple):
    start: int
    end: int
    day: date
    form: Form
    is_month: bool = False


def dates_in(
    text: str,
    written_on: date,
    date_order: str,
    *,
    path: str = "",
    first_seen: Mapping[str, date] | None = None,
) -> list[Dated]:
    """Return the note's dates that were ahead, or had no year, when they were written.

    `first_seen` says when some of its sentences were written, so that an edit elsewhere in the
    note does not move their "14 March" to another year.
    """
    hint = date_words("ru").hint
    if not hint.search(fold(text)):
        return []
    heading = outline(text, path)
    title = "" if heading.is_untitled or not heading.body else heading.title
    order = order_shown(text) or date_order
    hinted = (each for each in statements(text) if hint.search(fold(each.text)))
    found: list[tuple[Dated, bool]] = []
    for statement in islice(hinted, _MOST_STATEMENTS):
        is_apart = title and title not in (statement.text, *statement.above)
        above = (title, *statement.above) if is_apart else statement.above
        cut = Statement(
            statement.text[:_LONGEST_STATEMENT],
            tuple(words[:_LONGEST_HEADING] for words in above),
            statement.opening[:_LONGEST_HEADING],
            statement.column[:_LONGEST_HEADING],
            statement.beside[:_LONGEST_STATEMENT],
        )
        day = (first_seen or {}).get(cut.text, written_on)
        found += _read(cut, Calendar(datetime.combine(day, time()), order, date_words("ru")))
    guesses = [dated for dated, is_guess in found if is_guess]
    is_a_log = len(guesses) >= _LOG_ENTRIES and any(one.day < one.written_on for one in guesses)
    return list(dict.fromkeys(dated for dated, is_guess in found if not (is_guess and is_a_log)))


def _read(statement: Statement, calendar: Calendar) -> Iterator[tuple[Dated, bool]]:
    """Yield each date, and whether it is a guess: one with no year and no deadline."""
    folded = _ADDRESS.sub(lambda found: " " * len(found[0]), fold_in_place(statement.text))
    around = fold(" | ".join([*statement.above, statement.opening, statement.column]))
    named = _named_in(folded, around, calendar)
    if len(named) > _MOST_IN_A_STATEMENT:
        return
    for place, one in enumerate(named):
        earlier, later = named[place - 1] if place else None, next(iter(named[place + 1 :]), None)
        start, end = earlier.end if earlier else 0, later.start if later else len(folded)
        before, after = folded[start : one.start], folded[one.end : end]
        if later and _RANGE.fullmatch(after) and _counts_by_its_end(one, later, folded):
            continue
        if earlier and _RANGE.fullmatch(before):
            if not _counts_by_its_end(earlier, one, folded):
                continue
            before = "booked " if cues.FORMER.search(folded[: earlier.start]) else "until "
        tail = _CLAUSE_END.split(after)[0] if later else after
        if _is_ruled_out(one, before, tail, statement):
            continue
        purpose = _purpose(before, tail, statement)
        is_distant = one.form is Form.DATE and _DISTANT_YEAR.match(after)
        if is_distant and purpose is not _Purpose.ENGAGEMENT:  # "Flight 3 May 1430" has a time.
            continue
        day = _day_meant(one, purpose, f"{before}{folded[one.start : one.end]}", calendar.today)
        if day is None or (one.form is not Form.FULL and cues.ROUTINE.search(before + tail)):
            continue
        if one.form in (Form.WEEKDAY, Form.NEAR) and len(named) > 1:
            continue  # It only says more of the date beside it.
        title = _title(statement, named, place, calendar)
        lead = _lead_days(fold(statement.text), around, purpose)
        first = day.replace(day=1) if one.is_month else day
        at = None if one.is_month else time_near(folded[:end], one.start, one.end)
        offer_from = first - timedelta(days=lead)
        dated = Dated(day, one.is_month, at, offer_from, title, statement.text, calendar.today)
        yield dated, one.form is not Form.FULL and purpose is not _Purpose.DEADLINE


def _counts_by_its_end(first: _Named, last: _Named, folded: str) -> bool:
    """Return True if two dates joined by "to" are a term that runs out, or a date that moved."""
    lead_in = folded[: first.start]
    is_said = cues.FORMER.search(lead_in) or cues.VALIDITY.search(lead_in)
    return bool(is_said) or last.day - first.day > _LONGEST_STAY


@cache
def _month_pattern() -> re.Pattern[str]:
    names = "|".join(sorted(date_words("ru").months, key=len, reverse=True))
    name = rf"(?:{names}|(?:январ|феврал|март|апрел|ма|июн|июл|август|\w{{3,5}}бр)е)"
    return re.compile(
        rf"(?<!\w)(?P<name>{name})(?:\.?,?[ /-](?:of )?(?P<year>20\d\d)| ['‘](?P<short>\d\d))(?!\d)"
        r"|(?<![\w./-])(?P<number>0?[1-9]|1[0-2])[./-](?P<its_year>20\d\d)(?![./-]?\w)"
        r"|(?<![\w./-])(?P<iso_year>20\d\d)-(?P<iso>0[1-9]|1[0-2])(?![./-]?\w)"
        rf"|(?<!\w)(?:in|by|until|due|expires|ends|renews|в|до) (?P<alone>{name})\b(?!\.? ?\d)"
    )


def _month_number(name: str) -> int | None:
    months = date_words("ru").months
    return next((months[key] for key in (name, name[:-1] + "я", name[:-1]) if key in months), None)


def _named_in(folded: str, around: str, calendar: Calendar) -> list[_Named]:
    """Return the days and the whole months that a sentence names, from left to right."""
    days: list[_Named] = []
    for each in mentions(folded, calendar):
        ends_a_span = each.form is Form.SPAN_END and days and days[-1].start == each.start
        if ends_a_span and cues.VALIDITY.search(folded):
            days[-1] = days[-1]._replace(day=each.day)
        elif each.form not in (Form.PERIOD, Form.SPAN_END):
            days.append(_Named(each.start, each.end, each.day, each.form))
    months = [*_months(folded, calendar.today)]
    if calendar.date_order == "dmy" or cues.CARD.search(f"{around} {folded}"):
        months += _short_months(folded, calendar.today)
    kept: list[_Named] = []
    for one in [*(day for day in days if day.form is Form.FULL), *months, *days]:
        if all(one.end <= other.start or other.end <= one.start for other in kept):
            kept.append(one)
    return sorted(kept)


def _months(folded: str, today: date) -> Iterator[_Named]:
    for found in _month_pattern().finditer(folded):
        name = found["name"] or found["alone"]
        month = _month_number(name) if name else int(found["number"] or found["iso"])
        year = found["year"] or found["its_year"] or found["iso_year"] or found["short"]
        if month and year:
            day = end_of_month(date(2000 + int(year[-2:]), month, 1))
            yield _Named(*found.span(), day, Form.FULL, is_month=True)
        elif month:
            day = end_of_month(date(today.year + (month < today.month), month, 1))
            yield _Named(*found.span("alone"), day, Form.BARE, is_month=True)


def _short_months(folded: str, today: date) -> Iterator[_Named]:
    """Yield the months that are written as on a bank card: 09/28."""
    for found in _SHORT_MONTH.finditer(folded):
        if -3 <= 2000 + int(found[2]) - today.year <= 10:
            day = end_of_month(date(2000 + int(found[2]), int(found[1]), 1))
            yield _Named(*found.span(), day, Form.FULL, is_month=True)


def _is_ruled_out(one: _Named, before: str, after: str, statement: Statement) -> bool:
    """Return True for a birth date, a number that looks like a date, or a settled matter."""
    column, beside = fold(statement.column), fold(statement.beside)
    label = before if before.strip(_EDGES) else f"{column} "
    is_in_figures = not re.search(r"[^\W\d]{3}", statement.text[one.start : one.end])
    if cues.FORMER.search(before) or (is_in_figures and cues.NUMBER.search(label)):
        return True
    if one.form is Form.BARE and _MEASURE.match(after):
        return True
    if any(map(cues.SETTLED.search, [after, *beside.split(" | ")])):
        return True
    if cues.SETTLED.search(before.strip() + " _") and not cues.DEADLINE.search(before):
        return True
    own = f"{before} {column}"
    following = _CLAUSE_END.split(after.lstrip(_EDGES))[0]
    about = " ".join([own, following, *map(fold, statement.above[-1:])])
    is_a_plan = cues.CELEBRATION.search(f"{about} {after}") or cues.DEADLINE.search(own)
    return bool(cues.BIRTH.search(about)) and not is_a_plan


def _purpose(before: str, after: str, statement: Statement) -> _Purpose | None:
    above = [fold(words) for words in reversed(statement.above)]
    label = fold(statement.text.partition(":")[0]) if ":" in statement.text else ""
    near = _last_cue(before) or _last_cue(fold(statement.column))
    if near in (_Purpose.DEADLINE, _Purpose.RECORD):
        return near
    near = near or _last_cue(_CLAUSE_END.split(after.lstrip(_EDGES))[0])
    if near is not _Purpose.DEADLINE and any(map(cues.LOG.search, [*above[:2], label])):
        return _Purpose.RECORD
    farther = (_last_cue(words) for words in (fold(statement.opening), *above))
    said = near or next((cue for cue in farther if cue not in (None, _Purpose.RECORD)), None)
    about = " ".join([before, fold(statement.column), *above[:1]])
    return said or (_Purpose.DEADLINE if cues.DOCUMENT.search(about) else None)


def _last_cue(words: str) -> _Purpose | None:
    """Return what the last clause that has a cue says. A record speaks only for its own clause."""
    for distance, clause in enumerate(reversed(_CLAUSE_END.split(words.rstrip(_EDGES)))):
        deadline = max((found.end() for found in cues.DEADLINE.finditer(clause)), default=0)
        record = max((found.end() for found in cues.RECORD.finditer(clause)), default=0)
        if record > deadline:
            return None if distance else _Purpose.RECORD
        if deadline:
            return _Purpose.DEADLINE
        if cues.ENGAGEMENT.search(clause):
            return _Purpose.ENGAGEMENT
    return None


def _day_meant(one: _Named, purpose: _Purpose | None, words: str, today: date) -> date | None:
    """Return the day, or None if it is too uncertain for what is said of it."""
    ahead = one.day - today
    if one.form is Form.FULL:
        if purpose is _Purpose.RECORD:
            # Nothing was bought on a day that is still to come: "Bought tickets for 3 May 2027".
            is_wanted = bool(re.search(r"\b(?:for|to|на) ", words)) and not one.is_month
        else:
            is_wanted = purpose is not None or (ahead <= _FAR and not one.is_month)
        return one.day if is_wanted and timedelta() <= ahead <= _FARTHEST else None
    if purpose is _Purpose.RECORD:
        is_for = re.search(r"\b(?:for|на) (?:[a-z]+day,? )?(?:\d\d?\w* \w+|\w+ \d\d?\w*)$", words)
        return one.day if is_for and one.form is Form.DATE and ahead <= _NEAR else None
    if one.form is Form.DATE:
        if purpose is _Purpose.DEADLINE and ahead < -_JUST_MISSED:
            return one.day + relativedelta(years=1)
        is_likely = ahead <= _NEAR and not cues.PAST_TENSE.search(words)
        return one.day if purpose or is_likely else None
    if one.is_month:
        return one.day if purpose is _Purpose.DEADLINE else None
    if one.form is Form.BARE:
        is_monthly = not re.search(r"\d[/.]\d+$", words)  # "Rent is due on the 1st"
        is_decimal = re.search(r"(?<!\d)\d\.\d+$|\.\d$", words)
        return one.day if purpose and not (is_monthly or is_decimal) else None
    return one.day if purpose and cues.COMING.search(words) else None


def _lead_days(own: str, around: str, purpose: _Purpose | None) -> int:
    if purpose not in (_Purpose.DEADLINE, None):
        return _OTHER_LEAD_DAYS
    fitting = (days for words in (own, around) for days, cue in cues.LEAD_DAYS if cue.search(words))
    return next(fitting, _DEADLINE_LEAD_DAYS if purpose else _OTHER_LEAD_DAYS)


def _title(statement: Statement, named: list[_Named], place: int, calendar: Calendar) -> str:
    """Return the date's own clause, after whatever names its subject."""
    text, one = statement.text, named[place]
    cuts = [*_CLAUSE_END.finditer(text)]
    start, end = 0, len(text)
    if place:
        between = (cut.end() for cut in cuts if named[place - 1].end <= cut.start() < one.start)
        start = next(between, 0)
    if place + 1 < len(named):
        between = (cut.start() for cut in cuts if one.end <= cut.start() < named[place + 1].start)
        end = max(between, default=end)
    clause = _BULLET.sub("", text[start:end]).strip(_EDGES)
    if clause.count(")") > clause.count("("):
        clause = clause.replace(")", "", 1)
    if statement.column and not re.fullmatch("date|when|дата|когда", fold(statement.column)):
        clause = f"{statement.column} {clause}"
    above = [*statement.above[:1], *statement.above[1:][-2:]]
    earlier = text[: named[0].start] if start else ""
    if statement.column:
        subjects = [*above, statement.opening, _subject(earlier)]
    elif _names_its_subject(text[start : one.start].strip(_EDGES) or text[one.end : end]):
        subjects = [words for words in above if _is_heading(words, calendar)]
        subjects += [_subject(earlier)] if ":" in earlier else []
    else:
        subjects = [*above, _subject(statement.opening), _subject(earlier)]
    parts = [one_line(clause, LONGEST_TITLE - 60)]
    for subject in reversed(subjects):
        subject = one_line(_BULLET.sub("", subject).strip(_EDGES), 50)
        words = re.findall(r"[^\W\d]{2,}", cues.GENERIC_TITLE.sub("", fold(subject)))
        said = fold(" ".join(parts))
        if any(word[: max(4, len(word) - 2)] not in said for word in words):
            parts.insert(0, subject)
    title = f"{', '.join(parts[:-1])}: {parts[-1]}" if parts[1:] else parts[0]
    return one_line(title[:1].upper() + title[1:], LONGEST_TITLE)


def _names_its_subject(words: str) -> bool:
    """Return True for "Passport expires", and False for "The cover ends" or "It needs oil by"."""
    folded = fold(_BULLET.sub("", words)).strip(_EDGES)
    if cues.NO_SUBJECT.match(folded):
        return False
    for cue in (cues.DEADLINE, cues.RECORD, cues.DEPENDENT):
        folded = cue.sub("", folded)
    return bool(re.search(r"[^\W\d]{2}", folded))


def _is_heading(line: str, calendar: Calendar) -> bool:
    """Return False for a line above that is a sentence, or has a date, of its own."""
    folded = fold(line).strip()
    is_sentence = folded.endswith((".", "!")) or cues.VERB.search(folded)
    return folded.endswith(":") or not (is_sentence or _named_in(folded, "", calendar))


def _subject(sentence: str) -> str:
    """Return what a sentence is about: its first clause, up to the word that dates it."""
    clause = re.split(r"[,;:(]| [-–—] ", _BULLET.sub("", sentence))[0]
    folded = fold_in_place(clause)
    if cues.NO_SUBJECT.match(folded):
        return ""
    found = (cue.search(folded, 1) for cue in (cues.RECORD, cues.DEADLINE, cues.VERB))
    subject = clause[: min((cue.start() for cue in found if cue), default=len(clause))]
    return re.sub(r" (?:on|at|in|is|from|в|с|на) *$", "", subject)
