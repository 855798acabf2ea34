"""Reads of one person's tasks."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import UTC, date
from enum import StrEnum

from django.db.models import F, Q, QuerySet
from django.db.models.lookups import Exact
from django.utils import timezone
from django.utils.translation import gettext as _

from assistant_site.core.errors import Refused
from assistant_site.core.models import User
from assistant_site.core.queries import find_all, matching
from tasks_app import ordering, sharing, wording
from tasks_app.models import UNCLOSED, Status, Task
from tasks_app.rows import Row, as_rows

MOST_AT_ONCE = 2_000


class View(StrEnum):
    """The ways to narrow the tasks by their state."""

    OPEN = "open"
    HIDDEN = "hidden"
    CANDIDATE = "candidate"
    DONE = "done"
    DROPPED = "dropped"
    ALL = "all"


@dataclass(frozen=True)
class Narrowing:
    list_id: int | None = None
    tag: str = ""
    words: str = ""


def visible_tasks(user: User) -> QuerySet[Task]:
    return Task.objects.filter(sharing.visible_to(user))


def chosen_tasks(user: User, task_ids: Collection[int]) -> list[Task]:
    """Return the tasks that one change is about. Raise Missing, or Refused for too many."""
    check_count(len(task_ids))
    return find_all(visible_tasks(user), task_ids)


def check_count(count: int) -> None:
    """Raise Refused if one change would touch so many tasks that it held everyone else up."""
    if count > MOST_AT_ONCE:
        message = _("One change can touch at most %(count)d tasks, subtasks included.")
        raise Refused(message % {"count": MOST_AT_ONCE})


def _showing(today: date) -> Q:
    return Q(hidden_until=None) | Q(hidden_until__lte=today) | Q(due_on__lte=today)


def live_tasks(user: User) -> QuerySet[Task]:
    """The open tasks and candidates that need this person: not hidden, and not another's."""
    return visible_tasks(user).filter(
        _showing(user.today()),
        sharing.not_left_to_others(user),
        status__in=UNCLOSED,
    )


def narrowed(tasks: QuerySet[Task], by: Narrowing) -> QuerySet[Task]:
    tasks = tasks.filter(matching(by.words))
    if by.list_id is not None:
        tasks = tasks.filter(task_list=by.list_id)
    return tasks.filter(tags__has=by.tag) if by.tag else tasks


def in_view(user: User, view: View) -> QuerySet[Task]:
    """The tasks in one state, whoever they are assigned to, in the order that suits it."""
    tasks, showing = visible_tasks(user), _showing(user.today())
    match view:
        case View.OPEN:
            return ranked(user, tasks.filter(showing, status=Status.OPEN))
        case View.HIDDEN:
            hidden = tasks.filter(~showing, status__in=UNCLOSED)
            return hidden.order_by("hidden_until", "pk")
        case View.CANDIDATE:
            return ranked(user, tasks.filter(showing, status=Status.CANDIDATE))
        case View.DONE | View.DROPPED:
            closed = tasks.filter(status=view, closed_at__isnull=False)  # As its index requires.
            return closed.order_by("-closed_at", "-pk")
        case View.ALL:
            return tasks.order_by(F("closed_at").desc(nulls_first=True), "-pk")


def search_tasks(user: User, words: str) -> QuerySet[Task]:
    return narrowed(in_view(user, View.ALL), Narrowing(words=words))


def ranked(user: User, tasks: QuerySet[Task]) -> QuerySet[Task]:
    """Unclosed tasks in the order of `ranking.rank`."""
    score = ordering.score(now=timezone.now().astimezone(UTC), today=user.today())
    # Sorted by the status column itself, SQLite would read every task whole to keep the first few.
    is_candidate = Exact(F("status"), Status.CANDIDATE)
    return tasks.order_by(is_candidate, score.desc(), "created_at", "pk")


def every_task(user: User) -> Iterable[Task]:
    """Those that need this person in rank order, then the other unclosed ones, then the closed."""
    live, tasks = live_tasks(user), visible_tasks(user)
    yield from ranked(user, live)
    yield from ranked(user, tasks.filter(closed_at=None).exclude(pk__in=live.values("pk")))
    yield from tasks.exclude(closed_at=None).order_by("-closed_at", "-pk")


def row_of(user: User, task: Task) -> Row:
    return as_rows(user, [task])[0]


def due_between(user: User, first: date, last: date) -> QuerySet[Task]:
    """The open tasks that fall to this person on those days, hidden ones too."""
    return (
        visible_tasks(user)
        .filter(sharing.not_left_to_others(user), status=Status.OPEN, due_on__range=(first, last))
        .order_by("due_on", "-weight", "pk")
    )


def tags_in_use(user: User) -> list[str]:
    tagged = visible_tasks(user).filter(status=Status.OPEN).exclude(tags="")
    return sorted(
        {tag for tags in tagged.values_list("tags", flat=True).distinct() for tag in tags}
    )


def spoken_list(user: User) -> str:
    live = live_tasks(user)
    tasks, candidates = live.filter(status=Status.OPEN), live.filter(status=Status.CANDIDATE)
    first = as_rows(user, ranked(user, tasks)[: wording.MOST_SPOKEN])
    return wording.spoken_list(
        [(row.task.text, row.standing.deciding) for row in first],
        [task.text for task in ranked(user, candidates)[: wording.MOST_SPOKEN]],
        task_count=tasks.count(),
        candidate_count=candidates.count(),
        language=user.language,
    )
