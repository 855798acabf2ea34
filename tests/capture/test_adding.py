from datetime import UTC, date, datetime, time

import pytest
import time_machine
from django.core.management import CommandError
from django.urls import reverse
from pytest_django.asserts import assertContains

from memory_app.models import Memory
from series_app.models import Series
from tasks_app import actions
from tasks_app.models import Task
from tests.support.pages import HTMX, everything, run, run_json, toast, undo_last

ADD, PREVIEW = reverse("today:add"), reverse("today:preview")


@pytest.fixture(autouse=True)
def _on_a_wednesday():
    with time_machine.travel(datetime(2026, 3, 4, 9, tzinfo=UTC)):
        yield


def test_one_line_becomes_a_task_and_its_new_list_with_one_undo(as_nadia, nadia):
    before = everything(recorded_only=True)
    said = toast(as_nadia.post(ADD, {"text": "pay rent friday at 9am !! #home @bank"}))
    assert said == "Added “pay rent”. Due 6 March"
    fields = ("text", "due_on", "due_time", "weight", "task_list__name", "tags")
    assert Task.objects.values_list(*fields).get() == (
        ("pay rent", date(2026, 3, 6), time(9), 2, "home", ["bank"])
    )
    undo_last(nadia)
    assert everything(recorded_only=True) == before


def test_a_pasted_list_adds_each_line_where_it_belongs(as_nadia):
    pasted = (
        "- milk\r\n\r\n2. pills every day at 8am\r\n* [ ] remember: Sam is on 0117\r\njot: rain"
    )
    assert toast(as_nadia.post(ADD, {"text": pasted})) == "Added 4 lines"
    assert Task.objects.get().text == "milk"
    assert Series.objects.values_list("name", "due_time").get() == ("pills", time(8))
    assert set(Memory.objects.values_list("text", "kind")) == {
        ("Sam is on 0117", "note"),
        ("rain", "episode"),
    }


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("  ", "Type something"),
        ("fine #new\n" + "x" * 1001, "at most 1000"),
        ("line\n" * 201, "at most 200 lines"),
    ],
    ids=["empty", "too long", "too many"],
)
@pytest.mark.parametrize("headers", [{}, HTMX])
def test_a_bad_line_adds_nothing_and_what_was_typed_is_kept(as_nadia, typed, said, headers):
    before = everything()
    response = as_nadia.post(ADD, {"text": typed}, headers=headers)
    assertContains(response, said, status_code=422)
    assertContains(response, f"{typed}</textarea>", status_code=422)
    assert everything() == before


def test_the_preview_shows_each_reading_and_changes_nothing(as_nadia):
    before = everything()
    response = as_nadia.post(PREVIEW, {"text": "bins every monday !!! #home"})
    for words in ("first on Mon 9 March", "Urgent", "New list #home"):
        assertContains(response, words)
    assert everything() == before


def test_a_reading_that_is_switched_off_stays_text(as_nadia):
    data = {"text": "play ruby tuesday !\nrest friday", "as_text": "date:tuesday"}
    assertContains(as_nadia.post(PREVIEW, data), "“tuesday” stays text")
    as_nadia.post(ADD, data)
    assert set(Task.objects.values_list("text", "due_on", "weight")) == {
        ("play ruby tuesday", None, 1),
        ("rest", date(2026, 3, 6), 0),
    }


def test_the_box_on_a_list_adds_to_that_list_if_it_can_be_seen(as_nadia, as_tom, nadia):
    data = {"text": "milk", "list": actions.list_named(user=nadia, name="Shop").pk}
    as_tom.post(ADD, data)
    as_nadia.post(ADD, data)
    placed = dict(Task.objects.values_list("owner__username", "task_list__name"))
    assert placed == {"nadia": "Shop", "tom": None}


def test_the_command_says_what_a_line_became(nadia):
    added = run_json("add", "bins every monday #home")
    expected = {"kind": "series", "text": "bins", "due": "2026-03-09", "list": "home", "weight": 0}
    assert added.items() >= {**expected, "id": Series.objects.get().pk}.items()
    assert added["rule"] == "FREQ=WEEKLY;BYDAY=MO"
    assert run_json("add", "remember that tea is in the tin")["kind"] == "memory"


def test_flags_win_over_what_is_read(nadia):
    run("add", "call friday !", "--due", "2026-05-01", "--weight", "0", "--candidate")
    run("add", 'remember: "all" of it every day !', "--literal")
    assert list(Task.objects.order_by("pk").values_list("text", "due_on", "weight", "status")) == [
        ("call", date(2026, 5, 1), 0, "candidate"),
        ('remember: "all" of it every day !', None, 0, "open"),
    ]


def test_a_dry_run_checks_the_line_and_writes_nothing(nadia):
    before = everything()
    assert run_json("add", "milk tomorrow #shop", "--dry-run")["id"] is None
    with pytest.raises(CommandError, match="at most 1000"):
        run("add", "x" * 1001, "--dry-run")
    assert everything() == before


def test_a_pasted_bullet_with_nothing_after_it_is_passed_over(as_nadia):
    as_nadia.post(ADD, {"text": "- Ferns\n- \n- [ ]\n- Bins\n-"})
    assert sorted(Task.objects.values_list("text", flat=True)) == ["Bins", "Ferns"]


@pytest.mark.parametrize(
    ("line", "dates"),
    [
        ("bins every monday", ["2026-04-06", "2026-04-13"]),
        ("rent monthly", ["2026-03-31", "2026-04-30"]),
        ("bins every other monday", ["2026-04-06", "2026-04-20"]),
    ],
)
def test_a_series_that_is_given_a_date_is_counted_from_it(nadia, line, dates):
    added = run_json("add", line, "--due", "2026-03-31")
    start = Series.objects.get().start_on
    assert added["due"] == dates[0]
    assert run_json("series", "preview", "--rule", added["rule"], "--start", start)[:2] == dates


def test_a_paste_that_would_take_minutes_to_read_is_refused(as_nadia):
    response = as_nadia.post(ADD, {"text": f"{'x' * 900}\n" * 40})
    assertContains(response, "import a file", status_code=422)


def test_bullets_alone_are_nothing_to_add(as_nadia):
    assertContains(as_nadia.post(ADD, {"text": "-\n-"}), "Type something", status_code=422)


@pytest.mark.parametrize("flags", [[], ["--dry-run"]])
@pytest.mark.parametrize("line", ["bins every monday", "next monday bins every 3 days"])
def test_the_command_names_the_first_date_of_a_series_once(nadia, line, flags):
    assert run("add", line, *flags).count("9 March") == 1


def test_the_command_asks_for_words_when_given_none(nadia):
    with pytest.raises(CommandError, match="Type something"):
        run("add", " ")


def add_subtask(client, parent, text):
    return client.post(reverse("today:add_subtask", args=[parent.pk]), {"text": text})


def test_the_subtask_box_reads_dates_weights_and_tags(as_nadia, nadia):
    trip = actions.add_task(user=nadia, text="Trip").subject
    add_subtask(as_nadia, trip, "book tickets friday at 9am !! @web")
    fields = ("text", "due_on", "due_time", "weight", "tags")
    assert Task.objects.values_list(*fields).get(parent=trip) == (
        ("book tickets", date(2026, 3, 6), time(9), 2, ["web"])
    )


@pytest.mark.parametrize("line", ["pack #holiday", "check daily at 9am", "remember: the visas"])
def test_what_a_subtask_cannot_have_stays_in_its_text(as_nadia, nadia, line):
    trip = actions.add_task(user=nadia, text="Trip").subject
    assert "chip" not in as_nadia.post(PREVIEW, {"text": line, "subtask": "1"}).text
    add_subtask(as_nadia, trip, line)
    assert Task.objects.values_list("text", "due_on").get(parent=trip) == (line, None)


def test_a_subtask_is_refused_under_a_task_of_another_or_when_too_long(as_nadia, as_tom, nadia):
    trip = actions.add_task(user=nadia, text="Trip").subject
    assert add_subtask(as_tom, trip, "pack").status_code == 404
    assertContains(add_subtask(as_nadia, trip, "pack " * 300), "pack pack", status_code=422)
    assert Task.objects.count() == 1


def test_a_line_for_a_list_that_has_gone_is_kept_on_no_list(as_nadia, nadia, tom):
    unshared = actions.add_list(user=tom, name="Shopping").subject
    for gone in (999, unshared.pk):
        typed = {"text": "milk", "list": gone, "next": f"/tasks/list/{gone}/"}
        assertContains(as_nadia.post(ADD, typed, follow=True), "That list is gone")
    assert list(Task.objects.values_list("owner", "task_list")) == [(nadia.pk, None)] * 2


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("renew permit 3 March", "Added “renew permit”. Due 3 March 2027"),
        ("renew permit today", "Added “renew permit”"),
        ("milk\nvet friday\nbank today", "Added 3 lines. Due: “vet” 6 March"),
    ],
)
def test_the_message_names_a_due_day_that_is_not_today(as_nadia, text, said):
    assert toast(as_nadia.post(ADD, {"text": text})) == said
