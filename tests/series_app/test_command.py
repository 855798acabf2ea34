import pytest
from django.core.management import CommandError

from tasks_app.models import Task
from tests.support.pages import run, run_json

pytestmark = pytest.mark.usefixtures("clock")


@pytest.fixture
def added(nadia):
    return run_json("series", "add", "Bins", "--rule", "FREQ=WEEKLY", "--start", "2026-02-18")


def test_add_and_list_give_the_same_fields(added):
    expected = {"name": "Bins", "rule": "FREQ=WEEKLY", "state": "active", "next": "2026-02-18"}
    assert expected.items() <= added.items()
    assert run_json("series", "list") == [added]


def test_preview_needs_no_account():
    rule = ("--rule", "FREQ=MONTHLY;BYDAY=-1FR", "--start", "2026-01-01")
    assert run_json("series", "preview", *rule, "--count", 2) == ["2026-01-30", "2026-02-27"]
    assert len(run("series", "preview", *rule).split()) == 5


@pytest.mark.parametrize("verb", [["add", "Bins"], ["preview"]])
def test_a_refused_rule_is_one_line_that_names_the_part(nadia, verb):
    with pytest.raises(CommandError, match=r"^[^\n]*BYWEEKNO is not supported\.$"):
        run("series", *verb, "--rule", "FREQ=YEARLY;BYWEEKNO=2", "--start", "2026-01-01")


def test_due_gives_warnings_notes_and_the_number_examined(added, capsys):
    [warning] = run_json("series", "due")["warnings"]
    assert (
        warning.items()
        >= {
            "series": added["id"],
            "name": "Bins",
            "key": f"{added['id']}:2026-02-18",
            "due": "2026-02-18",
            "rule_summary": "every week on Wednesday",
            "actions": ["generate", "defer", "ignore", "close"],
        }.items()
    )
    run("series", "pause", added["id"])
    found = run_json("series", "due")
    assert (found["warnings"], found["diagnostics"], found["examined"]) == ([], [], 1)
    assert found["notes"][0]["kind"] == "series_paused"
    assert run("series", "due") == ""  # A pipe gets only the warnings.
    assert "Bins: Paused." in capsys.readouterr().err


@pytest.mark.parametrize(
    ("answer", "following", "tasks"),
    [
        (["generate"], "2026-02-25", 1),
        (["generate", "--catch-up"], "2026-03-11", 1),
        (["ignore", "--catch-up"], "2026-03-11", 0),
        (["defer"], "2026-03-05", 0),
        (["defer", "--until", "2026-04-01"], "2026-04-01", 0),
    ],
)
def test_an_answer_moves_the_cursor_once(added, answer, following, tasks):
    assert run_json("series", *answer, added["key"])["next"] == following
    with pytest.raises(CommandError, match="Already handled"):
        run("series", *answer, added["key"])
    assert Task.objects.count() == tasks


def test_pause_resume_and_end_give_the_new_state(added):
    states = [run_json("series", verb, added["id"])["state"] for verb in ("pause", "resume", "end")]
    assert states == ["paused", "active", "ended"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["generate", "tomorrow"], "ID:YYYY-MM-DD"), (["pause", "9" * 30], "not here")],
)
def test_a_bad_key_or_id_is_refused(nadia, arguments, message):
    with pytest.raises(CommandError, match=message):
        run("series", *arguments)
