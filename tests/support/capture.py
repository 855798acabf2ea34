"""The labelled capture lines, and what it means to get one wholly right."""

from datetime import date

from assistant_site.capture.grammar import read
from tests.support.outside import ROOT, read_jsonl

SETS = {path.stem: read_jsonl(path) for path in sorted(ROOT.glob("tests/data/capture/*.jsonl"))}


def labelled(row):
    return row["title"], row["due"], row["weight"], row["list"], _rule_parts(row["rule"] or "")


def understood(row):
    capture = read(row["text"], today=date.fromisoformat(row["today"]), date_order="dmy")
    due = capture.due_on and capture.due_on.isoformat()
    return capture.text, due, capture.weight, capture.list_name or None, _rule_parts(capture.rule)


def _rule_parts(rule):
    return sorted(rule.split(";"))
