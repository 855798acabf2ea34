"""Say in words what was understood of a line: as chips under the box, or in a command's reply."""

from dataclasses import dataclass

from django.core.exceptions import ValidationError
from django.utils.dateformat import format as format_date
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from assistant_site.capture.grammar import Capture, Kind, Part
from assistant_site.capture.names import member_called
from assistant_site.capture.understanding import Understood, reading_key
from assistant_site.core.models import User
from assistant_site.core.web.dates import day_words
from series_app import rrule
from series_app.rule_words import describe_rule
from tasks_app import sharing
from tasks_app.models import TaskList, Weight
from tasks_app.reminding import lead_words


@dataclass(frozen=True)
class Chip:
    """A reading that can be switched off. If it has been, `meaning` is empty."""

    key: str
    words: str
    meaning: str


def chips(user: User, line: Understood, default_list: TaskList | None) -> list[Chip]:
    return [
        Chip(
            reading_key(reading),
            reading.words,
            _meaning(user, line.capture, reading.part, default_list)
            if reading in line.capture.readings
            else "",
        )
        for reading in line.readings
    ]


def summary(user: User, capture: Capture) -> list[str]:
    """Return the meaning of each part that was read."""
    parts = [reading.part for reading in capture.readings]
    if Part.REPEAT in parts and Part.DATE in parts:  # A repeat names its first date itself.
        parts.remove(Part.DATE)
    return [_meaning(user, capture, part) for part in parts]


def _meaning(user: User, capture: Capture, part: Part, default_list: TaskList | None = None) -> str:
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
        case Part.REMINDER:
            return _("Reminder: %(when)s") % {
                "when": lead_words(capture.remind_before or 0).lower()
            }
        case Part.WEIGHT:
            return str(Weight(capture.weight).label)
        case Part.LIST:
            return _list_meaning(user, capture.list_name)
        case Part.TAG:
            return " ".join(f"@{tag}" for tag in capture.tags)
        case Part.PERSON:
            has_list = bool(capture.list_name or default_list)
            return _person_meaning(user, member_called(capture.person), has_list=has_list)
        case Part.MEMORY:
            return _("A note to remember") if capture.kind is Kind.NOTE else _("A jotted episode")


def _person_meaning(user: User, member: User, *, has_list: bool) -> str:
    if has_list or member == user:
        return _("For %(name)s") % {"name": member}
    theirs = sharing.list_for_two(user, member)
    if theirs:
        return _("For %(name)s, on %(list)s") % {"name": member, "list": theirs.label_for(user)}
    return _("For %(name)s, on a new list for you two") % {"name": member}


def _list_meaning(user: User, name: str) -> str:
    try:
        known = sharing.list_called(user, name)
    except ValidationError as error:
        return error.messages[0]
    return f"#{known.label_for(user)}" if known else _("New list #%(name)s") % {"name": name}
