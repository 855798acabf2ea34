"""`serve --demo`: an invented household, in a folder that is thrown away, with no password."""

from pathlib import Path
from zoneinfo import available_timezones

from django.conf import settings
from django.db import transaction
from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac

import mail_app.demo
import memory_app.demo
import series_app.demo
import tasks_app.demo
from assistant_site.accounts.actions import add_member

VISITOR = "nadia"


@transaction.atomic
def fill() -> None:
    zone = _machine_zone()
    nadia = add_member(username=VISITOR, password=None, first_name="Nadia", time_zone=zone).subject
    add_member(username="tom", password=None, first_name="Tom", time_zone=zone)
    with nadia.localised():
        tasks_app.demo.fill(nadia)
        series_app.demo.fill(nadia)
        memory_app.demo.fill(nadia)
        mail_app.demo.fill(nadia)


def invitation(origin: str) -> str:
    link = origin + reverse("server:demo", args=[_token()])
    return f"\nOpen this link to look around as Nadia. Nothing is kept.\n\n    {link}\n"


def admits(token: str) -> bool:
    return settings.DEMO and constant_time_compare(token, _token())


def _machine_zone() -> str:
    """Return this machine's time zone, so that the demo's today is the visitor's own."""
    name = str(Path("/etc/localtime").resolve()).rpartition("zoneinfo/")[2]
    return name if name in available_timezones() else "UTC"


def _token() -> str:
    """Return the link's secret. It comes from the secret key, which is new for each demo."""
    return salted_hmac("forenoon.demo", VISITOR, algorithm="sha256").hexdigest()[:32]
