"""Finish, drop, confirm and reopen. Each acts only on a task that is still where it was seen."""

from collections.abc import Collection

from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext_lazy
from django_stubs_ext import StrOrPromise

from assistant_site.core.errors import Stale
from assistant_site.core.history import Outcome, recording
from assistant_site.core.models import User
from assistant_site.core.queries import find
from tasks_app.models import CLOSED, UNCLOSED, Status, Task
from tasks_app.queries import chosen_tasks, visible_tasks


def finish_task(*, user: User, task_id: int) -> Outcome[Task]:
    return _change(user, task_id, UNCLOSED, Status.DONE, _("Completed “%(text)s”"))


def drop_task(*, user: User, task_id: int) -> Outcome[Task]:
    return _change(user, task_id, UNCLOSED, Status.DROPPED, _("Dropped “%(text)s”"))


def confirm_task(*, user: User, task_id: int) -> Outcome[Task]:
    return _change(user, task_id, [Status.CANDIDATE], Status.OPEN, _("Confirmed “%(text)s”"))


def reopen_task(*, user: User, task_id: int) -> Outcome[Task]:
    return _change(user, task_id, CLOSED, Status.OPEN, _("Reopened “%(text)s”"))


def finish_tasks(*, user: User, task_ids: Collection[int]) -> Outcome[list[Task]]:
    words = ngettext_lazy("Completed %(count)d task", "Completed %(count)d tasks", "count")
    return _close_several(user, task_ids, Status.DONE, words)


def drop_tasks(*, user: User, task_ids: Collection[int]) -> Outcome[list[Task]]:
    words = ngettext_lazy("Dropped %(count)d task", "Dropped %(count)d tasks", "count")
    return _close_several(user, task_ids, Status.DROPPED, words)


def _change(
    user: User, task_id: int, expected: Collection[Status], status: Status, words: StrOrPromise
) -> Outcome[Task]:
    with recording(user) as log:
        task = find(visible_tasks(user), task_id)
        if task.status not in expected:
            raise Stale
        task.set_status(status)
        log.save(task)
        log.say(words, text=task.text)
    return log.outcome(task)


def _close_several(
    user: User, task_ids: Collection[int], status: Status, words: StrOrPromise
) -> Outcome[list[Task]]:
    with recording(user) as log:
        tasks = [task for task in chosen_tasks(user, task_ids) if not task.is_closed]
        if not tasks:
            raise Stale
        for task in tasks:
            task.set_status(status)
            log.save(task)
        log.say(words, count=len(tasks))
    return log.outcome(tasks)
