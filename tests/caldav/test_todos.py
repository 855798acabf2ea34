"""Tasks go to a phone and come back, and nothing that a phone sends is lost."""

from datetime import UTC, date, datetime, time

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from assistant_site.core.errors import Stale
from assistant_site.core.history.changes import RowKey
from assistant_site.core.history.erasure import erase_old_wording
from assistant_site.core.models import HistoryEntry
from assistant_site.dashboard.actions import undo_entry
from tasks_app import actions
from tasks_app.models import Change, Task, TaskFile
from tests.support.pages import everything, run, undo_last
from tests.support.phones import ALARM, DONE, Phone, edited, parsed, todo


def add(user, text="Call the plumber", **fields):
    return actions.add_task(user=user, text=text, **fields).subject


def attach(task):
    TaskFile.objects.create(task=task, name="bill.pdf", digest="a" * 64, size=1, media_type="a/b")


def test_a_task_is_served_with_all_its_fields(phone, nadia):
    parent = add(nadia, "Kitchen")
    fields = {"due_on": date(2026, 7, 1), "due_time": time(17, 15), "tags": ["home", "дом"]}
    add(nadia, "Tap; hot, cold", notes="One\ntwo", weight=3, parent=parent, **fields)
    above, served = (parsed(phone.get(path)) for path in phone.etags(phone.unlisted))
    assert (served["SUMMARY"], served["DESCRIPTION"]) == ("Tap; hot, cold", "One\ntwo")
    assert served["DUE"].dt == datetime(2026, 7, 1, 15, 15, tzinfo=UTC)
    assert (served["PRIORITY"], served.categories) == (1, ["home", "дом"])
    assert served["RELATED-TO"] == above["UID"]


def test_a_phones_todo_becomes_a_task_in_history_under_its_name(phone, nadia, home):
    lines = ["DESCRIPTION:Oat", "PRIORITY:5", "CATEGORIES:Corner Shop", "DUE;VALUE=DATE:20260309"]
    phone.put(phone.folder(home) + "m.ics", todo("m", "Milk", *lines, "DTSTART:20260306"))
    task = Task.objects.get()
    assert (task.text, task.notes, task.weight, task.tags) == ("Milk", "Oat", 2, ["corner-shop"])
    assert (task.due_on, task.hidden_until) == (date(2026, 3, 9), date(2026, 3, 6))
    assert task.task_list == home
    entry = HistoryEntry.objects.latest("pk")
    assert (str(entry), entry.via) == ("Added “Milk”", "Phone")
    undo_last(nadia)
    assert phone.etags(phone.folder(home)) == {}


@pytest.mark.parametrize(
    ("due", "day", "hour"),
    [
        ("DUE:20260309T171500", 9, time(17, 15)),
        ("DUE:20260309T233000Z", 10, time(0, 30)),
        ("DUE;TZID=America/New_York:20260309T120000", 9, time(17)),
        ("DUE;VALUE=DATE:20260309", 9, None),
    ],
)
def test_floating_and_zoned_times_are_read_as_the_members_and_served_as_sent(phone, due, day, hour):
    path = phone.unlisted + "a.ics"
    phone.put(path, todo("a", "Call", due))
    assert Task.objects.values_list("due_on", "due_time").get() == (date(2026, 3, day), hour)
    assert due in phone.get(path)


def test_what_has_no_field_survives_edits_here_and_an_export(phone, nadia, tom, tmp_path):
    path, extras = phone.unlisted + "a.ics", ["X-APPLE-SORT-ORDER:7", "GEO:1.5;2.5", "PRIORITY:3"]
    extras += ["CATEGORIES:Work", "RELATED-TO;RELTYPE=SIBLING:z", ALARM]
    phone.put(path, todo("a", "Call", *extras))
    actions.edit_task(user=nadia, task_id=Task.objects.get().pk, text="Ring", due_on=nadia.today())
    run("export", tmp_path / "all.json", "--user", "nadia")
    run("import", tmp_path / "all.json", "--user", "tom")
    toms = Phone(tom)
    for text in (phone.get(path), toms.get(toms.unlisted + "a.ics")):
        assert parsed(text)["SUMMARY"] == "Ring"
        assert all(extra in text.replace("\r", "") for extra in extras)


def test_a_tick_changes_only_the_status_and_can_be_taken_back(phone, nadia):
    odd = {"due_on": date(2026, 3, 5), "due_time": time(23, 59), "hidden_until": date(2026, 4, 1)}
    task = add(nadia, notes="  Indented\r\n\xa0", **odd)
    path = phone.only(phone.unlisted)
    phone.edit(path, **DONE)
    assert Task.objects.get(notes=task.notes, closed_by=nadia, **odd).status == "done"
    assert str(HistoryEntry.objects.latest("pk")) == "Completed “Call the plumber”"
    phone.edit(path, STATUS="NEEDS-ACTION")
    assert Task.objects.get().status == "open"
    phone.edit(path, STATUS="CANCELLED")
    assert Task.objects.get().status == "dropped"


def test_a_stale_if_match_gets_412_and_changes_nothing(phone, nadia):
    task = add(nadia)
    ((path, etag),) = phone.etags(phone.unlisted).items()
    text = edited(phone.get(path), SUMMARY="Old")
    actions.edit_task(user=nadia, task_id=task.pk, text="New")
    assert phone.send("PUT", path, text, If_Match=etag).status_code == 412
    assert phone.send("DELETE", path, If_Match=etag).status_code == 412
    assert phone.send("PUT", path, text, If_None_Match="*").status_code == 412
    assert Task.objects.get().text == "New"


def test_a_stale_copy_without_if_match_changes_only_what_was_edited_on_it(phone, nadia, home):
    task, other = add(nadia), Phone(nadia, "Tablet")
    path = phone.only(phone.unlisted)
    stale = phone.get(path)
    other.edit(path, ALARM)
    actions.edit_task(user=nadia, task_id=task.pk, notes="After ten", task_list=home)
    assert "ETag" not in phone.put(path, edited(stale, **DONE))
    assert Task.objects.get(notes="After ten", task_list=home).status == "done"
    assert "BEGIN:VALARM" in phone.get(phone.only(phone.folder(home)))
    phone.put(path, stale)  # Unticked again, before it has fetched anything.
    assert Task.objects.get(notes="After ten", task_list=home).status == "open"


def test_the_etag_is_given_only_if_the_todo_is_stored_as_it_was_sent(phone):
    path = phone.unlisted + "a.ics"
    created = phone.put(path, todo("a", "Milk", ALARM), If_None_Match="*")
    assert created["ETag"] == phone.etags(phone.unlisted)[path]
    assert "ETag" not in phone.put(path, todo("a", "x" * 1500), If_Match=created["ETag"])


def test_text_that_is_too_long_or_missing_is_stored(phone):
    phone.put(phone.unlisted + "a.ics", todo("a", "word " * 400))
    phone.put(phone.unlisted + "b.ics", todo("b", "", f"DESCRIPTION:{'я' * 100_500}"))
    phone.put(phone.unlisted + "c.ics", todo("c", "Tags", f"CATEGORIES:{'t' * 200}", "DUE:soon"))
    long, untitled, _tagged = Task.objects.order_by("pk")
    assert (len(long.text), long.notes) == (1000, ("word " * 400).strip())
    assert (untitled.text, len(untitled.notes)) == ("Untitled", 100_000)
    served = parsed(phone.get(phone.unlisted + "b.ics"))
    assert len(served["DESCRIPTION"]) == 100_500


def test_a_child_waits_for_its_parent_and_can_be_detached_here(phone, nadia):
    child = phone.unlisted + "c.ics"
    phone.put(child, todo("c", "Paint", "RELATED-TO:p"))
    assert parsed(phone.get(child))["RELATED-TO"] == "p"
    phone.put(phone.unlisted + "p.ics", todo("p", "Kitchen", "RELATED-TO:c"))  # A ring, too.
    assert Task.objects.exclude(parent=None).count() == 1
    phone.edit(phone.unlisted + "p.ics", "RELATED-TO:None")
    phone.edit(child, "RELATED-TO:p", SUMMARY="Paint it")
    task = Task.objects.get(parent__text="Kitchen")
    actions.detach_task(user=nadia, task_id=task.pk)
    assert "RELATED-TO" not in phone.get(child)


@pytest.mark.parametrize("steps", ["dp", "pd", "m"])
def test_a_move_keeps_the_task_with_its_files_and_assignee(phone, nadia, tom, home, steps):
    garden = actions.add_list(user=nadia, name="Garden", members=[tom]).subject
    task = add(nadia, task_list=home, assignee=tom)
    attach(task)
    old, new = phone.only(phone.folder(home)), phone.folder(garden) + "new name.ics"
    text = phone.get(old)
    for step in steps:
        method, path = {"d": ("DELETE", old), "p": ("PUT", new), "m": ("MOVE", old)}[step]
        answer = phone.send(method, path, text, Destination=f"http://testserver{new}")
        assert answer.status_code in (201, 204)
    assert Task.objects.get(pk=task.pk, assignee=tom, files__name="bill.pdf").task_list == garden
    assert (phone.titles(phone.folder(home)), parsed(phone.get(new))["SUMMARY"]) == ([], task.text)


@pytest.mark.parametrize("steps", ["dP dC pP pC", "dC dP pC pP", "dP pP dC pC", "dC pC dP pP"])
def test_a_family_is_moved_whole_in_any_order(phone, nadia, home, steps):
    parent = add(nadia, "Kitchen")
    child = add(nadia, "Paint", parent=parent)
    attach(parent)
    attach(child)
    paths = dict(zip("PC", phone.etags(phone.unlisted), strict=True))
    texts = {key: phone.get(path) for key, path in paths.items()}
    for step, key in steps.split():
        if step == "d":
            phone.delete(paths[key])  # It may have gone along with its parent.
        else:
            phone.put(f"{phone.folder(home)}{key}.ics", texts[key])
    moved = Task.objects.filter(task_list=home, files__name="bill.pdf").order_by("pk")
    assert list(moved.values_list("pk", "parent")) == [(parent.pk, None), (child.pk, parent.pk)]


def test_anothers_task_is_copied_and_not_taken_off_their_list(phone, nadia, tom, home):
    task, toms = add(nadia, task_list=home), Phone(tom)
    path = toms.only(toms.folder(home))
    assert toms.send("MOVE", path, Destination=toms.unlisted + "a.ics").status_code == 409
    toms.put(toms.unlisted + "a.ics", toms.get(path))
    assert Task.objects.get(pk=task.pk).task_list == home
    assert toms.titles(toms.unlisted) == [task.text]


def test_a_second_milk_on_a_checklist_is_the_first_at_the_phones_address(phone, nadia):
    shop = actions.add_list(user=nadia, name="Shop", is_checklist=True).subject
    milk, folder = add(nadia, "Milk", task_list=shop), phone.folder(shop)
    first, token = phone.only(folder), phone.changes(folder)[0]
    stale = phone.get(first)
    phone.put(folder + "m.ics", todo("m", "milk", "DESCRIPTION:Oat"))
    assert parsed(phone.get(phone.only(folder)))["DESCRIPTION"] == "Oat"
    assert phone.changes(folder, token)[1] == {first: None, **phone.etags(folder)}
    phone.put(first, edited(stale, STATUS="COMPLETED"))
    assert Task.objects.values_list("pk", "status").get() == (milk.pk, "done")
    phone.put(folder + "n.ics", todo("n", "Milk"))
    assert Task.objects.values_list("pk", "status").get() == (milk.pk, "open")
    phone.put(folder + "old.ics", todo("old", "Milk", "COMPLETED:20250101T080000Z"))
    assert Task.objects.get(status="open") == milk


def test_a_deleted_task_that_a_stale_phone_puts_back_is_not_doubled_by_undo(phone, nadia):
    task, path = add(nadia), phone.only(phone.unlisted)
    stale = phone.get(path)
    deletion = actions.delete_tasks(user=nadia, task_ids=[task.pk]).entry
    phone.put(path, edited(stale, SUMMARY="Call Sam"))
    with pytest.raises(Stale, match="later change conflicts"):
        undo_entry(user=nadia, entry_id=deletion.pk)
    assert Task.objects.get().text == "Call Sam"
    undo_last(nadia)
    undo_entry(user=nadia, entry_id=deletion.pk)
    assert Task.objects.get() == task


def test_undo_does_not_double_a_task_that_came_back_unrecognised(phone, nadia):
    path = phone.unlisted + "a.ics"
    phone.put(path, todo("a", "Call Sam"))
    deletion = actions.delete_tasks(user=nadia, task_ids=[Task.objects.get().pk]).entry
    Change.objects.all().delete()  # As an upgrade does.
    phone.put(path, todo("a", "Call Sam"))
    with pytest.raises(Stale, match="already put that task back"):
        undo_entry(user=nadia, entry_id=deletion.pk)


@pytest.mark.parametrize("origin", ["page", "phone"])
@pytest.mark.parametrize("is_still_shared", [True, False])
def test_an_edit_brings_back_whole_and_alone_a_task_that_was_deleted_here(
    phone, nadia, tom, home, origin, is_still_shared
):
    path, stale = phone.folder(home) + "a.ics", todo("ж", "Call the plumber")
    if origin == "phone":
        phone.put(path, stale)
    else:
        add(tom, task_list=home)
        stale = phone.get(path := phone.only(phone.folder(home)))
    task = actions.edit_task(user=nadia, task_id=Task.objects.get().pk, assignee=tom).subject
    attach(task)
    step, other = add(nadia, "Find the number", parent=task), add(nadia, "Mow", task_list=home)
    actions.delete_tasks(user=tom, task_ids=[other.pk, task.pk])
    actions.share_list(user=nadia, list_id=home.pk, members=[tom] * is_still_shared)
    phone.put(path, edited(stale, SUMMARY="Call Sam"))
    back = Task.objects.exclude(pk=step.pk).get()
    assert (back.text, back.files.get().name, back.subtasks.get()) == ("Call Sam", "bill.pdf", step)
    assert (back.assignee, back.added_by) == (tom if is_still_shared else None, task.added_by)


def test_a_deleted_item_that_a_checklist_has_anew_is_not_doubled_by_a_stale_phone(phone, nadia):
    shop = actions.add_list(user=nadia, name="Shop", is_checklist=True).subject
    milk, path = add(nadia, "Milk", task_list=shop), phone.only(phone.folder(shop))
    stale = phone.get(path)
    actions.delete_tasks(user=nadia, task_ids=[milk.pk])
    add(nadia, "milk", task_list=shop)
    phone.put(path, edited(stale, DESCRIPTION="Oat"))
    assert Task.objects.get().notes == "Oat"


def test_an_edit_brings_back_what_another_members_phone_deleted_with_its_files(
    phone, nadia, tom, home
):
    attach(add(nadia, task_list=home))
    toms = Phone(tom)
    path = toms.only(toms.folder(home))
    stale = toms.get(path)
    phone.delete(phone.only(phone.folder(home)))
    toms.put(path, edited(stale, SUMMARY="Call Sam"))
    assert Task.objects.values_list("text", "files__name").get() == ("Call Sam", "bill.pdf")


def test_an_unconfirmed_task_stays_off_the_phone_unless_the_phone_has_edited_it(phone, nadia):
    task = add(nadia, candidate=True)
    assert phone.etags(phone.unlisted) == {}
    actions.confirm_task(user=nadia, task_id=task.pk)
    path = phone.only(phone.unlisted)
    text = phone.get(path)
    undo_last(nadia)
    phone.put(path, edited(text, SUMMARY="Pay it"))
    assert Task.objects.values_list("text", "status").get() == ("Pay it", "open")


NAMES = "SUMMARY DUE DTSTART DURATION RRULE EXDATE STATUS COMPLETED PRIORITY CATEGORIES RELATED-TO"
VALUES = ["", "20260309", "99991231T235959Z", "19000101T000000", "FREQ=DAILY", "P9999999D", "a"]
LINES = st.builds(
    "{}{}:{}".format,
    st.sampled_from([*NAMES.split(), "DESCRIPTION", "RECURRENCE-ID", "X-A"]),
    st.sampled_from(["", "", ";VALUE=DATE", ";TZID=Nowhere", ";TZID=Asia/Tokyo", ';X="']),
    st.sampled_from(VALUES) | st.text(st.characters(codec="utf-8", exclude_characters="\n")),
)


@settings(
    max_examples=40,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
@given(uid=st.uuids(), first=st.lists(LINES, max_size=5), second=st.lists(LINES, max_size=5))
def test_any_whole_todo_is_accepted(phone, uid, first, second):
    path = f"{phone.unlisted}{uid}.ics"
    for lines in (first, second):
        phone.put(path, todo(uid, "Odd", *lines))
        assert f"UID:{uid}" in phone.get(path)


def test_erasing_old_wording_reaches_the_copies_that_a_phone_made(phone, nadia):
    path = phone.unlisted + "a.ics"
    alarm = ["BEGIN:VALARM", "ACTION:DISPLAY", "DESCRIPTION:Quokka", "TRIGGER:-PT5M", "END:VALARM"]
    html = "X-ALT-DESC;FMTTYPE=text/html:<b>quokka</b>"
    phone.put(path, todo("a", "Quokka", "CATEGORIES:quokka,home", html, "LOCATION:Zoo", *alarm))
    task = Task.objects.get()
    actions.edit_task(user=nadia, task_id=task.pk, text="Feed it", tags=["home"])

    erase_old_wording(user=nadia, key=RowKey(Task, task.pk))

    assert "quokka" not in f"{everything()} {phone.get(path)}".lower()
    served = parsed(phone.get(path))
    assert (served["SUMMARY"], served["LOCATION"], served.categories) == (
        "Feed it",
        "Zoo",
        ["home"],
    )
    [kept] = served.subcomponents
    assert (kept["TRIGGER"].to_ical(), kept["DESCRIPTION"]) == (b"-PT5M", "Forenoon")


def test_erasing_keeps_the_end_of_notes_that_only_the_phones_text_has_room_for(phone, nadia):
    path, notes = phone.unlisted + "a.ics", "word " * 20_001 + "end"
    phone.put(path, todo("a", "Quokka", f"DESCRIPTION:{notes}"))
    task = actions.edit_task(user=nadia, task_id=Task.objects.get().pk, text="Feed it").subject

    erase_old_wording(user=nadia, key=RowKey(Task, task.pk))

    assert "quokka" not in str(everything()).lower()
    assert parsed(phone.get(path))["DESCRIPTION"] == notes
