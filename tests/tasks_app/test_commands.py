from datetime import timedelta

import pytest
from django.core.management import CommandError
from django.utils import translation

from tasks_app import actions
from tasks_app.ranking import due_part
from tasks_app.reasons import spoken_list
from tests.support.pages import run, run_json


def test_the_list_gives_scripts_the_rank_order_and_reasons(nadia):
    today = nadia.today()
    actions.add_task(user=nadia, text="Suggested", candidate=True, weight=3, due_on=today)
    actions.add_task(user=nadia, text="Plain")
    actions.add_task(user=nadia, text="Hidden", hidden_until=today + timedelta(1))
    actions.add_task(user=nadia, text="Late", due_on=today - timedelta(3))
    run("tasks", "done", actions.add_task(user=nadia, text="Finished").subject.pk)
    fields = ("text", "score", "reason", "reason_text", "list")
    assert [tuple(task[name] for name in fields) for task in run_json("tasks", "list")] == [
        ("Late", 115, "overdue", "3 days late", None),
        ("Plain", 0, None, None, None),
        ("Suggested", 105, "today", "Due today", None),
    ]
    everything = run_json("tasks", "list", "--all")
    assert [task["text"] for task in everything][3:] == ["Hidden", "Finished"]


def test_a_command_says_why_it_changed_nothing(nadia, tom):
    task = actions.add_task(user=nadia, text="Ferns").subject
    for arguments, cause in [
        ([], "--user"),
        (["--user", "ida"], "No account is named"),
        (["--user", "tom"], "not here"),
        (["--user", "nadia"], "Already handled"),
    ]:
        with pytest.raises(CommandError, match=cause):
            run("tasks", "confirm", task.pk, *arguments)


def test_a_task_cannot_drive_the_terminal(nadia):
    task = actions.add_task(user=nadia, text="Ferns").subject
    type(task).objects.update(text="\x1b[2Jone\ttwo\nthree")
    assert run("tasks", "list") == f"{task.pk}\t[2Jone two three\t\t\t\n"


def test_the_spoken_list_names_five_then_counts_and_keeps_candidates_apart(nadia):
    assert run("tasks", "say") == "You have no open tasks.\n"
    for number in range(1, 8):
        actions.add_task(
            user=nadia, text=f"T{number}.", due_on=nadia.today() if number == 7 else None
        )
    actions.add_task(user=nadia, text="Pay", candidate=True, due_on=nadia.today())
    assert run("tasks", "say") == (
        "To do: T7, due today; T1; T2; T3; T4; and 2 more tasks. Unconfirmed: Pay.\n"
    )


@pytest.mark.parametrize(
    ("count", "days", "tasks"),
    [(1, "день", "задача"), (21, "день", "задача"), (22, "дня", "задачи"), (111, "дней", "задач")],
)
def test_the_spoken_list_has_russian_plurals(count, days, tasks):
    with translation.override("ru"):
        spoken = spoken_list(
            [("Хлеб", due_part(-count))], [], task_count=count + 1, candidate_count=0
        )
    assert spoken == f"Нужно сделать: Хлеб, просрочено на {count} {days}; и ещё {count} {tasks}."
