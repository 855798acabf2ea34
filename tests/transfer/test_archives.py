import struct

import pytest

from assistant_site.transfer.errors import TooLarge
from assistant_site.transfer.readers import limits
from tests.support.transfer import SAMPLES, understand, write_zip

VAULT = {
    "House/Boiler.md": "Top it up to 1.5 bar.",
    "Tom.md": "# Tom\nLikes figs.",
    ".obsidian/app.json": "{}",
    "photo.jpg": b"\xff\xd8\xff\xe0\x00\x10JFIF\x00\x01\x01\x00\x00\x01",
}


def test_a_vault_is_the_same_as_a_folder_and_zipped_either_way(tmp_path):
    for name, content in VAULT.items():
        (path := tmp_path / "Vault" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    forms = [
        tmp_path / "Vault",
        write_zip(tmp_path / "Vault (1).zip", VAULT),
        write_zip(tmp_path / "a.zip", {f"Vault/{name}": text for name, text in VAULT.items()}),
    ]
    for found in map(understand, forms):
        assert {note.identity: note.text for note in found.notes} == {
            "Vault/House/Boiler.md": "Boiler\n\nTop it up to 1.5 bar.",
            "Vault/Tom.md": "# Tom\nLikes figs.",
        }
        assert [skipped.where for skipped in found.skipped] == ["Vault/photo.jpg"]


def test_a_vikunja_zip_gives_its_tasks_and_nothing_else(tmp_path):
    files = {"data.json": (SAMPLES / "vikunja.json").read_bytes(), "VERSION": "1.0", "files/1": "x"}
    found = understand(write_zip(tmp_path / "export.zip", files))
    assert (found.formats, found.notes, found.skipped) == (["vikunja"], [], [])


def test_an_archive_that_unpacks_to_over_a_gigabyte_is_refused_unread(tmp_path):
    path = write_zip(tmp_path / "a.zip", {"a.md": "x"})
    content = bytearray(path.read_bytes())
    struct.pack_into("<I", content, content.index(b"PK\x01\x02") + 24, 2**30 + 1)
    path.write_bytes(content)
    with pytest.raises(TooLarge, match="1 GB"):
        understand(path)


def test_an_archive_of_over_50_000_files_is_refused_unlisted(tmp_path):
    path = write_zip(tmp_path / "a.zip", {"a.md": "x"})
    content = bytearray(path.read_bytes())
    struct.pack_into("<H", content, content.index(b"PK\x05\x06") + 10, 50_001)
    path.write_bytes(content)
    with pytest.raises(TooLarge, match="50,000 files"):
        understand(path)


def test_the_limit_on_tasks_counts_all_the_files_together(monkeypatch):
    monkeypatch.setattr(limits, "MOST_TASKS", 7)
    assert understand(SAMPLES / "todo.txt").tasks
    with pytest.raises(TooLarge, match="100,000 tasks"):
        understand(SAMPLES / "todo.txt", SAMPLES / "table.csv")


def test_a_workbook_is_answered_with_what_to_do(tmp_path):
    path = write_zip(tmp_path / "tasks.xlsx", {"[Content_Types].xml": "<Types/>"})
    assert "Save it as CSV" in understand(path).skipped[0].why
