"""The page, the command, the API and MCP, on the same data."""

import re
from datetime import timedelta
from html import unescape

import pytest
from django.urls import reverse

from series_app.actions import add_series, pause_series
from tasks_app.actions import add_task
from tests.support.pages import run, run_json


@pytest.fixture(autouse=True)
def household(nadia, hers):
    today = nadia.today()
    for text, days, weight in [("Sort photos", None, 0), ("Book MOT", 3, 0), ("Ring Ana", 0, 0)]:
        due_on = None if days is None else today + timedelta(days)
        add_task(user=nadia, text=text, due_on=due_on, weight=weight)
    add_task(user=nadia, text="Renew passport", weight=3)
    add_task(user=nadia, text="Try the new café", candidate=True)
    add_series(user=nadia, name="Put out bins", rule="FREQ=DAILY", start_on=today - timedelta(3))
    piano = add_series(user=nadia, name="Tune the piano", rule="FREQ=YEARLY").subject
    pause_series(user=nadia, series_id=piano.pk)


def unlabelled(rows):
    return [{name: value for name, value in row.items() if name != "untrusted"} for row in rows]


def words_of(response):
    return " ".join(unescape(re.sub(r"<[^>]+>", " ", response.text)).split())


def assert_in_order(page, pieces):
    assert re.search(".*".join(map(re.escape, pieces)), page), (pieces, page)


def test_tasks_come_in_one_order_with_the_same_reasons(as_nadia, reader):
    tasks = run_json("tasks", "list")
    open_ones = [task for task in tasks if task["status"] == "open"]

    assert len({task["reason"] for task in open_ones}) == 5
    assert reader.get("/tasks")["items"] == tasks
    assert unlabelled(reader.tool("list_tasks")["items"]) == tasks
    assert reader.get("/today")["tasks"] == open_ones
    assert unlabelled(reader.tool("today")["tasks"]) == open_ones
    pieces = [piece for task in open_ones for piece in (task["text"], task["reason_text"]) if piece]
    for page in ("today:index", "tasks:index"):
        assert_in_order(words_of(as_nadia.get(reverse(page))), pieces)


def test_the_warnings_are_the_same(as_nadia, reader):
    due = run_json("series", "due")

    assert (len(due["warnings"]), len(due["notes"])) == (2, 1)
    assert reader.get("/series/due") == reader.get("/today")["series"] == due
    assert reader.tool("series_due") == reader.tool("today")["series"] == due
    page = as_nadia.get(reverse("today:index"))
    assert_in_order(words_of(page), [one["name"] for one in due["warnings"]])
    assert_in_order(" ".join(page.text.split()), [one["key"] for one in due["warnings"]])


def test_the_headline_and_the_spoken_list_are_the_same(as_nadia, reader):
    counts = reader.get("/today/counts")

    assert counts == reader.get("/today")["counts"] == reader.tool("today")["counts"]
    assert counts.pop("headline") in words_of(as_nadia.get(reverse("today:index")))
    assert counts == {
        "tasks": 5,
        "late": 1,
        "due_today": 1,
        "candidates": 1,
        "series_due": 2,
        "mails": 1,
        "mail_backlog": 0,
        "proposals": 1,
    }
    assert reader.get("/today/spoken")["text"] == run("tasks", "say").strip()


def test_recall_and_the_block_are_the_same(reader):
    hits = run_json("memory", "recall", "fern", "--peek")
    block = run("memory", "block", "fern", "--peek").strip()

    assert len(hits) == 2
    assert reader.get("/memories/recall", q="fern") == hits
    assert unlabelled(reader.tool("recall", query="fern")["items"]) == hits
    assert reader.get("/memories/block", q="fern")["block"] == block
    assert reader.tool("recall_block", query="fern")["block"] == block


def test_mail_judgements_are_the_same(reader):
    needing = run_json("mail", "list", "--show", "needs-you")

    assert len(needing) == 1
    assert reader.get("/mail")["items"] == run_json("mail", "list")
    assert reader.get("/today")["mails"] == needing
    assert unlabelled(reader.tool("mail_that_matters")["items"]) == needing


@pytest.mark.parametrize("line", ["pay rent friday !! #home", "bins every monday", "remember: x"])
def test_a_line_is_read_the_same(full, line):
    expected = run_json("add", line, "--dry-run")

    assert full.post("/capture", text=line, dry_run=True)["result"] == expected
    assert full.tool("capture", text=line)["result"] | {"id": None} == expected
