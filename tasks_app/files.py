"""The files that tasks hold. Whoever sees a task may add to them, open them and remove them."""

from assistant_site.core.files.holding import HeldFiles
from tasks_app.models import TaskFile
from tasks_app.queries import visible_tasks

task_files = HeldFiles(TaskFile, visible_tasks)
