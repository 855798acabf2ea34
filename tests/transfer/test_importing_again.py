"""A later file over an earlier one. Nadia's account plays the old server, and Tom's the new."""

import json
from datetime import date, timedelta
from itertools import count
from random import Random

import pytest
from django.db import transaction
from django.urls import reverse
from django.utils import timezone
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from assistant_site.core.history import recording
from assistant_site.core.models import HistoryEntry
from assistant_site.transfer.models import Baseline, Feed
from mail_app import demo as mail_demo
from mail_app.models import Group, Mail
from memory_app import actions as memory_actions
from memory_app.models import Memory
from memory_app.queries import predecessors
from series_app import actions as series_actions
from series_app.models import Occurrence, Series
from series_app.queries import detect_due, standing_of
from tasks_app import actions
from tasks_app.models import Task, TaskList
from tests.support.pages import everything, run, run_json, undo_last
from tests.support.transfer import SAMPLES, write_zip


@pytest.fixture(autouse=True)
def in_march(time_machine):
    time_machine.move_to("2026-03-04 09:00Z")


@pytest.fixture
def export(nadia, tmp_path):
    numbers = count()

    def write(form="json", *, version=2):
        path = tmp_path / f"{next(numbers)}.{'zip' if form == 'markdown' else form}"
        run("export", path, "--format", form, "--user", "nadia")
        if version == 1:
            document = json.loads(path.read_text("utf-8")) | {"version": 1, "member": None}
            document["lists"] = [row | {"owner": None} for row in document["lists"]]
            path.write_text(json.dumps(document))
        return path

    return write


def bring(path, user):
    """Import the file, which must do what its preview said. Return its remarks as one text."""
    preview = run_json("import", path, "--user", user, "--dry-run")
    assert run_json("import", path, "--user", user) == preview
    return "\n".join(remark["what"] for remark in preview["remarks"])


def task(user, text="Pay"):
    return Task.objects.get(owner=user, text=text)


def add(user, text="Pay", **fields):
    return actions.add_task(user=user, text=text, **fields).subject


def edit(user, text="Pay", /, **changes):
    actions.edit_task(user=user, task_id=task(user, text).pk, **changes)


def weekly(user, **fields):
    start = {"start_on": date(2026, 2, 9), "cursor": date(2026, 2, 9)}
    return Series.objects.create(owner=user, name="Bins", rule="FREQ=WEEKLY", **start, **fields)


def next_key(user):
    return standing_of(user, Series.objects.get(owner=user).pk).key


def generate(user):
    return series_actions.generate_occurrence(user=user, key=next_key(user)).subject


def forget_earlier_imports():
    """Leave the database as a release that kept no baselines left it."""
    Baseline.objects.all().delete()


@pytest.mark.parametrize("has_baseline", [True, False])
@pytest.mark.parametrize("version", [1, 2])
def test_a_newer_export_finishes_tasks_and_carries_series_on(
    nadia, tom, export, version, has_baseline
):
    add(nadia)
    weekly(nadia)
    bring(export(version=version), tom)
    if not has_baseline:
        forget_earlier_imports()
    actions.finish_task(user=nadia, task_id=task(nadia).pk)
    generate(nadia)
    series_actions.ignore_occurrence(user=nadia, key=next_key(nadia))
    assert bring(export(version=version), tom) == ""
    assert (task(tom).status, task(tom).closed_at) == ("done", task(nadia).closed_at)
    assert [warning.due_on for warning in detect_due(tom).warnings] == [date(2026, 2, 23)]


@pytest.mark.parametrize("has_baseline", [True, False])
def test_a_series_counted_from_completion_carries_on(nadia, tom, export, has_baseline):
    weekly(nadia, from_completion=True)
    bring(export(), tom)
    if not has_baseline:
        forget_earlier_imports()
    actions.finish_task(user=nadia, task_id=generate(nadia).pk)
    bring(export(), tom)
    assert next_key(tom).day == next_key(nadia).day == date(2026, 3, 11)


def test_a_date_generated_in_both_places_has_one_task(nadia, tom, export):
    weekly(nadia)
    bring(export(), tom)
    generate(tom)
    actions.finish_task(user=nadia, task_id=generate(nadia).pk)
    generate(nadia)
    bring(export(), tom)
    tasks = Task.objects.filter(owner=tom).order_by("due_on")
    assert [(one.due_on.day, one.status) for one in tasks] == [(9, "done"), (16, "open")]
    assert next_key(tom).day == date(2026, 2, 23)


def test_a_series_paused_here_stays_paused_but_learns_its_answers(nadia, tom, export):
    weekly(nadia)
    bring(export(), tom)
    series_actions.pause_series(user=tom, series_id=Series.objects.get(owner=tom).pk)
    generate(nadia)
    assert "state: Active" in bring(export(), tom)
    series = Series.objects.get(owner=tom)
    assert (series.state, series.cursor) == ("paused", date(2026, 2, 16))


def test_edits_are_merged_and_one_made_in_both_places_stays_with_a_remark(nadia, tom, export):
    add(nadia, notes="£60", due_on=date(2026, 3, 5))
    bring(export(), tom)
    edit(tom, notes="£62, by card", weight=2)
    HistoryEntry.objects.all().delete()  # As after pruning.
    trip = actions.list_named(user=nadia, name="Trip")
    edit(nadia, notes="£65", due_on=date(2026, 3, 9), task_list=trip, text="Pay Ann")
    remarks = bring(export(), tom)
    merged = task(tom, "Pay Ann")
    assert (merged.notes, merged.weight, merged.due_on.day) == ("£62, by card", 2, 9)
    assert (merged.task_list.name, merged.task_list.owner) == ("Trip", tom)
    assert remarks == "“Pay” stays as it is here. The file has notes: £65; weight: Normal."


def test_an_older_export_undoes_nothing(nadia, tom, export):
    add(nadia)
    actions.finish_task(user=nadia, task_id=add(nadia, "Ring").pk)
    weekly(nadia)
    older = export()
    edit(nadia, notes="Later")
    actions.finish_task(user=nadia, task_id=task(nadia).pk)
    actions.reopen_task(user=nadia, task_id=task(nadia, "Ring").pk)
    generate(nadia)
    bring(export(), tom)
    before = everything()
    for who in (tom, nadia):
        assert bring(older, who).count("stays as it is here") == 3
    assert everything() == before


def test_undoing_a_newer_export_puts_all_back_and_it_can_be_imported_again(nadia, tom, export):
    add(nadia)
    weekly(nadia)
    bring(export(), tom)
    edit(nadia, notes="Later")
    generate(nadia)
    newer, before = export(), everything(recorded_only=True)
    bring(newer, tom)
    undo_last(tom)
    assert everything(recorded_only=True) == before
    bring(newer, tom)
    assert (task(tom).notes, next_key(tom).day) == ("Later", date(2026, 2, 16))


def test_what_a_newer_export_lacks_stays_with_a_remark(nadia, tom, export):
    add(nadia)
    add(nadia, "Ring")
    bring(export(), tom)
    task(nadia).delete()
    assert "“Pay” was in an earlier export" in bring(export(), tom)
    assert task(tom)


def test_what_was_deleted_here_comes_back_only_from_the_export_that_brought_it(nadia, tom, export):
    add(nadia)
    weekly(nadia)
    bring(first := export(), tom)
    with recording(tom) as log:
        log.delete([task(tom)])
        log.delete([Series.objects.get(owner=tom)])
    assert "“Pay” was deleted here, and comes back" in run(
        "import", first, "--user", tom, "--dry-run"
    )
    series_actions.ignore_occurrence(user=nadia, key=next_key(nadia))
    for path in [export()] * 2:
        assert bring(path, tom).count("stays deleted") == 2
    assert not Task.objects.filter(owner=tom).exists()


@pytest.mark.parametrize("seed", range(6))
def test_no_order_of_answers_and_imports_silences_a_series_or_loses_a_date(
    nadia, tom, export, seed
):
    def ignore(user):
        series_actions.ignore_occurrence(user=user, key=next_key(user))

    def defer(user):
        key = next_key(user)
        until = max(key.day, user.today()) + timedelta(days=2)
        series_actions.defer_occurrence(user=user, key=key, until=until)

    weekly(nadia)
    files, random = [export()], Random(seed)
    bring(files[0], tom)
    for _round in range(4):
        for _step in range(2):
            random.choice([generate, ignore, defer])(random.choice([nadia, nadia, tom]))
        files.append(export())
        run("import", random.choice(files[-2:]), "--user", tom)
        standing = standing_of(tom, Series.objects.get(owner=tom).pk)
        mondays = (date(2026, 2, 9) + timedelta(weeks=n) for n in range(20))
        waiting = standing.facts.moved_from or standing.key.day
        assert standing.key
        assert all(standing.taken.has(day) for day in mondays if day < waiting)
        assert not standing.taken.has(waiting)


def test_a_family_moves_together_or_not_at_all(nadia, tom, export):
    for text in ("Paint", "Pack"):
        add(nadia, f"{text} first", parent=add(nadia, text))
    bring(export(), tom)
    add(tom, "Buy a bag", parent=task(tom, "Pack"))
    for text in ("Paint", "Pack"):
        edit(nadia, text, task_list=actions.list_named(user=nadia, name="Home"))
    bring(export(), tom)
    moved = Task.objects.filter(owner=tom, task_list__name="Home")
    assert {one.text for one in moved} == {"Paint", "Paint first"}


@pytest.mark.parametrize("form", ["json", "csv"])
@pytest.mark.parametrize("has_history", [True, False])
def test_a_renamed_list_does_not_come_back(nadia, export, form, has_history):
    home = add(nadia, task_list=actions.list_named(user=nadia, name="Home")).task_list
    add(nadia, "Deleted since", task_list=home)
    older = export(form)
    actions.edit_list(user=nadia, list_id=home.pk, name="House", members=[])
    task(nadia, "Deleted since").delete()
    if not has_history:
        HistoryEntry.objects.all().delete()
    bring(older, nadia)
    assert [one.name for one in TaskList.objects.all()] == ["House"]
    assert task(nadia, "Deleted since").task_list == home


def test_neither_an_empty_renamed_list_nor_a_deleted_one_comes_back_empty(nadia, export):
    empty, gone = (actions.list_named(user=nadia, name=name) for name in ("Someday", "Gone"))
    add(nadia, task_list=gone)
    older = export()
    actions.edit_list(user=nadia, list_id=empty.pk, name="Maybe", members=[])
    actions.delete_list(user=nadia, list_id=gone.pk)
    bring(older, nadia)
    assert [one.name for one in TaskList.objects.all()] == ["Maybe"]


def test_what_was_done_about_mail_is_taken_over(nadia, tom, export):
    mail_demo.fill(nadia)
    bring(export(), tom)
    Mail.objects.filter(owner=nadia).update(handled_at=timezone.now())
    Mail.objects.filter(owner=tom, is_corrected=False).update(mark="neither")  # By another judge.
    assert bring(export(), tom) == ""
    assert not Mail.objects.filter(handled_at=None).exists()


def test_a_renamed_group_does_not_come_back(nadia, export):
    mail_demo.fill(nadia)
    group = Group.objects.create(owner=nadia, label="Nursery")
    Mail.objects.filter(pk=Mail.objects.first().pk).update(group=group)
    older = export()
    Group.objects.filter(pk=group.pk).update(label="Mia")
    bring(older, nadia)
    assert not Group.objects.filter(label="Nursery").exists()


@pytest.mark.parametrize("form", ["json", "csv", "zip"])
def test_a_task_moved_to_anothers_list_does_not_come_back(nadia, tom, export, form):
    add(nadia)
    older = export(form)
    edit(nadia, task_list=actions.add_list(user=tom, name="Tom’s", members=[nadia]).subject)
    bring(older, nadia)
    assert Task.objects.get().owner == tom


@pytest.mark.parametrize("first_form", ["json", "csv"])
def test_a_task_in_two_files_is_previewed_once_and_stored_once(nadia, tom, export, first_form):
    add(nadia)
    first = export(first_form)
    add(nadia, "Ring")
    arguments = "import", first, export(), "--user", "tom"
    preview = run_json(*arguments, "--dry-run")
    assert (preview["added"], preview["unchanged"]) == (2, 1)
    assert run_json(*arguments) == preview
    assert Task.objects.filter(owner=tom).count() == 2


def test_no_form_of_export_doubles_a_row_in_any_order(nadia, tom, export, as_nadia, tmp_path):
    run("import", SAMPLES, "--user", "nadia")
    add(nadia, due_on=date(2026, 3, 5))
    memory_actions.add_memory(user=nadia, text="The gate code is 4711")
    as_nadia.post(reverse("caldav:open_feed"))
    (feed := tmp_path / "feed.ics").write_bytes(as_nadia.get(Feed.objects.get().path).content)
    files = [export(form) for form in ("csv", "markdown", "zip", "json")]
    before = everything()
    assert [bring(path, nadia) for path in files] == [""] * 4
    bring(feed, nadia)
    assert everything() == before
    for path in files * 2:
        bring(path, tom)
    for model in (Task, Series, Memory, TaskList):
        assert model.objects.filter(owner=tom).count() == model.objects.filter(owner=nadia).count()


def test_a_table_still_knows_its_tasks_once_they_are_reworded(nadia, export):
    run("import", SAMPLES / "todo.txt")
    table = export("csv")
    for one in Task.objects.all():
        actions.edit_task(user=nadia, task_id=one.pk, text=f"Reworded {one.pk}")
    assert run_json("import", table)["added"] == 0


def test_a_table_with_times_in_whole_seconds_doubles_nothing(nadia, tmp_path):
    made = add(nadia).created_at.astimezone(nadia.zone)
    (table := tmp_path / "tasks.csv").write_text(
        f"id,text,status,hidden until,created,closed\n1,Pay,done,,{made:%Y-%m-%d %H:%M:%S},\n"
    )
    bring(table, nadia)
    assert Task.objects.get().status == "done"


@settings(max_examples=30, suppress_health_check=list(HealthCheck))
@given(text=st.text("ab Я1-_#*.\n(🙂", min_size=1, max_size=70).map(str.strip).filter(bool))
def test_any_memory_is_unchanged_by_its_own_markdown(nadia, export, text):
    with transaction.atomic():
        Memory.objects.create(owner=nadia, text=text)
        assert run_json("import", export("markdown"))["unchanged"] == 1
        transaction.set_rollback(True)


@pytest.mark.parametrize("form", ["json", "markdown"])
def test_a_memory_follows_a_newer_export_and_not_an_older_one(nadia, tom, export, form):
    files = []
    note = memory_actions.add_memory(user=nadia, text="The gate code is 1111").subject
    for code in ("2222", "3333", "4444"):
        files.append(export(form))
        memory_actions.edit_memory(user=nadia, memory_id=note.pk, text=f"The gate code is {code}")
    for path in [*files, files[0]]:
        bring(path, tom)
    current = Memory.objects.get(owner=tom, replaced_by=None)
    assert current.text.endswith("3333")
    assert {earlier.text[-4:] for earlier in predecessors(current)} == {"1111", "2222"}
    assert "stays as it is" in bring(files[2], nadia)
    assert Memory.objects.get(owner=nadia).text.endswith("4444")


def test_every_text_that_a_file_of_the_same_name_replaces_stays_in_the_chain(nadia, tmp_path):
    texts = [f"The wifi password is {word}" for word in ("tulip", "heron", "otter")]
    for text in texts:
        (tmp_path / "wifi.md").write_text(text)
        remarks = bring(tmp_path / "wifi.md", nadia)
    current = Memory.objects.get(replaced_by=None)
    assert {one.text for one in [current, *predecessors(current)]} == set(texts)
    assert "The earlier text is kept" in remarks


@pytest.mark.parametrize("order", [1, -1], ids=["parent first", "vault first"])
def test_a_vault_is_the_same_vault_from_its_parent_folder(nadia, tmp_path, order):
    (vault := tmp_path / "Documents" / "Vault").mkdir(parents=True)
    (vault / "Clip.md").write_text("---\nsource: https://example.org/\n---\nBleed radiators")
    (vault / "Boiler.md").write_text("Serviced in May by Ann")
    first, second = [vault.parent, vault][::order]
    bring(first, nadia)
    assert run_json("import", second)["unchanged"] == 2
    (vault / "Boiler.md").write_text("Serviced in June by Ann")
    assert [run_json("import", path)["updated"] for path in (second, first)] == [1, 0]
    assert Memory.objects.filter(replaced_by=None).count() == 2


def test_the_same_words_about_another_project_are_another_memory(nadia, tmp_path):
    for child in ("Mia", "Leo"):
        row = {"text": "Needs new shoes", "project": child, "created": "2026-03-01"}
        (tmp_path / "notes.jsonl").write_text(json.dumps(row))
        bring(tmp_path / "notes.jsonl", nadia)
    assert Memory.objects.count() == 2


def test_a_loose_note_is_known_again_in_another_folder(nadia, tmp_path):
    for folder in ("Desktop", "Downloads"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "boiler.md").write_text("Serviced in May")
        bring(tmp_path / folder / "boiler.md", nadia)
    assert Memory.objects.count() == 1


def test_another_vault_whose_path_ends_alike_keeps_its_own_notes(nadia, tmp_path):
    bring(write_zip(tmp_path / "a.zip", {"Work/Notes/Keys.md": "Badge opens the lab"}), nadia)
    bring(write_zip(tmp_path / "b.zip", {"Notes/Keys.md": "Spare set is with Ann"}), nadia)
    assert Memory.objects.filter(replaced_by=None).count() == 2


def test_a_later_file_of_another_tool_finishes_tasks_unless_they_were_reopened(nadia, tmp_path):
    (todo := tmp_path / "todo.txt").write_text("2026-03-01 Pay\n2026-03-01 Ring\n")
    bring(todo, nadia)
    todo.write_text("x 2026-03-03 2026-03-01 Pay\n(A) 2026-03-01 Ring\n")
    assert bring(todo, nadia) == "“Ring” stays as it is here. The file has weight: Urgent."
    assert task(nadia).status == "done"
    actions.reopen_task(user=nadia, task_id=task(nadia).pk)
    assert "“Pay” stays as it is here. The file has status: Done." in bring(todo, nadia)
    assert task(nadia).status == "open"


def test_a_series_follows_another_tool_forwards_only_and_records_what_it_passes(nadia, tmp_path):
    def reminders(due):
        (tmp_path / "a.ics").write_text(
            "BEGIN:VCALENDAR\nBEGIN:VTODO\nUID:1\nSUMMARY:Bins\nRRULE:FREQ=WEEKLY\n"
            f"DUE;VALUE=DATE:{due}\nEND:VTODO\nEND:VCALENDAR\n"
        )
        return tmp_path / "a.ics"

    bring(reminders("20260216"), nadia)
    assert "moves on to 2026-03-02" in bring(reminders("20260302"), nadia)
    bring(reminders("20260216"), nadia)
    assert next_key(nadia).day == date(2026, 3, 2)
    assert sorted(one.due_on.day for one in Occurrence.objects.all()) == [16, 23]


def test_a_row_that_has_stopped_repeating_is_not_added_as_a_task(nadia, tmp_path):
    (table := tmp_path / "a.csv").write_text("title,due,repeat,status\nBins,2026-03-09,weekly,\n")
    bring(table, nadia)
    table.write_text("title,due,repeat,status\nBins,2026-03-09,weekly,done\n")
    assert "is here as a series" in bring(table, nadia)
    assert not Task.objects.exists()


def test_projects_of_one_name_stay_apart_but_are_known_without_their_ids(nadia, tmp_path):
    def project(name, notes):
        (tmp_path / name).write_text(f"TYPE,CONTENT,DESCRIPTION\ntask,Passports,{notes}\n")
        return run_json("import", tmp_path / name)["added"]

    assert project("Packing [1].csv", "Ski") + project("Packing [2].csv", "Lisbon") == 2
    assert project("Packing.csv", "Lisbon") + project("Packing [2].csv", "Lisbon") == 0


@pytest.mark.parametrize("line", ["Book the dentist", "Water the plants rec:+1w"])
def test_a_line_that_another_member_imported_too_is_still_ones_own(nadia, tom, tmp_path, line):
    (path := tmp_path / "todo.txt").write_text("Book the dentist +Home\nWater the plants +Home")
    run("import", path, "--user", "nadia")
    actions.share_list(user=nadia, list_id=TaskList.objects.get().pk, members=[tom])
    path.write_text(f"{line} +Home")
    assert run_json("import", path, "--user", "tom")["added"] == 1


def test_tasks_that_were_moved_to_another_members_list_are_not_added_again(nadia, tom, tmp_path):
    (path := tmp_path / "a.csv").write_text("Id,Title,Parent\n1,Paint the hall,\n2,Buy paint,1")
    run("import", path, "--user", "tom")
    home = actions.add_list(user=nadia, name="Home", members=[tom]).subject
    actions.move_tasks(user=tom, task_ids=[Task.objects.get(parent=None).pk], task_list=home)
    assert run_json("import", path, "--user", "tom")["unchanged"] == 2
