import gzip
import mailbox
import os
import pty
import subprocess
import tracemalloc
from contextlib import suppress

import pytest

from assistant_site.transfer.importing import memories
from assistant_site.transfer.importing.pipeline import import_files
from assistant_site.transfer.report import Stage
from mail_app.models import Mail
from memory_app.models import MAX_TEXT_LENGTH, Memory
from memory_app.queries import search
from tests.benchmarks.transfer import mail as with_attachment
from tests.support.mail import bill, offer
from tests.support.outside import reference
from tests.support.pages import run, run_json
from tests.support.transfer import SAMPLES, mbox, write_zip


def counts(result):
    return result["added"], result["updated"], result["unchanged"]


def test_imported_memories_are_recalled_and_a_second_import_adds_nothing(nadia):
    assert counts(run_json("import", SAMPLES / "notes.jsonl")) == (3, 0, 0)
    assert search(nadia, "aisle", limit=1)[0].memory.project == "travel"
    assert counts(run_json("import", SAMPLES / "notes.jsonl")) == (0, 0, 3)


def test_files_that_use_the_same_ids_do_not_overwrite_each_other(nadia, tmp_path):
    for text in ("first", "second"):
        (tmp_path / "notes.jsonl").write_text(f'{{"id": 1, "text": "{text}"}}')
        run("import", tmp_path / "notes.jsonl")
    assert Memory.objects.count() == 2


def test_a_changed_vault_updates_its_notes_by_path(nadia, tmp_path):
    vault = {"Boiler.md": "Serviced in May", "Tom.md": "Likes figs"}
    run("import", write_zip(tmp_path / "Vault.zip", vault))
    vault |= {"Boiler.md": "Serviced in June", "Car.md": "Winter tyres"}
    assert counts(run_json("import", write_zip(tmp_path / "Vault.zip", vault))) == (1, 1, 1)
    assert [len(search(nadia, month, limit=5)) for month in ("June", "May")] == [1, 0]


def test_different_notes_of_one_name_never_overwrite_each_other(nadia, tmp_path):
    paths = [tmp_path / year / "Notes" / "note.txt" for year in ("2025", "2026")]
    for path, text in zip(paths, ["The gate code is 4711", "Tom likes figs"], strict=True):
        path.parent.mkdir(parents=True)
        path.write_text(text)
    assert counts(run_json("import", *paths)) == (2, 0, 0)
    assert counts(run_json("import", *paths)) == (0, 0, 2)
    paths[0].write_text("Winter tyres are in the cellar")
    run("import", paths[0])
    assert Memory.objects.get(text__contains="4711").replaced_by.text.startswith("Winter")


def test_a_note_too_long_to_keep_is_listed_and_the_rest_is_stored(nadia, tmp_path):
    vault = {"Book.md": "word " * MAX_TEXT_LENGTH, "Tom.md": "Likes figs"}
    result = run_json("import", write_zip(tmp_path / "Vault.zip", vault))
    assert (result["added"], result["skipped"][0]["where"]) == (1, "Vault/Book.md")


@pytest.mark.parametrize("stored", [0, 1, 2])
def test_an_interrupted_import_of_memories_resumes(nadia, monkeypatch, stored):
    def interrupt(stage, done, total):
        if (stage, done) == (Stage.MEMORIES, stored):
            raise KeyboardInterrupt

    monkeypatch.setattr(memories, "_MOST_AT_ONCE", 1)
    with pytest.raises(KeyboardInterrupt):
        import_files(user=nadia, paths=[SAMPLES / "notes.jsonl"], progress=interrupt)
    assert counts(run_json("import", SAMPLES / "notes.jsonl")) == (3 - stored, 0, stored)


def test_mail_is_the_same_mail_in_every_kind_of_file(nadia, tmp_path):
    (tmp_path / "one").write_bytes(bill())
    (tmp_path / "two.gz").write_bytes(gzip.compress(mbox(bill(), offer())))
    maildir = mailbox.Maildir(tmp_path / "Maildir")
    maildir.add(offer())
    zipped = write_zip(
        tmp_path / "m.zip", {"M/cur/1:2,S": bill(), "M/.Junk/cur/2:2,": offer("New")}
    )
    paths = [tmp_path / "one", tmp_path / "two.gz", tmp_path / "Maildir", zipped]
    assert [counts(run_json("import", path)) for path in paths] == [
        (1, 0, 0),
        (1, 0, 1),
        (0, 0, 1),
        (1, 0, 1),
    ]
    assert Mail.objects.get(is_junk=True).subject == "New"
    assert not Mail.objects.filter(judge_at=None).exists()


def test_the_folder_option_says_where_the_provider_had_filed_the_mail(nadia, tmp_path):
    (tmp_path / "a.eml").write_bytes(bill())
    run("import", tmp_path / "a.eml", "--folder", "Junk")
    assert Mail.objects.get().is_junk


def test_a_public_corpus_and_a_public_set_of_notes_come_in_whole(nadia):
    notes = reference("recall/locomo-01/notes.jsonl")
    result = run_json("import", reference("mail/corpus/spam.mbox.gz"), notes)
    assert result["skipped"] == []
    assert result["kinds"]["memories"]["added"] == len(notes.read_text("utf-8").splitlines())
    assert result["kinds"]["mails"]["added"] == Mail.objects.count() > 400


def test_a_terminal_shows_a_progress_bar_while_the_json_stays_clean(site):
    screen, terminal = pty.openpty()
    command = [*site.program, "import", str(SAMPLES / "notes.jsonl"), "--json"]
    environment = site.env | {"TERM": "xterm"}
    with subprocess.Popen(
        command, env=environment, stdout=subprocess.PIPE, stderr=terminal
    ) as process:
        os.close(terminal)
        shown = b""
        with suppress(OSError), os.fdopen(screen, "rb", buffering=0) as file:
            while chunk := file.read(4096):
                shown += chunk
        assert process.stdout.read().startswith(b'{"added": 3')
    assert b"Memories" in shown
    assert b"%" in shown


def test_a_large_attachment_is_held_in_memory_only_a_few_times(nadia, tmp_path):
    (tmp_path / "small.mbox").write_text(with_attachment(1))
    (tmp_path / "large.mbox").write_text(with_attachment(2, 4_000_000))
    run("import", tmp_path / "small.mbox")  # Loads whatever is imported on first use.
    tracemalloc.start()
    run("import", tmp_path / "large.mbox")
    _held, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert Mail.objects.count() == 2
    assert peak < 5 * 4_000_000
