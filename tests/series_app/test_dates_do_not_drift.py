"""What went wrong with repeating tasks in other tools, as their users reported it."""

import pytest
from django.core.exceptions import ValidationError
from django.urls import reverse

from series_app.rrule import WORKING_DAYS, Frequency, Repeat
from tasks_app.actions import finish_task
from tests.support.pages import run_json, undo_last
from tests.support.series import add, day, due_dates, generate, ignore, next_date

DAILY, WEEKLY, MONTHLY = (Repeat(frequency) for frequency in list(Frequency)[:3])
BERLIN, NEW_YORK, SYDNEY = "Europe/Berlin", "America/New_York", "Australia/Sydney"


@pytest.fixture
def living_in(nadia, clock):
    def settle(zone, now):
        nadia.time_zone = zone
        nadia.save()
        clock(now, zone)

    return settle


def series_of(user, rule, start):
    if isinstance(rule, str):
        return add(user, rule, start)
    return add(user, rule.text(day(start)), start, from_completion=rule.from_completion)


SEQUENCES = {
    "the 31st does not stick on the 28th": (MONTHLY, "2026-01-31", "02-28 03-31 04-30"),
    "a monthly bill does not creep": (MONTHLY, "2013-05-12", "06-12 07-12 08-12 09-12"),
    "the 31st skips no short month": (MONTHLY, "2026-03-31", "04-30"),
    "months are not seconds": (Repeat(Frequency.MONTHLY, 2), "2026-01-15", "03-15 05-15"),
    "plain and numbered weekdays mix": (
        "FREQ=MONTHLY;BYDAY=MO,-1WE",
        "2026-03-02",
        "03-09 03-16 03-23 03-25 03-30",
    ),
    "yearly on a month day is not monthly": ("FREQ=YEARLY;BYMONTHDAY=30", "2010-03-30", "03-30"),
}


@pytest.mark.parametrize(("rule", "start", "then"), SEQUENCES.values(), ids=SEQUENCES)
def test_the_dates_do_not_drift(nadia, rule, start, then):
    series = series_of(nadia, rule, start)
    assert str(generate(nadia, series).due_on) == start
    assert [f"{generate(nadia, series).due_on:%m-%d}" for _ in then.split()] == then.split()


def test_a_yearly_rule_from_words_always_names_its_month():
    assert "BYMONTH=3" in Repeat(Frequency.YEARLY).text(day("2010-03-30"))


@pytest.mark.parametrize(
    ("answer", "due", "today", "following"),
    [
        (generate, "2026-09-14", "2026-09-30", "2026-10-05"),
        (ignore, "2022-03-02", "2022-03-24", "2022-03-30"),
    ],
)
def test_catching_up_leaves_no_date_in_the_past(nadia, clock, answer, due, today, following):
    clock(f"{today} 12:00")
    series = series_of(nadia, WEEKLY, due)
    answer(nadia, series, catch_up=True)
    assert next_date(nadia, series) == following


def test_a_series_is_anchored_on_its_start_and_not_on_the_day_it_was_entered(nadia, clock):
    clock("2026-09-06 12:00")
    series = series_of(nadia, Repeat(Frequency.DAILY, 14), "2026-09-18")
    days = [f"{generate(nadia, series).due_on:%m-%d}" for _ in range(4)]
    assert days == ["09-18", "10-02", "10-16", "10-30"]


def test_undoing_a_completion_does_not_push_the_task_on(nadia, clock):
    clock("2022-01-03 12:00")
    series = series_of(nadia, Repeat(Frequency.DAILY, 2), "2022-01-03")
    task = generate(nadia, series)
    finish_task(user=nadia, task_id=task.pk)
    undo_last(nadia)
    task.refresh_from_db()
    assert (task.status, str(task.due_on)) == ("open", "2022-01-03")
    assert next_date(nadia, series) == "2022-01-05"


def test_a_zero_interval_is_refused_when_saved(nadia):
    with pytest.raises(ValidationError, match="INTERVAL"):
        add(nadia, "FREQ=DAILY;INTERVAL=0")


# The zone, the rule, the date that is due, when its task is done, and the next date.
COMPLETIONS = {
    "done a day early": (BERLIN, MONTHLY, "2023-04-01", "2023-03-31 12:00", "2023-05-01"),
    "the clocks go back": (BERLIN, WEEKLY, "2016-10-25", "2016-10-25 00:00", "2016-11-01"),
    "eleven days over a clock change": (
        *(BERLIN, Repeat(Frequency.DAILY, 11)),
        *("2014-10-24", "2014-10-24 00:00", "2014-11-04"),
    ),
    "an evening chore": (NEW_YORK, WEEKLY, "2025-09-22", "2025-09-22 20:30", "2025-09-29"),
    "done just before midnight": (
        *(NEW_YORK, Repeat(Frequency.DAILY, 2, from_completion=True)),
        *("2025-08-06", "2025-08-06 23:56", "2025-08-08"),
    ),
    "weekdays east of Greenwich": (
        *("Asia/Tokyo", Repeat(Frequency.WEEKLY, weekdays=WORKING_DAYS)),
        *("2026-08-28", "2026-08-28 08:00", "2026-08-31"),
    ),
    "the 15th at UTC+10": (SYDNEY, MONTHLY, "2026-07-15", "2026-07-22 08:00", "2026-08-15"),
    "daily from completion at UTC+13": (
        *("Pacific/Auckland", Repeat(Frequency.DAILY, from_completion=True)),
        *("2021-02-17", "2021-02-17 09:00", "2021-02-18"),
    ),
    "the eve of a clock change": (SYDNEY, DAILY, "2023-09-30", "2023-09-30 23:30", "2023-10-01"),
}


@pytest.mark.parametrize("case", COMPLETIONS.values(), ids=COMPLETIONS)
def test_the_next_date_is_a_day_of_the_owners_calendar(nadia, living_in, case):
    zone, rule, due, done_at, following = case
    living_in(zone, done_at)
    series = series_of(nadia, rule, due)
    finish_task(user=nadia, task_id=generate(nadia, series).pk)
    assert due_dates(nadia) == []
    living_in(zone, f"{following} 00:00")
    assert due_dates(nadia) == [following]


def test_west_of_greenwich_every_view_shows_the_same_date(nadia, living_in, client_of):
    living_in("America/Los_Angeles", "2026-01-05 22:00")
    series, client = series_of(nadia, MONTHLY, "2026-01-20"), client_of(nadia)
    for url in (reverse("series:index"), series.get_absolute_url()):
        assert "20 January" in client.get(url).text
    assert run_json("series", "list")[0]["next"] == "2026-01-20"
    assert "20 January" in client.get(generate(nadia, series).get_absolute_url()).text
    assert run_json("tasks", "list")[0]["due"] == "2026-01-20"
