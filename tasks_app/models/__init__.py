from tasks_app.models.changes import Change
from tasks_app.models.files import TaskFile
from tasks_app.models.lists import Colour, Membership, TaskList
from tasks_app.models.plan import LONGEST_NOTES, LONGEST_TEXT, Plan, Weight, validate_day
from tasks_app.models.task import CLOSED, UNCLOSED, Source, Status, Task

__all__ = [
    "CLOSED",
    "LONGEST_NOTES",
    "LONGEST_TEXT",
    "UNCLOSED",
    "Change",
    "Colour",
    "Membership",
    "Plan",
    "Source",
    "Status",
    "Task",
    "TaskFile",
    "TaskList",
    "Weight",
    "validate_day",
]
