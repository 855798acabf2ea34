import json
from datetime import date, timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils import timezone

from assistant_site.core.errors import Refused
from assistant_site.core.models import HistoryEntry, User
from assistant_site.transfer.models import Upload
from mail_app.models import Mail, Offer
from memory_app import actions as memory_actions
from memory_app.dated.models import DateAnswer
from memory_app.models import Memory
from series_app.actions import add_series
from series_app.models import Absence, Occurrence, Series
from tasks_app import actions
from tasks_app.models import Membership, Task, TaskList
from tests.support.mail import judged, offer
from tests.support.pages import everything, run, run_json, undo_last


@pytest.fixture
def files(nadia, tom, tmp_path):
    """Return each member's export of a household in which Nadia shares a list with Tom."""
    home = actions.add_list(user=nadia, name="Home", members=[tom]).subject
    actions.add_task(user=nadia, text="Mow", task_list=home, assignee=tom)
    actions.add_task(user=tom, text="Buy fuses", task_list=home, assignee=nadia)
    actions.add_task(
        user=nadia, text="A present", task_list=actions.list_named(user=nadia, name="Secret")
    )
    for name in ("nadia", "tom"):
        run("export", tmp_path / f"{name}.json", "--user", name)
    return {name: tmp_path / f"{name}.json" for name in ("nadia", "tom")}


@pytest.fixture
def new_server(files):
    for model in (Task, TaskList, HistoryEntry):
        model.objects.all().delete()


def remarks(path, user):
    return [one["what"] for one in run_json("import", path, "--user", user)["remarks"]]


def tasks():
    columns = ("text", "owner__username", "task_list__name", "assignee__username")
    return sorted(Task.objects.exclude(text="A present").values_list(*columns))


AS_IT_WAS = [("Buy fuses", "nadia", "Home", "nadia"), ("Mow", "nadia", "Home", "tom")]


def test_an_export_holds_what_one_added_to_a_shared_list_and_only_while_it_is_shared(nadia, files):
    document = json.loads(files["tom"].read_text())
    assert [(row["name"], row["owner"]) for row in document["lists"]] == [("Home", "nadia")]
    assert [(row["text"], row["assignee"]) for row in document["tasks"]] == [("Buy fuses", "nadia")]
    assert document["shares"] == []
    Membership.objects.all().delete()
    run("export", files["tom"], "--user", "tom")
    assert "nadia" not in files["tom"].read_text()


@pytest.mark.parametrize("order", [("nadia", "tom"), ("tom", "nadia", "tom")])
def test_a_household_moves_with_its_shares_and_doubles_nothing(files, new_server, tom, order):
    for name in order:
        run("import", files[name], "--user", name)
    assert tasks() == AS_IT_WAS
    assert Membership.objects.get().member == Task.objects.get(text="Buy fuses").added_by == tom


def test_the_preview_names_a_share_before_it_is_made_and_undo_ends_it(
    files, new_server, nadia, as_nadia
):
    file = SimpleUploadedFile("all.json", files["nadia"].read_bytes())
    preview = as_nadia.post(reverse("transfer:import"), {"file": file}, follow=True)
    assert "The import shares “Home”, and all that is on it, with tom." in preview.text
    assert not Membership.objects.exists()
    as_nadia.post(reverse("transfer:confirm", args=[Upload.objects.get().pk]))
    assert tasks() == AS_IT_WAS
    undo_last(nadia)
    assert not Membership.objects.exists()


def test_a_missing_member_is_named_and_gets_their_share_once_they_are_added(files, new_server, tom):
    tom.delete()
    assert remarks(files["nadia"], "nadia") == [
        "“Home” is not shared with tom, who is no member here.",
        "“Mow” is not assigned to tom, who is no member here.",
    ]
    User.objects.create_user("Tom")
    run("import", files["nadia"], "--user", "nadia")
    assert Membership.objects.get().member == Task.objects.get(text="Mow").assignee


@pytest.mark.parametrize("was_imported", [False, True])
def test_a_share_that_was_ended_stays_ended(files, nadia, was_imported):
    if was_imported:
        TaskList.objects.all().delete()
        Task.objects.all().delete()
        HistoryEntry.objects.all().delete()
        run("import", files["nadia"], "--user", "nadia")
    Membership.objects.all().delete()
    assert "in the file, but not here" in remarks(files["nadia"], "nadia")[0]
    assert not Membership.objects.exists()


def test_what_was_on_a_strangers_list_goes_on_a_list_of_ones_own_once(files, new_server, nadia):
    nadia.delete()
    for _time in range(2):
        run("import", files["tom"], "--user", "tom")
    assert tasks() == [("Buy fuses", "tom", "Home (nadia)", None)]


def test_what_goes_back_on_anothers_list_is_announced_and_out_of_reach_once_unshared(
    files, new_server, nadia, tom
):
    actions.add_list(user=nadia, name="Home", members=[tom])
    assert remarks(files["tom"], "tom") == [
        "Tasks and series that go on the shared list “Home”: 1."
    ]
    Membership.objects.all().delete()
    with pytest.raises(Refused):
        undo_last(tom)
    assert tasks() == AS_IT_WAS[:1]


@pytest.mark.parametrize("author", ["tom", "nadia", "", "nobody"])
@pytest.mark.parametrize("owner", ["nadia", "tom", None])
def test_a_file_that_names_anothers_private_rows_neither_changes_nor_reveals_them(
    files, nadia, tom, author, owner
):
    User.objects.create_user("lodger")
    secret = TaskList.objects.get(name="Secret")
    start = date(2026, 3, 2)
    Series.objects.create(
        owner=nadia, name="Save", rule="FREQ=DAILY", start_on=start, task_list=secret
    )
    run("export", files["nadia"], "--user", "nadia")
    Task.objects.filter(text="A present").update(notes="A bicycle")
    document = json.loads(files["nadia"].read_text()) | {"member": author}
    document["lists"] = [row | {"owner": owner} for row in document["lists"]]
    document["shares"] = [
        {"id": number, "task_list": row["id"], "member": who}
        for number, (row, who) in enumerate(
            zip(document["lists"], ["lodger", "tom"], strict=True), 1
        )
    ]
    closed = {"status": "done", "closed_at": "2026-03-01T09:00:00Z", "task_list": secret.pk}
    document["tasks"] = [row | closed for row in document["tasks"] if row["text"] == "A present"]
    series = document["series"][0]["id"]
    document["occurrences"] = [
        {"id": 1, "series": series, "due_on": str(start), "status": "skipped"}
    ]
    files["tom"].write_text(json.dumps(document))

    def hers():
        shares = Membership.objects.filter(task_list__owner=nadia)
        answers = Occurrence.objects.filter(series__owner=nadia)
        own = [model.objects.filter(owner=nadia) for model in (Task, Series, TaskList)]
        return [list(rows.order_by("pk").values()) for rows in (shares, answers, *own)]

    before = hers()
    result = run_json("import", files["tom"], "--user", "tom")
    assert hers() == before
    assert (result["updated"], result["unchanged"]) == (0, 0)
    assert "bicycle" not in json.dumps(result)


def test_importing_ones_own_export_changes_nothing_and_has_nothing_to_say(files):
    before = everything()
    assert [remarks(path, name) for name, path in files.items()] == [[], []]
    assert everything() == before


@pytest.mark.parametrize("stays_shared", [True, False])
def test_a_newer_export_renames_a_shared_list_only_if_it_still_shares_it(
    files, new_server, nadia, tom, stays_shared
):
    run("import", files["nadia"], "--user", "nadia")
    home = TaskList.objects.get(name="Home")
    newer = json.loads(files["nadia"].read_text()) | {"exported_at": timezone.now().isoformat()}
    newer["lists"][0]["name"] = "House"
    newer["shares"] = newer["shares"] if stays_shared else []
    files["nadia"].write_text(json.dumps(newer))
    run("import", files["nadia"], "--user", "nadia")
    house = Task.objects.get(text="Mow").task_list
    assert house.name == "House"
    assert (house == home) == house.is_visible_to(tom.pk) == stays_shared


@pytest.mark.parametrize("order", [("nadia", "tom"), ("tom", "nadia", "tom")])
def test_a_note_keeps_its_list_and_the_task_that_another_made_of_it(files, nadia, tom, order):
    day = tom.today() + timedelta(days=9)
    note = memory_actions.add_memory(user=tom, text=f"The permit ends {day}").subject
    memory_actions.share_note(
        user=tom, memory_id=note.pk, list_id=TaskList.objects.get(name="Home").pk
    )
    task = memory_actions.make_task_of_date(user=nadia, memory_id=note.pk, day=day).subject
    run("export", files["tom"], "--user", "tom")
    actions.edit_task(user=nadia, task_id=task.pk, text="Renew it")
    run("export", files["nadia"], "--user", "nadia")
    for model in (Memory, Task, TaskList, HistoryEntry):
        model.objects.all().delete()
    for name in order:
        run("import", files[name], "--user", name)
    answer = DateAnswer.objects.get()
    assert (answer.task, answer.memory.task_list) == (
        Task.objects.get(due_on=day),
        TaskList.objects.get(name="Home"),
    )
    assert (answer.task.text, answer.task.added_by) == ("Renew it", None)


def test_an_offer_keeps_the_series_of_anothers_that_it_is_about(files, nadia, tom):
    home = TaskList.objects.get(name="Home")
    water = add_series(user=nadia, name="Water", rule="FREQ=MONTHLY", task_list=home).subject
    [mail] = judged(tom, offer("Cheaper water"))
    Offer.objects.create(owner=tom, mail=mail, kind="series_bill", series=water)
    run("export", files["tom"], "--user", "tom")
    Mail.objects.all().delete()
    run("import", files["tom"], "--user", "tom")
    assert Offer.objects.get().series == Series.objects.get() == water


def test_an_absence_that_overlaps_one_here_is_left_out_and_named(nadia, tmp_path):
    series = add_series(user=nadia, name="Bins", rule="FREQ=WEEKLY").subject
    for first_on, last_on in (("2031-03-11", "2031-03-18"), ("2031-05-01", "2031-05-02")):
        absence = Absence.objects.create(owner=nadia, first_on=first_on, last_on=last_on)
        absence.arrangements.create(series=series, choice="skip")
    run("export", tmp_path / "all.json", "--user", "nadia")
    Absence.objects.all().delete()
    Absence.objects.create(owner=nadia, first_on="2031-03-15", last_on="2031-03-20")
    [remark] = remarks(tmp_path / "all.json", "nadia")
    assert "already away" in remark
    kept = [(each.first_on.day, each.arrangements.count()) for each in Absence.objects.all()]
    assert sorted(kept) == [(1, 1), (15, 0)]


def test_a_newer_export_does_not_stretch_an_absence_over_another(nadia, tmp_path):
    Absence.objects.create(owner=nadia, first_on="2031-03-11", last_on="2031-03-12")
    run("export", tmp_path / "old.json", "--user", "nadia")
    Absence.objects.update(last_on="2031-03-30")
    run("export", tmp_path / "all.json", "--user", "nadia")
    Absence.objects.all().delete()
    run("import", tmp_path / "old.json", "--user", "nadia")
    Absence.objects.create(owner=nadia, first_on="2031-03-15", last_on="2031-03-20")
    run("import", tmp_path / "all.json", "--user", "nadia")
    assert sorted(each.last_on.day for each in Absence.objects.all()) == [12, 20]
