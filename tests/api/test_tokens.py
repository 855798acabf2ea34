import re
from datetime import timedelta

import pytest
import time_machine
from django.core.management import CommandError
from django.urls import reverse
from django.utils import timezone

from assistant_site.accounts.actions import set_member_active
from assistant_site.api.models import Token
from assistant_site.core.models import HistoryEntry
from tests.support.api import Program
from tests.support.pages import everything, run, run_json

PAGE = reverse("tokens")


def secrets_in(response):
    return re.findall(r"forenoon_[\w-]{43}", response.text)


def test_a_token_is_shown_once_and_stored_only_as_a_digest(as_nadia):
    made = as_nadia.post(PAGE, {"name": "Phone", "scope": "full"})
    [secret] = secrets_in(made)

    assert "no-store" in made["Cache-Control"]
    assert Program(secret).get("/tasks")["items"] == []
    assert not secrets_in(as_nadia.get(PAGE))
    assert secret[9:] not in str(everything()) + str(dict(as_nadia.session))


def test_sending_the_form_twice_makes_one_token(as_nadia):
    as_nadia.post(PAGE, {"name": "Phone", "scope": "read"})
    again = as_nadia.post(PAGE, {"name": " Phone ", "scope": "full"})

    assert "You already have a token of that name." in again.text
    assert not secrets_in(again)
    assert Token.objects.get().scope == "read"


@pytest.mark.parametrize(
    "wrong", [{"name": ""}, {"name": "\x1b"}, {"name": "x" * 101}, {"scope": "root"}]
)
def test_a_bad_name_or_scope_makes_no_token(as_nadia, wrong):
    assert "errorlist" in as_nadia.post(PAGE, {"name": "Phone", "scope": "read", **wrong}).text
    assert not Token.objects.exists()


def test_a_revoked_token_is_dead_and_no_undo_brings_it_back(as_nadia, full):
    as_nadia.post(reverse("revoke_token", args=[Token.objects.get().pk]))

    assert full.send("GET", "/tasks").status_code == 401
    assert full.rpc("tools/list").status_code == 401
    assert not HistoryEntry.objects.exists()


def test_nobody_else_sees_or_revokes_a_token(as_nadia, tom):
    Program.of(tom, name="Tom’s watch")

    assert as_nadia.post(reverse("revoke_token", args=[Token.objects.get().pk])).status_code == 404
    for page in (PAGE, reverse("admin:api_token_changelist")):
        assert "Tom’s watch" not in as_nadia.get(page).text
    assert Token.objects.exists()


def test_a_token_is_dead_while_its_owner_is_disabled(nadia, tom):
    his = Program.of(tom)
    for active, status in ((False, 401), (True, 200)):
        set_member_active(user=nadia, member_id=tom.pk, active=active)
        assert his.send("GET", "/tasks").status_code == status
        assert his.rpc("tools/list").status_code == status


def test_the_last_use_is_kept_to_the_minute(reader):
    start, noted = timezone.now(), []
    for seconds in (0, 30, 90):
        with time_machine.travel(start + timedelta(seconds=seconds), tick=False):
            reader.get("/today/counts")
        noted.append(round((Token.objects.get().last_used_at - start).total_seconds()))

    assert noted == [0, 0, 90]


def test_the_command_makes_lists_and_revokes(nadia):
    program = Program(run("token", "add", "Kitchen", "--scope", "suggest").strip())
    assert program.post("/tasks", text="Buy milk")["result"]["status"] == "candidate"

    [listed] = run_json("token", "list")
    assert listed.keys() == {"id", "name", "scope", "created_at", "last_used_at"}
    assert "Kitchen\tsuggest" in run("token", "list")

    run("token", "revoke", listed["id"])
    assert program.send("GET", "/tasks").status_code == 401
    with pytest.raises(CommandError, match="not here"):
        run("token", "revoke", listed["id"])


def test_history_names_the_token_that_undid_something(as_nadia, full, suggester):
    entry = suggester.post("/tasks", text="Buy milk")["undo"]
    undone = full.post(f"/history/{entry}/undo")["result"]

    assert (undone["via"], undone["undone_via"]) == ("Assistant", "Phone")
    assert "through Phone" in as_nadia.get(reverse("today:history")).text


@pytest.mark.parametrize("command", [("token", "add"), ("mcp", "--name")])
def test_no_program_can_pass_for_forenoon_itself(nadia, command):
    with pytest.raises(CommandError, match="keeps that name"):
        run(*command, "forenoon")
