"""The reads that the API and MCP share, each made from the queries behind the pages."""

from collections.abc import Callable, Iterable
from typing import Any, Literal, TypeVar

from django.core.exceptions import ValidationError
from django.db.models import Model, QuerySet
from django.utils.translation import gettext as _

import mail_app.panel
import memory_app.panel
import memory_app.queries
import tasks_app.panel
import tasks_app.queries
from assistant_site.api.callers import Caller
from assistant_site.api.models import Scope
from assistant_site.api.schemas import CountsOut, Item, Page, TodayOut
from assistant_site.capture.names import member_called
from assistant_site.core.errors import Missing
from assistant_site.core.models import User
from assistant_site.dashboard.today import headline
from mail_app.models import Mail
from mail_app.queries import Shown, listed_mails
from mail_app.schemas import MailOut, OfferOut
from memory_app.schemas import HitOut
from series_app.queries import own_due, standing_of
from series_app.schemas import DueOut, SeriesOut
from tasks_app.models import Task, TaskList
from tasks_app.queries import Narrowing, View, as_rows
from tasks_app.schemas import TaskOut
from tasks_app.sharing import list_called

ModelT = TypeVar("ModelT", bound=Model)
TasksShown = Literal["needs-you", "open", "hidden", "candidate", "done", "dropped", "all"]


def mails_for(caller: Caller, shown: Shown = Shown.ALL, *, words: str) -> QuerySet[Mail]:
    """Return the mails that have these words, in as much of them as the caller may read."""
    return listed_mails(caller.user, shown, words=words, in_texts=caller.may(Scope.FULL))


def page_of(
    rows: QuerySet[ModelT],
    convert: Callable[[QuerySet[ModelT]], Iterable[Item]],
    limit: int,
    offset: int,
) -> Page[Item]:
    count, end = rows.count(), offset + limit
    return Page(list(convert(rows[offset:end])), count, end if end < count else None)


def today(user: User) -> TodayOut:
    tasks, mail = tasks_app.panel.contents(user), mail_app.panel.contents(user)
    hits = memory_app.queries.search(user, None, limit=memory_app.panel.FIRST_ROWS)
    return TodayOut(
        date=user.today(),
        counts=_counts(user, tasks, mail),
        spoken=tasks_app.queries.spoken_list(user),
        tasks=[TaskOut.of(row) for row in tasks["rows"]],
        candidates=[TaskOut.of(row) for row in tasks["candidates"]],
        series=DueOut.of(user),
        mails=[MailOut.of(each) for each in mail["mails"]],
        memories=[HitOut.of(hit) for hit in hits],
        offers=[OfferOut.of(each) for each in mail["offers"]],
    )


def counts(user: User) -> CountsOut:
    return _counts(user, tasks_app.panel.contents(user), mail_app.panel.contents(user))


def series_out(user: User, series_id: int) -> SeriesOut:
    return SeriesOut.of(standing_of(user, series_id))


def tasks_out(user: User, tasks: Iterable[Task]) -> list[TaskOut]:
    return [TaskOut.of(row) for row in as_rows(user, tasks)]


def task_out(user: User, task: Task) -> TaskOut:
    return tasks_out(user, [task])[0]


def listed_tasks(
    user: User, shown: TasksShown, *, list_name: str = "", tag: str = "", words: str = ""
) -> QuerySet[Task]:
    """Return the tasks in their order. A checklist that is asked for by name shows every item."""
    task_list = existing_list(user, list_name) if list_name else None
    if shown == "needs-you" and task_list and task_list.is_checklist:
        tasks = tasks_app.queries.on_list(user, task_list)
    elif shown == "needs-you":
        tasks = tasks_app.queries.ranked(user, tasks_app.queries.live_tasks(user))
    elif shown == "all":
        tasks = tasks_app.queries.visible_tasks(user).order_by("pk")
    else:
        tasks = tasks_app.queries.in_view(user, View(shown))
    list_id = task_list.pk if task_list else None
    return tasks_app.queries.narrowed(tasks, Narrowing(list_id, tag, words))


def existing_list(user: User, name: str) -> TaskList:
    found = list_called(user, name)
    if found:
        return found
    raise Missing(_("You have no list called “%(name)s”.") % {"name": name})


def member_named(name: str, *, field: str) -> User:
    """Return a member of the household. If there is none, the error names the input's field."""
    try:
        return member_called(name)
    except ValidationError as error:
        raise ValidationError({field: error}) from None


def _counts(user: User, tasks: dict[str, Any], mail: dict[str, Any]) -> CountsOut:
    late, due_today, series = tasks["late"], tasks["due_today"], len(own_due(user))
    return CountsOut(
        headline=headline(
            late=late,
            due_today=due_today,
            series=series,
            mails=mail["count"],
            backlog=mail["backlog"],
        ),
        tasks=tasks["count"],
        late=late,
        due_today=due_today,
        candidates=tasks["candidate_count"],
        series_due=series,
        mails=mail["count"],
        mail_backlog=mail["backlog"],
        proposals=memory_app.queries.waiting_proposals(user).count(),
    )
