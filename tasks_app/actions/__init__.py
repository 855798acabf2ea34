"""Every write to tasks and lists: one transaction each, safe to repeat, kept in the history."""

from tasks_app.actions.editing import (
    add_task,
    delete_tasks,
    detach_task,
    edit_task,
    move_tasks,
    reschedule_late_tasks,
    reschedule_tasks,
    store_task,
)
from tasks_app.actions.lists import (
    add_list,
    check_plan,
    delete_list,
    edit_list,
    list_named,
    share_list,
)
from tasks_app.actions.status import (
    confirm_task,
    drop_task,
    drop_tasks,
    finish_task,
    finish_tasks,
    reopen_task,
)

__all__ = [
    "add_list",
    "add_task",
    "check_plan",
    "confirm_task",
    "delete_list",
    "delete_tasks",
    "detach_task",
    "drop_task",
    "drop_tasks",
    "edit_list",
    "edit_task",
    "finish_task",
    "finish_tasks",
    "list_named",
    "move_tasks",
    "reopen_task",
    "reschedule_late_tasks",
    "reschedule_tasks",
    "share_list",
    "store_task",
]
