"""The clock starts on Monday, 4 January, at 06:30 in Berlin."""

from datetime import UTC, date, datetime, time, timedelta
from itertools import count
from types import SimpleNamespace
from zoneinfo import ZoneInfo

import jwt
import pytest
from django.test import Client
from hypothesis import given
from hypothesis import strategies as st

from assistant_site.core import posting
from assistant_site.core.models import HistoryEntry, PrivateAddress, User
from assistant_site.dashboard.actions import erase_entry
from assistant_site.notifications import channels, jobs, push, services, timing
from assistant_site.notifications.models import Channel, Snooze
from series_app import actions as series_actions
from series_app.away.actions import set_absence
from series_app.away.queries import Wish
from series_app.detection import Key
from series_app.duty import Choice
from series_app.models import Absence
from tasks_app import actions
from tasks_app.models import Task
from tests.support.notifying import after
from tests.support.pages import everything, toast, undo_last

PAGE = "/settings/reminders/"
MONDAY = date(2027, 1, 4)


@pytest.fixture
def inbox(clock, as_nadia, phone):
    """What reaches Nadia, who has asked for reminders at a task's time and for assignments."""
    as_nadia.post(f"{PAGE}browser/", {"subscription": phone.subscription})
    prefer(as_nadia)
    after(clock, minutes=1)
    return phone.messages


@pytest.fixture
def home(nadia, tom):
    return actions.add_list(user=tom, name="Home", members=[nadia]).subject


def prefer(client, **changes):
    return client.post(PAGE, {"remind_before": 0, "hears_of_assignments": "on", **changes})


def add(user, text="Dentist", at=time(7), **fields):
    fields = {"due_on": MONDAY, "due_time": at, **fields}
    return actions.add_task(user=user, text=text, **fields).subject


def add_bins(user, **fields):
    fields = {"rule": "FREQ=DAILY", "start_on": MONDAY, "due_time": time(7), **fields}
    return series_actions.add_series(user=user, name="Bins", **fields).subject


def press(message, label):
    [path] = [each["action"] for each in message["actions"] if each["title"] == label]
    return Client(enforce_csrf_checks=True).post(path)


def bodies(inbox):
    return [message["body"] for message in inbox]


def test_it_comes_once_at_the_chosen_while_before(inbox, clock, nadia, phone):
    task = add(nadia, "Dentist <b>", remind_before=15)
    add(nadia, "Silent", remind_before=-1)
    add(nadia, "All day", at=None)
    after(clock, minutes=13)
    assert inbox == []
    for _ in range(4):
        after(clock, minutes=1)
        assert bodies(inbox) == ["Dentist <b>"]
    after(clock, hours=9)
    [sent] = inbox
    assert (sent["title"], sent["data"]) == ("Reminder: today, 07:00", task.get_absolute_url())
    token, key = phone.headers["Authorization"].removeprefix("vapid t=").split(", k=")
    assert key == push.public_key()
    assert jwt.decode(token, push._key().public_key(), ["ES256"], audience="http://127.0.0.1")
    assert "private-endpoint" not in str(everything())


def test_one_who_has_not_asked_gets_only_their_own(inbox, clock, as_nadia, nadia, tom, home):
    as_nadia.post(PAGE, {})
    add(nadia, "Timed")
    add(tom, "Tom asked", task_list=home, remind_before=0)
    add(tom, "Given", task_list=home, assignee=nadia)
    asked = add(tom, "She asked", task_list=home, at=None)
    actions.edit_task(user=nadia, task_id=asked.pk, remind_before=60)
    after(clock, hours=2)
    assert bodies(inbox) == ["She asked"]


@pytest.mark.parametrize("change", ["done", "dropped", "deleted", "moved", "unshared", "given"])
@pytest.mark.parametrize("minutes", [5, 40], ids=["before", "while held"])
def test_none_comes_for_what_has_changed(inbox, clock, as_nadia, tom, home, change, minutes):
    prefer(as_nadia, quiet_from="22:00", quiet_until="08:00")
    task = {"user": tom, "task_id": add(tom, task_list=home).pk}
    after(clock, minutes=minutes)
    {
        "done": lambda: actions.finish_task(**task),
        "dropped": lambda: actions.drop_task(**task),
        "deleted": lambda: actions.delete_tasks(user=tom, task_ids=[task["task_id"]]),
        "moved": lambda: actions.edit_task(**task, due_time=time(12)),
        "unshared": lambda: actions.share_list(user=tom, list_id=home.pk, members=[]),
        "given": lambda: actions.edit_task(**task, assignee=tom),
    }[change]()
    after(clock, hours=2)
    assert inbox == []
    after(clock, hours=4)
    assert len(inbox) == (change == "moved")


def test_a_past_time_is_silent_and_a_past_lead_comes_at_the_time(inbox, clock, nadia):
    clock.shift(timedelta(minutes=19))
    add(nadia, "Past", at=time(6, 40))
    add(nadia, "Soon", remind_before=15)
    after(clock, minutes=9)
    assert inbox == []
    after(clock, minutes=1)
    assert bodies(inbox) == ["Soon"]


def test_those_missed_while_off_come_as_one(inbox, clock, nadia):
    add_bins(nadia)
    for number in range(20):
        add(nadia, f"{number} {'ж' * 200}", at=time(8, number))
    after(clock, days=3)
    assert [message["title"] for message in inbox] == ["21 reminders"]
    assert not Channel.objects.get().failed_at


def test_quiet_hours_hold_it_across_midnight(inbox, clock, as_nadia, nadia):
    assert "both ends" in prefer(as_nadia, quiet_from="22:00").text
    prefer(as_nadia, quiet_from="22:00", quiet_until="07:00")
    add(nadia, at=time(23))
    for _ in range(24):
        after(clock, hours=1)
    assert inbox == []
    after(clock, minutes=29)
    assert bodies(inbox) == ["Dentist"]


@pytest.mark.parametrize("day", [date(2027, 3, 28), date(2027, 10, 31)])
def test_an_hour_that_the_clocks_skip_or_repeat_comes_once(inbox, clock, nadia, day):
    add(nadia, due_on=day, at=time(2, 30))
    clock.move_to(datetime.combine(day, time(0), UTC))
    for _ in range(8):
        after(clock, minutes=20)
    assert len(inbox) == 1


def test_a_clock_that_is_put_back_repeats_none_and_loses_none(inbox, clock, nadia):
    add(nadia)
    after(clock, minutes=29)
    after(clock, minutes=-20)
    add(nadia, "Later", at=time(6, 50))
    for _ in range(3):
        after(clock, minutes=10)
    assert bodies(inbox) == ["Dentist", "Later"]


def test_a_series_reminds_once_for_each_date_whether_generated_or_not(inbox, clock, nadia):
    bins = add_bins(nadia, remind_before=10)
    after(clock, minutes=19)
    series_actions.generate_occurrence(user=nadia, key=Key(bins.pk, MONDAY))
    after(clock, minutes=10)
    assert len(inbox) == 1
    press(inbox[0], "Done")
    after(clock, days=1)
    for _ in range(2):
        assert press(inbox[1], "Done").status_code == 200
    assert list(Task.objects.values_list("status", "remind_before")) == [("done", 10)] * 2


def test_a_turn_reminds_only_the_one_whose_it_is(inbox, clock, as_nadia, nadia, tom, home):
    bins = add_bins(nadia, task_list=home, turns="order", takers=[tom, nadia])
    after(clock, hours=1)
    assert inbox == []
    series_actions.finish_occurrence(user=tom, key=Key(bins.pk, MONDAY))
    after(clock, days=1)
    assert bodies(inbox) == ["Bins"]


def test_while_away_only_ones_own_things_remind(inbox, clock, nadia, tom, home):
    Absence.objects.create(owner=nadia, first_on=MONDAY, last_on=MONDAY)
    add_bins(tom, task_list=home)
    add(nadia, "Pills")
    after(clock, hours=1)
    assert bodies(inbox) == ["Pills"]


@pytest.mark.parametrize("is_named", [True, False])
def test_a_handover_is_told_and_brings_its_reminder(
    inbox, clock, as_nadia, nadia, tom, home, is_named
):
    prefer(as_nadia, remind_before="")
    bins = add_bins(tom, task_list=home, assignee=tom, remind_before=0)
    wishes = {bins.pk: Wish(Choice.HAND_OVER, nadia.pk if is_named else None)}
    set_absence(user=tom, first_on=MONDAY, last_on=MONDAY, wishes=wishes)
    after(clock, minutes=1)
    after(clock, hours=1)
    assert bodies(inbox) == ["• Bins\nFrom tom", "Bins"]
    assert press(inbox[1], "Done").status_code == 200
    assert Task.objects.get().closed_by == nadia
    after(clock, days=1)
    assert len(inbox) == 2


def test_only_what_reaches_a_member_is_told_to_them(inbox, clock, nadia, tom, home):
    his = actions.add_list(user=tom, name="Shed", members=[User.objects.create_user("sam")]).subject
    add_bins(tom, task_list=his, due_time=None)
    set_absence(user=tom, first_on=MONDAY, last_on=MONDAY)
    private = add(tom, "Boiler", at=None)
    actions.edit_task(user=tom, task_id=private.pk, task_list=home, assignee=nadia)
    after(clock, minutes=1)
    assert bodies(inbox) == ["• Boiler (today)\nFrom tom"]


def test_the_first_date_after_a_pause_reminds_ahead(inbox, clock, nadia):
    bins = add_bins(nadia, rule="FREQ=WEEKLY;BYDAY=TU", remind_before=24 * 60)
    series_actions.pause_series(user=nadia, series_id=bins.pk, until=date(2027, 1, 5))
    after(clock, hours=1)
    assert [sent["title"] for sent in inbox] == ["Reminder: tomorrow, 07:00"]


def test_an_unanswered_push_is_sent_again_in_its_own_place(inbox, clock, nadia, monkeypatch):
    def post_unanswered(*args, **kwargs):
        post(*args, **kwargs)
        raise posting.TooSlow

    post = posting.post
    monkeypatch.setattr(posting, "post", post_unanswered)
    task = add(nadia)
    for _ in range(8):
        after(clock, hours=1)
    assert [sent["tag"] for sent in inbox] == [f"task:{task.pk}"] * 6


def test_what_a_service_left_unanswered_is_repeated_once_and_again_when_it_is_back(
    clock, nadia, service, monkeypatch
):
    channels.add_address(user=nadia, address=service.address)
    add(nadia, "Pills", remind_before=0)
    add(nadia, "Lunch", at=time(12), remind_before=0)
    # By this clock every request takes a minute, so a failure counts as silence.
    monkeypatch.setattr(services, "time", SimpleNamespace(monotonic=count(step=60).__next__))
    service.status = 500
    for _ in range(4):
        after(clock, hours=1)
    service.status = 200
    for _ in range(4):
        after(clock, hours=1)
    again = "Pills\nThis may have reached you already."
    assert [sent["message"] for sent in service.messages] == ["Pills", again, "Lunch", again]


def test_being_assigned_is_told_unless_by_oneself_or_undone(inbox, clock, nadia, tom, home):
    add(nadia, "Mine", at=None, task_list=home, assignee=nadia)
    add(tom, "A slip", at=None, task_list=home, assignee=nadia)
    undo_last(tom)
    task = add(tom, "Boiler", at=None, task_list=home, assignee=nadia)
    after(clock, minutes=1)
    actions.edit_task(user=tom, task_id=task.pk, weight=2)
    after(clock, minutes=1)
    add_bins(tom, task_list=home, turns="order", takers=[tom, nadia], due_time=None)
    after(clock, minutes=1)
    assert bodies(inbox) == ["• Boiler (today)\nFrom tom", "• Bins\nFrom tom"]


def test_done_does_that_once_and_can_be_undone(inbox, clock, client, nadia):
    add(nadia)
    after(clock, hours=1)
    path, entries = inbox[0]["actions"][0]["action"], HistoryEntry.objects.count()
    assert client.get(path).status_code == 405
    assert client.post(f"{path[:-2]}/").status_code == 410
    assert press(inbox[0], "Done").text == "Completed “Dentist”"
    assert "Nothing changed" in press(inbox[0], "Done").text
    assert HistoryEntry.objects.count() == entries + 1
    undo_last(nadia)
    assert Task.objects.get().status == "open"


@pytest.mark.parametrize("end", ["expired", "unshared", "disabled", "removed", "id reused"])
def test_a_button_dies(inbox, clock, tom, home, end):
    add(tom, task_list=home)
    after(clock, hours=1)
    {
        "expired": lambda: clock.shift(timedelta(days=4)),
        "unshared": lambda: actions.share_list(user=tom, list_id=home.pk, members=[]),
        "disabled": lambda: User.objects.update(is_active=False),
        "removed": Channel.objects.all().delete,
        "id reused": lambda: Task.objects.update(created_at=datetime.now(UTC)),
    }[end]()
    for label in ("Done", "Snooze"):
        assert press(inbox[0], label).status_code == 410
    assert (Task.objects.get().status, Snooze.objects.count()) == ("open", 0)


def test_snooze_brings_it_once_more_unless_undone(inbox, clock, nadia):
    add(nadia)
    after(clock, minutes=29)
    press(inbox[0], "Snooze")
    press(inbox[0], "Snooze")
    after(clock, minutes=29)
    assert len(inbox) == 1
    after(clock, minutes=1)
    assert "Snoozed" in press(inbox[1], "Snooze").text
    undo_last(nadia)
    after(clock, hours=2)
    assert (len(inbox), Task.objects.get().due_time) == (2, time(7))


def test_a_snooze_keeps_no_words_of_an_erased_task(inbox, clock, nadia):
    add(nadia)
    after(clock, minutes=29)
    press(inbox[0], "Snooze")
    deleted = actions.delete_tasks(user=nadia, task_ids=[Task.objects.get().pk])
    erase_entry(user=nadia, entry_id=deleted.entry.pk)
    assert Snooze.objects.exists()
    assert "Dentist" not in str(everything())


def test_a_failing_channel_says_so_and_is_tried_alone(inbox, clock, as_nadia, nadia, service):
    as_nadia.post(f"{PAGE}address/", {"address": service.address})
    service.status = 500
    add(nadia)
    after(clock, minutes=29)
    assert "JSON did not take the message" in as_nadia.get(PAGE).text
    service.status = 200
    after(clock, minutes=1)
    after(clock, hours=1)
    assert (len(inbox), len(service.messages)) == (1, 2)
    assert "could not be sent" not in as_nadia.get(PAGE).text


@pytest.mark.parametrize("markup", ["html", "markdown"])
def test_a_title_stays_text_where_a_service_reads_markup(clock, nadia, service, markup):
    channels.add_address(user=nadia, address=f"{service.address}?format={markup}")
    add(nadia, "<b>x</b> [a](http://b.example)", remind_before=0)
    after(clock, hours=1)
    assert {"html": "<b>", "markdown": "[a]("}[markup] not in service.messages[0]["message"]


def test_a_dead_subscription_is_dropped(inbox, clock, nadia, phone):
    phone.status = 410
    add(nadia)
    after(clock, hours=1)
    assert not Channel.objects.exists()


def test_logging_out_ends_only_that_browsers_subscription(inbox, as_nadia, client_of, nadia):
    client_of(nadia).post("/logout/")
    assert "This browser</span>" in as_nadia.get(PAGE).text
    as_nadia.post("/logout/")
    assert not Channel.objects.exists()


def test_a_members_private_endpoint_needs_leave(as_tom, phone):
    as_tom.post(f"{PAGE}browser/", {"subscription": phone.subscription})
    trial = f"{PAGE}{Channel.objects.get().pk}/test/"
    assert "own network" in as_tom.post(trial, follow=True).text
    assert phone.messages == []
    PrivateAddress.objects.update(is_allowed=True)
    as_tom.post(trial)
    assert len(phone.messages) == 1


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("127.0.0.1", "push.example.com", "must use https"),
        ('"p256dh": "B', '"p256dh": "A', "cannot be read"),
        ("{", "", "cannot be read"),
    ],
)
def test_an_unusable_subscription_is_explained_and_not_saved(as_tom, phone, old, new, said):
    sent = {"subscription": phone.subscription.replace(old, new)}
    assert said in toast(as_tom.post(f"{PAGE}browser/", sent))
    assert not Channel.objects.exists()


def test_the_idle_check_is_one_query(inbox, django_assert_num_queries):
    with django_assert_num_queries(1):
        assert not jobs.remind_is_due()


@given(st.datetimes(datetime(2027, 1, 1), datetime(2028, 1, 1)), st.times(), st.times())  # noqa: DTZ001
def test_quiet_hours_end_within_a_day_and_are_then_over(moment, start, end):
    zone, now = ZoneInfo("Europe/Berlin"), moment.replace(tzinfo=UTC)
    free_at = timing.end_of_quiet(now, start, end, zone)
    assert now <= free_at <= now + timedelta(hours=25)
    assert timing.end_of_quiet(free_at, start, end, zone) == free_at
