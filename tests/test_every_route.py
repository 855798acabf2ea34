"""Every page and action, found in the URLconf, is tried with the ids of another member's rows.

The crawl reaches only what the demo links to. A route with a new kind of id fails here until
`his` has a row for it.
"""

from copy import deepcopy
from dataclasses import asdict

import pytest
from django.contrib.messages import get_messages
from django.db import transaction
from django.urls import reverse

from assistant_site.api.tokens import add_token
from assistant_site.core.models import PrivateAddress, User
from assistant_site.notifications.models import Channel
from assistant_site.transfer.models import Feed, Upload
from mail_app.models import Account, Group
from tests.support.api import furnish_fully
from tests.support.crawl import every_route, needs_login
from tests.support.outside import free_port

WORD = "quokka"
NOBODYS = 10**6
ANSWER = {"when": "today", "mark": "neither", "text": "x", "name": "x", "understood": "on"}


@pytest.fixture
def his(nadia, tom):
    """The values of each parameter that a route may have."""
    ids = asdict(furnish_fully(tom, WORD))
    rows = {
        "account_id": Account.objects.create(
            owner=tom, name=WORD, username=WORD, host="127.0.0.1", port=free_port(), is_paused=True
        ),
        "address_id": PrivateAddress.objects.create(member=tom, key="k", label=WORD, peer=WORD),
        "channel_id": Channel.objects.create(owner=tom, name=WORD),
        "feed_id": Feed.objects.create(owner=tom),
        "group_id": Group.objects.filter(owner=tom, label__contains=WORD).get(),
        "member_id": tom,
        "token_id": add_token(user=tom, name=WORD, scope="device")[0],
        "upload_id": Upload.objects.create(owner=tom, name=WORD, state="ready"),
    }
    ids |= {name: row.pk for name, row in rows.items()}
    return ids | {"old_id": ids["memory_id"], "label": "tasks_app.task", "form_name": "json"}


def arguments(name, route, his):
    """Routes for files and checkboxes are the same for tasks and for memories."""
    kind = "memory" if name.startswith("memory:") else "task"
    held = dict.fromkeys(("holder_id", "row_id"), his[f"{kind}_id"])
    known = his | held | {"file_id": his[f"{kind}_file_id"]}
    if "row_id" in route.pattern.converters:
        known["key"] = "box"
    return {parameter: known[parameter] for parameter in route.pattern.converters}


def test_every_route_answers_for_anothers_row_as_for_one_that_does_not_exist(his, client_of):
    client = client_of(User.objects.create_user("ida"))
    client.get("/")  # The day's first visit renews the login.
    cookies = deepcopy(client.cookies)
    routes = [
        (name, route)
        for name, route in every_route()
        if needs_login(route) and not name.startswith("admin:")
    ]

    def answers(name, given):
        client.cookies, url = deepcopy(cookies), reverse(name, kwargs=given)
        with transaction.atomic():
            responses = [client.get(url), client.post(url, ANSWER | {"task": his["task_id"]})]
            said = [str(list(get_messages(each.wsgi_request))) for each in responses]
            transaction.set_rollback(True)
        assert WORD not in str([said, *(each.getvalue() for each in responses)]), url
        return [each.status_code for each in responses], said

    assert len(routes) > 150
    for name, route in routes:
        given = arguments(name, route, his)
        unknown = {key: NOBODYS for key in given if key.endswith("_id")}
        answer = answers(name, given)
        if unknown:
            assert answer == answers(name, given | unknown), name
