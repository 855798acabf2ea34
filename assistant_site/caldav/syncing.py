"""Sync tokens, and what has changed in a collection since one was given.

A token names the latest entry in the collection's log of changes. Series fall due with no write,
so it also holds a digest of their items, and the names of the due dates, which may later vanish.
"""

from dataclasses import dataclass
from functools import cached_property
from urllib.parse import quote, unquote

from assistant_site.caldav import items
from assistant_site.caldav.items import Item, Place
from tasks_app import changes
from tasks_app.models import Change
from tasks_app.models.plan import derived_uid

_SCHEME = "data:,"
_NO_CHANGE = "0"


class UnknownToken(Exception):
    """The token is too old, is from before a restore, or is for another collection or time zone."""


@dataclass(frozen=True)
class State:
    """A collection as it stands. The log is read first, so a write in between is reported twice."""

    place: Place

    @cached_property
    def token(self) -> str:
        latest = changes.changes_in(self.place.number).first()
        shown = [item for item in self._series if item.is_shown]
        series = items.digest([(item.name, item.version) for item in shown])
        dates = [quote(item.name) for item in shown if not item.is_repeat]
        return _SCHEME + "/".join([self._frame, str(latest or _NO_CHANGE), series, *dates])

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
        if parts[2] != self.token.removeprefix(_SCHEME).split("/")[2]:
            names.update(map(unquote, parts[3:]))
            names.update(item.name for item in self._series if item.is_shown or item.is_repeat)
        found = items.items_named(self.place, names)
        return {name: found.get(name) for name in sorted(names)}

    @cached_property
    def _series(self) -> list[Item]:
        return items.series_items(self.place.user, self.place.series())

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
            number = change.number if change.kind else 0
        if mark == _NO_CHANGE and number == 1:  # The collection was empty, and the log is whole.
            return names - {""}
        raise UnknownToken


def _name_in(change: Change) -> str:
    if change.phone_name or change.kind != "task":
        return change.phone_name
    return f"{derived_uid('task', change.row_id, change.row_created_at)}.ics"
