"""A due series is one plain to-do, and a repeat that is made on a phone is a series."""

import re
from datetime import date, time, timedelta

import pytest

from assistant_site.core.errors import Stale
from assistant_site.core.models import HistoryEntry
from assistant_site.dashboard.actions import undo_entry
from series_app import actions
from series_app.detection import Key
from series_app.models import Occurrence, Series
from tasks_app.actions import edit_task
from tasks_app.models import Task
from tests.support.pages import undo_last
from tests.support.phones import ALARM, DONE, edited, parsed, todo

TODAY, NEXT_WEEK = date(2026, 3, 4), date(2026, 3, 11)


def on(day):
    return [f"{name};TZID=Europe/Berlin:2026{day}T180000" for name in ("DTSTART", "DUE")]


def tasks():
    return list(Task.objects.order_by("pk").values_list("due_on", "status"))


def cursor():
    return Series.objects.get().cursor


@pytest.fixture
def due(phone, nadia):
    actions.add_series(user=nadia, name="Bins", rule="FREQ=WEEKLY")
    return phone.only(phone.unlisted)


@pytest.fixture
def repeat(phone):
    path = phone.unlisted + "r.ics"
    phone.put(path, todo("r", "Plants", *on("0304"), "RRULE:FREQ=WEEKLY", ALARM))
    return path


def test_ticking_a_due_series_generates_and_finishes_it_once(phone, nadia, due):
    text = phone.get(due)
    assert "RRULE" not in text
    assert tasks() == []
    for _twice in range(2):
        phone.put(due, edited(text, **DONE))
    assert (tasks(), cursor()) == ([(TODAY, "done")], NEXT_WEEK)
    assert phone.only(phone.unlisted) == due
    undo_last(nadia)
    assert (tasks(), parsed(phone.get(due))["STATUS"]) == ([], "NEEDS-ACTION")


def test_a_chore_counts_from_the_tick_and_not_from_its_arrival(phone, nadia, time_machine):
    actions.add_series(user=nadia, name="Ferns", rule="FREQ=WEEKLY", from_completion=True)
    path = phone.only(phone.unlisted)
    time_machine.shift(timedelta(days=3))
    phone.edit(path, **DONE)
    time_machine.shift(timedelta(days=4))
    assert parsed(phone.get(next(iter(phone.etags(phone.unlisted)))))["DUE"].dt == NEXT_WEEK


def test_an_ended_repeat_that_a_stale_phone_puts_back_is_not_doubled_by_undo(phone, nadia, repeat):
    stale = phone.get(repeat)
    ending = actions.end_series(user=nadia, series_id=Series.objects.get().pk).entry
    phone.put(repeat, edited(stale, SUMMARY="Ferns"))
    with pytest.raises(Stale):
        undo_entry(user=nadia, entry_id=ending.pk)
    assert Series.objects.get(state="active").name == "Ferns"


def test_a_new_date_defers_it_and_its_alarm_goes_on_to_the_task(phone, nadia, due):
    phone.edit(due, "DUE;VALUE=DATE:20260306", ALARM)
    assert (tasks(), Series.objects.get().deferred_until) == ([], date(2026, 3, 6))
    assert parsed(phone.get(due))["DUE"].dt == date(2026, 3, 6)
    actions.generate_occurrence(user=nadia, key=Key(Series.objects.get().pk, date(2026, 3, 6)))
    assert phone.only(phone.unlisted) == due
    assert "BEGIN:VALARM" in phone.get(due)


@pytest.mark.parametrize("line", ["SUMMARY:Glass too", "DUE;VALUE=DATE:20260302", "DUE:None"])
def test_any_other_edit_generates_it(phone, due, line):
    phone.edit(due, line)
    assert (Task.objects.get().status, Series.objects.get().name) == ("open", "Bins")
    assert (line in phone.get(due)) == (line != "DUE:None")


def test_deleting_ignores_it_unless_it_comes_back_in_another_list(phone, home, due):
    text = phone.get(due)
    phone.delete(due)
    assert (Occurrence.objects.get().status, phone.etags(phone.unlisted)) == ("skipped", {})
    phone.put(phone.folder(home) + "b.ics", text)
    assert Occurrence.objects.get().task.task_list == home


def test_a_repeat_becomes_a_series_and_stays_one_todo(phone, repeat):
    series = Series.objects.get()
    assert (series.rule, series.cursor, series.due_time) == ("FREQ=WEEKLY", TODAY, time(18))
    assert (tasks(), phone.only(phone.unlisted)) == ([], repeat)
    assert parsed(phone.get(repeat))["RRULE"]["FREQ"] == ["WEEKLY"]


def by_moving_the_dates(phone, path, text):
    phone.put(path, edited(text, *on("0311")))


def by_completing_the_original(phone, path, text):
    phone.put(path, edited(text, **DONE))


def by_a_single_date(phone, path, text):
    lines = ["UID:r", "RECURRENCE-ID;TZID=Europe/Berlin:20260304T180000", "STATUS:COMPLETED"]
    single = "\r\n".join(["BEGIN:VTODO", *lines, "END:VTODO", "END:VCALENDAR"])
    phone.put(path, text.replace("END:VCALENDAR", single))


def by_a_copy_first(phone, path, text):
    phone.put(phone.unlisted + "c.ics", todo("c", "Plants", *on("0304"), "STATUS:COMPLETED"))
    by_moving_the_dates(phone, path, text)


def by_a_copy_last(phone, path, text):
    by_moving_the_dates(phone, path, text)
    phone.put(phone.unlisted + "c.ics", todo("c", "Plants", *on("0304"), "STATUS:COMPLETED"))


@pytest.mark.parametrize(
    "tick",
    [
        by_moving_the_dates,
        by_completing_the_original,
        by_a_single_date,
        by_a_copy_first,
        by_a_copy_last,
    ],
)
def test_each_apps_tick_finishes_one_date_even_if_it_is_sent_twice(phone, repeat, tick):
    text = phone.get(repeat)
    for _twice in range(2):
        tick(phone, repeat, text)
    assert (tasks(), cursor()) == ([(TODAY, "done")], NEXT_WEEK)
    served = parsed(phone.get(repeat))
    assert (served["DUE"].dt.date(), served["DUE"].dt.hour) == (NEXT_WEEK, 18)
    assert served.get("STATUS") != "COMPLETED"
    assert ("RRULE" in served, len(served.subcomponents)) == (True, 1)
    assert len(phone.etags(phone.unlisted)) == 2


def test_a_late_tick_that_jumps_to_the_next_date_to_come_catches_up(phone, repeat, time_machine):
    time_machine.shift(timedelta(days=15))
    phone.edit(repeat, *on("0325"))
    assert (len(tasks()), cursor()) == (1, date(2026, 3, 25))


def test_a_counted_repeat_counts_down_and_ends(phone):
    path = phone.unlisted + "r.ics"
    phone.put(path, todo("r", "Pills", *on("0304"), "RRULE:FREQ=DAILY;COUNT=2"))
    phone.edit(path, *on("0305"), RRULE="FREQ=DAILY;COUNT=1")
    assert "COUNT=1" in phone.get(path)
    phone.edit(path, **DONE)
    assert ([status for _day, status in tasks()], Series.objects.get().state) == (
        ["done"] * 2,
        "ended",
    )


@pytest.mark.parametrize("day", [date(2026, 3, 6), date(2026, 3, 2)])
def test_another_date_moves_the_repeat_without_a_task(phone, repeat, day):
    phone.edit(repeat, *on(f"{day:%m%d}"))
    assert (tasks(), cursor(), parsed(phone.get(repeat))["DUE"].dt.date()) == ([], day, day)


def test_a_repeat_is_edited_and_its_rule_changed_or_taken_away(phone, repeat):
    phone.edit(repeat, SUMMARY="Ferns", RRULE="FREQ=DAILY")
    assert Series.objects.values_list("name", "rule").get() == ("Ferns", "FREQ=DAILY")
    phone.edit(repeat, RRULE=None)
    assert (tasks(), Series.objects.get().state) == ([(TODAY, "open")], "ended")
    assert phone.only(phone.unlisted) == repeat


def test_deleting_a_repeat_ends_it_unless_it_comes_back_in_another_list(phone, home, repeat):
    text = phone.get(repeat)
    phone.delete(repeat)
    assert (Series.objects.get().state, phone.etags(phone.unlisted)) == ("ended", {})
    phone.put(phone.folder(home) + "r.ics", text)
    assert Series.objects.get(state="active", cursor=TODAY).task_list == home


def test_a_task_that_is_given_a_repeat_becomes_a_series_in_one_step(phone, nadia):
    path = phone.unlisted + "r.ics"
    phone.put(path, todo("r", "Plants", *on("0304")))
    Task.objects.update(assignee=nadia, remind_before=15, reminder_set_by=nadia)
    phone.edit(path, RRULE="FREQ=WEEKLY")
    assert Series.objects.values_list("assignee", "remind_before").get() == (nadia.pk, 15)
    assert (tasks(), cursor(), phone.only(phone.unlisted)) == ([], TODAY, path)
    assert str(HistoryEntry.objects.latest("pk")).startswith("Added the series")
    undo_last(nadia)
    assert (tasks(), Series.objects.count()) == ([(TODAY, "open")], 0)


def test_a_repeat_from_a_stale_phone_does_not_share_a_task_again(phone, nadia, home):
    path = phone.folder(home) + "r.ics"
    phone.put(path, todo("r", "Plants", *on("0304")))
    text = phone.get(path)
    edit_task(user=nadia, task_id=Task.objects.get().pk, task_list=None, notes="Private")
    phone.put(path, edited(text, RRULE="FREQ=WEEKLY"))
    assert Series.objects.values_list("task_list", "notes").get() == (None, "Private")


def test_taking_a_repeat_away_keeps_the_assignee_and_the_reminder(phone, tom, home):
    path = phone.folder(home) + "r.ics"
    phone.put(path, todo("r", "Plants", *on("0304"), "RRULE:FREQ=WEEKLY"))
    Series.objects.update(assignee=tom, remind_before=15, reminder_set_by=tom)
    phone.edit(path, RRULE=None)
    kept = Task.objects.values_list("assignee", "remind_before", "reminder_set_by").get()
    assert kept == (tom.pk, 15, tom.pk)


def test_an_hourly_rule_stays_as_text_on_a_task(phone):
    path = phone.unlisted + "r.ics"
    phone.put(path, todo("r", "Stretch", *on("0304"), "RRULE:FREQ=HOURLY"))
    assert (tasks(), Series.objects.count()) == ([(TODAY, "open")], 0)
    assert "RRULE:FREQ=HOURLY" in phone.get(path)


def test_an_alarm_at_a_fixed_time_follows_its_repeat_and_one_at_a_place_stays(phone, nadia):
    def tick(day):
        actions.finish_occurrence(user=nadia, key=Key(Series.objects.get().pk, day))

    def alarms():
        return re.findall(r"TRIGGER.*:(\w+)", phone.get(path))

    fixed, near = (
        ALARM.replace(":-PT15M", f";VALUE=DATE-TIME:{rest}")
        for rest in ("20260318T163000Z", "19760401T005545Z\nX-APPLE-PROXIMITY:ARRIVE")
    )
    path = phone.unlisted + "r.ics"
    phone.put(path, todo("r", "Plants", *on("0318"), "RRULE:FREQ=WEEKLY", fixed, near))
    tick(date(2026, 3, 18))
    assert alarms() == ["20260325T163000Z", "19760401T005545Z"]
    stale = phone.get(path)
    tick(date(2026, 3, 25))
    phone.put(path, edited(stale, SUMMARY="Ferns"))
    assert alarms() == ["20260401T153000Z", "19760401T005545Z"]  # The clocks have gone forward.
