import gzip
import struct
import tracemalloc

import pytest

from assistant_site.transfer.formats import archives, entries
from assistant_site.transfer.formats.entries import TooLarge
from assistant_site.transfer.importing import contents
from tests.support.mail import bill
from tests.support.transfer import SAMPLES, mbox, understand, write_zip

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
        assert found.skipped == []


def test_a_vikunja_zip_gives_its_tasks_and_nothing_else(tmp_path):
    files = {"data.json": (SAMPLES / "vikunja.json").read_bytes(), "VERSION": "1.0", "files/1": "x"}
    found = understand(write_zip(tmp_path / "export.zip", files))
    assert (found.formats, found.notes, found.skipped) == (["vikunja"], [], [])


def declaring(size, path):
    content = bytearray(path.read_bytes())
    struct.pack_into("<I", content, content.index(b"PK\x01\x02") + 24, size)
    path.write_bytes(content)
    return path


@pytest.mark.parametrize(("megabytes", "limit"), [(900, "256 MB"), (20, "16 MB")])
def test_a_small_archive_that_unpacks_to_a_great_deal_is_refused_unread(tmp_path, megabytes, limit):
    path = declaring(megabytes * 2**20, write_zip(tmp_path / "a.zip", {"a.md": "x"}))
    with pytest.raises(TooLarge, match=limit):
        understand(path)


def test_a_small_archive_of_endless_blank_rows_is_refused(tmp_path):
    with pytest.raises(TooLarge, match="500,000 rows"):
        understand(write_zip(tmp_path / "a.zip", {"a.csv": "Title,Due\n" + ",\n" * 600_000}))


def test_a_member_that_is_larger_than_it_declares_is_not_unpacked(tmp_path):
    path = declaring(100_000, write_zip(tmp_path / "a.zip", {"a.md": b"word\n" * 6_000_000}))
    tracemalloc.start()
    try:
        found = understand(path)
        _now, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert (found.notes, len(found.skipped)) == ([], 1)
    assert peak < 10_000_000


@pytest.mark.parametrize("is_zipped", [False, True])
def test_a_gzip_is_measured_by_all_its_members(tmp_path, monkeypatch, is_zipped):
    monkeypatch.setattr(archives, "_ANY_ARCHIVE_BYTES", 100_000)
    packed = gzip.compress(mbox(bill() + b"\n" * 200_000)) + gzip.compress(mbox(bill()))
    (path := tmp_path / "mail.gz").write_bytes(packed)
    with pytest.raises(TooLarge, match="20 times"):
        understand(write_zip(tmp_path / "a.zip", {"mail.gz": packed}) if is_zipped else path)


def test_a_takeout_that_packs_as_mail_does_may_be_of_any_size(tmp_path, monkeypatch):
    monkeypatch.setattr(archives, "_ANY_ARCHIVE_BYTES", 100)
    monkeypatch.setattr(archives, "MOST_BYTES", 100)
    assert understand(write_zip(tmp_path / "a.zip", {"All.mbox": mbox(bill())})).formats == ["mail"]


def test_a_huge_text_is_skipped_unless_it_is_forenoons_own_export(tmp_path, monkeypatch):
    monkeypatch.setattr(contents, "_LARGEST_TEXT_BYTES", 20)
    (tmp_path / "a.md").write_text("word " * 5)
    (tmp_path / "all.json").write_text('{"format": "forenoon", "version": 1}')
    found = understand(tmp_path)
    assert found.formats == ["forenoon"]
    assert "100 MB" in found.skipped[0].why


@pytest.mark.parametrize("text", ["[{}, {}, {}]", '{"text": "Tom likes figs"}\n' * 3])
def test_json_with_too_many_rows_is_refused(tmp_path, monkeypatch, text):
    monkeypatch.setattr(entries, "MOST_ROWS", 2)
    (tmp_path / "a.json").write_text(text)
    with pytest.raises(TooLarge, match="500,000 rows"):
        understand(tmp_path / "a.json")


def test_an_archive_of_over_50_000_files_is_refused_unlisted(tmp_path):
    path = write_zip(tmp_path / "a.zip", {"a.md": "x"})
    content = bytearray(path.read_bytes())
    struct.pack_into("<H", content, content.index(b"PK\x05\x06") + 10, 50_001)
    path.write_bytes(content)
    with pytest.raises(TooLarge, match="50,000 files"):
        understand(path)


def test_the_limit_on_tasks_counts_all_the_files_together(monkeypatch):
    monkeypatch.setattr(entries, "MOST_TASKS", 7)
    assert understand(SAMPLES / "todo.txt").tasks
    with pytest.raises(TooLarge, match="100,000 tasks"):
        understand(SAMPLES / "todo.txt", SAMPLES / "table.csv")


def test_a_workbook_is_answered_with_what_to_do(tmp_path):
    path = write_zip(tmp_path / "tasks.xlsx", {"[Content_Types].xml": "<Types/>"})
    assert "Save it as CSV" in understand(path).skipped[0].why
