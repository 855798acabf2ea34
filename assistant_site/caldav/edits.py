"""Tell what a phone changed in a to-do, so that a stale copy overwrites nothing else.

Some apps never send If-Match, and upload the whole of a copy that may be days old. But they keep
properties that they do not know. So each served to-do carries a stamp, with a digest of each field.
A field that still matches the stamp was not changed on the phone, whatever has happened to it here.

A phone may upload twice without fetching in between. Its last upload is therefore stamped too, and
the next one that began from the same copy is compared with that.
"""

from dataclasses import dataclass, replace
from typing import Any

from assistant_site.caldav import todos
from assistant_site.caldav.blocks import Sheet, only, without
from assistant_site.caldav.items import Fields, Item, Place, digest
from assistant_site.caldav.todos import Todo

_STAMP = "X-FORENOON-STAMP"
_LAST_UPLOAD = "X-FORENOON-UPLOAD"
_FIELDS = tuple(Fields.__dataclass_fields__)
_PARTS = (*_FIELDS, "place", "rest")
_HAS_A_FIELD = {*todos.WORDS, *todos.DATES, *todos.PROGRESS, "PRIORITY", "CATEGORIES", "RELATED-TO"}
_BOOKKEEPING = {"UID", "DTSTAMP", "CREATED", "LAST-MODIFIED", "SEQUENCE", _STAMP, _LAST_UPLOAD}
_DIGEST_LENGTH = 8


@dataclass(frozen=True)
class Edit:
    """An upload. `changed` names fields, "place" for a move and "rest" for alarms and the like.

    `todo.sheet` is the text to keep.
    """

    place: Place
    name: str
    todo: Todo
    changed: frozenset[str] = frozenset(_PARTS)

    @property
    def fields(self) -> Fields:
        return self.todo.fields

    def values(self, *names: str) -> dict[str, Any]:
        """Return, as an action takes them, those of the named fields that were changed."""
        values = vars(self.fields) | {
            "text": todos.title_of(self.fields),
            "tags": list(self.fields.tags),
        }
        return {name: values[name] for name in names if name in self.changed}


def served(item: Item) -> Sheet:
    """Return an item's to-do with its stamp."""
    sheet = unstamped(todos.write(item))
    digests = _digests(todos.read(sheet, item.user), item.place)
    return sheet.replacing((), [f"{_STAMP}:{item.version}.{'.'.join(digests)}"])


def is_stamped(todo: Todo) -> bool:
    return bool(todo.sheet.value(_STAMP))


def unstamped(sheet: Sheet) -> Sheet:
    return sheet.replacing({_STAMP, _LAST_UPLOAD})


def new_edit(place: Place, name: str, todo: Todo) -> Edit:
    return Edit(place, name, replace(todo, sheet=unstamped(todo.sheet)))


def edit_of(
    item: Item, place: Place, name: str, todo: Todo, *, device: int, is_current: bool
) -> Edit:
    """Return what an upload changes. With `is_current`, the phone's copy was up to date."""
    stamp, kept = todo.sheet.value(_STAMP), todos.kept_sheet(item.kept)
    uploads = only(kept.todo, {_LAST_UPLOAD})
    own = f"{_LAST_UPLOAD}:{device}."
    same_copy = f"{own}{digest(stamp)}."
    base = next((one.removeprefix(same_copy) for one in uploads if one.startswith(same_copy)), "")
    before = (base or stamp.partition(".")[2]).split(".")
    present, sent = served(item).value(_STAMP).split(".")[1:], _digests(todo, place.number)
    if is_current or len(before) != len(_PARTS):
        before = present
    changed = {part for part, old, new in zip(_PARTS, before, sent, strict=True) if old != new}
    if not todo.fields.parent and "apple" in "".join(only(todo.sheet.around, {"PRODID"})).lower():
        changed.discard("parent")  # Reminders has no subtasks here, so cannot mean to detach one.
    sheet = todo.sheet
    if "rest" not in changed and sent[-1] != present[-1]:  # Another phone has added an alarm.
        if item.is_repeat:
            kept = todos.with_alarms_moved(todos.write(item), item.fields, todo.fields, item.user)
        sheet = replace(kept, todo=()).replacing(
            (), [*only(sheet.todo, _HAS_A_FIELD), *without(kept.todo, _HAS_A_FIELD)]
        )
    uploads = [one for one in uploads if not one.startswith(own)]
    if stamp:
        uploads.append(same_copy + ".".join(sent))
    sheet = unstamped(sheet).replacing((), uploads)
    return Edit(place, name, replace(todo, sheet=sheet), frozenset(changed))


def is_stored_as_sent(item: Item, sent: Sheet) -> bool:
    """Return True if the item is served with the very lines that were sent, in whatever order."""
    stored, sent = unstamped(todos.write(item)), unstamped(sent)
    return sorted(str(stored).split("\n")) == sorted(str(sent).split("\n"))


def _digests(todo: Todo, place: int) -> list[str]:
    blocks = [*without(todo.sheet.todo, _HAS_A_FIELD | _BOOKKEEPING), *todo.sheet.overrides]
    rest = sorted("\n".join(blocks).split("\n"))
    values = [*(getattr(todo.fields, name) for name in _FIELDS), place, rest]
    return [digest(value)[:_DIGEST_LENGTH] for value in values]
