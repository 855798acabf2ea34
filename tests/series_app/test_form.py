"""The form, on its page and in the admin."""

import re

import pytest
from django.urls import reverse

from series_app import actions
from series_app.forms import SeriesForm
from series_app.models import Series
from tests.support.pages import HTMX, toast, undo_last
from tests.support.series import add, due_dates, generate, next_date, page_of

pytestmark = pytest.mark.usefixtures("clock")
BASICS = {"name": "Bins", "start_on": "2026-03-04", "weight": "0", "state": "active"}
both_doors = pytest.mark.parametrize("door", ["series:add", "admin:series_app_series_add"])

RULES = {
    "FREQ=DAILY;INTERVAL=3": {"frequency": "DAILY", "interval": 3, "weekdays": [0]},
    "FREQ=WEEKLY;COUNT=6": {"frequency": "WEEKLY", "count": 6},
    "FREQ=WEEKLY;BYDAY=MO,FR;UNTIL=20261231": {
        "frequency": "WEEKLY",
        "weekdays": [0, 4],
        "until": "2026-12-31",
    },
    "FREQ=MONTHLY;BYMONTHDAY=4": {"frequency": "MONTHLY"},
    "FREQ=MONTHLY;BYMONTHDAY=-1": {"frequency": "MONTHLY", "falls_on": "last"},
    "FREQ=MONTHLY;BYMONTHDAY=28,29,30,31;BYSETPOS=-1": {
        "frequency": "MONTHLY",
        "falls_on": "day",
        "month_day": 31,
    },
    "FREQ=MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-1": {
        "frequency": "MONTHLY",
        "falls_on": "weekday",
        "nth": -1,
        "weekday": "working",
    },
    "FREQ=YEARLY;BYMONTH=5;BYDAY=2SU": {
        "frequency": "YEARLY",
        "month": 5,
        "falls_on": "weekday",
        "nth": 2,
        "weekday": 6,
    },
    "FREQ=MONTHLY": {"frequency": "MONTHLY", "from_completion": "on", "falls_on": "last"},
    "FREQ=MONTHLY;BYDAY=MO,-1WE": {"frequency": "DAILY", "rule": "FREQ=MONTHLY;BYDAY=MO,-1WE"},
}


def as_shown(user, series):
    form = SeriesForm(instance=series, user=user)
    return {field.name: field.value() for field in form if field.value() is not None}


@both_doors
@pytest.mark.parametrize(("rule", "choices"), RULES.items(), ids=RULES)
def test_the_choices_make_the_rule(as_nadia, door, rule, choices):
    as_nadia.post(reverse(door), {**BASICS, **choices})
    assert Series.objects.get().rule == rule


@pytest.mark.parametrize(("rule", "choices"), RULES.items(), ids=RULES)
def test_a_stored_rule_comes_back_as_the_choices_that_make_it(as_nadia, nadia, rule, choices):
    shown = as_shown(nadia, add(nadia, rule, from_completion="from_completion" in choices))
    assert shown["rule"] == choices.get("rule", "")
    as_nadia.post(reverse("series:add"), {**shown, "name": "Copy", "version": ""})
    assert Series.objects.get(name="Copy").rule == rule


@pytest.mark.parametrize(
    "rule",
    [
        "FREQ=MONTHLY",
        "FREQ=MONTHLY;BYMONTHDAY=31",
        "FREQ=MONTHLY;BYMONTHDAY=-3",
        "FREQ=MONTHLY;BYDAY=-2MO",
        "FREQ=DAILY;BYDAY=MO",
        "FREQ=WEEKLY;INTERVAL=2;BYDAY=SU,TU;WKST=SU",
    ],
)
def test_renaming_a_series_leaves_its_rule_as_it_was(as_nadia, nadia, rule):
    series = add(nadia, rule)
    url = reverse("series:edit", args=[series.pk])
    as_nadia.post(url, {**as_shown(nadia, series), "name": "Renamed"})
    assert Series.objects.get(name="Renamed").rule == rule


@both_doors
@pytest.mark.parametrize(
    ("typed", "culprit"),
    [
        ({"name": ""}, "name"),
        ({"start_on": "2026-02-30"}, "start_on"),
        ({"start_on": "0026-02-03"}, "start_on"),
        ({"frequency": ""}, "frequency"),
        ({"interval": "0"}, "interval"),
        ({"until": "2026-03-03"}, "until"),
        ({"until": "2027-01-01", "count": 3}, "count"),
        ({"frequency": "MONTHLY", "falls_on": "day"}, "month_day"),
        ({"rule": "FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=30"}, "rule"),
        ({"rule": "x" * 600}, "rule"),
        ({"lead_days": 400}, "lead_days"),
    ],
)
def test_bad_input_is_explained_beside_its_field_and_kept(as_nadia, door, typed, culprit):
    data = {**BASICS, "frequency": "DAILY", "notes": "Blue lid", **typed}
    page = as_nadia.post(reverse(door), data)
    assert re.findall(r'class="errorlist" id="id_(\w+)_error"', page.text) == [culprit]
    assert "Blue lid" in page.text
    assert not Series.objects.exists()


def test_the_day_of_a_weekly_series_is_ticked_so_that_another_adds_to_it(as_nadia, nadia):
    series = add(nadia, "FREQ=WEEKLY;INTERVAL=2", "2026-03-03")
    url = reverse("series:edit", args=[series.pk])
    ticked = re.findall(r'name="weekdays" value="(\d)"[^>]* checked', as_nadia.get(url).text)
    as_nadia.post(url, {**as_shown(nadia, series), "weekdays": [*ticked, 4]})
    assert Series.objects.get().rule == "FREQ=WEEKLY;INTERVAL=2;BYDAY=TU,FR"


@both_doors
@pytest.mark.parametrize(
    ("choices", "first"),
    [
        ({"frequency": "WEEKLY", "weekdays": [1]}, "2026-03-10"),
        ({"frequency": "MONTHLY", "falls_on": "day", "month_day": 1}, "2026-04-01"),
        ({"frequency": "YEARLY", "month": 2}, "2027-02-04"),
        ({"rule": "FREQ=WEEKLY;INTERVAL=2;BYDAY=TU"}, "2026-03-17"),
    ],
)
def test_choices_begin_on_their_coming_day_and_text_as_the_rfc_says(
    as_nadia, nadia, door, choices, first
):
    as_nadia.post(reverse(door), {**BASICS, "interval": 2, **choices})
    assert next_date(nadia, Series.objects.get()) == first


def test_editing_a_stored_fortnightly_series_keeps_its_weeks(as_nadia, nadia):
    series = add(nadia, "FREQ=WEEKLY;INTERVAL=2;BYDAY=TU")
    url = reverse("series:edit", args=[series.pk])
    as_nadia.post(url, {**as_shown(nadia, series), "until": "2027-01-01"})
    assert "UNTIL" in Series.objects.get().rule
    assert next_date(nadia, series) == "2026-03-17"


def previewed(page):
    return re.findall(r'<time datetime="2026-([\d-]+)"', page.text)


def test_the_preview_gives_the_words_and_five_dates_or_the_fault(as_nadia):
    typed = {"start_on": "2026-01-31", "frequency": "MONTHLY"}
    page = as_nadia.get(reverse("series:preview"), typed, headers=HTMX)
    assert "Every month on the 31st, or the last day of a shorter month" in page.text
    assert previewed(page) == ["01-31", "02-28", "03-31", "04-30", "05-31"]
    assert "BYHOUR" in as_nadia.get(reverse("series:preview"), {**typed, "rule": "BYHOUR=9"}).text


@pytest.mark.parametrize("name", ["series:edit", "admin:series_app_series_change"])
def test_the_form_of_a_stored_series_previews_from_its_cursor(as_nadia, nadia, name):
    series = add(nadia, "FREQ=WEEKLY;COUNT=3")
    generate(nadia, series)
    page = as_nadia.get(reverse(name, args=[series.pk]))
    assert "Every week on Wednesday, 3 times" in page.text
    assert previewed(page) == ["03-11", "03-18"]


def test_what_the_admin_adds_is_due_at_once_and_can_be_undone(as_nadia, nadia):
    as_nadia.post(reverse("admin:series_app_series_add"), {**BASICS, "rule": "FREQ=DAILY"})
    assert due_dates(nadia) == ["2026-03-04"]
    undo_last(nadia)
    assert not Series.objects.exists()


def test_resuming_in_the_admin_accounts_for_the_pause_too(as_nadia, nadia, clock):
    series = add(nadia, "FREQ=WEEKLY", "2026-03-02")
    actions.pause_series(user=nadia, series_id=series.pk)
    clock("2026-03-10 09:00")
    series.refresh_from_db()
    url = reverse("admin:series_app_series_change", args=[series.pk])
    page = as_nadia.post(url, {**as_shown(nadia, series), "state": "active"}, follow=True)
    assert "paused): 9 March. 1 date is still owed. Next date: 2 March" in page.text


def test_the_admin_takes_a_next_date_unless_it_is_impossible(as_nadia, nadia):
    series = add(nadia)
    url, shown = (
        reverse("admin:series_app_series_change", args=[series.pk]),
        as_shown(nadia, series),
    )
    refused = as_nadia.post(url, {**shown, "state": "active", "cursor": "2020-01-01"})
    assert "before the start date" in refused.text
    as_nadia.post(url, {**shown, "state": "active", "cursor": "2026-06-01"})
    assert next_date(nadia, series) == "2026-06-01"


def test_the_admin_pauses_several_as_one_action(as_nadia, nadia):
    data = {"action": "pause", "_selected_action": [add(nadia).pk, add(nadia).pk]}
    sent = as_nadia.post(reverse("admin:series_app_series_changelist"), data)
    assert (toast(sent), due_dates(nadia)) == ("Changed 2 series", [])
    undo_last(nadia)
    assert len(due_dates(nadia)) == 2


def test_ending_several_in_the_admin_names_the_dates_that_were_owed(as_nadia, nadia):
    owing, clear = add(nadia, start="2026-03-03"), add(nadia, start="2026-04-01")
    data = {"action": "end", "_selected_action": [owing.pk, clear.pk]}
    sent = as_nadia.post(reverse("admin:series_app_series_changelist"), data)
    assert toast(sent) == "Changed 2 series. Skipped 2 dates of “Bins”: 3 March, 4 March."


def test_the_season_is_folded_away_unless_it_is_set(as_nadia, nadia):
    def is_shown(series):
        page = page_of(as_nadia, reverse("series:edit", args=[series.pk]))
        return bool(page.xpath("//details[@open]//*[@name='season_from']"))

    assert not is_shown(add(nadia))
    assert is_shown(add(nadia, season_from=4, season_to=10))
