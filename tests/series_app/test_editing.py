import pytest
from django.core.exceptions import ValidationError

from assistant_site.core.errors import Refused, Stale
from series_app import actions, queries
from series_app.models import Series
from tasks_app.actions import finish_task
from tasks_app.models import Task
from tests.support.pages import everything, undo_last
from tests.support.series import add, day, defer, due_dates, generate, ignore, key_of, next_date

pytestmark = pytest.mark.usefixtures("clock")


def edit(user, series, **changes):
    return actions.edit_series(user=user, series_id=series.pk, **changes).message


@pytest.mark.parametrize(
    ("fields", "culprit"),
    [
        ({"name": " "}, "name"),
        ({"name": "x" * 1001}, "name"),
        ({"name": "a\0b"}, "name"),
        ({"notes": "x" * 100_001}, "notes"),
        ({"rule": ""}, "rule"),
        ({"rule": "FREQ=DAILY;INTERVAL=0"}, "rule"),
        ({"rule": "FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=30"}, "rule"),
        ({"start": "1800-01-01"}, "start_on"),
        ({"lead_days": 366}, "lead_days"),
    ],
)
def test_a_bad_series_is_refused_by_field(nadia, fields, culprit):
    with pytest.raises(ValidationError) as refusal:
        add(nadia, **fields)
    assert list(refusal.value.message_dict) == [culprit]
    assert not Series.objects.exists()


def test_rule_text_is_kept_in_its_plain_form(nadia):
    assert add(nadia, "rrule:freq=weekly; byday=mo, fr;").rule == "FREQ=WEEKLY;BYDAY=MO,FR"


@pytest.mark.parametrize(
    "changes",
    [
        {"name": "Recycling"},
        {"rule": "FREQ=WEEKLY;UNTIL=20270101"},
        {"rule": "FREQ=WEEKLY;BYDAY=MO,FR"},
        {"rule": "FREQ=WEEKLY;BYDAY=FR"},
        {"start_on": day("2026-04-07")},
    ],
)
def test_an_edit_keeps_a_date_that_is_still_owed(nadia, changes):
    series = add(nadia, "FREQ=WEEKLY", "2026-02-16")
    generate(nadia, series)
    edit(nadia, series, **changes)
    assert due_dates(nadia) == ["2026-02-23"]


def test_an_edit_says_where_the_cursor_is_and_never_reissues_a_key(nadia):
    series = add(nadia, "FREQ=WEEKLY")
    generate(nadia, series)
    assert edit(nadia, series, rule="FREQ=DAILY") == "Saved “Bins”. Next date: 5 March."


def test_a_date_answered_early_is_stepped_over_by_a_new_rule(nadia):
    series = add(nadia, "FREQ=WEEKLY;BYDAY=TH")
    generate(nadia, series)
    edit(nadia, series, rule="FREQ=DAILY")
    generate(nadia, series)
    assert next_date(nadia, series) == "2026-03-06"


def test_a_series_with_no_answers_begins_again_at_a_new_start(nadia):
    series = add(nadia)
    edit(nadia, series, start_on=day("2026-03-01"))
    assert due_dates(nadia) == ["2026-03-01"]


def test_an_edit_that_keeps_the_deferred_date_keeps_the_deferral(nadia):
    series = add(nadia, "FREQ=WEEKLY")
    defer(nadia, series, "2026-03-06")
    edit(nadia, series, rule="FREQ=WEEKLY;INTERVAL=2")
    assert next_date(nadia, series) == "2026-03-06"


def test_an_edit_that_leaves_no_date_ends_the_series_until_it_is_extended(nadia):
    series = add(nadia)
    generate(nadia, series)
    assert "has ended" in edit(nadia, series, rule="FREQ=DAILY;COUNT=1")
    with pytest.raises(Refused, match="no date left"):
        actions.resume_series(user=nadia, series_id=series.pk)
    edit(nadia, series, rule="FREQ=DAILY;COUNT=2")
    actions.resume_series(user=nadia, series_id=series.pk)
    assert next_date(nadia, series) == "2026-03-05"


@pytest.mark.parametrize("ignored", [False, True])
def test_a_new_interval_from_completion_counts_from_the_latest_answer(nadia, clock, ignored):
    series = add(nadia, "FREQ=YEARLY", from_completion=True)
    if ignored:
        ignore(nadia, series)
    else:
        finish_task(user=nadia, task_id=generate(nadia, series).pk)
    clock("2026-03-06 09:00")
    edit(nadia, series, rule="FREQ=WEEKLY")
    assert next_date(nadia, series) == "2026-03-11"


@pytest.mark.parametrize(
    ("from_completion", "expected"), [(False, "6 May."), (True, "1 May.")], ids=["rule", "done"]
)
def test_resuming_with_nothing_owed_goes_on_from_today(nadia, clock, from_completion, expected):
    series = add(nadia, "FREQ=WEEKLY", "2026-03-11", from_completion=from_completion)
    key = key_of(nadia, series)
    actions.pause_series(user=nadia, series_id=series.pk)
    with pytest.raises(Stale, match="paused"):
        actions.generate_occurrence(user=nadia, key=key)
    clock("2026-05-01 09:00")
    assert due_dates(nadia) == []
    assert actions.resume_series(user=nadia, series_id=series.pk).message.endswith(expected)


def test_resuming_before_the_next_date_leaves_it_alone(nadia):
    series = add(nadia)
    generate(nadia, series)
    generate(nadia, series)
    actions.pause_series(user=nadia, series_id=series.pk)
    actions.resume_series(user=nadia, series_id=series.pk)
    assert next_date(nadia, series) == "2026-03-06"


@pytest.mark.parametrize("action", [actions.pause_series, actions.end_series])
def test_a_repeated_change_of_state_is_stale(nadia, action):
    series = add(nadia)
    action(user=nadia, series_id=series.pk)
    with pytest.raises(Stale):
        action(user=nadia, series_id=series.pk)


@pytest.mark.parametrize("cursor", ["2026-03-04", "2020-01-01"], ids=["taken", "before the start"])
def test_a_stuck_series_can_be_moved_on_once(nadia, cursor):
    series = add(nadia)
    generate(nadia, series)
    Series.objects.update(cursor=cursor)
    found = queries.detect_due(nadia)
    assert (len(found.warnings), len(found.notes + found.diagnostics)) == (0, 1)
    actions.move_series_on(user=nadia, series_id=series.pk)
    assert next_date(nadia, series) == "2026-03-05"
    with pytest.raises(Stale):
        actions.move_series_on(user=nadia, series_id=series.pk)


def test_deleting_a_series_keeps_its_tasks_and_can_be_undone(nadia):
    series = add(nadia)
    generate(nadia, series)
    before = everything(recorded_only=True)
    actions.delete_series(user=nadia, series_id=series.pk)
    assert (Series.objects.count(), Task.objects.count()) == (0, 1)
    undo_last(nadia)
    assert everything(recorded_only=True) == before
