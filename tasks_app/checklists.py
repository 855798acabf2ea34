"""A checklist holds each item once: adding one again finds it, or brings it back."""

from django.db.models import F

from assistant_site.core.queries import matching
from assistant_site.core.text.folding import fold
from tasks_app.models import Source, Status, Task

_LINKED = (Source.SERIES, Source.MAIL)  # Such a task stands for one date or one mail.
_DETAILS = ("due_on", "due_time", "weight", "assignee")


def same_item(new: Task) -> Task | None:
    """Return the item of its checklist that an unsaved task repeats: an unclosed one if any.

    Two unclosed items with different dates are different items.
    """
    if not (new.task_list and new.task_list.is_checklist) or new.source in _LINKED:
        return None
    place = {"owner": new.task_list.owner_id, "task_list": new.task_list, "parent": new.parent}
    items = Task.objects.filter(matching(new.text), **place)
    for item in items.order_by(F("closed_at").desc(nulls_first=True), "pk"):
        if _key(item.text) != _key(new.text):
            continue
        if item.is_closed:
            if new.status == Status.OPEN and item.source not in _LINKED:
                return item
        elif not (item.due_on and new.due_on) or item.due_on == new.due_on:
            return item
    return None


def take_over(item: Task, new: Task) -> None:
    """Open the item, and give it what the new task says. A closed one loses its old details."""
    for name in _DETAILS:
        if item.is_closed or getattr(new, name):
            setattr(item, name, getattr(new, name))
    if item.is_closed or new.remind_before is not None:
        item.remind_before = new.remind_before
    if not item.assignee_can_see() and not new.assignee:
        item.assignee = None
    item.hidden_until = new.hidden_until
    item.tags = list(dict.fromkeys([*item.tags, *new.tags]))
    if new.notes not in item.notes:
        item.notes = f"{item.notes}\n\n{new.notes}".strip()
    item.set_status(Status.OPEN)


def _key(text: str) -> list[str]:
    return fold(text).rstrip(".!").split()
