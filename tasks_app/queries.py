"""Reads of one person's tasks: which they may see, in what order, and with what score."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta
from enum import StrEnum
from typing import Any

from django.db.models import (
    Count,
    Expression,
    F,
    Func,
    IntegerField,
    Q,
    QuerySet,
    prefetch_related_objects,
)
from django.db.models.lookups import Exact
from django.utils import timezone
from django.utils.translation import gettext as _

from assistant_site.core.errors import Refused
from assistant_site.core.models import User
from assistant_site.core.queries import find_all, in_batches, matching
from tasks_app import ranking, reasons, sharing
from tasks_app.models import UNCLOSED, Status, Task, TaskFile, TaskList
from tasks_app.ranking import Kind, Reason, Score, ScorePart, TaskFacts

MOST_AT_ONCE = 2_000
_TONES = {Reason.OVERDUE: "late", Reason.TODAY: "due"}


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
    """A filter by list, tag and words."""

    list_id: int | None = None
    tag: str = ""
    words: str = ""


@dataclass(frozen=True)
class PointsLine:
    """One line under "Why?". `start` is where its piece of the bar begins."""

    part: ScorePart
    words: str
    start: int


@dataclass(frozen=True)
class TaskRow:
    """A task with its score, as one person sees it now."""

    task: Task
    score: Score
    subtask_statuses: Counter[str] = field(default_factory=Counter)
    files: Sequence[TaskFile] = ()
    subtasks: list["TaskRow"] = field(default_factory=list)  # Those shown under it.

    @property
    def subtasks_done(self) -> int:
        return self.subtask_statuses[Status.DONE]

    @property
    def subtask_count(self) -> int:
        """The open and the done ones."""
        return self.subtask_statuses[Status.OPEN] + self.subtasks_done

    @property
    def reason(self) -> Reason | None:
        return self.score.deciding.reason if self.score.deciding else None

    @property
    def reason_text(self) -> str:
        return reasons.part_words(self.score.deciding) if self.score.deciding else ""

    @property
    def tone(self) -> str:
        """The CSS class that marks a task that is late or due today."""
        return _TONES.get(self.reason, "") if self.reason else ""

    @property
    def shows_date(self) -> bool:
        """True if there is a due date that the reason does not already give."""
        deciding = self.score.deciding
        return bool(self.task.due_on) and not (deciding and deciding.kind is Kind.DUE)

    @property
    def points(self) -> list[PointsLine]:
        lines, start = [], 0
        for part in self.score.parts:
            lines.append(PointsLine(part, reasons.part_words(part), start))
            start += part.points
        return lines


def visible_tasks(user: User) -> QuerySet[Task]:
    """Return this person's own tasks, and those on the lists that are shared with them."""
    return Task.objects.filter(sharing.visible_to(user))


def live_tasks(user: User) -> QuerySet[Task]:
    """Return the open tasks and candidates that belong on this person's Today.

    That leaves out what is hidden, what is assigned to another, and a checklist's undated items.
    """
    checklists = [pk for pk, each in sharing.lists_by_id(user).items() if each.is_checklist]
    return visible_tasks(user).filter(
        ~Q(status=Status.OPEN, due_on=None, task_list__in=checklists),
        _showing(user.today()),
        sharing.not_left_to_others(user),
        status__in=UNCLOSED,
    )


def in_view(user: User, view: View) -> QuerySet[Task]:
    """Return the tasks of one tab, whoever they are assigned to, in the order that suits it."""
    tasks = visible_tasks(user)
    showing = _showing(user.today())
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


def on_list(user: User, task_list: TaskList) -> QuerySet[Task]:
    """Return a list's unclosed tasks that are not hidden: ranked, or a checklist's as added."""
    tasks = visible_tasks(user).filter(
        _showing(user.today()), task_list=task_list, status__in=UNCLOSED
    )
    return tasks.order_by("created_at", "pk") if task_list.is_checklist else ranked(user, tasks)


def beside(user: User, task: Task) -> QuerySet[Task]:
    """Return what stands beside a task on its page: its list, or else this person's first tasks."""
    tasks = on_list(user, task.task_list) if task.task_list else ranked(user, live_tasks(user))
    return tasks.filter(status=Status.OPEN, parent=None)


def narrowed(tasks: QuerySet[Task], by: Narrowing) -> QuerySet[Task]:
    tasks = tasks.filter(matching(by.words))
    if by.list_id is not None:
        tasks = tasks.filter(task_list=by.list_id)
    return tasks.filter(tags__has=by.tag) if by.tag else tasks


def search_tasks(user: User, words: str) -> QuerySet[Task]:
    return narrowed(in_view(user, View.ALL), Narrowing(words=words))


def ranked(user: User, tasks: QuerySet[Task]) -> QuerySet[Task]:
    """Sort unclosed tasks in the database, in the order of `ranking.rank`."""
    points = _score_in_sql(now=timezone.now().astimezone(UTC), today=user.today())
    # Sorted by the status column itself, SQLite would read every task whole to keep the first few.
    is_candidate = Exact(F("status"), Status.CANDIDATE)
    return tasks.order_by(is_candidate, points.desc(), "created_at", "pk")


def every_task(user: User) -> Iterable[Task]:
    """Yield the live tasks in rank order, then the other unclosed ones, then the closed ones."""
    live, tasks = live_tasks(user), visible_tasks(user)
    yield from ranked(user, live)
    yield from ranked(user, tasks.filter(closed_at=None).exclude(pk__in=live.values("pk")))
    yield from tasks.exclude(closed_at=None).order_by("-closed_at", "-pk")


def due_between(user: User, first: date, last: date) -> QuerySet[Task]:
    """Return this person's open tasks that are due on those days, hidden ones too."""
    return (
        visible_tasks(user)
        .filter(sharing.not_left_to_others(user), status=Status.OPEN, due_on__range=(first, last))
        .order_by("due_on", "-weight", "pk")
    )


def lists_with_counts(user: User) -> list[tuple[TaskList, int]]:
    """Return the lists that this person sees, each with the number of open tasks that it shows."""
    lists = sharing.lists_by_id(user)
    showing = Task.objects.filter(_showing(user.today()), status=Status.OPEN, task_list__in=lists)
    counts = dict(showing.values_list("task_list").annotate(Count("pk")))
    return [(task_list, counts.get(pk, 0)) for pk, task_list in lists.items()]


def tags_in_use(user: User) -> list[str]:
    tagged = visible_tasks(user).filter(status=Status.OPEN).exclude(tags="")
    return sorted(
        {tag for tags in tagged.values_list("tags", flat=True).distinct() for tag in tags}
    )


def chosen_tasks(user: User, task_ids: Collection[int]) -> list[Task]:
    """Return the tasks that one change is about. Raise Missing, or Refused for too many."""
    check_count(len(task_ids))
    return find_all(visible_tasks(user), task_ids)


def check_count(count: int) -> None:
    """Raise Refused if one change would touch so many tasks that it would hold others up."""
    if count > MOST_AT_ONCE:
        message = _("One change can touch at most %(count)d tasks, subtasks included.")
        raise Refused(message % {"count": MOST_AT_ONCE})


def as_rows(user: User, tasks: Iterable[Task]) -> list[TaskRow]:
    """Return the tasks with their scores, in the order given and ready to be shown."""
    tasks, now = list(tasks), timezone.now()
    sharing.prepare_to_show(tasks)
    prefetch_related_objects([task for task in tasks if task.parent_id], "parent")
    prefetch_related_objects([task for task in tasks if task.closed_by_id], "closed_by")
    counts, files = _subtask_counts(tasks), _files(tasks)
    return [
        TaskRow(task, _score(task, user, now), counts[task.pk], files[task.pk]) for task in tasks
    ]


def row_of(user: User, task: Task) -> TaskRow:
    return as_rows(user, [task])[0]


def spoken_list(user: User) -> str:
    """Return this person's first tasks as a sentence or two, for a voice."""
    live = live_tasks(user)
    tasks, candidates = live.filter(status=Status.OPEN), live.filter(status=Status.CANDIDATE)
    first = as_rows(user, ranked(user, tasks)[: reasons.MOST_SPOKEN])
    return reasons.spoken_list(
        [(row.task.text, row.score.deciding) for row in first],
        [task.text for task in ranked(user, candidates)[: reasons.MOST_SPOKEN]],
        task_count=tasks.count(),
        candidate_count=candidates.count(),
    )


def _subtask_counts(tasks: list[Task]) -> defaultdict[int, Counter[str]]:
    """Count the direct subtasks of the tasks, by parent and status."""
    counts: defaultdict[int, Counter[str]] = defaultdict(Counter)
    for ids in in_batches(task.pk for task in tasks):
        subtasks = Task.objects.filter(parent__in=ids).values_list("parent", "status")
        for parent_id, status, count in subtasks.annotate(Count("pk")):
            counts[parent_id][status] = count
    return counts


def _files(tasks: list[Task]) -> defaultdict[int, list[TaskFile]]:
    """Return the tasks' files by task. Prefetching would make a queryset for each task."""
    files = defaultdict(list)
    for ids in in_batches(task.pk for task in tasks):
        for file in TaskFile.objects.filter(task__in=ids):
            files[file.task_id].append(file)
    return files


def _showing(today: date) -> Q:
    """Match the tasks that are not hidden. A task is never hidden past its due date."""
    return Q(hidden_until=None) | Q(hidden_until__lte=today) | Q(due_on__lte=today)


def _score(task: Task, user: User, now: datetime) -> Score:
    if task.is_closed:
        return Score(())
    facts = TaskFacts(task.pk, task.created_at, task.due_on, task.weight)
    return ranking.assess(facts, now=now, zone=user.zone)


def _score_in_sql(*, now: datetime, today: date) -> Expression:
    """Return the score as an SQL expression, so that a page fetches only its own rows.

    The points are not written out again here: each step is read from the functions in `ranking`.
    """
    days = range(-ranking.MOST_LATE_DAYS, ranking.DAYS_OF_THIS_WEEK + 1)
    due = _Steps(
        "due_on",
        [(today + timedelta(ahead), ranking.due_part(ahead).points) for ahead in days],
        beyond=ranking.due_part(days.stop).points,
    )
    weight = _Steps(
        "weight",
        [(level, ranking.weight_part(level).points) for level in range(ranking.URGENT)],
        beyond=ranking.weight_part(ranking.URGENT).points,
    )
    weeks = range(ranking.MOST_WEEKS, 0, -1)
    age = _Steps(
        "created_at",
        [(now - ranking.WEEK * count, ranking.age_part(count).points) for count in weeks],
        beyond=0,
    )
    return Func(due, weight, age, template="(%(expressions)s)", arg_joiner=" + ")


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
        to_db = column.output_field.get_db_prep_value
        bounds = [to_db(bound, connection) for bound, _points in self.steps]
        return f"CASE WHEN {name} IS NULL THEN 0{cases} ELSE {self.beyond} END", bounds
