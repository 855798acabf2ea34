"""What typed lines would become. The preview, a dry run and the real thing all start here.

What was understood of a line, in words.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import date

from django.core.exceptions import ValidationError
from django.utils.dateformat import format as format_date
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from assistant_site.capture.grammar import Capture, Kind, Part, Reading, read
from assistant_site.core.models import User
from assistant_site.core.web.dates import day_words
from series_app import rrule
from series_app.rule_words import describe_rule
from tasks_app import sharing
from tasks_app.models import Weight, validate_day

MOST_LINES = 200
LONGEST_PASTE = 20_000
_BULLET = re.compile(r"^\s*(?:(?:[-*•]|\d{1,3}[.)])(?:\s+|$))?(?:\[ \](?:\s+|$))?")


@dataclass(frozen=True)
class Understood:
    """One line as it will be stored, and everything that could have been read in it."""

    capture: Capture
    readings: tuple[Reading, ...]


def reading_key(reading: Reading) -> str:
    """Names a reading by its words, so that it stays turned off while the line is edited."""
    return f"{reading.part}:{reading.words}"


def understand(
    user: User, line: str, *, as_text: Collection[str] = (), never: Collection[Part] = ()
) -> Understood:
    """Read a line, except for the parts in `never` and the readings whose keys are in `as_text`."""
    today = user.today()
    whole = read(line, today=today, date_order=user.date_order, literal=never)
    literal = {each.part for each in whole.readings if reading_key(each) in as_text}
    if not literal:
        return Understood(whole, whole.readings)
    capture = read(line, today=today, date_order=user.date_order, literal={*literal, *never})
    return Understood(capture, tuple(dict.fromkeys(whole.readings + capture.readings)))


def understand_subtask(user: User, line: str, *, as_text: Collection[str] = ()) -> Understood:
    """Read a line as `understand` does, less what a subtask cannot have: a list or a repeat."""
    never = {Part.MEMORY, Part.LIST}
    whole = read(line, today=user.today(), date_order=user.date_order, literal=never)
    if whole.kind is Kind.SERIES:
        never |= {Part.REPEAT, Part.DATE, Part.TIME}
    return understand(user, line, as_text=as_text, never=never)


def lines_of(text: str) -> list[str]:
    """A pasted list loses its empty lines and its bullets; a single line is left as it is."""
    lines = [line for line in text.splitlines() if line.strip()]
    if len(lines) == 1:
        return lines
    if len(lines) > MOST_LINES:
        message = _("Add at most %(count)d lines at a time. For more, import a file.")
        raise ValidationError(message, params={"count": MOST_LINES})
    if sum(map(len, lines)) > LONGEST_PASTE:
        message = _("Paste at most %(count)d characters at a time. For more, import a file.")
        raise ValidationError(message, params={"count": LONGEST_PASTE})
    return [bare for line in lines if (bare := _BULLET.sub("", line))]


def read_with_options(
    user: User, line: str, *, literal: bool, due_on: date | None, weight: int | None
) -> Capture:
    """What a caller states outright wins over what is read. A series starts from that date."""
    if due_on:
        validate_day(due_on)
    capture = read(
        line,
        today=user.today(),
        date_order=user.date_order,
        literal=list(Part) if literal else (),
        series_from=due_on,
    )
    if capture.kind in (Kind.NOTE, Kind.EPISODE) and (due_on or weight):
        raise ValidationError(_("A memory has no due date or weight."))
    return replace(
        capture,
        due_on=capture.due_on if capture.kind is Kind.SERIES else due_on or capture.due_on,
        weight=capture.weight if weight is None else weight,
    )


@dataclass(frozen=True)
class Chip:
    """A reading, as a switch. One with no `meaning` has been turned back into its `words`."""

    key: str
    words: str
    meaning: str


def chips(user: User, line: Understood) -> list[Chip]:
    return [
        Chip(
            reading_key(reading),
            reading.words,
            _meaning(user, line.capture, reading.part) if reading in line.capture.readings else "",
        )
        for reading in line.readings
    ]


def summary(user: User, capture: Capture) -> list[str]:
    parts = [reading.part for reading in capture.readings]
    if Part.REPEAT in parts and Part.DATE in parts:  # A repeat names its first date itself.
        parts.remove(Part.DATE)
    return [_meaning(user, capture, part) for part in parts]


def _meaning(user: User, capture: Capture, part: Part) -> str:
    day = (
        f"{format_date(capture.due_on, 'D')} {day_words(capture.due_on)}" if capture.due_on else ""
    )
    match part:
        case Part.DATE:
            return day
        case Part.TIME:
            return f"{capture.due_time:%H:%M}" if capture.due_time is not None else ""
        case Part.REPEAT:
            rule = rrule.parse(capture.rule, capture.due_on or user.today())
            words = describe_rule(rule, from_completion=capture.from_completion)
            return _("%(rule)s, first on %(day)s") % {"rule": capfirst(words), "day": day}
        case Part.WEIGHT:
            return str(Weight(capture.weight).label)
        case Part.LIST:
            return _list_meaning(user, capture.list_name)
        case Part.TAG:
            return " ".join(f"@{tag}" for tag in capture.tags)
        case Part.MEMORY:
            return _("A note to remember") if capture.kind is Kind.NOTE else _("A jotted episode")


def _list_meaning(user: User, name: str) -> str:
    try:
        known = sharing.list_called(user, name)
    except ValidationError as error:
        return error.messages[0]
    return f"#{known.label_for(user)}" if known else _("New list #%(name)s") % {"name": name}
