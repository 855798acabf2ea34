"""Change tags, sync tokens and ETags follow every change, cheaply, and tell nothing of others."""

import random
from datetime import date, time, timedelta

import pytest
from django.apps import apps
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext

from assistant_site.dashboard.actions import undo_entry
from series_app import actions as series_actions
from tasks_app import actions, changes
from tasks_app.models import Change, Task
from tests.support.pages import run
from tests.support.phones import ALARM, DONE, Phone, edited, parsed, todo


class Mirror:
    """One collection's ETags, kept up to date by its change tag and sync token alone."""

    def __init__(self, phone, folder):
        self.phone, self.folder = phone, folder
        self.tag = phone.change_tag(folder)
        self.token, self.etags = phone.changes(folder)

    def has_changed(self):
        before, tag = dict(self.etags), self.phone.change_tag(self.folder)
        if tag != self.tag:
            self.tag, (self.token, changed) = tag, self.phone.changes(self.folder, self.token)
            self.etags = {path: etag for path, etag in (self.etags | changed).items() if etag}
        assert self.etags == self.phone.etags(self.folder)
        return self.etags != before


def test_every_kind_of_write_reaches_a_phone(phone, nadia, as_nadia, home, tmp_path):
    listed, unlisted = Mirror(phone, phone.folder(home)), Mirror(phone, phone.unlisted)
    parent = actions.add_task(user=nadia, text="Kitchen", task_list=home).subject
    child = actions.add_task(user=nadia, text="Paint", parent=parent).subject
    assert listed.has_changed()
    Task.objects.update(weight=2)
    assert listed.has_changed()
    as_nadia.post(f"/admin/tasks_app/task/{parent.pk}/delete/", {"post": "yes"})
    assert listed.has_changed()
    assert "RELATED-TO" not in phone.get(phone.only(listed.folder))
    entry = actions.finish_task(user=nadia, task_id=child.pk).entry
    assert listed.has_changed()
    undo_entry(user=nadia, entry_id=entry.pk)
    assert listed.has_changed()
    assert not unlisted.has_changed()
    actions.delete_list(user=nadia, list_id=home.pk)
    assert unlisted.has_changed()
    (tmp_path / "todo.txt").write_text("Buy stamps\n")
    run("import", tmp_path / "todo.txt", "--user", "nadia")
    assert unlisted.has_changed()


def test_a_series_comes_as_the_day_turns_and_goes_when_it_is_paused(phone, nadia, time_machine):
    fields = {"name": "Bins", "rule": "FREQ=WEEKLY", "start_on": date(2026, 3, 5)}
    series = series_actions.add_series(user=nadia, **fields).subject
    mirror = Mirror(phone, phone.unlisted)
    time_machine.shift(timedelta(days=1))
    assert (mirror.has_changed(), len(mirror.etags)) == (True, 1)
    series_actions.pause_series(user=nadia, series_id=series.pk)
    assert (mirror.has_changed(), mirror.etags) == (True, {})
    phone.put(phone.unlisted + "r.ics", todo("r", "Ferns", "DUE:20260401", "RRULE:FREQ=DAILY"))
    assert mirror.has_changed()
    series_actions.delete_series(user=nadia, series_id=series.pk + 1)
    assert (mirror.has_changed(), mirror.etags) == (True, {})


def test_a_rename_and_a_new_time_zone_change_the_tag(phone, nadia, home):
    when = {"due_on": date(2026, 3, 9), "due_time": time(9)}
    actions.add_task(user=nadia, text="Call", task_list=home, **when)
    before = Mirror(phone, phone.folder(home))
    actions.edit_list(user=nadia, list_id=home.pk, members=[], name="Flat")
    renamed = phone.change_tag(before.folder)
    nadia.time_zone = "Asia/Tokyo"
    nadia.save()
    assert len({before.tag, renamed, phone.change_tag(before.folder)}) == 3
    assert phone.etags(before.folder) != before.etags
    assert phone.ask_for_changes(before.folder, before.token).status_code == 403


def test_a_token_that_is_made_up_too_old_or_from_before_a_restore_is_refused(phone, nadia):
    def is_refused(token):
        response = phone.ask_for_changes(phone.unlisted, token)
        return response.status_code == 403 and b"valid-sync-token" in response.content

    empty = phone.changes(phone.unlisted)[0]
    with transaction.atomic():
        actions.add_task(user=nadia, text="Lost with the disk")
        lost = phone.changes(phone.unlisted)[0]
        transaction.set_rollback(True)
    actions.add_task(user=nadia, text="After the restore")
    assert [is_refused(token) for token in ("nonsense", lost, empty)] == [True, True, False]
    Task.objects.bulk_create(Task(owner=nadia, text="x") for _ in range(changes.KEPT_CHANGES))
    assert is_refused(empty)
    assert Change.objects.count() == changes.KEPT_CHANGES


def test_a_member_learns_nothing_of_what_is_not_shared(phone, nadia, tom, home):
    private, toms = actions.add_list(user=nadia, name="Gifts").subject, Phone(tom)
    everything = "<D:displayname/><S:getctag/><D:sync-token/>"
    before = toms.propfind(toms.home, everything).xpath("string()")
    phone.put(phone.folder(private) + "g.ics", todo("g", "Scarf", ALARM))
    phone.put(phone.unlisted + "u.ics", todo("u", "Doctor"))
    assert toms.propfind(toms.home, everything).xpath("string()") == before
    assert "Home (nadia)" in before
    for folder in (toms.folder(private), phone.folder(private), phone.unlisted):
        for method in ("GET", "PROPFIND", "REPORT", "DELETE", "MOVE"):
            assert toms.send(method, folder + "g.ics").status_code == 404
        assert toms.send("PUT", folder + "g.ics", todo("g", "Mine")).status_code == 403
    toms.put(toms.unlisted + "g.ics", todo("g", "Mine", "RELATED-TO:u"))
    assert Task.objects.get(text="Mine").parent is None
    assert phone.titles(phone.folder(private)) == ["Scarf"]
    actions.share_list(user=nadia, list_id=home.pk, members=[])
    assert "Home" not in toms.propfind(toms.home, everything).xpath("string()")
    assert toms.send("PROPFIND", toms.folder(home)).status_code == 404


def test_a_sync_with_no_changes_costs_the_same_at_10_000_tasks_as_at_100(phone, nadia, home):
    series_actions.add_series(user=nadia, name="Bins", rule="FREQ=WEEKLY", task_list=home)

    def cost(more):
        Task.objects.bulk_create(Task(owner=nadia, text="x", task_list=home) for _ in range(more))
        token = phone.propfind(phone.folder(home), "<D:sync-token/>", "0").findtext(
            ".//{*}sync-token"
        )
        steps = []
        if connection.vendor == "sqlite":  # It can also count the steps that its queries take.
            connection.connection.set_progress_handler(lambda: steps.append(1), 1)
        with CaptureQueriesContext(connection) as queries:
            phone.propfind(phone.home, "<S:getctag/><D:sync-token/>")
            assert phone.changes(phone.folder(home), token) == (token, {})
        if connection.vendor == "sqlite":
            connection.connection.set_progress_handler(None, 1)
        return len(queries), len(steps)

    assert cost(100) == cost(9_900)


def test_more_lists_cost_no_more_queries(phone, nadia):
    def queries_with(name):
        task_list = actions.add_list(user=nadia, name=name).subject
        series_actions.add_series(user=nadia, name=name, rule="FREQ=DAILY", task_list=task_list)
        phone.send("OPTIONS", phone.home)  # A token's first use is noted.
        with CaptureQueriesContext(connection) as queries:
            phone.propfind(phone.home, "<D:displayname/><S:getctag/>")
        return len(queries)

    assert queries_with("Home") == queries_with("Garden")


def test_a_migration_retires_old_tokens_and_the_log_goes_on(phone, nadia):
    empty = phone.changes(phone.unlisted)[0]
    changes.stop_logging(apps, plan=["a migration"])
    actions.add_task(user=nadia, text="Made by a migration")
    changes.start_logging()
    assert phone.ask_for_changes(phone.unlisted, empty).status_code == 403
    mirror = Mirror(phone, phone.unlisted)
    Task.objects.update(weight=1)
    assert mirror.has_changed()


class App:
    """A phone that edits its copies at any time, and syncs now and then."""

    def __init__(self, phone, folders, *, is_careful):
        self.phone, self.is_careful = phone, is_careful
        self.tokens = dict.fromkeys(folders, "")
        self.copies, self.edits = {}, {}

    def sync(self):
        for path, lines in self.edits.items():
            etag, text = self.copies[path]
            condition = {"If_Match": etag} if etag and self.is_careful else {}
            status = self.phone.send("PUT", path, edited(text, *lines), **condition).status_code
            if status == 412:  # It takes the server's copy, wherever that is, and edits it again.
                self.phone.edit(self.find(path), *lines)
            assert status in (201, 204, 412)
        self.edits = {}
        for folder, token in self.tokens.items():
            self.tokens[folder], changed = self.phone.changes(folder, token)
            for path, etag in changed.items():
                self.copies.pop(path, None)
                if etag:
                    self.copies[path] = etag, self.phone.get(path)

    def find(self, path):
        paths = (found for folder in self.tokens for found in self.phone.etags(folder))
        return next(found for found in paths if found.endswith(path.rpartition("/")[2]))


@pytest.mark.parametrize("seed", range(3))
def test_two_phones_and_the_pages_converge_with_nothing_lost_or_doubled(
    phone, nadia, tom, as_nadia, home, seed
):
    """One phone edits titles, the other notes, and the pages tick and move. All of it must last."""
    chance, toms = random.Random(seed), Phone(tom)
    lists = [home, actions.add_list(user=nadia, name="Garden", members=[tom]).subject]
    devices = {
        "SUMMARY": App(phone, map(phone.folder, lists), is_careful=True),
        "DESCRIPTION": App(toms, map(toms.folder, lists), is_careful=False),
    }
    expected = {}
    for step in range(60):
        name, app = chance.choice(list(devices.items()))
        task = chance.choice([*Task.objects.order_by("pk")] or [None])
        match chance.choice(["add", "edit", "edit", "edit", "sync", "sync", "tick", "move"]):
            case "add":
                path = f"{chance.choice(list(app.tokens))}u{step}.ics"
                app.copies[path], app.edits[path] = (None, todo(f"u{step}", "New")), []
                expected[f"u{step}"] = {"SUMMARY": "New", "DESCRIPTION": None, "done": False}
            case "edit" if app.copies:
                path = chance.choice(sorted(app.copies))
                app.edits[path] = [f"{name}:Edit {step}"]
                expected[parsed(app.copies[path][1])["UID"]][name] = f"Edit {step}"
            case "sync":
                app.sync()
            case "tick" if task:
                as_nadia.post(f"/tasks/{task.pk}/{'reopen' if task.is_closed else 'done'}/")
                expected[task.phone_uid]["done"] = not task.is_closed
            case "move" if task:
                actions.edit_task(user=nadia, task_id=task.pk, task_list=chance.choice(lists))
    for app in [*devices.values()] * 2:
        app.sync()
    assert Task.objects.count() == len(expected) > 2
    for app in devices.values():
        held = [parsed(text) for _etag, text in app.copies.values()]
        assert len(held) == len(expected)
        for one in held:
            is_done = one.get("STATUS") == DONE["STATUS"]
            assert {name: one.get(name) for name in devices} | {"done": is_done} == expected[
                one["UID"]
            ]
