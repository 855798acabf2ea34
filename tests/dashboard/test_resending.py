"""A form that is sent with `again` takes the place of its earlier sending."""

from datetime import timedelta
from urllib.parse import urlencode

from series_app.actions import add_series
from series_app.queries import standing_of
from tasks_app import actions
from tasks_app.models import Task

FORM = "application/x-www-form-urlencoded"


def add(client, text, *, again=False):
    body = f"once=abc&text={text}" + ("&again=yes" if again else "")
    return client.post("/add/", body, content_type=FORM)


def send_late(client, path, *, days, **fields):
    body = urlencode({"once": "late", "waited": days * 86_400, **fields})
    return client.post(path, body, content_type=FORM)


def texts():
    return list(Task.objects.order_by("pk").values_list("text", flat=True))


def test_the_last_sending_counts_even_if_it_repeats_the_first(as_nadia):
    for text in ("milk", "eggs", "eggs", "milk"):
        add(as_nadia, text, again=True)
        assert texts() == [text]


def test_other_words_without_again_are_another_task(as_nadia):
    add(as_nadia, "milk")
    add(as_nadia, "eggs")
    assert texts() == ["milk", "eggs"]


def test_a_sending_that_is_refused_leaves_the_earlier_one_and_gets_no_receipt(as_nadia):
    assert add(as_nadia, "milk").cookies["forenoon_saved"].value == "abc"
    assert "forenoon_saved" not in add(as_nadia, "x" * 1001, again=True).cookies
    assert texts() == ["milk"]


def test_a_named_sending_keeps_its_message_to_itself_and_only_for_a_while(as_nadia):
    named = {"Forenoon-Sending": "12-34"}
    sent = as_nadia.post("/add/", {"text": "milk"}, headers=named)
    assert sent.cookies["messages-12-34"]["max-age"] == 120
    for others in ({}, {"Forenoon-Sending": "56"}, {"Forenoon-Sending": "no; name"}):
        assert "Added" not in as_nadia.get("/", headers=others).text
    assert "Added" in as_nadia.get("/", headers=named).text
    assert "Added" not in as_nadia.get("/", headers=named).text


def test_an_earlier_sending_stays_if_a_later_change_builds_on_it(as_nadia, nadia):
    add(as_nadia, "milk")
    actions.finish_task(user=nadia, task_id=Task.objects.get().pk)
    add(as_nadia, "eggs", again=True)
    assert texts() == ["milk", "eggs"]


def test_nobody_replaces_what_another_member_sent(as_nadia, client_of, tom):
    add(as_nadia, "milk")
    add(client_of(tom), "eggs", again=True)
    assert texts() == ["milk", "eggs"]


def test_settings_that_are_sent_again_are_not_called_stale(as_nadia, nadia):
    form = as_nadia.get("/settings/").context["form"]
    shown = {field.name: field.value() for field in form} | {"once": "abc"}
    for edits in ({"time_zone": "Europe/Paris"}, {"time_zone": "Europe/Rome", "again": "yes"}):
        as_nadia.post("/settings/", urlencode(shown | edits), content_type=FORM)
    nadia.refresh_from_db()
    assert nadia.time_zone == "Europe/Rome"


def withdraw(client):
    return client.post("/history/withdraw/", {"path": "/add/", "sent": "abc"}, follow=True)


def test_withdrawing_undoes_only_ones_own_sending_and_only_if_it_arrived(as_nadia, client_of, tom):
    assert withdraw(as_nadia).status_code == 200
    add(as_nadia, "milk")
    withdraw(client_of(tom))
    assert texts() == ["milk"]
    assert "Undone" in withdraw(as_nadia).text
    withdraw(as_nadia)
    assert texts() == []


def test_a_sending_that_a_later_change_builds_on_is_not_withdrawn(as_nadia, nadia):
    add(as_nadia, "milk")
    actions.finish_task(user=nadia, task_id=Task.objects.get().pk)
    assert "toast warning" in withdraw(as_nadia).text
    assert texts() == ["milk"]


def test_a_line_that_waited_is_added_once_with_its_dates_as_they_were_meant(as_nadia, nadia):
    for days in (3, 4):
        add(as_nadia, f"ring Sam tomorrow&waited={days * 86_400}", again=True)
    task = Task.objects.get()
    send_late(as_nadia, f"/tasks/{task.pk}/subtasks/", days=1, text="find the number today")
    assert [(each.due_on - nadia.today()).days for each in Task.objects.order_by("pk")] == [-2, -1]


def test_an_absence_that_waited_begins_on_the_day_that_was_meant(as_nadia, nadia):
    response = send_late(as_nadia, "/add/", days=1, text="away from tomorrow to 20 March")
    assert f"first_on={nadia.today()}" in response.url


def test_yesterdays_tick_of_a_daily_chore_leaves_todays_to_be_done(as_nadia, nadia):
    yesterday = nadia.today() - timedelta(days=1)
    series = add_series(user=nadia, name="Drops", rule="FREQ=DAILY", start_on=yesterday).subject
    send_late(as_nadia, f"/series/{standing_of(nadia, series.pk).key}/done/", days=1)
    task = Task.objects.get()
    assert (task.due_on, task.closed_at.astimezone(nadia.zone).date()) == (yesterday, yesterday)
    assert standing_of(nadia, series.pk).next_on == nadia.today()
