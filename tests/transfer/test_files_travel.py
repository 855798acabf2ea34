"""Files come back from the zip export and from a backup, whole and once."""

import json
import shutil
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.urls import reverse

from assistant_site.core.files import store
from assistant_site.core.history import erasure
from assistant_site.core.models import HistoryEntry
from assistant_site.dashboard.actions import erase_entry
from memory_app.actions import add_memory
from memory_app.files import memory_files
from memory_app.models import Memory
from tasks_app.actions import add_task
from tasks_app.files import task_files
from tests.support.files import BILL, PHOTO, on_disk, own_store, upload  # noqa: F401
from tests.support.pages import run, run_json, undo_last
from tests.support.transfer import write_zip

FILES = {"Счёт.pdf": BILL, "notes.md": b"# Not a memory", "meter.png": PHOTO}

ADD_AND_BACK_UP_DAILY = """
from django.core.files.base import ContentFile
from assistant_site.transfer.backup import back_up, back_up_daily
from tasks_app.files import task_files
from assistant_site.core.files import store
nadia = User.objects.get(); task = Task.objects.create(owner=nadia, text="Pay")
files = [ContentFile(b"%PDF- the bill", "bill.pdf"), ContentFile(b"a mistake", "oops.txt")]
_bill, mistake = task_files.add(user=nadia, holder_id=task.pk, files=files).subject
back_up_daily()
mistake.delete(); store.path_of(mistake.digest).unlink()
back_up_daily()
print(back_up_daily(), back_up(), sep="\\n")
"""


@pytest.fixture
def exported(nadia, as_nadia, tmp_path):
    upload(as_nadia, add_task(user=nadia, text="Pay the water bill").subject, FILES)
    upload(as_nadia, add_memory(user=nadia, text="The meter").subject, {"dial.png": PHOTO})
    run("export", tmp_path / "all.zip", "--user", "nadia")
    return tmp_path / "all.zip"


def opened_by(user, client):
    rows = [*task_files.visible(user), *memory_files.visible(user)]
    return [(row.name, client.get(row.get_absolute_url()).getvalue()) for row in rows]


@pytest.mark.parametrize("is_unpacked", [False, True])
def test_the_zip_brings_files_back_once(exported, tom, as_tom, tmp_path, is_unpacked):
    shutil.rmtree(store.folder())
    if is_unpacked:
        zipfile.ZipFile(exported).extractall(exported := tmp_path / "unpacked")
    preview = run_json("import", exported, "--user", "tom", "--dry-run")
    assert on_disk() == []
    first, second = (run_json("import", exported, "--user", "tom") for _ in range(2))
    assert preview == first
    assert (first["added"], first["skipped"], second["added"]) == (6, [], 0)
    assert opened_by(tom, as_tom) == [*FILES.items(), ("dial.png", PHOTO)]
    assert Memory.objects.filter(owner=tom).count() == 1
    undo_last(tom)
    assert not task_files.visible(tom).exists()


@pytest.mark.parametrize("history", ["kept", "erased", "pruned"])
def test_a_file_that_was_removed_here_stays_removed(exported, nadia, as_nadia, tmp_path, history):
    files = {"V/Boiler.md": "![[dial.png]]", "V/dial.png": PHOTO, "V/a.pdf": BILL, "V/b.pdf": BILL}
    vault = write_zip(tmp_path / "v.zip", files)
    run("import", vault, "--user", "nadia")
    task_files.remove(user=nadia, file_id=task_files.visible(nadia).get(name="meter.png").pk)
    for row in memory_files.visible(nadia).exclude(name="a.pdf"):
        memory_files.remove(user=nadia, file_id=row.pk)
    if history == "erased":
        for entry in HistoryEntry.objects.filter(deletes=True):
            erase_entry(user=nadia, entry_id=entry.pk)
    elif history == "pruned":
        HistoryEntry.objects.update(made_at="2020-01-01 09:00Z")
        erasure.prune()
    report = run_json("import", exported, vault, "--user", "nadia")
    assert (PHOTO in on_disk()) == (history == "kept")
    assert sum("stays deleted" in remark["what"] for remark in report["remarks"]) == 3
    assert [name for name, _ in opened_by(nadia, as_nadia)] == ["Счёт.pdf", "notes.md", "a.pdf"]


def test_the_import_page_takes_the_zip(exported, tom, as_tom):
    file = SimpleUploadedFile("all.zip", exported.read_bytes())
    preview = as_tom.post(reverse("transfer:import"), {"file": file}, follow=True)
    assert "Files of tasks" in preview.text
    as_tom.post(reverse("transfer:confirm", args=[preview.context["upload"].pk]))
    assert len(opened_by(tom, as_tom)) == 4


def test_the_json_only_names_files_and_gives_no_way_to_anothers(exported, tom, as_tom, tmp_path):
    assert "does not hold them" in run("export", tmp_path / "all.json", "--user", "nadia")
    assert "only named" in json.loads((tmp_path / "all.json").read_text())["note"]
    assert run_json("import", tmp_path / "all.json", "--user", "nadia")["skipped"] == []
    assert len(run_json("import", tmp_path / "all.json", "--user", "tom")["skipped"]) == 4
    assert opened_by(tom, as_tom) == []
    assert run_json("import", exported, "--user", "tom")["added"] == 4


def test_a_changed_file_is_skipped_and_the_rest_come_back(exported, tom, as_tom, tmp_path):
    packed = zipfile.ZipFile(exported)
    members = {name: packed.read(name).replace(b"81.20", b"99.99") for name in packed.namelist()}
    changed = write_zip(tmp_path / "changed.zip", members)
    [skipped] = run_json("import", changed, "--user", "tom")["skipped"]
    assert ("Счёт.pdf" in skipped["where"], "damaged" in skipped["why"]) == (True, True)
    assert len(opened_by(tom, as_tom)) == 3


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL has pg_dump")
def test_a_backup_with_files_restores_whole_and_daily_ones_share_a_copy(site, new_site, tmp_path):
    site.env["FORENOON_BACKUPS_KEPT"] = "2"
    daily, by_hand = site.python(ADD_AND_BACK_UP_DAILY).splitlines()
    shared = site.data_dir / "backups" / "forenoon-files"
    assert [path.read_bytes() for path in shared.iterdir()] == [b"%PDF- the bill"]

    refused = new_site.run("restore", shutil.copy(daily, tmp_path), check=False)
    assert (refused.returncode, "forenoon-files" in refused.stderr) == (1, True)
    assert not (new_site.data_dir / "forenoon.sqlite3").exists()
    new_site.run("restore", shutil.copy(by_hand, tmp_path))
    [restored] = (new_site.data_dir / "files").iterdir()
    assert restored.read_bytes() == b"%PDF- the bill"

    restored.write_bytes(b"rotten")
    new_site.run("restore", daily)
    assert new_site.start().logged_in().get("/tasks/files/1/").content == b"%PDF- the bill"
