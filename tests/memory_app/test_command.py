import pytest
from django.core.management import CommandError

from memory_app.models import Memory
from tests.support.memory import episode, note
from tests.support.pages import run, run_json


def test_what_is_added_is_recalled_with_the_fields_that_scripts_read(nadia):
    added = run_json(
        "memory", "add", "Hose is in the shed", "--category", "entity", "--project", "G"
    )
    expected = {
        "id": added["id"],
        "text": "Hose is in the shed",
        "category": "entity",
        "project": "G",
    }
    assert added.items() >= expected.items()
    (hit,) = run_json("memory", "recall", "hoses")
    assert hit.items() >= expected.items()
    assert 0 < hit["score"] < 1
    assert run_json("memory", "recall", "hoses", "--project", "Other") == []
    assert run_json("memory", "add", "kettle", "--episode")["project"] is None


def test_no_query_lists_and_an_empty_one_matches_nothing(nadia):
    note(nadia, "kettle")
    assert [hit["text"] for hit in run_json("memory", "recall")] == ["kettle"]
    assert run_json("memory", "recall", "") == run_json("memory", "recall", "--limit", 0) == []


@pytest.mark.parametrize("verb", ["recall", "block"])
def test_the_hits_returned_are_recorded_unless_peeking(nadia, verb):
    note(nadia, "kettle")
    assert run("memory", verb, "kettle", "--peek") == run("memory", verb, "kettle")
    assert Memory.objects.get().recall_count == 1


def test_with_no_room_or_no_hit_nothing_is_printed(nadia):
    note(nadia, "kettle")
    assert run("memory", "block", "kettle").startswith("[memory]")
    assert run("memory", "block", "kettle", "--budget", 0) == run("memory", "block", "lamp") == ""


def test_a_miss_offers_a_spelling_and_a_hit_cannot_drive_the_terminal(nadia, capsys):
    note(nadia, "kettle \x1b[2J")
    assert run("memory", "recall", "ketle") == ""
    assert "Did you mean “kettle”?" in capsys.readouterr().err
    assert "\x1b" not in run("memory", "recall", "kettle") + run("memory", "block", "kettle")


def test_proposals_are_listed_and_answered(nadia):
    source = episode(nadia, "kettle")
    episode(nadia, "lamp")
    lamp, kettle = run_json("memory", "consolidate")
    assert [cited["id"] for cited in kettle["sources"]] == [source.pk]
    assert run_json("memory", "accept", kettle["id"])["kind"] == "note"
    assert run_json("memory", "reject", lamp["id"])["state"] == "rejected"
    assert run_json("memory", "consolidate") == []


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["add", " "], "text"), (["accept", 7], "not here"), (["model", "on"], "No language model")],
)
def test_a_failure_names_its_cause(nadia, arguments, cause):
    with pytest.raises(CommandError, match=cause):
        run("memory", *arguments)
