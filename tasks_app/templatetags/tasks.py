"""Filters that name a list for a viewer, as "Home" or as "Home (tom)"."""

from collections import Counter

from django import template

from assistant_site.core.models import User
from assistant_site.core.snapshot import read_once
from tasks_app.models import TaskList
from tasks_app.models.lists import name_key
from tasks_app.sharing import lists_by_id

register = template.Library()
register.filter("label_for", TaskList.label_for)


@register.filter
def short_label(task_list: TaskList, viewer: User) -> str:
    """Return the list's name, and its owner's only if the viewer sees another list of that name."""
    if task_list.owner_id == viewer.pk:
        return task_list.name
    return _labels_of_namesakes(viewer).get(task_list.pk, task_list.name)


@read_once
def _labels_of_namesakes(viewer: User) -> dict[int, str]:
    lists = lists_by_id(viewer).values()
    uses = Counter(name_key(each.name) for each in lists)
    return {each.pk: each.label_for(viewer) for each in lists if uses[name_key(each.name)] > 1}
