"""A date stays owed until it is answered, or is named and recorded as skipped."""

from importlib import import_module

import pytest
from django.apps import apps
from django.urls import reverse
from lxml import html

from series_app import actions, queries
from series_app.models import Occurrence, Series
from tasks_app.actions import finish_task
from tasks_app.models import Task
from tests.support.pages import everything, toast, undo_last
from tests.support.series import add, day, defer, due_dates, generate, ignore, key_of, next_date

pytestmark = pytest.mark.usefixtures("clock")


def edit(user, series, **changes):
    return actions.edit_series(user=user, series_id=series.pk, **changes).message


def asked(user, series, count):
    """The next dates, as answering one after another finds them."""
    return " ".join(f"{generate(user, series).due_on:%m-%d}" for _ in range(count))


def skipped():
    rows = Occurrence.objects.filter(status="skipped").order_by("due_on")
    return [f"{row.due_on:%m-%d} {row.reason}".strip() for row in rows]


def page_text(client, series):
    return " ".join(
        html.fromstring(client.get(series.get_absolute_url()).text).text_content().split()
    )


def test_a_pause_keeps_what_was_owed_and_records_the_dates_within_it(nadia, as_nadia, clock):
    rent = add(nadia, "FREQ=MONTHLY", "2026-02-01", name="Rent")
    actions.pause_series(user=nadia, series_id=rent.pk)
    clock("2026-03-10 09:00")
    assert "2 dates are still owed" in page_text(as_nadia, rent)
    clock("2026-05-10 09:00")
    assert actions.resume_series(user=nadia, series_id=rent.pk).message == (
        "Resumed “Rent”. Skipped 2 dates (the series was paused): 1 April, 1 May. "
        "2 dates are still owed. Next date: 1 February."
    )
    assert asked(nadia, rent, 3) == "02-01 03-01 06-01"
    assert skipped() == ["04-01 paused", "05-01 paused"]


def test_a_pause_in_which_every_date_went_by_ends_the_series(nadia, clock):
    series = add(nadia, "FREQ=DAILY;COUNT=2", "2026-03-06")
    actions.pause_series(user=nadia, series_id=series.pk)
    clock("2026-03-10 09:00")
    assert "has ended" in actions.resume_series(user=nadia, series_id=series.pk).message
    assert skipped() == ["03-06 paused", "03-07 paused"]


def test_ending_names_what_was_owed_and_reopening_records_the_rest(nadia, clock):
    rent = add(nadia, "FREQ=MONTHLY", "2026-02-01")
    assert "1 February, 1 March" in actions.end_series(user=nadia, series_id=rent.pk).message
    clock("2026-04-10 09:00")
    assert "1 April" in actions.resume_series(user=nadia, series_id=rent.pk).message
    assert skipped() == ["02-01 ended", "03-01 ended", "04-01 ended"]
    assert next_date(nadia, rent) == "2026-05-01"


def test_defer_records_the_dates_that_it_passes_and_the_one_that_it_left(nadia, as_nadia):
    series = add(nadia)
    assert "passing over 1 date: 5 March" in defer(nadia, series, "2026-03-06").message
    defer(nadia, series, "2026-03-07")
    ignore(nadia, series)
    assert skipped() == ["03-05 deferred", "03-06 deferred", "03-07"]
    page = page_text(as_nadia, series)
    assert "5 March Skipped passed over by Defer" in page
    assert "7 March Skipped moved from 4 March" in page


def monthly(on):
    return f"FREQ=MONTHLY;BYMONTHDAY={on}"


def weekly(on):
    return f"FREQ=WEEKLY;BYDAY={on}"


# The rule from 1 January, how many dates were answered by Wednesday 4 March, the new rule, the
# dates that are then asked about, and those recorded as skipped.
CHANGES = {
    "overdue dates stay": (monthly(1), 1, monthly(2), "02-01 03-01 04-02", []),
    "a later day stands in": (monthly(1), 1, monthly(9), "02-01 03-09 04-09", ["03-01 replaced"]),
    "answered early": (monthly(31), 2, monthly(28), "04-28", ["03-28 covered"]),
    "answered on time": (monthly(1), 3, monthly(15), "04-15", ["03-15 covered"]),
    "two months early": (monthly(9), 4, monthly(8), "05-08", ["03-08 covered", "04-08 covered"]),
    "the new day has passed": (monthly(28), 2, monthly(2), "03-28 04-02", []),
    "twice a month": (monthly("1,15"), 5, monthly("5,20"), "03-20 04-05", ["03-05 covered"]),
    "another weekday": (weekly("MO"), 9, weekly("FR"), "03-13", ["03-06 covered"]),
    "one more weekday": (weekly("MO"), 7, weekly("MO,FR"), "02-23 03-02 03-06 03-09", []),
    "another unit": (monthly(1), 1, weekly("FR"), "02-01 03-01 03-06", []),
    "a past end": (
        *(monthly(1), 1, f"{monthly(1)};UNTIL=20260215"),
        *("02-01", ["03-01 replaced"]),
    ),
}


@pytest.mark.parametrize("case", CHANGES.values(), ids=CHANGES)
def test_a_new_rule_neither_drops_nor_doubles_a_date(nadia, case):
    rule, answered, new_rule, then, recorded = case
    series = add(nadia, rule, "2026-01-01")
    asked(nadia, series, answered)
    message = edit(nadia, series, rule=new_rule)
    assert ("Skipped" in message, skipped()) == (bool(recorded), recorded)
    assert asked(nadia, series, len(then.split())) == then


@pytest.mark.parametrize(("other", "answered"), [(9, 2), (9, 3), (2, 2)])
def test_changing_the_day_and_changing_it_back_leaves_the_dates_as_they_were(
    nadia, other, answered
):
    series = add(nadia, monthly(1), "2026-01-01")
    asked(nadia, series, answered)
    before = queries.standing_of(nadia, series.pk).next_dates
    edit(nadia, series, rule=monthly(other))
    edit(nadia, series, rule=monthly(1))
    assert (queries.standing_of(nadia, series.pk).next_dates, skipped()) == (before, [])


def test_a_date_that_was_deferred_and_answered_is_not_asked_again(nadia):
    series = add(nadia, monthly(10))
    defer(nadia, series, "2026-03-12")
    generate(nadia, series)
    edit(nadia, series, rule=monthly("10,20"))
    assert asked(nadia, series, 2) == "03-20 04-10"


def test_a_later_start_names_the_dates_that_it_leaves_behind(nadia):
    series = add(nadia, "FREQ=MONTHLY", "2026-02-01")
    assert "1 February, 1 March" in edit(nadia, series, start_on=day("2026-04-01"))
    assert skipped() == ["02-01 replaced", "03-01 replaced"]


def test_the_preview_says_what_saving_would_skip(nadia, as_nadia):
    series = add(nadia, monthly(31))
    generate(nadia, series)
    typed = {"start_on": "2026-03-04", "rule": monthly(28)}
    page = as_nadia.get(reverse("series:preview", args=[series.pk]), typed)
    assert "already has an answer): 28 March" in page.text


def test_a_next_date_set_by_hand_records_those_before_it(nadia):
    series = Series.objects.get(pk=add(nadia, "FREQ=WEEKLY", "2026-02-25").pk)
    series.cursor = day("2026-03-11")
    actions.store_series(user=nadia, series=series)
    assert skipped() == ["02-25 moved", "03-04 moved"]


def test_a_next_date_set_by_hand_to_an_answered_one_does_not_silence_the_series(nadia):
    series = add(nadia, "FREQ=WEEKLY", "2026-02-25")
    generate(nadia, series)
    series.refresh_from_db()
    series.cursor = day("2026-02-25")
    actions.store_series(user=nadia, series=series)
    assert due_dates(nadia) == ["2026-03-04"]


def test_generate_all_catches_up_and_says_what_it_skipped(nadia, as_nadia):
    add(nadia, start="2026-02-22", name="Ferns"), add(nadia, "FREQ=WEEKLY")
    page = as_nadia.get("/")
    assert "earlier dates are skipped" in page.text
    sent = as_nadia.post(reverse("series:generate_all"), {"keys": page.context["keys"]})
    assert toast(sent) == "Generated 2 tasks. Skipped 10 dates of “Ferns”: 22 February – 3 March."
    assert [str(task.due_on) for task in Task.objects.all()] == ["2026-03-04"] * 2
    assert due_dates(nadia) == []


def test_generate_all_skips_no_month_of_the_rent(nadia):
    rent = add(nadia, "FREQ=MONTHLY", start="2026-02-01")
    actions.generate_all(user=nadia, keys=[key_of(nadia, rent)])
    assert (str(Task.objects.get().due_on), due_dates(nadia)) == ("2026-02-01", ["2026-03-01"])


def test_generate_all_skips_no_week_of_the_rent(nadia):
    rent = add(nadia, "FREQ=WEEKLY", start="2026-02-18", name="Lodger’s rent")
    actions.generate_all(user=nadia, keys=[key_of(nadia, rent)])
    assert (str(Task.objects.get().due_on), due_dates(nadia)) == ("2026-02-18", ["2026-02-25"])


def test_catching_up_on_years_gives_the_true_count_and_records_one_run(nadia, as_nadia):
    series = add(nadia, start="2018-01-01")
    before, count = everything(recorded_only=True), (nadia.today() - series.start_on).days
    outcome = actions.generate_occurrence(user=nadia, key=key_of(nadia, series), catch_up=True)
    assert f"skipped {count} earlier dates: 1 January 2018 – 3 March 2026" in outcome.message
    assert f"1 January 2018 – 3 March 2026 Skipped {count} dates" in page_text(as_nadia, series)
    assert Occurrence.objects.count() == 2
    undo_last(nadia)
    assert everything(recorded_only=True) == before


def test_no_date_within_a_run_is_asked_about_again(nadia):
    series = add(nadia, start="2018-01-01")
    ignore(nadia, series, catch_up=True)
    Series.objects.update(cursor="2020-06-01")
    assert due_dates(nadia) == []
    actions.move_series_on(user=nadia, series_id=series.pk)
    assert next_date(nadia, series) == "2026-03-05"


@pytest.mark.parametrize(
    ("rule", "due", "done", "following"),
    [
        ("FREQ=WEEKLY;INTERVAL=3;BYDAY=SA", "2026-12-26", "2026-12-29", "2027-01-23"),
        ("FREQ=WEEKLY;INTERVAL=3;BYDAY=SA", "2026-12-26", "2026-12-27", "2027-01-16"),
        ("FREQ=WEEKLY;INTERVAL=3;BYDAY=SA", "2026-12-26", "2026-12-24", "2027-01-16"),
        ("FREQ=WEEKLY;BYDAY=SA", "2026-12-26", "2026-12-24", "2027-01-02"),
        ("FREQ=WEEKLY;INTERVAL=2;BYDAY=MO,TH", "2026-12-28", "2026-12-28", "2027-01-11"),
        ("FREQ=MONTHLY;BYMONTHDAY=1", "2026-04-01", "2026-03-31", "2026-05-01"),
        ("FREQ=MONTHLY;INTERVAL=3;BYMONTHDAY=15", "2026-03-15", "2026-04-02", "2026-07-15"),
        ("FREQ=MONTHLY;INTERVAL=3;BYDAY=1SA", "2026-03-07", "2026-03-09", "2026-06-06"),
        ("FREQ=YEARLY;INTERVAL=2;BYMONTH=5;BYMONTHDAY=1", "2026-05-01", "2027-02-01", "2029-05-01"),
        ("FREQ=DAILY;INTERVAL=10;BYDAY=MO,TU,WE,TH,FR", "2026-03-04", "2026-03-04", "2026-03-16"),
    ],
)
def test_a_named_day_comes_about_one_interval_after_completion(
    nadia, clock, rule, due, done, following
):
    clock(f"{done} 12:00")
    series = add(nadia, rule, due, from_completion=True)
    finish_task(user=nadia, task_id=generate(nadia, series).pk)
    assert next_date(nadia, series) == following


def test_a_longer_interval_from_completion_names_the_date_that_was_owed(nadia, clock):
    series = add(nadia, "FREQ=WEEKLY", from_completion=True)
    finish_task(user=nadia, task_id=generate(nadia, series).pk)
    clock("2026-03-13 09:00")
    assert "11 March" in edit(nadia, series, rule="FREQ=MONTHLY")
    assert (skipped(), next_date(nadia, series)) == (["03-11 replaced"], "2026-04-04")


def test_upgrading_finds_the_day_of_a_pause_and_the_date_of_a_deferred_answer(nadia, clock):
    series = add(nadia, "FREQ=WEEKLY", "2026-02-11")
    defer(nadia, series, "2026-02-12")
    generate(nadia, series)
    actions.pause_series(user=nadia, series_id=series.pk)
    Series.objects.update(paused_on=None)
    Occurrence.objects.update(moved_from=None)
    clock("2026-03-13 09:00")
    migration = import_module("series_app.migrations.0004_date_pauses_and_deferrals")
    migration.date_pauses(apps, None)
    migration.date_deferrals(apps, None)
    assert Occurrence.objects.get().moved_from == day("2026-02-11")
    actions.resume_series(user=nadia, series_id=series.pk)
    assert asked(nadia, series, 4) == "02-18 02-25 03-04 03-18"
