"""Read RRULE text into a `Rule`, or refuse it. No part is ever passed over in silence."""

import re
from contextlib import suppress
from datetime import date
from functools import lru_cache

from assistant_site.core.text.date_words import FIRST_DAY, LAST_DAY
from series_app.rrule.expansion import first_date
from series_app.rrule.rule import (
    MAX_NUMBER,
    WEEKDAY_CODES,
    Frequency,
    Refusal,
    Rule,
    RuleError,
    Weekday,
)

MAX_TEXT_LENGTH = 500

_FILTERS = ("INTERVAL", "BYMONTH", "BYMONTHDAY", "BYYEARDAY", "BYDAY", "BYSETPOS")
_KNOWN = {"FREQ", "COUNT", "UNTIL", "WKST", *_FILTERS}
_UNSUPPORTED = {"BYWEEKNO", "RSCALE", "SKIP"}
_TIME_PARTS = {"BYHOUR", "BYMINUTE", "BYSECOND"}
_TIME_FREQUENCIES = {"HOURLY", "MINUTELY", "SECONDLY"}

_NUMBER = re.compile(r"[+-]?[0-9]+")
_UNTIL = re.compile(r"([0-9]{4})-?([0-9]{2})-?([0-9]{2})(T[0-9:]{4,8}Z?)?")


@lru_cache(maxsize=1024)  # Today reads the rule of every series.
def parse(text: str, start: date) -> Rule:
    """Read a rule. Case, spaces, a leading `RRULE:` and spare semicolons do not matter."""
    parts = _split(text)
    if not FIRST_DAY <= start <= LAST_DAY:
        raise RuleError(
            Refusal.START_OUT_OF_RANGE, "DTSTART", first=FIRST_DAY.year, last=LAST_DAY.year
        )
    frequency = _frequency(parts)
    _refuse_conflicts(parts, frequency)
    return Rule(
        start=start,
        frequency=frequency,
        interval=_number("INTERVAL", parts.get("INTERVAL", "1"), MAX_NUMBER),
        count=_number("COUNT", parts["COUNT"], MAX_NUMBER) if "COUNT" in parts else None,
        until=_until(parts["UNTIL"]) if "UNTIL" in parts else None,
        months=tuple(sorted({_number("BYMONTH", item, 12) for item in _items(parts, "BYMONTH")})),
        month_days=_positions(parts, "BYMONTHDAY", 31),
        year_days=_positions(parts, "BYYEARDAY", 366),
        weekdays=_weekdays(parts, frequency),
        positions=_positions(parts, "BYSETPOS", 366),
        week_start=_weekday_number("WKST", parts.get("WKST", "MO")),
    )


def validate(text: str, start: date) -> Rule:
    """Read a rule that is about to be saved: it must also give at least one date."""
    rule = parse(text, start)
    if first_date(rule):
        return rule
    if rule.until and first_date(rule.endless()):
        raise RuleError(Refusal.ENDS_TOO_SOON, "UNTIL")
    parts = _split(text)
    raise RuleError(Refusal.NO_DATE, ", ".join(name for name in _FILTERS if name in parts))


def _split(text: str) -> dict[str, str]:
    if len(text) > MAX_TEXT_LENGTH:
        raise RuleError(Refusal.TOO_LONG, "RRULE", limit=MAX_TEXT_LENGTH)
    parts: dict[str, str] = {}
    for piece in text.strip().upper().removeprefix("RRULE:").split(";"):
        name, _, value = (word.strip() for word in piece.partition("="))
        if not name and not value:
            continue
        if name in _TIME_PARTS or (name == "FREQ" and value in _TIME_FREQUENCIES):
            raise RuleError(Refusal.FINER_THAN_A_DAY, name, value=value)
        if name in _UNSUPPORTED:
            raise RuleError(Refusal.UNSUPPORTED, name)
        if name not in _KNOWN:
            raise RuleError(Refusal.UNKNOWN, name or piece)
        if name in parts:
            raise RuleError(Refusal.REPEATED, name)
        parts[name] = value
    return parts


def _frequency(parts: dict[str, str]) -> Frequency:
    if "FREQ" not in parts:
        raise RuleError(Refusal.MISSING, "FREQ")
    if parts["FREQ"] not in Frequency.__members__:
        raise RuleError(
            Refusal.NOT_ONE_OF, "FREQ", value=parts["FREQ"], allowed=", ".join(Frequency)
        )
    return Frequency(parts["FREQ"])


def _refuse_conflicts(parts: dict[str, str], frequency: Frequency) -> None:
    """Refuse the pairs that RFC 5545 forbids, to which each library gives its own meaning."""
    if "COUNT" in parts and "UNTIL" in parts:
        raise RuleError(Refusal.CONFLICT, "COUNT", other="UNTIL")
    if "BYMONTHDAY" in parts and frequency is Frequency.WEEKLY:
        raise RuleError(Refusal.CONFLICT, "BYMONTHDAY", other=f"FREQ={frequency}")
    if "BYYEARDAY" in parts and frequency is not Frequency.YEARLY:
        raise RuleError(Refusal.CONFLICT, "BYYEARDAY", other=f"FREQ={frequency}")


def _items(parts: dict[str, str], name: str) -> list[str]:
    return [item.strip() for item in parts[name].split(",")] if name in parts else []


def _number(name: str, text: str, limit: int) -> int:
    if not (_NUMBER.fullmatch(text) and 1 <= int(text) <= limit):
        raise RuleError(Refusal.NOT_A_NUMBER, name, value=text, limit=limit)
    return int(text)


def _position(name: str, text: str, limit: int) -> int:
    if not (_NUMBER.fullmatch(text) and 1 <= abs(int(text)) <= limit):
        raise RuleError(Refusal.NOT_A_POSITION, name, value=text, limit=limit)
    return int(text)


def _positions(parts: dict[str, str], name: str, limit: int) -> tuple[int, ...]:
    numbers = {_position(name, item, limit) for item in _items(parts, name)}
    return tuple(sorted(numbers, key=lambda number: (number < 0, number)))


def _weekday_number(name: str, code: str) -> int:
    if code not in WEEKDAY_CODES:
        raise RuleError(Refusal.NOT_ONE_OF, name, value=code, allowed=", ".join(WEEKDAY_CODES))
    return WEEKDAY_CODES.index(code)


def _weekdays(parts: dict[str, str], frequency: Frequency) -> tuple[Weekday, ...]:
    limit = 5 if frequency is Frequency.MONTHLY or "BYMONTH" in parts else 53
    weekdays = set()
    for item in _items(parts, "BYDAY"):
        code = item.lstrip("+-0123456789")
        day, nth = _weekday_number("BYDAY", code), item.removesuffix(code)
        if nth and frequency in {Frequency.DAILY, Frequency.WEEKLY}:
            raise RuleError(Refusal.CONFLICT, f"BYDAY={item}", other=f"FREQ={frequency}")
        weekdays.add(Weekday(day, _position("BYDAY", nth, limit) if nth else 0))
    return tuple(sorted(weekdays, key=lambda weekday: (weekday.nth < 0, weekday.nth, weekday.day)))


def _until(text: str) -> date:
    """The last day that counts. A series has no time of day, so a time after it is left aside."""
    found = _UNTIL.fullmatch(text)
    if found:
        with suppress(ValueError):
            return date(int(found[1]), int(found[2]), int(found[3]))
    raise RuleError(Refusal.NOT_A_DATE, "UNTIL", value=text)
