"""Read typed lines for a person. The preview, a dry run and a real capture all start here."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import date

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from assistant_site.capture.grammar import Capture, Kind, Part, Reading, read
from assistant_site.core.models import User
from tasks_app.models import validate_day

MOST_LINES = 200
LONGEST_PASTE = 20_000
_BULLET = re.compile(r"^\s*(?:(?:[-*•]|\d{1,3}[.)])(?:\s+|$))?(?:\[ \](?:\s+|$))?")


@dataclass(frozen=True)
class Understood:
    """One line as it will be stored, and everything that could have been read in it."""

    capture: Capture
    readings: tuple[Reading, ...]


def reading_key(reading: Reading) -> str:
    """Return a key made of its words, so a reading stays switched off while the line is edited."""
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
    """Return a pasted list without empty lines or bullets. A single line is left as it is."""
    lines = [line for line in text.splitlines() if line.strip()]
    if len(lines) == 1:
        return lines
    if len(lines) > MOST_LINES:
        message = _("Add at most %(count)d lines at a time. For more, import a file.")
        raise ValidationError(message, params={"count": MOST_LINES})
    if sum(map(len, lines)) > LONGEST_PASTE:
        message = _("Paste at most %(count)d characters at a time. For more, import a file.")
        raise ValidationError(message, params={"count": LONGEST_PASTE})
    bare = [_BULLET.sub("", line) for line in lines]
    return [line for line in bare if line]


def read_with_options(
    user: User, line: str, *, literal: bool, due_on: date | None, weight: int | None
) -> Capture:
    """Read a line. A date or weight that is given wins, and a series starts from that date."""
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
