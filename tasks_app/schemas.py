"""Tasks and lists as programs get them: the same from `--json`, the API and MCP."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime, time
from typing import Self

from django.db.models import prefetch_related_objects

from tasks_app.models import Source, TaskList
from tasks_app.queries import TaskRow
from tasks_app.ranking import Reason
from tasks_app.sharing import people_on


@dataclass(frozen=True)
class TaskOut:
    id: int
    text: str
    status: str
    due: date | None
    weight: int
    list: str | None
    score: int | None
    reason: Reason | None
    reason_text: str | None
    due_time: time | None
    hidden_until: date | None
    notes: str | None
    tags: tuple[str, ...]
    parent: int | None
    assignee: str | None
    source: str
    created_at: datetime
    closed_at: datetime | None
    list_owner: str | None
    closed_by: str | None
    remind_before: int | None
    files: tuple[str, ...]
    from_mail: bool

    @classmethod
    def of(cls, row: TaskRow) -> Self:
        task = row.task
        return cls(
            id=task.pk,
            text=task.text,
            status=task.status,
            due=task.due_on,
            weight=task.weight,
            list=task.task_list.name if task.task_list else None,
            score=None if task.is_closed else row.score.total,
            reason=row.reason,
            reason_text=row.reason_text or None,
            due_time=task.due_time,
            hidden_until=task.hidden_until,
            notes=task.notes or None,
            tags=tuple(task.tags),
            parent=task.parent_id,
            assignee=task.assignee.username if task.assignee else None,
            source=task.source,
            created_at=task.created_at,
            closed_at=task.closed_at,
            list_owner=task.owner.username if task.task_list else None,
            closed_by=task.closed_by.username if task.closed_by else None,
            remind_before=task.remind_before,
            files=tuple(each.name for each in row.files),
            from_mail=task.from_mail or task.source == Source.MAIL,
        )


@dataclass(frozen=True)
class ListOut:
    """`members` are those with whom its owner shares it."""

    id: int
    name: str
    owner: str
    colour: str
    checklist: bool
    members: tuple[str, ...]

    @classmethod
    def of(cls, task_list: TaskList) -> Self:
        owner, *members = (person.username for person in people_on(task_list))
        return cls(
            id=task_list.pk,
            name=task_list.name,
            owner=owner,
            colour=task_list.colour,
            checklist=task_list.is_checklist,
            members=tuple(members),
        )

    @classmethod
    def of_many(cls, found: Iterable[TaskList]) -> list[Self]:
        lists = list(found)
        prefetch_related_objects(lists, "memberships__member")
        return [cls.of(task_list) for task_list in lists]
