"""Exports of the other tools, against what those tools and their documents say is in them."""

import json
from collections import Counter
from datetime import date
from itertools import islice

import pytest

from series_app import rrule
from tests.support.outside import REFERENCE_DATA, reference
from tests.support.transfer import TODAY, understand

EXPECTED = REFERENCE_DATA / "imports" / "expected.json"
FILES = json.loads(EXPECTED.read_text("utf-8"))["files"] if EXPECTED.exists() else {"none": {}}
COUNTED = ("open", "done", "recurring", "open_instances", "dropped")


def first_dates(rule, start):
    return list(islice(rrule.dates(rrule.parse(rule, start)), 6))


@pytest.mark.parametrize("name", FILES)
def test_an_export_gives_its_known_counts_titles_and_dates(name):
    expected = FILES[name]
    today = date.fromisoformat(expected.get("today", str(TODAY)))
    found = understand(
        reference(f"imports/{name}"), zone=expected.get("timezone", "UTC"), today=today
    )

    rows = [
        (
            task,
            "open_instance" if task.series and task.status == "open" else task.status,
            task.due_on,
        )
        for task in found.tasks
    ]
    rows += [
        (series.entry, "recurring", series.entry.repeat.start and series.start)
        for series in found.series
    ]
    counts = Counter(state for _entry, state, _due in rows)
    counts.update(dropped=len(found.skipped), open_instances=counts["open_instance"])
    assert {key: counts[key] for key in COUNTED} == {key: expected[key] for key in COUNTED}

    titles = {entry.identity: entry.text for entry, _state, _due in rows}
    by_facts = {(entry.text, state, due and str(due)): entry for entry, state, due in rows}
    for item in expected["items"]:
        entry = by_facts[item["title"], item["state"], item["due"]]
        assert entry.list_name == item.get("list", entry.list_name)
        assert titles.get(entry.parent) == item.get("parent")
        assert len(list(filter(None, entry.notes))) >= item.get("notes", 0)
        if "rule" in item:
            series = found.repeating[item["title"]]
            assert first_dates(series.rule, series.start) == first_dates(item["rule"], series.start)
            assert series.from_completion == item.get("from_completion", False)
