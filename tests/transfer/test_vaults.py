"""A vault goes in with its folders, links and files, and comes out the same."""

import json
import zipfile

import lxml.html
import pytest
from django.core.files.base import ContentFile
from django.urls import reverse

from assistant_site.core.history.changes import RowKey
from assistant_site.core.history.erasure import erase_old_wording
from memory_app import actions
from memory_app.files import memory_files
from memory_app.models import Memory, MemoryFile, Original
from tasks_app.models import Task
from tests.support.pages import everything, run, run_json, undo_last
from tests.support.transfer import write_zip

BOILER = (
    "\ufeff---\r\ntags: [house]\r\naliases:\r\n  - Heater\r\n---\r\n\r\nSee [[stopcock]].  \r\n"
    "- [ ] Bleed\r\n\r\n![[plate.gif]] ![](../img/the%20dial.gif) [[costs.csv]]\r\n\r\n"
)
VAULT = {
    "Vault/House/Boiler.md": BOILER.encode(),
    "Vault/House/Water/Stopcock.md": "# Stopcock\nBy\xa0the cafe\u0301 ![[plate.gif]]".encode(),
    "Vault/Дом/Ключи.md": "Запасные ключи лежат у соседки, в синей коробке".encode("cp1251"),
    "Vault/Clip.md": b"---\nsource: https://example.org/a\n---\nBleed the radiators in May\n",
    "Vault/Stub.md": b"",
    "Vault/House/plate.gif": b"GIF89a near",
    "Vault/img/plate.gif": b"GIF89a far",
    "Vault/img/the dial.gif": b"GIF89a dial",
    "Vault/costs.csv": b"task,due\nPay,2027-01-01\n",
    "Vault/Plan.canvas": b'{"nodes": []}',
}


@pytest.fixture
def vault(nadia, tmp_path):
    for name, content in VAULT.items():
        path = tmp_path / "Documents" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    return tmp_path / "Documents" / "Vault"


@pytest.fixture
def exported(tmp_path):
    def read(user="nadia"):
        run("export", tmp_path / "out.zip", "--format", "markdown", "--user", user)
        with zipfile.ZipFile(tmp_path / "out.zip") as archive:
            assert len(set(archive.namelist())) == len(archive.namelist())
            return {name: archive.read(name) for name in archive.namelist()}

    return read


def boiler():
    return Memory.objects.get(path="Vault/House/Boiler.md")


@pytest.mark.parametrize("is_zipped", [False, True])
def test_a_vault_comes_back_the_same_and_is_never_doubled(vault, exported, tmp_path, is_zipped):
    source = write_zip(tmp_path / "in.zip", VAULT) if is_zipped else vault
    preview = run_json("import", source, "--dry-run")
    assert (run_json("import", source), preview["skipped"]) == (preview, [])
    assert exported() == VAULT
    assert not Task.objects.exists()
    before = everything()
    assert [run_json("import", path)["added"] for path in (vault, tmp_path / "out.zip")] == [0, 0]
    assert everything() == before


def test_a_vault_survives_the_whole_export(vault, exported, tom, tmp_path):
    run("import", vault, "--user", "nadia")
    run("export", tmp_path / "all.zip", "--user", "nadia")
    assert run_json("import", tmp_path / "all.zip", "--user", "tom")["skipped"] == []
    assert exported("tom") == VAULT


def test_its_links_and_pictures_work_and_a_tick_changes_only_its_box(vault, exported, as_nadia):
    run("import", vault)
    page = lxml.html.fromstring(as_nadia.get(boiler().get_absolute_url()).text)
    pictures = page.xpath("//*[@id='memory-body']//img/@src")
    assert [as_nadia.get(url).getvalue() for url in pictures] == [b"GIF89a near", b"GIF89a dial"]
    assert 'id="backlinks"' in as_nadia.get(page.xpath("//a[.='stopcock']/@href")[0]).text
    as_nadia.post(page.xpath("//*[@role='checkbox']/@formaction")[0])
    ticked = BOILER.removeprefix("\ufeff").replace("[ ]", "[x]").encode()
    assert exported() == VAULT | {"Vault/House/Boiler.md": ticked}


def test_edited_and_new_notes_reach_another_account_with_their_files(vault, exported, nadia, tom):
    run("import", vault, "--user", "nadia")
    actions.edit_memory(user=nadia, memory_id=boiler().pk, text="Heating\n\n[[Fuse box]]")
    fuses = actions.add_memory(user=nadia, text="Fuse box\n\nIn the hall").subject
    memory_files.add(user=nadia, holder_id=fuses.pk, files=[ContentFile(b"Row 1", "Key.txt")])
    assert exported().keys() - VAULT.keys() == {"Forenoon/Fuse box.md", "Forenoon/Files/Key.txt"}
    out = vault.parents[1] / "out.zip"
    assert run_json("import", out, "--user", "nadia")["added"] == 0
    run("import", out, "--user", "tom")
    held = Memory.objects.order_by("text", "files__name").values_list("text", "path", "files__name")
    assert list(held.filter(owner=tom)) == list(held.filter(owner=nadia))


@pytest.mark.parametrize("has_path", [True, False], ids=["this release", "an earlier one"])
def test_an_edited_note_with_its_own_source_is_known_from_a_deeper_folder(vault, has_path):
    run("import", vault.parent)
    if not has_path:
        Memory.objects.filter(source__startswith="https").update(path="")
    (vault / "Clip.md").write_bytes(VAULT["Vault/Clip.md"].replace(b"May", b"June"))
    result = run_json("import", vault)
    assert (result["added"], result["updated"]) == (0, 1)


def test_a_changed_picture_takes_the_place_of_the_old_which_is_kept(vault, exported):
    run("import", vault)
    (vault / "img" / "the dial.gif").write_bytes(b"GIF89a new")
    run("import", vault)
    files = exported()
    assert files["Vault/img/the dial.gif"] == b"GIF89a new"
    assert files["Forenoon/Files/the dial.gif"] == b"GIF89a dial"


def test_an_empty_attachment_is_listed_and_the_rest_comes_in(vault):
    (vault / "img" / "the dial.gif").write_bytes(b"")
    (skipped,) = run_json("import", vault)["skipped"]
    assert (skipped["where"], boiler().files.count()) == ("Vault/img/the dial.gif", 2)


def test_undoing_a_deletion_keeps_the_file_and_erasing_does_not(vault, exported, nadia, as_nadia):
    run("import", vault)
    actions.delete_memory(user=nadia, memory_id=boiler().pk)
    assert "Deleted “Boiler”" in as_nadia.get(reverse("today:history")).text
    undo_last(nadia)
    assert exported() == VAULT
    actions.edit_memory(user=nadia, memory_id=boiler().pk, text="Boiler\n\nGone")
    erase_old_wording(user=nadia, key=RowKey(Memory, boiler().pk))
    assert not Original.objects.filter(memory=boiler()).exists()


def test_no_stored_path_leads_out_of_the_export(vault, exported, tmp_path):
    run("import", vault)
    for model in (Memory, MemoryFile):
        model.objects.update(path="/../a\\..\\b.md")
    Original.objects.update(content=json.dumps("é"))
    assert all(name.startswith("a/") and ".." not in name for name in exported())
