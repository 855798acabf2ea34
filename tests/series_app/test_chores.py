"""The circle, subtasks, seasons, "last done" and pauses that end."""

import pytest
from django.core.exceptions import ValidationError

from series_app import actions, queries
from series_app.models import Series
from tasks_app.actions import add_task, finish_task
from tasks_app.models import Task
from tests.support.pages import everything, toast, undo_last
from tests.support.series import (
    add,
    day,
    due_dates,
    due_text,
    finish,
    generate,
    key_of,
    next_date,
    page_of,
    submit,
)

pytestmark = pytest.mark.usefixtures("clock")


def test_the_circle_finishes_a_chore_once_with_one_undo(nadia, as_nadia):
    add(nadia, start="2026-03-01", subtasks="Glass\n\n Paper ")
    before = everything(recorded_only=True)
    [circle] = page_of(as_nadia).xpath("//*[@id='series']//button[@class='circle dashed']")
    said = toast(as_nadia.post(circle.get("formaction")))
    as_nadia.post(circle.get("formaction"))
    assert "Skipped 3 dates" in said
    assert list(Task.objects.order_by("pk").values_list("text", "status", "closed_by")) == [
        (text, "done", nadia.pk) for text in ("Bins", "Glass", "Paper")
    ]
    assert due_dates(nadia) == []
    undo_last(nadia)
    assert everything(recorded_only=True) == before


@pytest.mark.parametrize(
    ("name", "rule", "following"),
    [("Filter", "FREQ=MONTHLY", "2026-02-01"), ("Pay the rent", "FREQ=WEEKLY", "2026-01-08")],
)
def test_the_circle_skips_no_date_that_is_owed(nadia, name, rule, following):
    series = add(nadia, rule, "2026-01-01", name)
    assert finish(nadia, series).due_on == day("2026-01-01")
    assert next_date(nadia, series) == following


def test_a_warning_with_missed_dates_has_four_answers(nadia, as_nadia):
    add(nadia, start="2026-02-20")
    [answers] = page_of(as_nadia).xpath("//*[@id='series']//*[@class='row-actions']")
    shown = answers.xpath("button | a | details/summary")
    assert [one.text_content() for one in shown] == ["Generate", "Defer", "Ignore", "Close"]


def test_each_task_gets_the_subtasks_afresh(nadia):
    series = add(nadia, subtasks="Glass\nPaper")
    finish(nadia, series)
    subtasks = generate(nadia, series).subtasks.order_by("pk")
    assert list(subtasks.values_list("text", "status")) == [("Glass", "open"), ("Paper", "open")]
    own = add_task(user=nadia, text="Tins", parent=subtasks[0].parent).subject
    finish_task(user=nadia, task_id=own.parent_id)
    assert list(Task.objects.filter(status="open")) == [own]
    with pytest.raises(ValidationError, match="at most 50 subtasks"):
        add(nadia, subtasks="x\n" * 51)


def test_a_season_may_cross_the_new_year(nadia):
    series = add(nadia, "FREQ=MONTHLY", season_from=11, season_to=2)
    dates = queries.standing_of(nadia, series.pk).next_dates
    assert [f"{one:%y-%m}" for one in dates] == ["26-11", "26-12", "27-01", "27-02", "27-11"]
    assert series.rule_words.endswith("November to February")


def test_counted_from_completion_it_waits_for_its_season(nadia, clock):
    fields = {"from_completion": True, "season_from": 4, "season_to": 10}
    series = add(nadia, "FREQ=DAILY;INTERVAL=10", **fields)
    assert next_date(nadia, series) == "2026-04-01"
    clock("2026-10-25 09:00")
    finish(nadia, series)
    assert next_date(nadia, series) == "2027-04-01"


@pytest.mark.parametrize("from_completion", [False, True])
def test_a_change_of_season_moves_the_next_date(nadia, from_completion):
    series = add(nadia, start="2026-03-05", from_completion=from_completion)
    actions.edit_series(user=nadia, series_id=series.pk, season_from=6, season_to=8)
    assert next_date(nadia, series) == "2026-06-01"
    actions.edit_series(user=nadia, series_id=series.pk, season_from=None, season_to=None)
    assert next_date(nadia, series) == "2026-03-05"


@pytest.mark.parametrize(("last", "why"), [(8, "no date in that season"), (None, "both months")])
def test_an_impossible_season_is_refused(nadia, last, why):
    with pytest.raises(ValidationError, match=why):
        add(nadia, "FREQ=YEARLY", season_from=6, season_to=last)


def test_a_series_counts_from_the_day_it_is_told(nadia, as_nadia):
    [form] = page_of(as_nadia, "/series/new/").find_class("schedule")
    typed = {"name": "Filter", "frequency": "MONTHLY", "interval": 3, "from_completion": "on"}
    assert "not come yet" in submit(as_nadia, form, **typed, last_done_on="2026-03-05").text
    submit(as_nadia, form, **typed, last_done_on="2026-01-20")
    series = Series.objects.get()
    assert next_date(nadia, series) == "2026-04-20"
    finish(nadia, series)
    as_nadia.post(f"/series/{series.pk}/last-done/", {"day": "2026-02-27"})
    assert next_date(nadia, series) == "2026-05-27"
    generate(nadia, series)
    refused = as_nadia.post(f"/series/{series.pk}/last-done/", {"day": "2026-03-01"})
    assert "still open" in toast(refused)


def test_a_pause_ends_on_its_day_without_a_write(nadia, as_nadia, clock):
    series = add(nadia)
    finish(nadia, series)
    as_nadia.post(f"/series/{series.pk}/pause/", {"until": "2026-03-10"})
    clock("2026-03-09 23:00")
    assert "Paused until 10 March." in as_nadia.get("/series/").text
    clock("2026-03-11 09:00")
    before = everything(recorded_only=True)
    assert "1 more missed" in due_text(as_nadia)
    assert everything(recorded_only=True) == before
    assert key_of(nadia, series).day == generate(nadia, series).due_on == day("2026-03-10")
    assert series.occurrences.filter(reason="paused").count() == 5
    assert Series.objects.filter(state="active", paused_until=None).exists()


def test_today_mentions_a_long_pause_once(nadia, as_nadia, clock):
    series = add(nadia)
    actions.pause_series(user=nadia, series_id=series.pk)
    assert "has been paused" not in due_text(as_nadia)
    clock("2026-04-04 09:00")
    as_nadia.force_login(nadia)
    assert "“Bins” has been paused since 4 March." in due_text(as_nadia)
    as_nadia.post(f"/series/{series.pk}/keep-paused/")
    assert "has been paused" not in due_text(as_nadia)
