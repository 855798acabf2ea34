"""Other people's CalDAV clients against the real server, and that server killed as it writes."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import httpx2
import pytest

from tests.support.outside import library
from tests.support.phones import todo
from tests.support.server import wait_for

SETUP = (
    "from assistant_site.api.tokens import add_token; nadia = User.objects.get();"
    "[TaskList.objects.create(owner=nadia, name=name) for name in ('Home', 'Shop')];"
    "print(add_token(user=nadia, name='Laptop', scope='device')[1])"
)
VDIRSYNCER = """
[general]
status_path = "{folder}/status"
[pair lists]
a = "here"
b = "there"
collections = ["from b"]
[storage here]
type = "filesystem"
path = "{folder}/lists"
fileext = ".ics"
[storage there]
type = "caldav"
url = "{url}/"
username = "nadia"
password = "{secret}"
"""


@pytest.fixture
def secret(site):
    return site.python(SETUP)


def stored(site):
    return site.query("SELECT id, text, status, task_list_id FROM tasks_app_task ORDER BY id")


def test_the_caldav_library_creates_edits_ticks_moves_and_deletes_under_a_sub_path(site, secret):
    caldav = library("caldav", extra="dev-caldav")
    site.env["FORENOON_URL"] = f"{site.url}/forenoon"
    site.start()
    found = site.visitor().request("PROPFIND", "/.well-known/caldav").headers["Location"]
    assert found == "/forenoon/dav/"
    with caldav.DAVClient(site.url + found, username="nadia", password=secret) as client:
        lists = {one.get_display_name(): one for one in client.principal().calendars()}
        assert set(lists) == {"Tasks", "Home", "Shop"}
        synced = lists["Shop"].objects_by_sync_token()
        lists["Home"].save_todo(todo("milk", "Milk", f"X-LARGE:{'x' * 300_000}"))
        milk = lists["Home"].todo_by_uid("milk")
        milk.icalendar_component["SUMMARY"] = "Oat milk"
        milk.save()
        milk.complete()
        assert (stored(site), lists["Home"].todos()) == ([(1, "Oat milk", "done", 1)], [])
        moved = lists["Shop"].save_todo(milk.data)
        assert stored(site) == [(1, "Oat milk", "done", 2)]
        assert [len(list(changed)) for changed in synced.sync()] == [1, 0]
        moved.delete()
        assert [len(list(changed)) for changed in synced.sync()] == [0, 1]
    assert stored(site) == []


def test_vdirsyncer_and_todoman_create_edit_tick_move_and_delete(site, secret, tmp_path):
    def run(program, *arguments):
        command = [Path(sys.executable).with_name(program), "-c", tmp_path / f"{program}.py"]
        done = subprocess.run(
            [*command, *arguments], input="y\n" * 3, capture_output=True, text=True, check=False
        )
        assert done.returncode == 0, done.stderr + done.stdout
        return done.stdout

    site.start()
    settings = VDIRSYNCER.format(folder=tmp_path, url=site.url, secret=secret)
    (tmp_path / "vdirsyncer.py").write_text(settings)
    (tmp_path / "todo.py").write_text(
        f"path = '{tmp_path}/lists/*'\ncache_path = '{tmp_path}/cache'"
    )
    run("vdirsyncer", "discover")
    run("todo", "new", "--list", "1", "Milk")
    run("vdirsyncer", "sync")
    assert stored(site) == [(1, "Milk", "open", 1)]
    for verb, *options in (["edit", "--priority", "high"], ["done"]):
        (milk,) = json.loads(run("todo", "--porcelain", "list"))
        run("todo", verb, str(milk["id"]), *options)
    run("vdirsyncer", "sync")
    assert stored(site) == [(1, "Milk", "done", 1)]
    assert site.query("SELECT weight FROM tasks_app_task") == [(3,)]
    run("vdirsyncer", "sync")  # It fetches what the server added, so that only the move is left.
    (file,) = (tmp_path / "lists" / "1").glob("*.ics")
    file = file.rename(tmp_path / "lists" / "2" / file.name)
    run("vdirsyncer", "sync", "--force-delete")
    assert stored(site) == [(1, "Milk", "done", 2)]
    file.unlink()
    run("vdirsyncer", "sync", "--force-delete")
    assert stored(site) == []


def test_killed_during_uploads_it_keeps_what_it_acknowledged_and_doubles_nothing(site, secret):
    phone, acknowledged = site.start().visitor(auth=("nadia", secret)), []

    def upload(number):
        text = todo(number, f"Errand {number}")
        return phone.put(f"/dav/1/1/{number}.ics", content=text).status_code

    def changes(token):
        body = f'<sync-collection xmlns="DAV:"><sync-token>{token}</sync-token></sync-collection>'
        return phone.request("REPORT", "/dav/1/1/", content=body).text

    def keep_uploading():
        with suppress(httpx2.TransportError):
            for number in range(2000):
                assert upload(number) == 201
                acknowledged.append(number)

    token = changes("").partition("sync-token>")[2].partition("<")[0]
    with ThreadPoolExecutor(1) as pool:
        uploading = pool.submit(keep_uploading)
        wait_for(lambda: len(acknowledged) > 5 or uploading.done(), "some uploads")
        site.kill()
        uploading.result()
    site.start()
    assert upload(len(acknowledged)) in (201, 204)
    count = len(acknowledged) + 1
    assert [row[1] for row in stored(site)] == [f"Errand {number}" for number in range(count)]
    assert site.query("SELECT count(*) FROM core_historyentry") == [(count,)]
    assert changes(token).count("<d:response>") == count


def test_lxml_and_icalendar_wait_for_the_first_phone(site):
    code = (
        "import sys, assistant_site.wsgi, assistant_site.urls;"
        "print([name for name in ('lxml', 'icalendar') if name in sys.modules])"
    )
    assert site.python(code) == "[]"
