import re
from concurrent.futures import ThreadPoolExecutor

import pytest


def test_help_leads_with_forenoons_own_commands(new_site):
    listed = re.findall(r"^  (\w+) +\S", new_site.run("--help").stdout, re.MULTILINE)
    assert listed[0] == "serve"
    assert {"user", "worker"} <= set(listed)
    assert "sqlflush" not in listed


@pytest.mark.parametrize(
    ("arguments", "settings", "said"),
    [
        (["serv"], {}, "Did you mean serve?"),
        (["serve", "--bind", "everywhere"], {}, "is not HOST:PORT"),
        (["serve", "--dem"], {}, "forenoon serve --demo"),
        (["user", "add"], {}, "See `manage.py user add --help`"),
        (["tasks"], {}, "takes one of: list, "),
        (["done", "1"], {}, "or `manage.py tasks done`?"),
        (["--user", "ann", "tasks", "list"], {}, "Put the command first"),
        (["add", "milk", "--dryrun"], {}, "Did you mean --dry-run?"),
        (["tasks", "list", "--al1"], {}, "Did you mean --all?"),
        (["tasks", "done", "milk"], {}, "'milk' is not an ID"),
        (["user", "add", "ann", "--time-zone", "london"], {}, "Did you mean Europe/London?"),
        (["serve"], {"FORENOON_URL": "home.example"}, "FORENOON_URL must be"),
    ],
)
def test_failure_is_one_line_and_makes_no_database(new_site, arguments, settings, said):
    new_site.env |= settings
    failed = new_site.run(*arguments, check=False)
    assert (failed.returncode, failed.stdout, failed.stderr.count("\n")) == (1, "", 1)
    assert said in failed.stderr
    assert not (new_site.data_dir / "forenoon.sqlite3").exists()


def test_commands_that_meet_a_new_folder_together_all_succeed(new_site):
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda name: new_site.run("user", "add", name, "--no-password"), "abc"))
    assert new_site.python("print(User.objects.count())") == "3"


def test_a_database_from_a_newer_release_is_refused(site):
    site.python(
        "from django.db.migrations.recorder import MigrationRecorder as Recorder;"
        "Recorder.Migration.objects.create(app='core', name='0099_future')"
    )
    for arguments in (["serve", "--bind", "127.0.0.1:0"], ["worker"], ["migrate"]):
        refused = site.run(*arguments, check=False)
        assert (refused.returncode, refused.stderr.count("\n")) == (1, 1)
        assert "newer Forenoon (it has core.0099_future)" in refused.stderr


def test_an_older_database_is_backed_up_and_then_upgraded(site):
    site.run("migrate", "server", "zero")
    said = site.start().log
    assert site.health()["database"] == "ok"
    if site.env["DATABASE_URL"]:
        assert "pg_dump" in said
    else:
        assert any(str(path) in said for path in (site.data_dir / "backups").iterdir())


def test_nothing_is_upgraded_under_a_running_server_of_the_older_release(server):
    server.run("migrate", "sessions", "zero")
    refused = server.run("user", "add", "tom", "--no-password", check=False)
    assert refused.returncode == 1
    assert "server is running" in refused.stderr


def test_a_damaged_database_is_one_line(new_site):
    new_site.env["DATABASE_URL"] = ""
    new_site.data_dir.mkdir()
    (new_site.data_dir / "forenoon.sqlite3").write_text("not a database " * 100)
    failed = new_site.run("worker", check=False)
    assert failed.stderr == "The database could not be used: file is not a database\n"


def test_djangos_deployment_check_is_clean_under_https(new_site):
    new_site.env["FORENOON_URL"] = "https://home.example/forenoon"
    assert "no issues" in new_site.run("check", "--deploy", "--fail-level=WARNING").stdout


def test_text_typed_in_another_encoding_is_one_line(site):
    failed = site.run(
        "user", "add", "olga", input="пароль-подлиннее", encoding="cp1251", check=False
    )
    assert (failed.returncode, failed.stderr.count("\n")) == (1, 1)
    assert "terminal's encoding" in failed.stderr
