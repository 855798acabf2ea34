from datetime import time

import pytest
from django.core.exceptions import ValidationError
from django.db import IntegrityError

from assistant_site.core.errors import Stale
from series_app import actions, queries
from series_app.detection import Key
from series_app.models import Occurrence
from tasks_app.actions import add_list, drop_task, finish_task, reopen_task
from tasks_app.models import Task
from tests.support.pages import at_once, everything, undo_last
from tests.support.series import add, day, defer, due_dates, generate, ignore, key_of, next_date

pytestmark = pytest.mark.usefixtures("clock")
ANSWERS = [actions.generate_occurrence, actions.defer_occurrence, actions.ignore_occurrence]


def statuses():
    return list(Occurrence.objects.order_by("due_on").values_list("status", flat=True))


def test_generate_makes_a_task_from_the_template_and_moves_one_date(nadia):
    home = add_list(user=nadia, name="Home").subject
    template = {"text": "Put them out", "notes": "Blue lid", "weight": 2, "tags": ["yard"]}
    series = add(nadia, "FREQ=WEEKLY", "2026-02-18", task_list=home, due_time=time(8), **template)
    generate(nadia, series)
    task = Task.objects.get(**template, task_list=home, due_time=time(8))
    assert (task.status, task.source, task.due_on) == ("open", "series", day("2026-02-18"))
    assert Occurrence.objects.get(status="generated").task == task
    assert due_dates(nadia) == ["2026-02-25"]
    assert queries.detect_due(nadia).warnings[0].previous_task_is_open


def test_ignore_skips_one_date_and_makes_no_task(nadia):
    series = add(nadia)
    ignore(nadia, series)
    assert (statuses(), next_date(nadia, series)) == (["skipped"], "2026-03-05")
    assert not Task.objects.exists()


@pytest.mark.parametrize("first", ANSWERS)
@pytest.mark.parametrize("second", ANSWERS)
def test_a_second_answer_to_one_key_changes_nothing(nadia, first, second):
    key = key_of(nadia, add(nadia))
    first(user=nadia, key=key)
    before = everything()
    with pytest.raises(Stale, match="Already handled"):
        second(user=nadia, key=key)
    assert everything() == before


@pytest.mark.parametrize("answer", ANSWERS)
def test_undoing_an_answer_frees_its_key(nadia, answer):
    key, before = key_of(nadia, add(nadia, "FREQ=DAILY;COUNT=1")), everything(recorded_only=True)
    answer(user=nadia, key=key)
    undo_last(nadia)
    assert everything(recorded_only=True) == before
    assert due_dates(nadia) == ["2026-03-04"]


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("from_completion", [False, True])
@pytest.mark.parametrize("two_people", [False, True])
def test_two_simultaneous_generates_make_one_task(nadia, tom, two_people, from_completion):
    home = add_list(user=nadia, name="Home", members=[tom]).subject
    key = key_of(nadia, add(nadia, task_list=home, from_completion=from_completion))
    results = at_once(
        lambda: actions.generate_occurrence(user=nadia, key=key),
        lambda: actions.generate_occurrence(user=tom if two_people else nadia, key=key),
    )
    assert sorted(type(result).__name__ for result in results) == ["Outcome", "Stale"]
    assert Task.objects.count() == Occurrence.objects.count() == 1


def test_the_database_allows_each_key_once(nadia):
    series = add(nadia)
    ignore(nadia, series)
    with pytest.raises(IntegrityError):
        Occurrence.objects.create(series=series, due_on=nadia.today(), status="generated")


def test_a_series_ends_with_its_last_date(nadia):
    series = add(nadia, "FREQ=DAILY;COUNT=1")
    assert "has ended" in ignore(nadia, series).message
    assert [note.kind for note in queries.detect_due(nadia).notes] == ["series_ended"]


def test_deferring_moves_the_candidate_and_never_the_rule(nadia, clock):
    series = add(nadia, "FREQ=MONTHLY", "2026-03-01")
    defer(nadia, series)
    defer(nadia, series, "2026-03-09")
    assert due_dates(nadia) == []
    clock("2026-03-09 07:00")
    task = generate(nadia, series)
    assert (task.due_on, task.moved_from) == (day("2026-03-09"), day("2026-03-01"))
    assert next_date(nadia, series) == "2026-04-01"


@pytest.mark.parametrize(("until", "due"), [("2026-03-06", "2026-03-10"), ("2026-03-12",) * 2])
def test_a_deferred_series_is_silent_whatever_its_lead_days(nadia, clock, until, due):
    series = add(nadia, "FREQ=MONTHLY", "2026-03-10", lead_days=14)
    defer(nadia, series, until)
    assert due_dates(nadia) == []
    with pytest.raises(Stale):
        defer(nadia, series, until)
    clock(f"{until} 00:01")
    assert due_dates(nadia) == [due]


def test_deferring_says_when_it_passes_over_dates(nadia):
    assert "passing over 6 dates" in defer(nadia, add(nadia), "2026-03-11").message


def test_the_last_date_can_be_deferred_past_the_end_of_the_rule(nadia, clock):
    series = add(nadia, "FREQ=DAILY;UNTIL=20260304")
    defer(nadia, series)
    clock("2026-03-05 09:00")
    assert due_dates(nadia) == ["2026-03-05"]


@pytest.mark.parametrize("until", ["2026-03-04", "2026-01-01", "9999-12-31"])
def test_deferring_to_an_impossible_day_is_refused(nadia, until):
    with pytest.raises(ValidationError):
        defer(nadia, add(nadia), until)


def test_catching_up_makes_one_task_for_the_latest_date_and_skips_the_rest(nadia):
    series = add(nadia, start="2026-02-19")
    assert generate(nadia, series, catch_up=True) == Task.objects.get(due_on="2026-03-04")
    assert statuses() == ["skipped"] * 13 + ["generated"]
    assert next_date(nadia, series) == "2026-03-05"
    undo_last(nadia)
    assert (statuses(), due_dates(nadia)) == ([], ["2026-02-19"])


def test_generate_all_answers_what_is_left_and_is_undone_as_one(nadia):
    keys = [key_of(nadia, add(nadia, name=name)) for name in "ABC"]
    actions.ignore_occurrence(user=nadia, key=keys[0])
    outcome = actions.generate_all(user=nadia, keys=[*keys, Key(999, nadia.today())])
    assert [task.text for task in outcome.subject] == ["B", "C"]
    with pytest.raises(Stale):
        actions.generate_all(user=nadia, keys=keys)
    undo_last(nadia)
    assert (Task.objects.count(), len(due_dates(nadia))) == (0, 2)


@pytest.mark.parametrize("close", [finish_task, drop_task])
def test_from_completion_waits_for_its_task_and_counts_from_its_closing(nadia, clock, close):
    series = add(nadia, "FREQ=DAILY;INTERVAL=3", from_completion=True)
    task = generate(nadia, series)
    clock("2026-03-20 09:00")
    assert (due_dates(nadia), next_date(nadia, series)) == ([], None)
    close(user=nadia, task_id=task.pk)
    assert next_date(nadia, series) == "2026-03-23"
    reopen_task(user=nadia, task_id=task.pk)
    assert next_date(nadia, series) is None


def test_from_completion_counts_from_the_day_a_warning_was_ignored(nadia):
    series = add(nadia, "FREQ=WEEKLY", "2026-02-01", from_completion=True)
    ignore(nadia, series)
    assert next_date(nadia, series) == "2026-03-11"


def test_from_completion_goes_on_when_its_task_is_deleted(nadia):
    series = add(nadia, "FREQ=WEEKLY", from_completion=True)
    generate(nadia, series).delete()
    assert next_date(nadia, series) == "2026-03-11"


def test_from_completion_done_early_never_asks_about_the_same_date_again(nadia):
    series = add(nadia, start="2026-03-05", from_completion=True, lead_days=5)
    finish_task(user=nadia, task_id=generate(nadia, series).pk)
    assert due_dates(nadia) == ["2026-03-06"]


def test_from_completion_ends_after_its_count_of_answers(nadia):
    series = add(nadia, "FREQ=WEEKLY;COUNT=2", from_completion=True)
    finish_task(user=nadia, task_id=generate(nadia, series).pk)
    generate(nadia, series)
    assert queries.standing_of(nadia, series.pk).state == "ended"


def test_coming_dates_follow_the_cursor_and_leave_out_silent_series(nadia):
    weekly = add(nadia, "FREQ=WEEKLY", name="Weekly")
    defer(nadia, weekly, "2026-03-13")
    add(nadia, "FREQ=DAILY;INTERVAL=2", "2026-03-06", name="Ferns", from_completion=True)
    actions.pause_series(user=nadia, series_id=add(nadia).pk)
    coming = queries.coming_between(nadia, day("2026-03-05"), day("2026-03-25"))
    assert [(one.series.name, one.day.day) for one in coming] == [
        ("Ferns", 6),
        *(("Weekly", number) for number in (13, 18, 25)),
    ]
