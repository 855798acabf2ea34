from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
import time_machine
from hypothesis import given
from hypothesis import strategies as st

from tasks_app import queries
from tasks_app.models import Task
from tasks_app.queries import as_rows
from tasks_app.ranking import Reason, TaskFacts, assess, rank
from tests.support.outside import ROOT, read_jsonl

VECTORS = read_jsonl(ROOT / "tests/data/tasks/ranking.jsonl")
BERLIN = ZoneInfo("Europe/Berlin")
NOW = datetime(2026, 3, 4, 9, tzinfo=UTC)


def facts(task):
    return TaskFacts(
        task["id"],
        datetime.fromisoformat(task["created"]),
        task["due"] and date.fromisoformat(task["due"]),
        task["weight"],
        task["status"] == "candidate",
    )


def unclosed(case):
    return [task for task in case["tasks"] if task["status"] in ("open", "candidate")]


def result(task_id, score):
    deciding = score.deciding
    found = {"id": task_id, "score": score.total, "reason": deciding and deciding.reason}
    if found["reason"] in ("overdue", "this_week"):
        found["days"] = deciding.count
    return found


def test_ranking_gives_the_exact_results():
    for case in VECTORS:
        now, zone = datetime.fromisoformat(case["now"]), ZoneInfo(case["zone"])
        assert [
            result(task.id, how)
            for task, how in rank(map(facts, unclosed(case)), now=now, zone=zone)
        ] == case["ranked"]


def test_the_database_gives_the_same_results(nadia):
    for case in VECTORS:
        nadia.time_zone = case["zone"]
        Task.objects.all().delete()
        Task.objects.bulk_create(
            Task(
                pk=task["id"],
                owner=nadia,
                status=task["status"],
                created_at=task["created"],
                due_on=task["due"],
                weight=min(task["weight"], 3),
            )
            for task in unclosed(case)
        )
        with time_machine.travel(datetime.fromisoformat(case["now"]), tick=False):
            rows = as_rows(nadia, queries.ranked(nadia, queries.live_tasks(nadia)))
        assert [result(row.task.pk, row.score) for row in rows] == case["ranked"]


@time_machine.travel(NOW, tick=False)
def test_the_database_agrees_on_either_side_of_every_step(nadia):
    tasks = Task.objects.bulk_create(
        Task(
            owner=nadia, due_on=due, weight=weight, created_at=NOW - timedelta(weeks=weeks) + nudge
        )
        for due in [None, *(NOW.date() + timedelta(days) for days in range(-10, 10))]
        for weight in range(4)
        for weeks in (0, 1, 2, 10, 11)
        for nudge in (timedelta(0), timedelta(microseconds=1))
    )
    known = [TaskFacts(task.pk, task.created_at, task.due_on, task.weight) for task in tasks]
    expected = [task.id for task, _score in rank(known, now=NOW, zone=BERLIN)]
    assert [task.pk for task in queries.ranked(nadia, queries.live_tasks(nadia))] == expected


@pytest.mark.parametrize("change", [date(2026, 3, 29), date(2026, 10, 25)])
@pytest.mark.parametrize("clock", ["00:00", "02:30", "23:59"])
def test_days_are_calendar_days_when_the_clocks_change(change, clock):
    now = datetime.fromisoformat(f"{change}T{clock}").replace(tzinfo=BERLIN)
    deciding = [
        assess(TaskFacts(1, now, change + timedelta(days)), now=now, zone=BERLIN).deciding
        for days in (-1, 0, 1)
    ]
    assert [(part.reason, part.points) for part in deciding] == [
        (Reason.OVERDUE, 105),
        (Reason.TODAY, 60),
        (Reason.TOMORROW, 40),
    ]


def test_a_week_is_168_hours_across_a_change_of_the_clocks():
    created = datetime(2026, 3, 25, 12, tzinfo=BERLIN)
    now = datetime(2026, 4, 1, 12, 30, tzinfo=BERLIN)
    assert assess(TaskFacts(1, created), now=now, zone=BERLIN).total == 0


@given(st.integers(0, 5000), st.integers(-5000, 5000), st.integers(0, 3))
def test_age_alone_never_lifts_an_undated_task_over_a_dated_one(age_days, due_days, weight):
    undated = TaskFacts(1, NOW - timedelta(age_days), None, weight)
    dated = TaskFacts(2, NOW, NOW.date() + timedelta(due_days), weight)
    assert rank([undated, dated], now=NOW, zone=UTC)[0][0] == dated
