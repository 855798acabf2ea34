"""A to-do app, as far as tests need one: it speaks CalDAV and edits iCalendar text."""

import base64
import re

import icalendar
from django.test import Client
from lxml import etree

from assistant_site.api import tokens

XMLNS = (
    'xmlns:D="DAV:" xmlns:C="urn:ietf:params:xml:ns:caldav" xmlns:S="http://calendarserver.org/ns/"'
)
ALARM = "BEGIN:VALARM\nACTION:DISPLAY\nDESCRIPTION:Ring\nTRIGGER:-PT15M\nEND:VALARM"
DONE = {"STATUS": "COMPLETED", "COMPLETED": "20260304T080000Z"}


def basic(name, secret):
    return "Basic " + base64.b64encode(f"{name}:{secret}".encode()).decode()


def todo(uid, summary, *lines, around="PRODID:-//Tests//EN"):
    own = [f"UID:{uid}", "DTSTAMP:20260301T080000Z", f"SUMMARY:{summary}", *lines]
    parts = ["BEGIN:VCALENDAR", "VERSION:2.0", around, "BEGIN:VTODO", *own, "END:VTODO"]
    return "\n".join([*parts, "END:VCALENDAR", ""]).replace("\n", "\r\n")


def edited(text, *lines, **values):
    """The to-do with those properties set, or removed where the value is None."""
    lines = [*lines, *(f"{name}:{value}" for name, value in values.items())]
    head, begin, own = text.replace("\r\n ", "").partition("BEGIN:VTODO\r\n")
    own, mark, tail = re.split("(BEGIN:VALARM|END:VTODO)", own, maxsplit=1)
    for line in lines:
        if not line.startswith("BEGIN:"):
            own = re.sub(rf"(?m)^{re.split('[;:]', line)[0]}[;:].*\n", "", own)
        if not line.endswith(":None"):
            own += line.replace("\n", "\r\n") + "\r\n"
    return head + begin + own + mark + tail


def parsed(text):
    return icalendar.Calendar.from_ical(text).todos[0]


class Phone:
    def __init__(self, user, name="Phone"):
        self.token, self.secret = tokens.add_token(user=user, name=name, scope="device")
        self.client = Client(enforce_csrf_checks=True)
        self.login = basic(user.username, self.secret)
        self.home = f"/dav/{user.pk}/"
        self.unlisted = f"{self.home}tasks/"

    def folder(self, task_list):
        return f"{self.home}{task_list.pk}/" if task_list else self.unlisted

    def send(self, method, path, body="", **headers):
        headers = {"Authorization": self.login, **headers}
        return self.client.generic(method, path, body, "text/xml", headers=headers)

    def xml(self, method, path, body, depth="1"):
        response = self.send(method, path, body, Depth=depth)
        assert response.status_code == 207, response.content
        return etree.fromstring(response.content)

    def propfind(self, path, props, depth="1"):
        body = f"<D:propfind {XMLNS}><D:prop>{props}</D:prop></D:propfind>"
        return self.xml("PROPFIND", path, body, depth)

    def change_tag(self, folder):
        return self.propfind(folder, "<S:getctag/>", "0").findtext(".//{*}getctag")

    def ask_for_changes(self, folder, token):
        body = (
            f"<D:sync-collection {XMLNS}><D:sync-token>{token}</D:sync-token>"
            "<D:sync-level>1</D:sync-level><D:prop><D:getetag/></D:prop></D:sync-collection>"
        )
        return self.send("REPORT", folder, body)

    def changes(self, folder, token=""):
        """The next token, and each changed address with its ETag, or None if it has gone."""
        response = self.ask_for_changes(folder, token)
        assert response.status_code == 207, response.content
        root = etree.fromstring(response.content)
        return root.findtext("{DAV:}sync-token"), etags_in(root)

    def etags(self, folder):
        found = etags_in(self.propfind(folder, "<D:getetag/>"))
        return {path: etag for path, etag in found.items() if path != folder}

    def get(self, path):
        response = self.send("GET", path)
        assert response.status_code == 200
        return response.text

    def titles(self, folder):
        return sorted(str(parsed(self.get(path))["SUMMARY"]) for path in self.etags(folder))

    def only(self, folder):
        (path,) = self.etags(folder)
        return path

    def put(self, path, text, **headers):
        response = self.send("PUT", path, text, **headers)
        assert response.status_code in (201, 204), response.content
        return response

    def edit(self, path, *lines, **values):
        return self.put(path, edited(self.get(path), *lines, **values))

    def delete(self, path):
        assert self.send("DELETE", path).status_code == 204


def etags_in(root):
    return {
        one.findtext("{DAV:}href"): one.findtext(".//{DAV:}getetag")
        for one in root.iterfind("{DAV:}response")
    }
