import random
from datetime import timedelta

import pytest
from django.core.exceptions import ValidationError
from django.urls import reverse

from series_app import actions, queries
from series_app.away.actions import cancel_absence, come_back, set_absence
from series_app.away.queries import Wish, late_tasks
from series_app.duty import Choice
from series_app.models import Absence, Arrangement, Taker
from tasks_app.actions import add_task, share_list
from tasks_app.models import Task
from tests.support.pages import everything, run, toast, undo_last
from tests.support.series import (
    add,
    away,
    day,
    due_dates,
    due_text,
    generate,
    is_away,
    next_date,
    page_of,
    submit,
)

pytestmark = pytest.mark.usefixtures("clock")
TRIP = ("2026-03-11", "2026-03-18")


def test_the_preview_fills_in_sensible_choices_and_writes_nothing(nadia, as_nadia, flat):
    add(nadia, name="Dishes")
    add(nadia, "FREQ=DAILY;INTERVAL=3", name="Ferns", from_completion=True)
    add(nadia, name="Take the pills")
    add(nadia, "FREQ=WEEKLY", name="Rent")
    add(nadia, "FREQ=YEARLY", "2026-03-15", "Parking permit")
    add(nadia, "FREQ=WEEKLY", name="Bins", task_list=flat)
    add(nadia, "FREQ=MONTHLY", name="Not then")
    before = everything(recorded_only=True)
    form = page_of(as_nadia, "/series/away/", first_on=TRIP[0], last_on=TRIP[1]).get_element_by_id(
        "away"
    )
    assert {one.label.text: one.value for one in form.xpath(".//select")} == {
        "Dishes": "skip",
        "Ferns": "skip",
        "Bins": "hand",
        "Take the pills": "keep",
        "Rent": "keep",
        "Parking permit": "keep",
    }
    assert everything(recorded_only=True) == before
    assert toast(submit(as_nadia, form)) == "Away from 11 March to 18 March"
    assert [is_away(nadia, day(f"2026-03-{n}")) for n in (10, 11, 18, 19)] == [0, 1, 1, 0]
    undo_last(nadia)
    assert everything(recorded_only=True) == before


def test_days_whose_series_were_not_shown_are_previewed_first(nadia, as_nadia):
    add(nadia)
    response = as_nadia.post("/series/away/", {"first_on": TRIP[0], "last_on": TRIP[1]})
    assert "8 dates" in response.text
    assert not Absence.objects.exists()


@pytest.mark.parametrize(
    ("first", "last", "why"),
    [
        ("2026-04-09", "2026-04-02", "comes before the first"),
        ("2026-04-01", "2027-06-01", "a year at most"),
        ("2026-03-18", "2026-03-20", "already away"),
    ],
)
def test_impossible_days_are_refused(nadia, as_nadia, first, last, why):
    away(nadia, *TRIP)
    response = as_nadia.post("/series/away/", {"first_on": first, "last_on": last})
    assert (response.status_code, why in response.text) == (422, True)


def test_a_shared_chore_is_skipped_only_while_nobody_is_at_home(nadia, tom, sam, flat):
    series = add(nadia, start=TRIP[0], task_list=flat)
    away(nadia, *TRIP, {series.pk: Wish(Choice.SKIP)})
    away(sam, *TRIP)
    assert next_date(tom, series) == "2026-03-11"
    toms = away(tom, "2026-03-09", "2026-03-13")
    assert next_date(tom, series) == "2026-03-14"
    cancel_absence(user=tom, absence_id=toms.pk)
    assert next_date(tom, series) == "2026-03-11"


def test_a_handover_lasts_for_the_absence_and_the_sharing(nadia, tom, sam, flat, client_of, clock):
    series = add(nadia, start=TRIP[0], task_list=flat, assignee=nadia)
    away(nadia, *TRIP, {series.pk: Wish(Choice.HAND_OVER, tom.pk)})
    clock("2026-03-12 09:00")
    assert (due_dates(nadia), due_dates(sam)) == ([], [])
    assert "Handed over by nadia" in due_text(client_of(tom))
    assert generate(tom, series).assignee == tom
    share_list(user=nadia, list_id=flat.pk, members=[sam])
    assert (due_dates(nadia), due_dates(sam)) == ([], ["2026-03-12"])
    clock("2026-03-19 09:00")
    assert (due_dates(nadia), due_dates(sam)) == (["2026-03-12"], [])


def test_a_handed_over_chore_is_skipped_when_the_others_leave_too(nadia, tom, sam, flat):
    series = add(nadia, start=TRIP[0], task_list=flat, assignee=nadia)
    away(sam, *TRIP)
    away(nadia, *TRIP)
    assert next_date(nadia, series) == "2026-03-11"
    away(tom, *TRIP)
    assert next_date(nadia, series) == "2026-03-19"


def test_nothing_is_handed_over_to_someone_who_cannot_see_it(nadia, tom):
    with pytest.raises(ValidationError, match="shares its list"):
        away(nadia, *TRIP, {add(nadia).pk: Wish(Choice.HAND_OVER, tom.pk)})
    assert not Absence.objects.exists()


def test_counted_from_completion_a_skipped_chore_asks_on_the_day_back(nadia, clock):
    series = add(nadia, "FREQ=DAILY;INTERVAL=3", "2026-03-12", from_completion=True)
    absence = away(nadia, *TRIP)
    assert next_date(nadia, series) == "2026-03-19"
    clock("2026-03-15 09:00")
    come_back(user=nadia, absence_id=absence.pk)
    assert generate(nadia, series).due_on == day("2026-03-15")


@pytest.mark.parametrize("seed", range(6))
def test_away_loses_and_doubles_no_date(nadia, clock, seed):
    """Whatever is changed, cancelled or undone, each date is either asked about or spent away."""
    chance, step = random.Random(seed), timedelta(seed % 3 + 1)
    series = add(nadia, f"FREQ=DAILY;INTERVAL={step.days}")
    days, spent_away = [nadia.today() + timedelta(offset) for offset in range(30)], set()
    for today in days:
        clock(f"{today} 09:00")
        absence, move = Absence.objects.filter(last_on__gte=today).first(), chance.random()
        begun = absence and absence.first_on < today
        if move < 0.4:
            first_on = absence.first_on if begun else today + timedelta(chance.randrange(4))
            last_on = max(first_on, today) + timedelta(chance.randrange(5))
            saved = set_absence(
                user=nadia, first_on=first_on, last_on=last_on, absence_id=absence and absence.pk
            )
            if move < 0.1 and saved.entry:
                undo_last(nadia)
        elif move < 0.55 and absence:
            (come_back if begun else cancel_absence)(user=nadia, absence_id=absence.pk)
        elif move < 0.7 and not is_away(nadia, today):
            actions.edit_series(user=nadia, series_id=series.pk, notes=str(today))
        if is_away(nadia, today):
            spent_away.add(today)
        while due_dates(nadia) and (chance.random() < 0.7 or today == days[-1]):
            generate(nadia, series)
    ruled = days[:: step.days]
    assert sorted(Task.objects.values_list("due_on", flat=True)) == [
        one for one in ruled if one not in spent_away
    ]
    ledger = queries.standing_of(nadia, series.pk).taken.entries
    assert sorted(one.due_on for one in ledger if one.due_on <= days[-1]) == ruled


@pytest.mark.parametrize("announced", [False, True])
def test_ten_days_with_15_series_are_cleared_in_two_taps_and_one_undo(
    nadia, as_nadia, clock, announced
):
    rules = ["FREQ=DAILY", "FREQ=DAILY;INTERVAL=3", "FREQ=WEEKLY", "FREQ=MONTHLY"]
    for number in range(14):
        add(nadia, rules[number % 4], "2026-03-06", f"Chore {number}", from_completion=number == 5)
    add(nadia, "FREQ=WEEKLY", "2026-03-06", "Rent")
    add_task(user=nadia, text="Post the form", due_on=day("2026-03-08"))
    if announced:
        away(nadia, "2026-03-05", "2026-03-14")
    clock("2026-03-15 09:00")
    before = everything(recorded_only=True)
    [link] = page_of(as_nadia).xpath("//*[@id='review-notice']//a/@href")
    form = page_of(as_nadia, link).get_element_by_id("review")  # The first tap.
    assert submit(as_nadia, form).url == "/"  # The second.
    assert due_dates(nadia) == []
    assert not page_of(as_nadia).xpath("//*[@id='review-notice']")
    rent = Task.objects.filter(text="Rent").order_by("due_on")
    assert [str(task.due_on) for task in rent] == ["2026-03-06", "2026-03-13"]
    assert not late_tasks(nadia).filter(text__in=["Post the form", "Chore 0", "Chore 2"]).exists()
    count = Task.objects.count()
    submit(as_nadia, form, once="another tab")
    assert Task.objects.count() == count
    undo_last(nadia)
    assert everything(recorded_only=True) == before


def test_turns_and_absences_come_back_from_an_export(nadia, tom, flat, tmp_path):
    series = add(nadia, task_list=flat, turns="order", takers=[tom, nadia])
    away(nadia, *TRIP)
    run("export", tmp_path / "all.json", "--user", "nadia")
    series.delete()
    Absence.objects.all().delete()
    for _ in range(2):
        run("import", tmp_path / "all.json", "--user", "nadia")
        assert [taker.member for taker in Taker.objects.all()] == [tom, nadia]
        assert Arrangement.objects.get(absence__first_on=TRIP[0]).choice == "hand"
    tom.delete()
    assert "tom is no member here" in run("import", tmp_path / "all.json", "--user", "sam")


def test_an_absence_typed_into_the_admin_gets_the_suggested_choices(nadia, as_nadia):
    series = add(nadia, start=TRIP[0])
    days = {"first_on": TRIP[0], "last_on": TRIP[1]}
    assert as_nadia.post("/admin/series_app/absence/add/", days).status_code == 302
    assert next_date(nadia, series) == "2026-03-19"
    assert "already away" in as_nadia.post("/admin/series_app/absence/add/", days).text


def test_tasks_that_fall_due_are_handed_over_or_put_off_with_one_undo(nadia, as_nadia, tom, flat):
    def task(text, **fields):
        return add_task(user=nadia, text=text, due_on=day("2026-03-12"), **fields).subject

    van, slip = task("Van", task_list=flat, assignee=nadia), task("Slip")
    task("Gift")
    add_task(user=nadia, text="Keys", parent=van, assignee=nadia)
    before = everything(recorded_only=True)
    sent = {"first_on": TRIP[0], "last_on": TRIP[1], f"task-{van.pk}": tom.pk}
    as_nadia.post("/series/away/", sent | {f"task-{slip.pk}": tom.pk})  # Tom cannot see the slip.
    assert everything(recorded_only=True) == before
    as_nadia.post("/series/away/", sent | {f"task-{slip.pk}": "back"})
    assert {one.text: (one.assignee, one.due_on) for one in Task.objects.all()} == {
        "Van": (tom, day("2026-03-12")),
        "Keys": (tom, None),
        "Slip": (None, day("2026-03-19")),
        "Gift": (None, day("2026-03-12")),
    }
    undo_last(nadia)
    assert everything(recorded_only=True) == before


def test_a_chore_added_before_leaving_is_skipped_unless_it_begins_on_the_trip(nadia):
    away(nadia, *TRIP)
    added = actions.add_series(user=nadia, name="Dishes", rule="FREQ=DAILY")
    assert added.message.endswith("It is skipped while you are away.")
    add(nadia, name="Take the pills"), add(nadia, start=TRIP[0], name="Sun cream")
    coming = queries.coming_between(nadia, day(TRIP[1]), day(TRIP[1]))
    assert [one.series.name for one in coming] == ["Take the pills", "Sun cream"]


def test_upcoming_shows_a_paused_series_from_the_end_of_its_pause(nadia, as_nadia):
    series = add(nadia, "FREQ=WEEKLY")
    actions.pause_series(user=nadia, series_id=series.pk, until=day("2026-03-20"))
    shown = [one.date for one in as_nadia.get("/upcoming/").context["days"] if one.entries]
    assert shown == [day("2026-03-25"), day("2026-04-01")]
    assert series.name in as_nadia.get("/upcoming/day/", {"on": "2026-03-25"}).text


@pytest.mark.parametrize("is_named", [True, False])
def test_whoever_hands_a_series_over_reads_to_whom(nadia, as_nadia, tom, flat, is_named):
    series = add(nadia, start=TRIP[0], task_list=flat)
    away(nadia, *TRIP, {series.pk: Wish(Choice.HAND_OVER, tom.pk if is_named else None)})
    whom = "tom" if is_named else "anyone at home"
    assert f"Handed over to {whom}" in as_nadia.get("/series/").text


def test_an_absence_across_the_new_year_names_both_years(nadia, as_nadia):
    days = {"first_on": "2026-12-31", "last_on": "2027-01-07"}
    said = set_absence(user=nadia, **{name: day(text) for name, text in days.items()}).message
    assert said == "Away from 31 December 2026 to 7 January 2027"
    assert "31 December 2026 – 7 January 2027" in as_nadia.get("/series/away/").text
    preview = as_nadia.post(
        reverse("today:preview"), {"text": "away from 30 December to 2 January"}
    )
    assert "from 30 December 2026 to 2 January 2027" in preview.text
