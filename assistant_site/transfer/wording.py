"""Names for what is imported, and for the formats that it comes in."""

from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

KIND_LABELS = {
    "tasks": _("Tasks"),
    "series": pgettext_lazy("plural", "Series"),
    "memories": _("Memories"),
    "mails": _("Mails"),
}
FORMAT_LABELS = {
    "forenoon": _("Forenoon export"),
    "google-tasks": "Google Tasks",
    "icalendar": "iCalendar",
    "taskwarrior": "Taskwarrior",
    "todo.txt": "todo.txt",
    "todoist": "Todoist",
    "vikunja": "Vikunja",
    "csv": _("Table of tasks"),
    "json-lines": _("Memories as JSON Lines"),
    "text": _("Memories as Markdown or text"),
    "mail": _("Mail"),
}
