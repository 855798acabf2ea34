"""A task with its score and reason, as one person sees it now.

Let the database sort by score, so that a page of ten thousand tasks fetches only its own rows.

The points are not written out again here: each step is read off the functions in `ranking`.

Reads of one person's tasks.
"""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from enum import StrEnum
from functools import cached_property
from typing import Any

from django.db.models import Expression, F, Func, IntegerField, Q, QuerySet
from django.db.models.lookups import Exact
from django.utils import timezone
from django.utils.translation import gettext as _

from assistant_site.core.errors import Refused
from assistant_site.core.models import User
from assistant_site.core.queries import find_all, matching
from tasks_app import ranking, reasons, sharing
from tasks_app.models import UNCLOSED, Status, Task
from tasks_app.ranking import Facts, Kind, Reason, Standing, assess
from tasks_app.reasons import signal_words
from tasks_app.sharing import prepare_to_show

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


class _Steps(Func):
    """The points of the first step whose bound the column does not exceed, else `beyond`."""

    output_field = IntegerField()

    def __init__(self, column: str, steps: list[tuple[Any, int]], beyond: int) -> None:
        super().__init__(F(column))
        self.steps, self.beyond = tuple(steps), beyond

    def as_sql(self, compiler: Any, connection: Any, *args: Any, **kwargs: Any) -> Any:
        # Case and When would say the same, and take longer to build than the query takes to run.
        [column] = self.get_source_expressions()
        name, _params = compiler.compile(column)
        cases = "".join(f" WHEN {name} <= %s THEN {points}" for _bound, points in self.steps)
        field = column.output_field
        bounds = [field.get_db_prep_value(bound, connection) for bound, _points in self.steps]
        return f"CASE WHEN {name} IS NULL THEN 0{cases} ELSE {self.beyond} END", bounds


def score(*, now: datetime, today: date) -> Expression:
    days = range(-ranking.MOST_LATE_DAYS, ranking.DAYS_OF_THIS_WEEK + 1)
    due = _Steps(
        "due_on",
        [(today + timedelta(ahead), ranking.due_signal(ahead).points) for ahead in days],
        beyond=ranking.due_signal(days.stop).points,
    )
    weight = _Steps(
        "weight",
        [(level, ranking.weight_signal(level).points) for level in range(ranking.URGENT)],
        beyond=ranking.weight_signal(ranking.URGENT).points,
    )
    weeks = range(ranking.MOST_WEEKS, 0, -1)
    age = _Steps(
        "created_at",
        [(now - ranking.WEEK * count, ranking.age_signal(count).points) for count in weeks],
        beyond=0,
    )
    return Func(due, weight, age, template="(%(expressions)s)", arg_joiner=" + ")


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
    points = score(now=timezone.now().astimezone(UTC), today=user.today())
    # Sorted by the status column itself, SQLite would read every task whole to keep the first few.
    is_candidate = Exact(F("status"), Status.CANDIDATE)
    return tasks.order_by(is_candidate, points.desc(), "created_at", "pk")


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
    first = as_rows(user, ranked(user, tasks)[: reasons.MOST_SPOKEN])
    return reasons.spoken_list(
        [(row.task.text, row.standing.deciding) for row in first],
        [task.text for task in ranked(user, candidates)[: reasons.MOST_SPOKEN]],
        task_count=tasks.count(),
        candidate_count=candidates.count(),
        language=user.language,
    )
