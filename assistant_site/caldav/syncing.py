"""Sync tokens, and what has changed in a collection since one was given.

A token names the latest entry in the collection's log of changes. Series fall due with no write,
so it also holds a digest of their items, and the names of the due dates, which may later vanish.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from django.db.models import Q, Subquery

from assistant_site.caldav import items
from assistant_site.caldav.items import Item, Place
from assistant_site.core.models import User
from series_app.queries import visible_series
from tasks_app import changes
from tasks_app.models import Change
from tasks_app.models.plan import derived_uid

_SCHEME = "data:,"
_NO_CHANGE = "0"


class UnknownToken(Exception):
    """The token is too old, is from before a restore, or is for another collection or time zone."""


@dataclass(frozen=True)
class State:
    """A collection as it stands: its latest change, and the items of its series."""

    place: Place
    latest: str
    series: list[Item]

    @cached_property
    def token(self) -> str:
        dates = [item.name for item in self.series if item.is_shown and not item.is_repeat]
        return _SCHEME + "/".join([self._frame, self.latest, self._series_digest, *dates])

    @property
    def change_tag(self) -> str:
        task_list = self.place.task_list
        return items.digest(self.token, self.place.name, task_list and task_list.colour)

    def since(self, token: str) -> dict[str, Item | None]:
        """Return by name the items that may have changed, with None for those that have gone."""
        if token == self.token:
            return {}
        if not token:
            return dict(items.all_items(self.place))
        parts = token.removeprefix(_SCHEME).split("/")
        if len(parts) < 3 or parts[0] != self._frame:
            raise UnknownToken
        names = self._names_since(parts[1])
        if parts[2] != self._series_digest:
            names.update(parts[3:])
            names.update(item.name for item in self.series if item.is_shown or item.is_repeat)
        found = items.items_named(self.place, names)
        return {name: found.get(name) for name in sorted(names)}

    @property
    def _series_digest(self) -> str:
        return items.digest([(item.name, item.version) for item in self.series if item.is_shown])

    @property
    def _frame(self) -> str:
        return items.digest(self.place.number, self.place.user.time_zone)[:8]

    def _names_since(self, mark: str) -> set[str]:
        names: set[str] = set()
        number = 1
        for change in changes.changes_in(self.place.number):
            if str(change) == mark:
                return names - {""}
            names.add(_name_in(change))
            number = change.number if change.kind else 0  # With no kind, it stands for older tasks.
        if mark == _NO_CHANGE and number == 1:  # The collection was empty, and the log is whole.
            return names - {""}
        raise UnknownToken


def states(user: User, places: Sequence[Place]) -> list[State]:
    """Return each collection's state. It is read before any task is, so no write is skipped."""
    newest = [Subquery(changes.changes_in(place.number).values("pk")[:1]) for place in places]
    latest = {change.place: str(change) for change in Change.objects.filter(Q(pk__in=newest))}
    series = items.series_items(user, visible_series(user))
    return [
        State(
            place,
            latest.get(place.number, _NO_CHANGE),
            [item for item in series if item.place == place.number],
        )
        for place in places
    ]


def _name_in(change: Change) -> str:
    if change.phone_name or change.kind != "task":
        return change.phone_name
    return f"{derived_uid('task', change.row_id, change.row_created_at)}.ics"
