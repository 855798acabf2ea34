"""A program with a token, and a person who has one of everything."""

import json
from dataclasses import dataclass
from datetime import timedelta
from itertools import count

from django.core.files.base import ContentFile
from django.test import Client

from assistant_site.api.tokens import add_token
from assistant_site.core.files import store
from assistant_site.core.history import acting
from assistant_site.dashboard.queries import visible_history
from mail_app.actions import correct_mail, make_task
from mail_app.models import KeptFile, Lesson, Mail
from mail_app.offers.requests import request_key
from memory_app.actions import add_memory, consolidate, edit_memory
from memory_app.files import memory_files
from series_app.actions import add_series
from series_app.away.actions import set_absence
from tasks_app.actions import add_task, list_named
from tasks_app.files import task_files
from tests.support.mail import bill, in_days, judged, letter, offer
from tests.support.pages import everything

_numbers = count(1)


class Program:
    """Calls the API and MCP through Django's test client, with CSRF checks on as in real use."""

    def __init__(self, secret=None):
        headers = {"Authorization": f"Bearer {secret}"} if secret else {}
        self.client = Client(enforce_csrf_checks=True, headers=headers)

    @classmethod
    def of(cls, user, scope="full", name=None):
        name = name or f"Program {next(_numbers)}"
        return cls(add_token(user=user, name=name, scope=scope)[1])

    def send(self, method, route, body=None, **options):
        data = "" if body is None else json.dumps(body)
        return self.client.generic(method, f"/api/v1{route}", data, "application/json", **options)

    def get(self, route, **query):
        return _successful(self.send("GET", route, query_params=query))

    def post(self, route, **body):
        return _successful(self.send("POST", route, body or None))

    def patch(self, route, **body):
        return _successful(self.send("PATCH", route, body))

    def upload(self, route, *files):
        return self.client.post(f"/api/v1{route}", {"files": list(files)})

    def rpc(self, method, params=None, **headers):
        message = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params or {}}
        headers = {"Accept": "application/json, text/event-stream", **headers}
        return self.client.post("/mcp", message, "application/json", headers=headers)

    def try_tool(self, name, **arguments):
        return _successful(self.rpc("tools/call", {"name": name, "arguments": arguments}))["result"]

    def tool(self, name, **arguments):
        result = self.try_tool(name, **arguments)
        assert not result.get("isError"), result["content"]
        return result["structuredContent"]


def _successful(response):
    assert response.status_code in (200, 201), response.text
    return response.json()


@dataclass(frozen=True)
class Belongings:
    """The ids that routes and tools take, under the names that they give them."""

    task_id: int
    series_id: int
    key: str
    memory_id: int
    proposal_id: int
    mail_id: int
    lesson_id: int
    entry_id: int


def furnish(user, word):
    """Give a person one of everything, each with the word in its text."""
    place = {"task_list": list_named(user=user, name=f"{word} list"), "tags": [word]}
    late = user.today() - timedelta(2)
    task = add_task(user=user, text=f"Post the {word} form", due_on=late, **place).subject
    series = add_series(user=user, name=f"Water the {word}", rule="FREQ=WEEKLY", **place).subject
    note = add_memory(user=user, text=f"The boiler code is {word}", project=word).subject
    add_memory(user=user, text=f"The plumber mentioned {word}", kind="episode")
    [proposal] = consolidate(user=user).subject
    mail, advert = judged(user, bill(f"Your {word} bill"), offer(f"Sale of {word}"))
    correct_mail(user=user, mail_id=advert.pk, group=f"{word} offers")
    return Belongings(
        task_id=task.pk,
        series_id=series.pk,
        key=f"{series.pk}:{user.today()}",
        memory_id=note.pk,
        proposal_id=proposal.pk,
        mail_id=mail.pk,
        lesson_id=Lesson.objects.get(mail=advert).pk,
        entry_id=visible_history(user).first().pk,
    )


@dataclass(frozen=True)
class AllBelongings(Belongings):
    list_id: int
    absence_id: int
    task_file_id: int
    memory_file_id: int
    offer_id: int
    request_key: str
    day: str
    position: int = 0


def furnish_fully(user, word):
    """Add files, a date, an absence and an offer. The last change is the token "Phone"'s."""
    ids = furnish(user, word)
    newsletter = school_letter(user, word)
    make_task(user=user, mail_id=newsletter.pk)
    [task_file], [memory_file] = (
        held.add(user=user, holder_id=holder_id, files=[text_file(word)]).subject
        for held, holder_id in ((task_files, ids.task_id), (memory_files, ids.memory_id))
    )
    text = f"The boiler code is {word}. The {word} warranty ends {in_days(9)}."
    edit_memory(user=user, memory_id=ids.memory_id, text=text)
    Mail.objects.filter(pk=ids.mail_id).update(attachments=[f"{word}.txt"])
    with store.received(text_file(word)) as arrival:
        KeptFile.objects.create(mail_id=ids.mail_id, position=0, **arrival.keep())
    with acting(via="Phone"):
        away = set_absence(user=user, first_on=in_days(20), last_on=in_days(30))
    return AllBelongings(
        **vars(ids) | {"entry_id": away.entry.pk},
        list_id=list_named(user=user, name=f"{word} list").pk,
        absence_id=away.subject.pk,
        task_file_id=task_file.pk,
        memory_file_id=memory_file.pk,
        offer_id=newsletter.offers.get().pk,
        request_key=request_key(Mail.objects.get(pk=ids.mail_id).asked[0]),
        day=str(in_days(9)),
    )


def school_letter(user, word="museum"):
    """A judged mail that asks for two things."""
    text = (
        f"Dear families,\n\nPlease return the {word} consent form by {in_days(4):%d %B %Y}.\n\n"
        f"Please pay £12 for the {word} coach by {in_days(11):%d %B %Y}."
    )
    return judged(user, letter("Hillside News", text, sender="School <office@hill.example>"))[0]


def text_file(word):
    return ContentFile(f"All about {word}".encode(), f"{word}.txt")


def stored_data():
    """Every row but the tokens, whose last use is bookkeeping."""
    return {label: rows for label, rows in everything().items() if label != "api.Token"}
