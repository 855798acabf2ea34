from collections import defaultdict
from typing import Any

from django.db import migrations


def colour_lists(apps: Any, schema_editor: Any) -> None:
    """Give each list the colour that is rarest among the lists of those who see it."""
    task_lists = apps.get_model("tasks_app", "TaskList")
    colours = [value for value, _label in task_lists._meta.get_field("colour").choices]
    seen_by: dict[int, list[str]] = defaultdict(list)
    for task_list in task_lists.objects.order_by("pk").prefetch_related("memberships"):
        people = [task_list.owner_id, *(share.member_id for share in task_list.memberships.all())]
        in_use = [colour for person in people for colour in seen_by[person]]
        task_list.colour = min(colours, key=in_use.count)
        task_list.save(update_fields=["colour"])
        for person in people:
            seen_by[person].append(task_list.colour)


class Migration(migrations.Migration):
    dependencies = [("tasks_app", "0003_list_colour_checklist_and_closed_by")]

    operations = [migrations.RunPython(colour_lists, migrations.RunPython.noop)]
