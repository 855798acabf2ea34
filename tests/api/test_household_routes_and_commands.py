"""Lists, turns, Away, files, shared notes and a mail's requests, by route and by command."""

import pytest
from django.core.files.base import ContentFile
from django.core.management import CommandError

from assistant_site.core.files import store
from tests.support.api import Program, school_letter, stored_data, text_file
from tests.support.mail import in_days
from tests.support.pages import run, run_json


def picked(row, *names):
    return [row[name] for name in names]


def nadias_command(*arguments):
    return run_json(*arguments, "--user", "nadia")


def test_a_change_to_a_list_leaves_its_sharing_alone(full, tom):
    added = full.post("/lists", name="Shop", checklist=True, members=["Tom"])["result"]

    changed = full.patch(f"/lists/{added['id']}", colour="pink")["result"]

    assert picked(changed, "colour", "checklist", "members") == ["pink", True, ["tom"]]
    assert (
        Program.of(tom, "read").get("/lists")["items"]
        == nadias_command("lists", "list")
        == [changed]
    )
    assert nadias_command("lists", "edit", added["id"], "--members") == changed | {"members": []}


def test_a_series_takes_turns_subtasks_and_a_season(full, tom):
    nadias_command("lists", "add", "Home", "--members", "tom")
    added = nadias_command(
        *("series", "add", "Mow", "--rule", "FREQ=WEEKLY", "--list", "Home", "--season", 4, 10),
        *("--subtask", "Edges", "--takers", "tom", "nadia"),
    )
    route, turns = f"/series/{added['id']}", ("turns", "takers")
    assert picked(added, "season_from", "season_to", "subtasks") == [4, 10, ["Edges"]]
    assert picked(added, *turns) == ["order", ["tom", "nadia"]]

    changed = full.patch(route, turns="least", subtasks=["Rake", "Edges"])["result"]
    assert picked(changed, *turns, "subtasks") == ["least", ["tom", "nadia"], ["Rake", "Edges"]]
    changed = full.patch(route, takers=["nadia", "tom"], season_from=None, season_to=None)["result"]
    assert picked(changed, *turns, "season_to") == ["least", ["nadia", "tom"], None]
    assert picked(full.patch(route, takers=[])["result"], *turns) == [None, []]
    assert full.send("PATCH", route, {"turns": "order"}).json()["fields"].keys() == {"takers"}


def test_a_due_series_is_finished_and_paused_until_a_day(full):
    series = full.post("/series", name="Bins", rule="FREQ=WEEKLY")["result"]

    task_id = run_json("series", "done", series["key"])["task"]

    assert full.get(f"/tasks/{task_id}")["status"] == "done"
    assert full.send("POST", f"/series/due/{series['key']}/done").status_code == 409
    paused = full.post(f"/series/{series['id']}/pause", until=str(in_days(9)))["result"]
    assert paused["paused_until"] == str(in_days(9))


def test_an_absence_hands_a_series_over(full, tom):
    full.post("/lists", name="Home", members=["tom"])
    bins = full.post("/series", name="Bins", rule="FREQ=DAILY", list="Home")["result"]["id"]
    absence = nadias_command("away", "add", in_days(3), in_days(5))
    wish = {"series": bins, "choice": "hand", "cover": "tom"}
    body = {"first": absence["first"], "last": str(in_days(8)), "arrangements": [wish]}

    changed = full.send("PUT", f"/absences/{absence['id']}", body).json()["result"]

    assert changed["arrangements"] == [wish | {"name": "Bins"}]
    assert full.get("/absences")["items"] == nadias_command("away", "list") == [changed]
    nadias_command("away", "cancel", absence["id"])
    assert full.get("/absences")["items"] == []


def test_a_file_comes_back_as_it_was_added(full, tmp_path):
    task_id = full.post("/tasks", text="MOT")["result"]["id"]
    route, original, copy = f"/tasks/{task_id}/files", tmp_path / "чек.html", tmp_path / "copy"
    original.write_bytes(b"<script>\xff</script>")

    [added] = run_json("files", "add", "task", task_id, original)

    assert full.get(route) == run_json("files", "list", "task", task_id) == [added]
    fetched = full.send("GET", f"/tasks/files/{added['id']}")
    assert fetched["Content-Disposition"].startswith("attachment")
    run("files", "save", "task", added["id"], copy)
    assert fetched.getvalue() == copy.read_bytes() == original.read_bytes()
    run("files", "remove", "task", added["id"])
    assert full.get(route) == []


def test_a_bad_upload_adds_none_of_its_files(full, monkeypatch):
    route = f"/tasks/{full.post('/tasks', text='MOT')['result']['id']}/files"
    monkeypatch.setattr(store, "LARGEST_BYTES", 100)
    before = stored_data()

    responses = [
        full.upload(route, text_file("moss"), ContentFile(b"x" * 101, "large.txt")),
        full.send("POST", route, {"files": ["moss"]}),
        full.upload(route, *map(text_file, range(101))),
        full.client.generic("POST", f"/api/v1{route}", "x", "multipart/form-data"),
    ]

    assert [each.json()["code"] for each in responses] == [
        "refused",
        "invalid",
        "too_large",
        "malformed",
    ]
    assert stored_data() == before


def test_a_shared_note_stays_shared_when_it_is_superseded(full, tom):
    home, toms = full.post("/lists", name="Home", members=["tom"])["result"], Program.of(tom)
    old = full.post("/memories", text="The gate code is 1234")["result"]["id"]
    nadias_command("memory", "share", old, home["id"])

    new = nadias_command("memory", "supersede", old, "The gate code is 4417")["id"]

    assert [note["id"] for note in toms.get("/memories", list="Home")["items"]] == [new]
    nadias_command("memory", "unshare", new)
    assert toms.get("/memories")["items"] == []


def test_a_mails_requests_become_tasks_by_their_keys(nadia, full):
    mail = full.get(f"/mail/{school_letter(nadia).pk}")
    form, coach = (request["key"] for request in mail["requests"])
    route = f"/mail/{mail['id']}/tasks"
    assert full.send("POST", route, {"keys": [form, "mistyped"]}).status_code == 409

    assert run_json("mail", "tasks", mail["id"], coach)["handled"]

    assert [task["due"] for task in full.get("/tasks")["items"]] == [str(in_days(11))]


def test_an_offer_is_listed_and_taken(nadia, full):
    full.post(f"/mail/{school_letter(nadia).pk}/task")
    [offer] = run_json("mail", "offers")
    assert full.get("/mail/offers") == full.get("/today")["offers"] == [offer]

    run("mail", "take", offer["id"])

    assert (full.get("/tasks")["count"], full.get("/mail/offers")) == (2, [])


def test_the_command_edits_only_what_is_given(full):
    task = full.post("/tasks", text="MOT", due="2031-03-04", weight=2, list="Car")["result"]

    edited = run_json("tasks", "edit", task["id"], "--time=09:30", "--remind=-1", "--list=")

    fields = ("due", "weight", "due_time", "remind_before", "list")
    assert picked(edited, *fields) == ["2031-03-04", 2, "09:30:00", -1, None]


def test_a_new_account_is_printed_as_json(nadia):
    added = run_json("user", "add", "ida", "--no-password", "--language", "ru")
    assert picked(added, "name", "language", "manager") == ["ida", "ru", False]


def test_an_outlook_user_is_told_where_to_sign_in_before_any_password_is_asked(nadia):
    with pytest.raises(CommandError, match="Mail → Accounts"):
        run("mail", "connect", "nadia@outlook.com")
