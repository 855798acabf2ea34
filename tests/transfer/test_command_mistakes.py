"""What the commands say to someone who has mixed them up, or mistyped a path."""

import pytest
from django.core.management import CommandError
from django.db import connection

from tests.support.pages import run
from tests.support.transfer import write_zip

on_sqlite = pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL has pg_dump")


@pytest.fixture(autouse=True)
def in_an_empty_folder(nadia, tmp_path_factory, monkeypatch):
    monkeypatch.chdir(folder := tmp_path_factory.mktemp("here"))
    return folder


@pytest.mark.parametrize(
    "arguments", [["tasks.xlsx"], ["tasks.ics"], ["notes.md"], ["all.json", "--format", "markdown"]]
)
def test_an_export_is_not_written_under_the_ending_of_another_format(in_an_empty_folder, arguments):
    with pytest.raises(CommandError, match=r"\.zip"):
        run("export", *arguments)
    assert not list(in_an_empty_folder.iterdir())


def test_an_export_to_a_new_folder_makes_the_folder(in_an_empty_folder):
    run("export", "saved/")
    assert len(list(in_an_empty_folder.glob("saved/forenoon-export-*.json"))) == 1


@pytest.mark.parametrize("path", ["-", "https://tasks.example/all.ics"])
def test_import_says_that_it_reads_only_files(path):
    with pytest.raises(CommandError, match="Save it as a file"):
        run("import", path)


def test_import_says_how_a_plain_list_becomes_tasks(in_an_empty_folder):
    (in_an_empty_folder / "jobs.txt").write_text("buy milk\nsweep\n")
    assert "--format todo.txt" in run("import", "jobs.txt", "--dry-run")


def test_import_points_a_backup_to_restore(in_an_empty_folder):
    write_zip(in_an_empty_folder / "home.zip", {"forenoon.sqlite3": "", "secret_key": "abc"})
    with pytest.raises(CommandError, match="forenoon restore"):
        run("import", "home.zip")


@on_sqlite
@pytest.mark.parametrize("name", ["all.json", "all.zip"])
def test_restore_points_an_export_to_import(name):
    run("export", name)
    with pytest.raises(CommandError, match="forenoon import"):
        run("restore", name)


@on_sqlite
def test_restore_says_which_names_it_looked_for():
    with pytest.raises(CommandError, match="named forenoon-"):
        run("restore", ".")


def test_a_backup_folder_that_cannot_be_made_is_named(in_an_empty_folder):
    (in_an_empty_folder / "taken").touch()
    with pytest.raises(CommandError, match="Cannot write taken/"):
        run("backup", "taken/")
