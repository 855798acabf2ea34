"""Files on tasks and memories: who reaches them, Undo, and when their bytes leave the disk."""

import errno
import os
from datetime import timedelta
from io import BytesIO

import pytest
from django.core.files.base import ContentFile
from django.urls import reverse
from django.utils import timezone
from PIL import ExifTags, Image

from assistant_site.core.errors import Stale
from assistant_site.core.files import store
from assistant_site.core.history import erasure
from assistant_site.dashboard.actions import erase_entry, redo_entry, undo_entry
from assistant_site.dashboard.queries import visible_history
from memory_app import actions as memories
from tasks_app import actions
from tasks_app.models import TaskFile
from tests.support.files import BILL, PHOTO, on_disk, own_store, upload  # noqa: F401
from tests.support.pages import toast, undo_last


@pytest.fixture
def task(nadia, tom):
    home = actions.add_list(user=nadia, name="Home", members=[tom]).subject
    return actions.add_task(user=nadia, text="Pay the water bill", task_list=home).subject


@pytest.fixture
def bill(task, as_nadia):
    upload(as_nadia, task, {"bill.pdf": BILL})
    return task.files.get()


def remove(client, file):
    return client.post(reverse("tasks:remove_file", args=[file.pk]))


def test_several_files_are_one_action_and_sending_them_again_adds_nothing(task, nadia, as_nadia):
    files = {"Счёт.pdf": BILL, "meter.png": PHOTO}
    assert toast(upload(as_nadia, task, files)) == "Added 2 files to “Pay the water bill”"
    assert "already there" in toast(upload(as_nadia, task, files))
    assert {
        f.name: as_nadia.get(f.get_absolute_url()).getvalue() for f in task.files.all()
    } == files
    entry = undo_last(nadia).subject
    assert not task.files.exists()
    redo_entry(user=nadia, entry_id=entry.pk)
    assert task.files.count() == 2


@pytest.mark.parametrize(("size", "cause"), [(0, "empty"), (store.LARGEST_BYTES + 1, "25 MB")])
def test_one_file_past_a_limit_refuses_them_all(task, as_nadia, size, cause):
    said = toast(upload(as_nadia, task, {"bill.pdf": BILL, "film.mov": bytes(size)}))
    assert "film.mov" in said
    assert cause in said
    assert (task.files.count(), on_disk()) == (0, [])


def test_a_full_disk_leaves_nothing_behind(task, as_nadia, monkeypatch):
    def fail_the_second(descriptor):
        if len(on_disk()) > 1:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fail_the_second)
    assert upload(as_nadia, task, {"bill.pdf": BILL, "meter.png": PHOTO}).status_code == 507
    assert (task.files.count(), on_disk()) == (0, [])


@pytest.mark.parametrize("how", ["unshared", "moved"])
def test_a_member_loses_a_file_with_its_task(task, nadia, tom, as_tom, as_nadia, how):
    upload(as_nadia, task, {"meter.png": PHOTO})
    photo, added = task.files.get(), visible_history(tom).first()
    kept = {"If-None-Match": as_tom.get(photo.get_absolute_url())["ETag"]}
    assert "meter.png" in str(added)
    unchanged = as_tom.get(photo.get_absolute_url(), headers=kept)
    assert (unchanged.status_code, "sandbox" in unchanged["Content-Security-Policy"]) == (304, True)
    if how == "unshared":
        actions.share_list(user=nadia, list_id=task.task_list_id, members=[])
    else:
        actions.edit_task(user=nadia, task_id=task.pk, task_list=None)
    assert as_tom.get(photo.get_absolute_url(), headers=kept).status_code == 404
    assert remove(as_tom, photo).status_code == 404
    assert upload(as_tom, task, {"bill.pdf": BILL}).status_code == 404
    assert "meter.png" not in as_tom.get("/admin/tasks_app/taskfile/").text
    as_tom.post(reverse("today:undo", args=[added.pk]))
    assert (list(task.files.all()), on_disk()) == ([photo], [PHOTO])


def test_a_file_moves_with_its_task_to_another_members_list(nadia, tom, as_nadia, as_tom):
    task = actions.add_task(user=nadia, text="Fix the tap").subject
    upload(as_nadia, task, {"tap.png": PHOTO})
    url = task.files.get().get_absolute_url()
    assert as_tom.get(url).status_code == 404
    jobs = actions.add_list(user=tom, name="Jobs", members=[nadia]).subject
    actions.edit_task(user=nadia, task_id=task.pk, task_list=jobs)
    actions.share_list(user=tom, list_id=jobs.pk, members=[])
    assert (as_tom.get(url).getvalue(), as_nadia.get(url).status_code) == (PHOTO, 404)


def test_a_note_keeps_the_files_of_what_it_supersedes_and_only_for_its_owner(
    nadia, as_nadia, as_tom
):
    old = memories.add_memory(user=nadia, text="The boiler is a Vaillant").subject
    upload(as_nadia, old, {"plate.png": PHOTO})
    new = memories.revise_note(user=nadia, old_id=old.pk, text="The boiler is a Baxi").subject
    url = new.files.get().get_absolute_url()
    assert f'<img src="{url}?small"' in as_nadia.get(new.get_absolute_url()).text
    assert (as_tom.get(url).status_code, on_disk()) == (404, [PHOTO])
    memories.delete_memory(user=nadia, memory_id=new.pk)
    assert as_nadia.get(old.files.get().get_absolute_url()).getvalue() == PHOTO


def test_bytes_stay_while_undo_can_bring_them_back(bill, task, nadia, as_nadia, time_machine):
    actions.delete_tasks(user=nadia, task_ids=[task.pk])
    time_machine.move_to(timezone.now() + timedelta(days=3))
    store.sweep()
    undo_last(nadia)
    assert as_nadia.get(bill.get_absolute_url()).getvalue() == BILL

    remove(as_nadia, bill)
    time_machine.shift(timedelta(days=erasure.KEPT_DAYS + 1))
    erasure.prune()
    store.sweep()
    assert on_disk() == []


@pytest.mark.parametrize("what", ["file", "task"])
def test_erasing_takes_the_bytes_off_the_disk(
    bill, task, nadia, as_nadia, what, django_capture_on_commit_callbacks, monkeypatch
):
    monkeypatch.setattr(erasure, "forget_old_pages", lambda: None)  # It needs a real commit.
    other = actions.add_task(user=nadia, text="Read the meter").subject
    for holder in (task, other):
        upload(as_nadia, holder, {"meter.png": PHOTO})
    if what == "file":
        remove(as_nadia, bill)
    else:
        actions.delete_tasks(user=nadia, task_ids=[task.pk])
    with django_capture_on_commit_callbacks(execute=True):
        erase_entry(user=nadia, entry_id=visible_history(nadia).first().pk)
    assert on_disk() == [PHOTO]
    assert "bill.pdf" not in str(list(visible_history(nadia).values()))


def test_a_task_that_has_since_got_a_file_is_not_undone_with_it(bill, nadia):
    with pytest.raises(Stale):
        undo_entry(user=nadia, entry_id=visible_history(nadia)[1].pk)
    assert TaskFile.objects.exists()


def test_the_sweep_takes_what_a_crash_left_but_not_what_is_arriving(bill, time_machine):
    with store.received(ContentFile(PHOTO)) as arrival:
        arrival.keep()
    store.path_of("arriving-1").write_bytes(b"half")
    assert store.sweep_is_due()
    store.sweep()
    assert (len(on_disk()), store.sweep_is_due()) == (3, False)
    time_machine.move_to(timezone.now() + timedelta(days=2))
    assert store.sweep_is_due()
    store.sweep()
    assert on_disk() == [BILL]


def test_a_file_that_is_gone_from_the_data_folder_says_so(bill, as_nadia):
    store.path_of(bill.digest).unlink()
    assert "missing from the data folder" in as_nadia.get(bill.get_absolute_url()).text


def test_a_photo_has_a_small_upright_picture_and_a_damaged_one_is_sent_as_it_is(task, as_nadia):
    photo, exif, taken = Image.new("L", (2000, 1500)), Image.Exif(), BytesIO()
    photo.paste(255, (0, 0, 1000, 1500))
    exif[ExifTags.Base.Orientation] = 6  # Its white left half belongs at the top.
    photo.save(taken, "JPEG", exif=exif)
    upload(as_nadia, task, {"meter.jpg": taken.getvalue(), "cut.png": PHOTO[:20]})
    small, cut = (
        as_nadia.get(f"{f.get_absolute_url()}?small").getvalue() for f in task.files.all()
    )
    shown = Image.open(BytesIO(small)).convert("L")
    assert shown.size == (168, 168)
    assert shown.getpixel((160, 10)) > 200 > 50 > shown.getpixel((10, 160))
    assert cut == PHOTO[:20]
