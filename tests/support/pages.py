"""Small aids for tests that go through pages, commands and the history."""

import json
from concurrent.futures import ThreadPoolExecutor
from io import StringIO
from threading import Barrier

from django.apps import apps
from django.contrib.messages import get_messages
from django.core.management import call_command
from django.db import connection

from assistant_site.core.models import Recorded
from assistant_site.dashboard.actions import undo_entry
from assistant_site.dashboard.queries import visible_history
from tasks_app.models import Change

HTMX = {"HX-Request": "true"}
_BOOKKEEPING = {"sessions", "axes", "contenttypes", "auth"}


def toast(response):
    """What the last action said, whether or not its redirect was followed."""
    return str(list(get_messages(response.wsgi_request))[-1])


def undo_last(user):
    entries = visible_history(user)
    return undo_entry(user=user, entry_id=entries.filter(undone_at=None).first().pk)


def everything(*, recorded_only=False):
    """Every row of the product's tables, to compare before and after."""
    return {
        model._meta.label: list(model._base_manager.order_by("pk").values())
        for model in apps.get_models()
        if model._meta.app_label not in _BOOKKEEPING
        and model is not Change
        and (issubclass(model, Recorded) or not recorded_only)
    }


def run(*arguments):
    """What a command prints."""
    call_command(*map(str, arguments), stdout=(out := StringIO()))
    return out.getvalue()


def run_json(*arguments):
    return json.loads(run(*arguments, "--json"))


def at_once(*functions):
    """Start the functions together, each on its own connection; give their results or errors."""
    barrier = Barrier(len(functions))

    def attempt(function):
        barrier.wait()
        try:
            return function()
        except Exception as error:  # noqa: BLE001
            return error
        finally:
            connection.close()

    with ThreadPoolExecutor(len(functions)) as pool:
        return list(pool.map(attempt, functions))
