"""Tags that show the list of a note, and the notes of a list."""

from typing import Any

from django import template

from memory_app.models import Memory
from memory_app.queries import Hit, active_memories
from tasks_app.models import TaskList
from tasks_app.sharing import lists_by_id

register = template.Library()

_MOST_SHOWN = 20


@register.simple_tag(takes_context=True)
def list_of(context: template.RequestContext, memory: Memory) -> TaskList | None:
    """Return the note's list if the viewer is on it."""
    return lists_by_id(context["user"]).get(memory.task_list_id or 0)


@register.simple_tag(takes_context=True)
def notes_on(context: template.RequestContext, task_list: TaskList) -> dict[str, Any]:
    """Return the latest notes of a list as `hits`, and whether it `has_more`."""
    notes = active_memories(context["user"]).filter(task_list=task_list)
    latest = notes.order_by("-updated_at", "pk")[: _MOST_SHOWN + 1]
    hits = [Hit(note) for note in latest]
    return {"hits": hits[:_MOST_SHOWN], "has_more": len(hits) > _MOST_SHOWN}
