"""A task with its score and reason, as one person sees it now."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from django.utils import timezone

from assistant_site.core.models import User
from tasks_app.models import Task
from tasks_app.ranking import Facts, Kind, Reason, Standing, assess
from tasks_app.sharing import prepare_to_show
from tasks_app.wording import signal_words

_TONES = {Reason.OVERDUE: "late", Reason.TODAY: "due"}


@dataclass(frozen=True)
class Row:
    task: Task
    standing: Standing
    language: str

    @cached_property
    def reason(self) -> Reason | None:
        return deciding.reason if (deciding := self.standing.deciding) else None

    @property
    def reason_text(self) -> str:
        deciding = self.standing.deciding
        return signal_words(deciding, self.language) if deciding else ""

    @property
    def tone(self) -> str:
        return _TONES.get(self.reason, "") if self.reason else ""

    @property
    def shows_date(self) -> bool:
        """Whether there is a due date that the reason does not already give."""
        deciding = self.standing.deciding
        return bool(self.task.due_on) and not (deciding and deciding.kind is Kind.DUE)


def as_rows(user: User, tasks: Iterable[Task]) -> list[Row]:
    """Rows in the order given. A closed task has no score."""
    tasks, now, zone = list(tasks), timezone.now(), user.zone
    prepare_to_show(tasks, "parent")
    return [
        Row(
            task,
            Standing(()) if task.is_closed else assess(_facts(task), now=now, zone=zone),
            user.language,
        )
        for task in tasks
    ]


def _facts(task: Task) -> Facts:
    return Facts(task.pk, task.created_at, task.due_on, task.weight)
