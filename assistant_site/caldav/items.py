"""What a member's phone sees: collections, and the tasks and series in them as items."""

import hashlib
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from datetime import date, time
from functools import cached_property

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from assistant_site.core.models import User
from assistant_site.core.text.date_words import LAST_DAY
from series_app import queries as series_queries
from series_app.detection import State
from series_app.models import Series
from series_app.standing import Standing
from tasks_app import changes, sharing
from tasks_app.models import Status, Task, TaskList
from tasks_app.models.plan import derived_uid
from tasks_app.queries import visible_tasks

UNLISTED = "tasks"  # The address of the collection of tasks that are on no list.

_TASK_ID = re.compile(r"task-([0-9]{1,18})-")
_COUNT = re.compile(r"COUNT=\d+")
_NAMES_PER_QUERY = 400


@dataclass(frozen=True)
class Place:
    """A collection: one list that the member sees, or their tasks that are on none."""

    user: User
    task_list: TaskList | None

    @property
    def slug(self) -> str:
        return str(self.task_list.pk) if self.task_list else UNLISTED

    @property
    def name(self) -> str:
        return self.task_list.label_for(self.user) if self.task_list else _("Tasks")

    @property
    def number(self) -> int:
        """What the log of changes calls it."""
        return changes.place_of(self.user.pk, self.task_list.pk if self.task_list else None)

    def tasks(self) -> QuerySet[Task]:
        return visible_tasks(self.user).filter(task_list=self.task_list)

    def series(self) -> QuerySet[Series]:
        return series_queries.visible_series(self.user).filter(task_list=self.task_list)


@dataclass(frozen=True)
class Fields:
    """The part of a to-do that Forenoon has fields for. `parent` is a UID."""

    text: str = ""
    notes: str = ""
    status: str = Status.OPEN.value
    due_on: date | None = None
    due_time: time | None = None
    hidden_until: date | None = None
    weight: int = 0
    tags: tuple[str, ...] = ()
    parent: str = ""
    rule: str = ""


@dataclass(frozen=True)
class Item:
    """A to-do. It is a task, a series that was made on a phone (a repeat), or a series' due date.

    `kept` is the iCalendar text that a phone last sent for it. One that is not `is_shown`, such as
    an unconfirmed task or a paused repeat, is not served, though a phone may still write to it.
    """

    user: User
    row: Task | Series
    name: str
    uid: str
    fields: Fields
    kept: str
    is_shown: bool
    standing: Standing | None = None

    @property
    def is_repeat(self) -> bool:
        return bool(self.standing and self.row.phone_name)

    @property
    def place(self) -> int:
        return changes.place_of(self.row.owner_id, self.row.task_list_id)

    @cached_property
    def version(self) -> str:
        """A digest of all that its text is made from."""
        zone = self.user.time_zone if self.fields.due_time is not None or self.kept else ""
        closed_at = self.row.closed_at if isinstance(self.row, Task) else None
        return digest(self.uid, self.fields, self.kept, closed_at, zone, self.place)

    @property
    def etag(self) -> str:
        return f'"{self.version}"'


def digest(*values: object) -> str:
    return hashlib.sha256(repr(values).encode()).hexdigest()[:24]


def places(user: User) -> list[Place]:
    return [Place(user, task_list) for task_list in (None, *sharing.visible_lists(user))]


def place_at(user: User, slug: str) -> Place | None:
    return next((place for place in places(user) if place.slug == slug), None)


def all_items(place: Place) -> dict[str, Item]:
    """Return by name the items that a collection shows."""
    return _shown(
        [*series_items(place.user, place.series()), *_task_items(place.user, place.tasks())]
    )


def items_named(place: Place, names: Collection[str]) -> dict[str, Item]:
    """Return by name those of these items that a collection shows."""
    found, ordered = series_items(place.user, place.series()), list(names)
    for start in range(0, len(ordered), _NAMES_PER_QUERY):
        batch = ordered[start : start + _NAMES_PER_QUERY]
        found += _task_items(place.user, place.tasks().filter(_called("phone_name", batch)))
    return _shown(item for item in found if item.name in names)


def items_with_uid(user: User, uid: str) -> list[Item]:
    """Return the items of any collection that have this UID, whether or not they are shown."""
    found = _task_items(user, visible_tasks(user).filter(_called("phone_uid", [uid])))
    series = series_queries.visible_series(user)
    found += series_items(
        user, series if uid.startswith("series-") else series.filter(phone_uid=uid)
    )
    return [item for item in found if item.uid == uid]


def series_items(user: User, series: QuerySet[Series]) -> list[Item]:
    """Return each repeat, and the next date of every other series."""
    standings = series_queries.standings(
        series.exclude(state=State.ENDED, phone_name="").order_by("pk")
    )
    asking = (
        set(series_queries.series_asking(user).values_list("pk", flat=True)) if standings else ()
    )
    return [
        _series_item(user, one, is_asked=one.series.pk in asking and one.asks(user))
        for one in standings
        if one.key or one.series.phone_name
    ]


def _shown(items: Iterable[Item]) -> dict[str, Item]:
    return {item.name: item for item in items if item.is_shown}


def _called(column: str, names: Collection[str]) -> Q:
    """Match the tasks that may have these names or UIDs, stored or derived from their ids."""
    ids = [int(found[1]) for found in map(_TASK_ID.match, names) if found]
    return Q((f"{column}__in", names)) | Q(pk__in=ids)


def _task_items(user: User, tasks: QuerySet[Task]) -> list[Item]:
    rows = tasks.select_related("parent").defer("search_text", "parent__search_text")
    return [_task_item(user, task) for task in rows.order_by("pk")]


def _task_item(user: User, task: Task) -> Item:
    fields = Fields(
        text=task.text,
        notes=task.notes,
        status=task.status,
        due_on=task.due_on,
        due_time=task.due_time,
        hidden_until=task.hidden_until,
        weight=task.weight,
        tags=tuple(task.tags),
        parent=task.parent.uid if task.parent else "",
    )
    name = task.phone_name or f"{derived_uid('task', task.pk, task.created_at)}.ics"
    is_shown = task.status != Status.CANDIDATE
    return Item(user, task, name, task.uid, fields, task.phone_text, is_shown)


def _series_item(user: User, standing: Standing, *, is_asked: bool) -> Item:
    series, facts, day = standing.series, standing.facts, standing.next_on
    fields = Fields(
        text=series.text or series.name,
        notes=series.notes,
        due_on=day,
        due_time=series.due_time,
        weight=series.weight,
        tags=tuple(series.tags),
    )
    if series.phone_name:
        fields = replace(fields, rule=_rule_from_next_date(standing))
        name, uid, is_shown = series.phone_name, series.phone_uid, bool(standing.key)
        return Item(user, series, name, uid, fields, series.phone_text, is_shown, standing)
    is_near = day is not None and (day - user.today()).days <= facts.lead_days
    is_shown = is_asked and (is_near or bool(facts.deferred_until))
    uid, kept = standing.date_uid, standing.date_phone_text
    return Item(user, series, f"{uid}.ics", uid, fields, kept, is_shown, standing)


def _rule_from_next_date(standing: Standing) -> str:
    """Return the rule with a COUNT of the dates that are left, since a phone counts from there."""
    rule, course = standing.series.rule, standing.course
    if course is None or not course.rule.count or standing.facts.from_completion:
        return rule
    return _COUNT.sub(f"COUNT={1 + course.count_after_next(LAST_DAY)}", rule)
