"""Read repeats and dates that a file gives in words, such as "3weeks" or "every other Monday"."""

import re
from dataclasses import replace
from datetime import date, timedelta
from functools import partial

from django.utils.translation import gettext as _

from assistant_site.capture.grammar import Schedule, read_schedule
from assistant_site.transfer.formats.dates import is_no_date, read_instant, set_due
from assistant_site.transfer.formats.entries import DateHabits, TaskEntry, WrittenRepeat
from assistant_site.transfer.formats.todoist_dates import in_english

_LONGEST_PHRASE = 200
_FAR = timedelta(days=183)
_YEAR = re.compile(r"\d{4}")
_STARTING = re.compile(r"\b(?:start\w*|from|начиная|с)\b")
_WORKING_DAYS = "FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR"
_SECONDS_A_DAY = 24 * 60 * 60
_UNITS = {
    spelling: (frequency, times)
    for spellings, frequency, times in [
        ("d day days daily", "DAILY", 1),
        ("w wk wks week weeks weekly sennight", "WEEKLY", 1),
        ("biweekly fortnight fortnightly", "WEEKLY", 2),
        ("m mo mos mth mths mnths month months monthly", "MONTHLY", 1),
        ("bimonthly", "MONTHLY", 2),
        ("q qtr qtrs qrtrs quarter quarters quarterly", "MONTHLY", 3),
        ("semiannual", "MONTHLY", 6),
        ("y yr yrs year years yearly annual annually", "YEARLY", 1),
        ("biannual biyearly", "YEARLY", 2),
    ]
    for spelling in spellings.split()
}
_SECONDS = {"h": 3600, "hr": 3600, "hrs": 3600, "hour": 3600, "hours": 3600, "s": 1}
_PERIOD = re.compile(r"(pt?)?(\d{0,10}) ?([a-z]{1,12})")


def every(period: str, start: date | None) -> WrittenRepeat:
    """Return the repeat for a period such as "3weeks", "1m", "quarterly" or "P2D"."""
    found = _PERIOD.fullmatch(period.lower())
    rule = _rule(int(found[2] or 1), found[3], is_clock_time=found[1] == "pt") if found else ""
    return WrittenRepeat(period, rule, is_from_words=True, start=start)


def set_schedule(entry: TaskEntry, phrase: str, habits: DateHabits, language: str = "") -> None:
    """Set the due date, and any repeat, from a cell in figures or in words."""
    if is_no_date(phrase) or read_instant(phrase, habits):
        set_due(entry, phrase, habits)
    elif schedule := _understand(phrase, habits, language):
        entry.due_on, entry.due_time = schedule.due_on, schedule.due_time
        if schedule.rule:
            entry.repeat = _as_repeat(phrase, schedule, habits.today)
        elif _may_have_passed(phrase, schedule, habits):
            sentence = _("The date “%(date)s” names no year, and was read as %(day)s.")
            entry.doubt(sentence % {"date": phrase, "day": entry.due_on})
    else:
        entry.doubt(_("The date or repeat “%(date)s” could not be read.") % {"date": phrase})


def set_repeat(entry: TaskEntry, phrase: str, habits: DateHabits) -> None:
    """Set the repeat from a cell that holds nothing else. It starts at the due date."""
    if "FREQ=" in phrase.upper():
        entry.repeat = WrittenRepeat(phrase, phrase, start=entry.due_on)
        return
    entry.repeat = every(phrase, entry.due_on)
    from_due = replace(habits, today=entry.due_on or habits.today)
    if not entry.repeat.rule and (schedule := _understand(phrase, from_due)) and schedule.rule:
        repeat = _as_repeat(phrase, schedule, from_due.today)
        entry.repeat = replace(repeat, start_is_guessed=not entry.due_on)


def _rule(count: int, unit: str, *, is_clock_time: bool) -> str:
    if unit in {"weekdays", "b"} and count == 1:
        return _WORKING_DAYS
    if unit in _SECONDS and count * _SECONDS[unit] % _SECONDS_A_DAY == 0:
        days = count * _SECONDS[unit] // _SECONDS_A_DAY
        count, unit = (days, "d") if days % 7 else (days // 7, "w")
    elif is_clock_time or unit not in _UNITS:
        return ""
    frequency, times = _UNITS[unit]
    return f"FREQ={frequency}" + (f";INTERVAL={count * times}" if count * times != 1 else "")


def _understand(phrase: str, habits: DateHabits, language: str = "") -> Schedule | None:
    if len(phrase) > _LONGEST_PHRASE:
        return None
    english = in_english(phrase, language, day_first=habits.day_first)
    read = partial(read_schedule, date_order="dmy" if habits.day_first else "mdy")
    schedule = read(english, today=habits.today) or read(phrase, today=habits.today)
    has_start = schedule and schedule.rule and _STARTING.search(english)
    if schedule and has_start and _may_have_passed(phrase, schedule, habits):
        return read(english, today=habits.today - _FAR)  # It was typed before the repeat began.
    return schedule


def _may_have_passed(phrase: str, schedule: Schedule, habits: DateHabits) -> bool:
    """Return True if a date with no year is nearer behind than ahead."""
    return (schedule.due_on or habits.today) - habits.today > _FAR and not _YEAR.search(phrase)


def _as_repeat(phrase: str, schedule: Schedule, today: date) -> WrittenRepeat:
    """Return the schedule as a repeat. One that began earlier goes on from today."""
    start = schedule.due_on or today
    is_under_way = start < today and not schedule.from_completion
    return WrittenRepeat(
        phrase,
        schedule.rule,
        start=start if is_under_way else max(start, today),
        start_is_guessed=True,
        from_completion=schedule.from_completion,
        dealt_with_through=today - timedelta(days=1) if is_under_way else None,
    )
