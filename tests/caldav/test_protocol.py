"""Logging in, finding the lists, and requests shaped like each app's. They are written by hand."""

import re

import pytest
from django.test import Client

from assistant_site.api import tokens
from assistant_site.core.models import HistoryEntry
from tasks_app import actions
from tasks_app.models import Task
from tests.support.phones import XMLNS, basic, edited, etags_in, parsed, todo

APPLE = "PRODID:-//Apple Inc.//iOS 26.0//EN"
PLACE_ALARM = (
    "BEGIN:VALARM\nACTION:DISPLAY\nTRIGGER;VALUE=DATE-TIME:19760401T005545Z\n"
    'X-APPLE-PROXIMITY:ARRIVE\nX-APPLE-STRUCTURED-LOCATION;X-TITLE="Shop: A":geo:1,2\nEND:VALARM'
)


def status_for(name, secret):
    headers = {"Authorization": basic(name, secret)}
    return Client().generic("PROPFIND", "/dav/", headers=headers).status_code


def query(phone, folder, inside="", kind="VTODO"):
    body = (
        '<calendar-query xmlns="urn:ietf:params:xml:ns:caldav"><prop xmlns="DAV:"><getetag/></prop>'
        f'<filter><comp-filter name="VCALENDAR"><comp-filter name="{kind}">{inside}</comp-filter>'
        "</comp-filter></filter></calendar-query>"
    )
    return etags_in(phone.xml("REPORT", folder, body))


def multiget(phone, folder, *paths):
    hrefs = "".join(f"<D:href>{path}</D:href>" for path in paths)
    props = "<D:prop><D:getetag/><C:calendar-data/></D:prop>"
    return phone.xml(
        "REPORT", folder, f"<C:calendar-multiget {XMLNS}>{props}{hrefs}</C:calendar-multiget>"
    )


def test_the_page_makes_a_password_that_works_until_it_is_revoked(as_nadia, as_tom):
    page = as_nadia.post("/settings/phones/", {"name": "Pixel"}).text
    secret = re.search(r"forenoon_[\w-]{40,}", page)[0]
    assert "http://testserver/dav/" in page
    assert secret not in as_nadia.get("/settings/phones/").text
    assert "already have" in as_nadia.post("/settings/phones/", {"name": "Pixel"}).text
    revoke = re.search(r"/settings/phones/\d+/revoke/", page)[0]
    as_tom.post(revoke)
    assert status_for("Nadia", secret) == 207
    as_nadia.post(revoke)
    assert status_for("nadia", secret) == 401


def test_only_a_device_or_full_token_of_an_active_member_logs_in(phone, nadia, tom, as_nadia):
    nadia.set_password("ferns need water 7")
    nadia.save()
    full, read = (tokens.add_token(user=nadia, name=s, scope=s)[1] for s in ("full", "read"))
    assert [status_for("nadia", one) for one in (full, read, "ferns need water 7")] == [
        207,
        401,
        401,
    ]
    assert status_for("tom", phone.secret) == 401
    assert as_nadia.get("/dav/")["WWW-Authenticate"].startswith("Basic ")
    assert Client().get("/dav/", headers={"Authorization": "Basic ÿ="}).status_code == 401
    for path in ("/api/v1/tasks", "/mcp"):
        bearer = {"Authorization": f"Bearer {phone.secret}"}
        assert Client().post(path, headers=bearer).status_code == 401
    nadia.is_active = False
    nadia.save()
    assert status_for("nadia", phone.secret) == 401


def test_wrong_logins_are_throttled_without_locking_the_member_out(phone, nadia, client):
    nadia.set_password("ferns need water 7")
    nadia.save()
    assert [status_for("nadia", "wrong") for _ in range(6)] == [401] * 4 + [429] * 2
    assert status_for("nadia", phone.secret) == 207
    login = client.post("/login/", {"username": "nadia", "password": "ferns need water 7"})
    assert login.status_code == 302


def test_apple_reminders_finds_the_lists_and_keeps_its_alarms(phone, nadia, home):
    root = phone.send("PROPFIND", "/.well-known/caldav").url
    found = phone.propfind(root, "<D:current-user-principal/><D:principal-URL/>", "0")
    principal = found.findtext(".//{*}current-user-principal/{*}href")
    assert "calendar-access" in phone.send("OPTIONS", principal)["DAV"]
    found = phone.propfind(principal[:-1], "<C:calendar-home-set/><S:email-address-set/>", "0")
    assert found.findtext("*/{*}href") == principal[:-1]
    assert "404" in found.find(".//{*}email-address-set").getparent().getnext().text
    asked = "<D:displayname/><C:supported-calendar-component-set/>"
    lists = phone.propfind(found.findtext(".//{*}calendar-home-set/{*}href"), asked)
    assert [one.text for one in lists.iter("{*}displayname")] == ["nadia", "Tasks", "Home"]
    assert [one.get("name") for one in lists.iter("{*}comp")] == ["VTODO"] * 2
    folder = phone.folder(home)
    rename = "<D:set><D:prop><D:displayname>Mine</D:displayname></D:prop></D:set>"
    patched = phone.xml(
        "PROPPATCH", folder, f"<D:propertyupdate {XMLNS}>{rename}</D:propertyupdate>"
    )
    assert "403" in patched.findtext(".//{*}status")
    assert phone.send("MKCALENDAR", phone.home + "new/").status_code == 403

    token, path = phone.changes(folder)[0], folder + "A1-B2.ics"
    dates = [f"{name};TZID=Europe/Berlin:20260309T090000" for name in ("DTSTART", "DUE")]
    text = todo("A1-B2", "Stamps", *dates, PLACE_ALARM, around=APPLE)
    created = phone.put(path, text, If_None_Match="*")
    assert created["Content-Length"] == "0"
    assert phone.changes(folder, token)[1] == {path: created["ETag"]}
    task, parent = (
        Task.objects.get(hidden_until=None),
        Task(owner=nadia, text="Post", task_list=home),
    )
    parent.save()
    actions.edit_task(user=nadia, task_id=task.pk, parent=parent)
    phone.put(path, edited(text, STATUS="COMPLETED"), If_Match=phone.etags(folder)[path])
    assert Task.objects.get(parent=parent).status == "done"
    assert PLACE_ALARM in phone.get(path).replace("\r\n ", "").replace("\r", "")


def test_davx5_and_tasks_org_query_and_then_fetch_what_changed(phone):
    path = phone.unlisted + "caf%C3%A9%20x@y.ics"
    phone.put(path, todo("1", "Café \uffff", "DUE;VALUE=DATE:20260309"), If_None_Match="*")
    etags = query(phone, phone.unlisted)
    assert list(etags) == [path]
    fetched = multiget(phone, phone.unlisted, f"http://testserver{path}", phone.unlisted + "no.ics")
    assert parsed(fetched.findtext(".//{*}calendar-data"))["SUMMARY"].startswith("Café")
    assert set(etags_in(fetched).values()) == {etags[path], None}
    assert phone.send("DELETE", path, If_Match=f"W/{etags[path]}").status_code == 204


@pytest.mark.parametrize(
    ("inside", "count"),
    [
        ('<prop-filter name="COMPLETED"><is-not-defined/></prop-filter>', 1),
        ('<prop-filter name="SUMMARY"><text-match>MILK,</text-match></prop-filter>', 1),
        (
            '<prop-filter name="UID"><text-match negate-condition="yes">a</text-match>'
            "</prop-filter>",
            0,
        ),
        ('<time-range start="20260309T000000Z" end="20260310T000000Z"/>', 1),
        ('<time-range start="20260310T000000Z"/>', 0),
        ('<comp-filter name="VALARM"/>', 0),
    ],
)
def test_a_query_filters(phone, inside, count):
    phone.put(phone.unlisted + "a.ics", todo("a", "Milk\\, oat", "DUE;VALUE=DATE:20260309"))
    assert len(query(phone, phone.unlisted, inside)) == count
    assert query(phone, phone.unlisted, kind="VEVENT") == {}


@pytest.mark.parametrize(
    ("method", "name", "body", "status"),
    [
        ("PROPFIND", "", "<open", 400),
        (
            "PROPFIND",
            "",
            '<!DOCTYPE a [<!ENTITY b "c">]><propfind xmlns="DAV:">&b;</propfind>',
            400,
        ),
        ("REPORT", "", "<unknown/>", 403),
        ("REPORT", "", " " * 3_000_000, 413),
        ("DELETE", "", "", 403),
        ("PUT", "a.ics", todo("a", "x" * 1_100_000), 413),
        ("PUT", "a.ics", todo("a", "Cut off")[:-30], 400),
        ("PUT", "a.ics", todo("a", "Party").replace("VTODO", "VEVENT"), 403),
        ("PUT", "a%00.ics", todo("a", "Milk"), 403),
        ("PUT", "a.ics", todo("a" * 60_000, "Milk"), 400),
    ],
    ids=range(10),
)
def test_a_bad_request_is_refused_and_writes_nothing(phone, method, name, body, status):
    assert phone.send(method, phone.unlisted + name, body).status_code == status
    assert not HistoryEntry.objects.exists()
