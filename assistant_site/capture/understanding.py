"""Read typed lines for a person. The preview, a dry run and a real capture all start here."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from datetime import date
from functools import partial

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from assistant_site.capture import names
from assistant_site.capture.grammar import Capture, Kind, Part, Reading, read
from assistant_site.core.lateness import acted_on
from assistant_site.core.models import User
from tasks_app import sharing
from tasks_app.models import TaskList, validate_day
from tasks_app.models.lists import name_key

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
    user: User,
    line: str,
    *,
    as_text: Collection[str] = (),
    never: Collection[Part] = (),
    default_list: TaskList | None = None,
    meant: Mapping[str, str] | None = None,
) -> Understood:
    """Read a line, except for the parts in `never` and the readings whose keys are in `as_text`.

    `meant` gives the right name for each misspelt list.
    """
    read_with = partial(
        _read_for,
        user,
        line,
        default_list=default_list,
        meant=meant,
        may_choose_list=Part.LIST not in never,
    )
    whole = read_with(never)
    literal = {each.part for each in whole.readings if reading_key(each) in as_text}
    if not literal:
        return Understood(whole, whole.readings)
    capture = read_with({*literal, *never})
    return Understood(capture, tuple(dict.fromkeys(whole.readings + capture.readings)))


def understand_subtask(
    user: User,
    line: str,
    *,
    as_text: Collection[str] = (),
    default_list: TaskList | None = None,
) -> Understood:
    """Read a line as `understand` does, less what a subtask cannot have: a list or a repeat."""
    never = {Part.MEMORY, Part.LIST}
    whole = read(line, today=user.today(), date_order=user.date_order, literal=never)
    if whole.kind is Kind.SERIES:
        never |= {Part.REPEAT, Part.DATE, Part.TIME}
    return understand(user, line, as_text=as_text, never=never, default_list=default_list)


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
    user: User,
    line: str,
    *,
    literal: bool,
    due_on: date | None,
    weight: int | None,
    may_choose_list: bool = True,
) -> Capture:
    """Read a line. A date or weight that is given wins, and a series starts from that date."""
    if due_on:
        validate_day(due_on)
    never = list(Part) if literal else ()
    capture = _read_for(user, line, never, series_from=due_on, may_choose_list=may_choose_list)
    if capture.kind in (Kind.NOTE, Kind.EPISODE) and (due_on or weight):
        raise ValidationError(_("A memory has no due date or weight."))
    return replace(
        capture,
        due_on=capture.due_on if capture.kind is Kind.SERIES else due_on or capture.due_on,
        weight=capture.weight if weight is None else weight,
    )


def _read_for(
    user: User,
    line: str,
    literal: Collection[Part],
    *,
    may_choose_list: bool,
    default_list: TaskList | None = None,
    meant: Mapping[str, str] | None = None,
    series_from: date | None = None,
) -> Capture:
    """Read a line. A "+name" stays text, with a remark, if that member could not see the result."""
    members = names.members_by_name() if "+" in line else {}
    read_line = partial(
        read,
        line,
        today=acted_on(user.zone),
        date_order=user.date_order,
        series_from=series_from,
        is_person=lambda name: name_key(name) in members,
    )
    capture = read_line(literal=literal)
    list_name = (meant or {}).get(capture.list_name, capture.list_name)
    capture = replace(capture, list_name=list_name)
    if not capture.person:
        return capture
    try:
        task_list = sharing.list_called(user, list_name) if list_name else default_list
    except ValidationError:
        return capture  # The preview and saving both name this fault.
    member, is_free = members[name_key(capture.person)], may_choose_list and not list_name
    remark = names.why_unassignable(user, member, task_list, may_choose_list=is_free)
    if not remark:
        return capture
    return replace(read_line(literal={*literal, Part.PERSON}), list_name=list_name, remark=remark)
