import pytest
from django.db import connection
from django.urls import reverse
from pytest_django.asserts import assertContains

from assistant_site.core.errors import Refused
from assistant_site.core.text import markup
from assistant_site.core.text.checkboxes import checkboxes
from assistant_site.dashboard.actions import erase_entry, redo_entry
from assistant_site.dashboard.queries import visible_history
from mail_app.actions import correct_mail
from mail_app.models import Mail
from memory_app import actions as memory
from memory_app.models import Memory
from series_app.actions import add_series, delete_series, generate_all, ignore_occurrence
from series_app.queries import detect_due
from tasks_app import actions
from tasks_app.models import Task
from tests.support.api import Program
from tests.support.mail import bill, judged
from tests.support.pages import everything, toast, undo_last

SECRET = "quokka"
SURE = {"understood": "on"}


def is_stored():
    return SECRET in str(everything()).lower()


@pytest.fixture
def note(nadia):
    """A note that has been edited, and that three kinds of summary quote."""
    older = memory.add_memory(user=nadia, text="The safe is upstairs").subject
    note = memory.add_memory(user=nadia, text=f"The safe opens with {SECRET}").subject
    memory.edit_memory(user=nadia, memory_id=note.pk, text=f"Say {SECRET}", tags=[SECRET])
    memory.supersede_note(user=nadia, old_id=older.pk, new_id=note.pk)
    return note


@pytest.fixture
def home(nadia, tom):
    return actions.add_list(user=nadia, name="Home", members=[tom]).subject


def test_a_deleted_memory_is_erased_from_the_toast_after_a_confirmation(as_nadia, nadia, note):
    deleted = as_nadia.post(reverse("memory:delete", args=[note.pk]), follow=True)
    url = reverse("today:erase", args=[visible_history(nadia).first().pk])
    assertContains(deleted, url)
    assertContains(as_nadia.get(url), "This cannot be undone. Backups")
    assert as_nadia.post(url).status_code == 422
    assert is_stored()

    assert toast(as_nadia.post(url, SURE)) == "Erased for good"

    assert not is_stored()
    assert list(map(str, visible_history(nadia))) == ["Remembered “The safe is upstairs”"]
    assert Memory.objects.get().is_active


@pytest.mark.parametrize("answer", ["none", "reject", "accept"])
def test_proposals_go_with_the_memory_whose_words_they_hold(nadia, answer):
    memory.add_memory(user=nadia, text=f"The plumber mentioned {SECRET}", kind="episode")
    [proposal] = memory.consolidate(user=nadia).subject
    if answer != "none":
        getattr(memory, f"{answer}_proposal")(user=nadia, proposal_id=proposal.pk)
    for each in Memory.objects.all():
        deleted = memory.delete_memory(user=nadia, memory_id=each.pk).entry
        erase_entry(user=nadia, entry_id=deleted.pk)
    assert not is_stored()


def test_erasing_one_task_leaves_the_rest_of_an_entry_to_undo(nadia, tom, home):
    secret, *others = (
        actions.add_task(user=nadia, text=text, task_list=task_list).subject.pk
        for text, task_list in [(SECRET, home), ("Bins", home), ("Ferns", None)]
    )
    actions.finish_tasks(user=nadia, task_ids=[secret, *others])
    erase_entry(user=nadia, entry_id=actions.delete_tasks(user=tom, task_ids=[secret]).entry.pk)
    assert not is_stored()
    assert str(visible_history(tom).first()) == "Changed “Bins”"
    undo_last(nadia)
    assert Task.objects.filter(status="open").count() == 2


def test_a_series_a_list_and_an_undone_task_are_erased_too(nadia, tom):
    place = actions.add_list(user=nadia, name=SECRET, members=[tom]).subject
    actions.add_task(user=tom, text="Bins", task_list=place)
    series = add_series(user=nadia, name=SECRET, rule="FREQ=DAILY").subject
    ignore_occurrence(user=nadia, key=detect_due(nadia).warnings[0].key)
    actions.add_task(user=nadia, text=SECRET)
    for outcome in (
        undo_last(nadia),
        delete_series(user=nadia, series_id=series.pk),
        actions.delete_list(user=nadia, list_id=place.pk),
    ):
        erase_entry(user=nadia, entry_id=outcome.entry.pk)
    assert not is_stored()


def test_only_whoever_owned_it_last_erases_it(as_tom, nadia, tom, home):
    added = actions.add_task(user=tom, text=SECRET)
    actions.move_tasks(user=tom, task_ids=[added.subject.pk], task_list=home)
    reword = reverse("today:erase_row", args=["tasks_app.task", added.subject.pk])
    assert as_tom.post(reword, SURE).status_code == 404
    deleted = actions.delete_tasks(user=tom, task_ids=[added.subject.pk])
    before = everything()
    for outcome in (added, deleted):
        with pytest.raises(Refused):
            erase_entry(user=tom, entry_id=outcome.entry.pk)
    assert everything() == before


def test_old_wording_is_erased_and_the_row_stays(as_nadia, nadia, note):
    saved = memory.edit_memory(user=nadia, memory_id=note.pk, text="Ask me", tags=[]).entry
    url = reverse("today:erase_row", args=["memory_app.memory", note.pk])
    assertContains(as_nadia.get(f"/history/{saved.pk}/"), url)
    as_nadia.post(url, SURE)
    assert not is_stored()
    assert Memory.objects.get(pk=note.pk).text == "Ask me"
    assertContains(as_nadia.get("/history/"), "text: (erased) → Ask me")
    assert "no old wording" in toast(as_nadia.post(url, SURE))


def test_a_shared_notes_old_titles_are_erased_unless_a_link_uses_them(as_nadia, nadia, tom, home):
    note = memory.add_memory(user=nadia, text="Wifi").subject
    linking = memory.add_memory(user=tom, text="Guests\n\n[[Wifi]]").subject
    for each in (note, linking):
        memory.share_note(user=each.owner, memory_id=each.pk, list_id=home.pk)
    for text in (f"The wifi password is {SECRET}", "Ask me"):
        memory.edit_memory(user=nadia, memory_id=note.pk, text=text)
    as_nadia.post(reverse("today:erase_row", args=["memory_app.memory", note.pk]), SURE)
    assert not is_stored()
    assertContains(as_nadia.get(linking.get_absolute_url()), f'href="{note.get_absolute_url()}"')
    assert Memory.objects.get(pk=note.pk).former_titles == "wifi"


def test_a_ticked_line_is_erased_with_the_notes_that_had_it(as_nadia, nadia):
    task = actions.add_task(user=nadia, text="Pack", notes=f"- [ ] {SECRET}").subject
    [box] = checkboxes(task.notes, markup.parse(task.notes))
    assert SECRET in toast(as_nadia.post(reverse("tasks:tick", args=[task.pk, box.key])))
    actions.edit_task(user=nadia, task_id=task.pk, notes="")
    as_nadia.post(reverse("today:erase_row", args=["tasks_app.task", task.pk]), SURE)
    assert not is_stored()


def test_undo_and_redo_lose_no_present_wording_after_the_old_is_erased(as_nadia, nadia):
    task = actions.add_task(user=nadia, text=SECRET).subject
    for changes in ({"notes": SECRET}, {"text": "Ferns", "notes": "Weekly"}):
        actions.edit_task(user=nadia, task_id=task.pk, **changes)
    as_nadia.post(reverse("today:erase_row", args=["tasks_app.task", task.pk]), SURE)
    before = everything(recorded_only=True)
    for undone in reversed([undo_last(nadia) for _step in range(3)]):
        redo_entry(user=nadia, entry_id=undone.entry.pk)
    assert everything(recorded_only=True) == before


@pytest.mark.parametrize("scope", ["read", "suggest"])
def test_only_a_full_token_reads_what_was_deleted(nadia, note, scope):
    episode = memory.add_memory(user=nadia, text=f"Met {SECRET} today", kind="episode").subject
    [proposal] = memory.consolidate(user=nadia).subject
    memory.reject_proposal(user=nadia, proposal_id=proposal.pk)
    for each in (note, episode):
        memory.delete_memory(user=nadia, memory_id=each.pk)
    actions.add_task(user=nadia, text="Ferns")
    program = Program.of(nadia, scope)

    entries = program.get("/history")["items"]

    assert [entry["summary"] for entry in entries[:2]] == ["Added “Ferns”", "Deleted memory"]
    assert SECRET not in str([entries, *(program.get(f"/history/{e['id']}") for e in entries)])
    assert SECRET in str(Program.of(nadia).get("/history"))


@pytest.mark.skipif(connection.vendor != "sqlite", reason="the files are PostgreSQL’s own")
def test_erased_words_are_in_no_file_of_a_running_server(server):
    server.run("add", f"remember: the safe opens with {SECRET}")
    server.python(
        "from memory_app.actions import delete_memory\n"
        "from assistant_site.dashboard.actions import erase_entry\n"
        "user = User.objects.get()\n"
        "deleted = delete_memory(user=user, memory_id=Memory.objects.get().pk)\n"
        "erase_entry(user=user, entry_id=deleted.entry.pk)"
    )
    files = list(server.data_dir.glob("forenoon.sqlite3*"))
    assert files
    assert [path.name for path in files if SECRET.encode() in path.read_bytes()] == []


def said_on_redoing(client, user):
    """The page with the message about the last action, and what that message offers."""
    entry = undo_last(user).entry
    return client.post(reverse("today:redo", args=[entry.pk]), follow=True).text


def test_the_message_offers_no_erasing_of_what_went_as_a_side_effect(as_nadia, nadia):
    judged(nadia, bill())
    entry = correct_mail(user=nadia, mail_id=Mail.objects.get().pk, mark="neither").entry
    assert "Erase for good" not in said_on_redoing(as_nadia, nadia)
    assertContains(as_nadia.get("/history/"), reverse("today:erase", args=[entry.pk]))


def test_the_message_offers_erasing_after_a_deletion_that_loosens_other_rows(
    as_nadia, nadia, note, home
):
    trip = actions.add_task(user=nadia, text="Trip", task_list=home).subject
    actions.add_task(user=nadia, text="Pack", parent=trip)
    series = add_series(user=nadia, name="Bins", rule="FREQ=DAILY", task_list=home).subject
    generate_all(user=nadia, keys=[warning.key for warning in detect_due(nadia).warnings])
    for delete in (
        lambda: actions.delete_tasks(user=nadia, task_ids=[trip.pk]),
        lambda: delete_series(user=nadia, series_id=series.pk),
        lambda: actions.delete_list(user=nadia, list_id=home.pk),
        lambda: memory.delete_memory(user=nadia, memory_id=note.pk),
    ):
        delete()
        assert "Erase for good" in said_on_redoing(as_nadia, nadia)
