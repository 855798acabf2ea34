"""A real server, killed, starved and crowded. What it acknowledged stays, and nothing doubles."""

import mailbox
import os
import resource
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from datetime import UTC, datetime
from pathlib import Path
from threading import Barrier

import httpx2
import pytest

from tests.support import mail, mail_servers
from tests.support.server import wait_for

MAILS = 600
BILLS = MAILS // 10


def letters():
    """Every tenth is a bill from a firm of its own, and so becomes one candidate task."""
    for number in range(MAILS):
        if number % 10:
            yield mail.offer(f"Offer {number}")
        else:
            yield mail.bill(f"Bill {number}", From=f"Firm <billing@firm{number}.example>")


@pytest.fixture(scope="module")
def mbox(tmp_path_factory):
    path = tmp_path_factory.mktemp("mail") / "inbox.mbox"
    box = mailbox.mbox(path)
    for letter in letters():
        box.add(letter)
    box.close()
    return path


def count(site, rows):
    return site.query(f"SELECT count(*) FROM {rows}")[0][0]


def stored(site):
    return count(site, "mail_app_mail")


def judged(site):
    return count(site, "mail_app_mail WHERE mark <> ''")


def task_texts(site):
    return [text for [text] in site.query("SELECT text FROM tasks_app_task ORDER BY id")]


def add(visitor, text):
    """With the key by which a form that is sent again is known."""
    return visitor.submit("/add/", {"text": text, "once": text}).status_code


def assert_sound(site):
    assert "locked" not in site.log
    if not site.env["DATABASE_URL"]:
        assert site.query("PRAGMA integrity_check") == [("ok",)]
        assert site.query("PRAGMA foreign_key_check") == []


def assert_each_mail_is_judged_once(site):
    wait_for(lambda: judged(site) >= MAILS, "every mail to be judged")
    assert stored(site) == MAILS
    assert count(site, "tasks_app_task WHERE status = 'candidate'") == BILLS
    assert_sound(site)


def kill_midway(site, progress):
    wait_for(lambda: progress(site), "the work to begin")
    site.kill()
    assert progress(site) < MAILS, "the work was over before the kill"


def test_killed_during_actions_it_keeps_what_it_acknowledged(server):
    visitors, sent, acknowledged = [server.logged_in() for _ in range(3)], {}, []

    def keep_adding(visitor):
        with suppress(httpx2.TransportError):
            for number in range(2000):
                sent[text := f"Errand {id(visitor)}x{number}"] = visitor
                assert add(visitor, text) == 303
                acknowledged.append(text)

    with ThreadPoolExecutor(3) as pool:
        adding = pool.map(keep_adding, visitors)
        wait_for(lambda: len(acknowledged) > 30, "some tasks")
        server.kill()
        list(adding)
    server.start()
    assert set(acknowledged) <= set(task_texts(server))
    for text in set(sent) - set(acknowledged):  # As a person would, who saw no answer.
        add(sent[text], text)
    assert sorted(task_texts(server)) == sorted(sent)
    assert count(server, "core_historyentry") == len(sent)
    assert_sound(server)


def test_killed_during_an_upload_it_keeps_whole_files_and_clears_the_rest(site, tmp_path):
    site.env["TMPDIR"] = str(tmp_path)
    visitor, store = site.start().logged_in(), site.data_dir / "files"
    first, second, stray = (letter * 3_000_000 for letter in (b"a", b"b", b"c"))
    add(visitor, "Pay")

    def upload(content, **more):
        files = {"files": ("bill.txt", content), **more}
        return visitor.submit("/tasks/1/files/", files=files).status_code

    assert upload(first) == 303
    with ThreadPoolExecutor(1) as pool, closing(site._connect()) as database:
        database.execute("BEGIN")
        database.execute("UPDATE core_user SET is_active = is_active")  # Every action must wait.
        uploading = pool.submit(upload, second, unread=("stray.txt", stray))
        wait_for(lambda: list(store.glob("arriving-*")), "the file to be written")
        site.kill()
    assert isinstance(uploading.exception(), httpx2.TransportError)
    for path in store.iterdir():
        os.utime(path, (0, 0))  # A day passes.
    site.start()
    assert count(site, "tasks_app_taskfile") == 1
    assert visitor.get("/tasks/files/1/").content == first
    wait_for(lambda: not list(store.glob("arriving-*")), "the sweep")
    assert [*site.data_dir.rglob("*.upload*"), *tmp_path.rglob("*.upload*")] == []
    assert upload(second) == 303
    assert visitor.get("/tasks/files/2/").content == second
    assert_sound(site)


def test_killed_during_an_import_and_again_during_judging_it_finishes_both(site, mbox):
    site.spawn("import", mbox)
    kill_midway(site, stored)
    kept = stored(site)
    report = site.json("import", mbox)
    assert (report["added"], report["unchanged"], report["skipped"]) == (MAILS - kept, kept, [])
    kill_midway(site.start(), judged)
    assert_each_mail_is_judged_once(site.start())


def test_a_busy_machine_does_not_starve_the_worker_that_holds_the_lock(site, mbox):
    site.run("import", mbox)
    server = site.start().process.pid
    wait_for(lambda: judged(site), "the work to begin")
    priorities = []
    for pid in (int(each.name) for each in Path("/proc").glob("[0-9]*")):
        with suppress(ProcessLookupError):
            if os.getpgid(pid) == server:
                priorities.append(os.getpriority(os.PRIO_PROCESS, pid))
    assert priorities == [os.getpriority(os.PRIO_PROCESS, server)] * 2


def test_killed_during_a_fetch_it_carries_on_where_it_stopped(site):
    with mail_servers.pymap() as provider:
        provider.deliver(*letters())
        where = ["--host=127.0.0.1", f"--port={provider.port}", "--security=none"]
        site.run("mail", "connect", provider.username, *where, input=mail_servers.PASSWORD)
        kill_midway(site.start(), stored)
        site.query("UPDATE mail_app_account SET next_check_at = '2020-01-01'")  # The lease ends.
        assert_each_mail_is_judged_once(site.start())
    assert mail_servers.PASSWORD not in site.log


def test_a_worker_does_not_outlive_a_killed_server(site, mbox):
    site.run("import", mbox)
    site.start()
    wait_for(lambda: judged(site), "the worker")
    site.process.kill()
    site.process.wait()
    site.python("from assistant_site.core.locks import hold\nwith hold('worker', wait=True): pass")
    assert judged(site) < MAILS


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="limits a running process, on Linux")
def test_on_a_full_disk_pages_are_read_changes_say_why_and_it_recovers(site):
    if site.env["DATABASE_URL"]:
        pytest.skip("the disk is the PostgreSQL server's")
    visitor, returning = site.start().logged_in(), site.logged_in()
    assert add(visitor, "Before") == 303

    def allow_files_of(size):
        resource.prlimit(site.process.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    allow_files_of((site.data_dir / "forenoon.sqlite3-wal").stat().st_size)
    refused = visitor.submit("/add/", {"text": "During"})
    assert refused.status_code == 507
    assert "disk is full" in refused.text
    assert "Before" in returning.get("/").text  # Though its login is due to be renewed.
    allow_files_of(resource.RLIM_INFINITY)
    assert add(visitor, "After") == 303
    assert task_texts(site) == ["Before", "After"]
    assert_sound(site)


def test_eight_people_press_the_same_buttons_while_mail_is_imported(server, mbox):
    today = datetime.now(UTC).date()
    server.run("series", "add", "Bins", "--rule=FREQ=WEEKLY", f"--start={today}")
    [warning] = server.json("series", "due")["warnings"]
    cookies = server.logged_in().cookies
    visitors = [server.visitor(cookies=cookies, follow_redirects=True) for _ in range(8)]
    for number in range(5):
        add(visitors[0], f"Errand {number}x")
    buttons = [
        f"/tasks/{task_id}/done/" for [task_id] in server.query("SELECT id FROM tasks_app_task")
    ]
    buttons.append(f"/series/{warning['key']}/generate/")
    entries, together = count(server, "core_historyentry"), Barrier(8, timeout=120)

    def press_all(visitor):
        for button in buttons:
            together.wait()
            yield visitor.submit(button).status_code

    importing = server.spawn("import", mbox)
    wait_for(lambda: stored(server), "the import to begin")
    with ThreadPoolExecutor(8) as pool:
        assert set().union(*pool.map(set, map(press_all, visitors))) == {200}
    assert importing.wait(120) == 0
    assert_each_mail_is_judged_once(server)
    assert task_texts(server).count("Bins") == 1
    assert count(server, "tasks_app_task WHERE status = 'done'") == 5
    assert count(server, "core_historyentry") == entries + len(buttons) + BILLS


def test_a_job_that_raises_is_reported_and_stops_no_other(site, mbox):
    site.run("import", mbox)
    site.query("ALTER TABLE server_digest RENAME TO mislaid")
    assert_each_mail_is_judged_once(site.start())
    assert site.health()["failing_jobs"] == ["send digests"]
    assert "The job 'send digests' failed" in site.log
    site.query("ALTER TABLE mislaid RENAME TO server_digest")
    site.query("UPDATE server_jobfailure SET retry_at = '2020-01-01'")  # Its rest ends.
    wait_for(lambda: site.health()["status"] == "ok", "the job to recover")
