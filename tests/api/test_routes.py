from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from memory_app.models import Memory
from tasks_app.actions import add_list
from tasks_app.models import Task
from tests.support.api import Program, furnish, stored_data


def test_a_task_is_added_changed_finished_and_undone(full):
    added = full.post("/tasks", text="Pay rent", due="2031-03-04", due_time="09:30", list="Home")
    task = f"/tasks/{added['result']['id']}"
    assert added["message"] == "Added “Pay rent”"
    assert added["result"] == full.get(task)

    changed = full.patch(task, due=None, weight=2)["result"]
    assert [changed[name] for name in ("due", "due_time", "weight", "list")] == [
        None,
        None,
        2,
        "Home",
    ]

    finished = full.post(f"{task}/done")
    assert full.send("POST", f"{task}/done").status_code == 409
    full.post(f"/history/{finished['undo']}/undo")
    assert full.get(task)["status"] == "open"


def test_one_undo_takes_back_a_task_and_its_new_list(full):
    added = full.post("/tasks", text="Pay rent", list="Home")
    full.post(f"/history/{added['undo']}/undo")

    assert full.get("/tasks")["count"] == full.get("/lists")["count"] == 0


def test_a_task_on_a_shared_list_can_be_assigned(full, nadia, tom):
    add_list(user=nadia, name="Home", members=[tom])
    added = full.post("/tasks", text="Mow", list="home", assignee="Tom")["result"]

    assert Program.of(tom, "read").get("/tasks")["items"] == [added]
    assert full.get("/tasks")["items"] == []


def test_the_history_shows_which_token_acted(as_nadia, full, suggester):
    full.post("/capture", text="Buy milk")
    suggester.tool("remember", text="The gate sticks")

    assert [entry["via"] for entry in full.get("/history")["items"]] == ["Assistant", "Phone"]
    assert "Assistant" in as_nadia.get(reverse("today:history")).text


def test_a_request_with_the_same_idempotency_key_is_obeyed_once(full):
    statuses = [
        full.send("POST", "/tasks", {"text": "Milk"}, headers={"Idempotency-Key": key}).status_code
        for key in ("a", "a", "b")
    ]
    assert (statuses, Task.objects.count()) == ([201, 409, 201], 2)


def test_pages_cover_a_list_once(full):
    ids = [full.post("/tasks", text=f"Task {number}")["result"]["id"] for number in range(5)]
    pages = [full.get("/tasks", limit=2, offset=offset) for offset in (0, 2, 4, 6)]

    assert [task["id"] for page in pages for task in page["items"]] == ids
    assert [page["next_offset"] for page in pages] == [2, 4, None, None]
    assert {page["count"] for page in pages} == {5}


@pytest.mark.parametrize(
    "route", ["/today", "/tasks", "/lists", "/series", "/memories", "/mail", "/history"]
)
def test_more_rows_cost_no_more_queries(nadia, full, hers, route):
    def cost():
        with CaptureQueriesContext(connection) as made:
            full.get(route)
        return len(made)

    before = cost()
    for number in range(3):
        furnish(nadia, f"moss{number}")
    assert cost() <= before


def test_a_stale_series_key_is_409_and_makes_no_second_task(full, hers):
    task = full.post(f"/series/due/{hers.key}/generate")["result"]
    before = stored_data()

    assert task["source"] == "series"
    for answer in ("generate", "ignore", "defer"):
        again = full.send("POST", f"/series/due/{hers.key}/{answer}")
        assert (again.status_code, again.json()["code"]) == (409, "stale")
    assert stored_data() == before


def test_a_series_is_added_caught_up_and_deferred(nadia, full):
    start, later = (str(nadia.today() + timedelta(days)) for days in (-3, 5))
    series = full.post("/series", name="Bins", rule="FREQ=DAILY", start=start)["result"]
    task = full.post(f"/series/due/{series['key']}/generate", catch_up=True)["result"]
    key = full.get(f"/series/{series['id']}")["key"]

    assert task["due"] == str(nadia.today())
    assert full.post(f"/series/due/{key}/defer", until=later)["result"]["next"] == later
    assert full.get("/series/preview", rule="FREQ=DAILY", start=start, count=1) == [start]


def test_only_a_post_counts_a_recall(suggester, hers):
    suggester.get("/memories/recall", q="boiler")
    suggester.post("/memories/recall", q="boiler")
    suggester.post("/memories/block", q="boiler")

    assert Memory.objects.get(pk=hers.memory_id).recall_count == 2


def test_a_proposal_is_accepted_in_other_words(full, hers):
    accept = f"/proposals/{hers.proposal_id}/accept"
    note = full.post(accept, text="Use the new boiler code", supersedes=hers.memory_id)["result"]

    assert [each["id"] for each in full.get("/memories")["items"]] == [note["id"]]
    assert full.get("/memories", put_away=True)["count"] == 2
    assert full.get("/proposals")["items"] == []


def test_a_correction_changes_only_what_it_names_and_can_be_unlearned(full, hers):
    mail = f"/mail/{hers.mail_id}"
    judged = full.get(mail)
    corrected = full.post(f"{mail}/correct", due=None)["result"]
    assert (corrected["due"], corrected["group"]) == (None, judged["group"])

    full.post(f"/mail/lessons/{full.get('/mail/lessons')['items'][0]['id']}/undo")
    assert full.get(mail)["due"] == judged["due"] is not None


def test_a_suggestion_stays_a_candidate_or_an_episode(suggester, nadia):
    add_list(user=nadia, name="Home")
    suggester.post("/capture", text="pay rent friday #home", candidate=False)
    suggester.post("/capture", text="remember: the gate sticks")

    assert (Task.objects.get().status, Memory.objects.get().kind) == ("candidate", "episode")
    assert Task.objects.get().task_list.name == "Home"


@pytest.mark.parametrize(
    ("route", "body"),
    [
        ("/capture", {"text": "bins every monday"}),
        ("/capture", {"text": "pay rent #brandnew"}),
        ("/tasks", {"text": "pay rent", "list": "Brand new"}),
        ("/memories", {"text": "the gate sticks", "kind": "note"}),
    ],
)
def test_a_suggestion_makes_no_series_list_or_note(suggester, route, body):
    before = stored_data()
    response = suggester.send("POST", route, body)

    assert response.status_code == 403
    assert "“full”" in response.json()["message"]
    assert stored_data() == before


def test_a_dry_run_stores_nothing(full):
    before = stored_data()
    answer = full.post("/capture", text="pay rent friday #home", dry_run=True)

    assert (answer["result"]["id"], answer["result"]["list"], answer["undo"]) == (
        None,
        "home",
        None,
    )
    assert stored_data() == before


def test_answers_are_in_the_owners_language_whoever_is_logged_in(nadia, tom, full):
    nadia.language = "ru"
    nadia.save()
    full.client.force_login(tom)
    task = full.post("/tasks", text="Молоко", due=str(nadia.today()))["result"]

    assert "сегодня" in task["reason_text"].lower()
    assert Task.objects.get().owner == nadia
