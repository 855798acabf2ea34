"""A report as JSON."""

from dataclasses import asdict
from typing import Any

from assistant_site.transfer.report import Report

KINDS = ("tasks", "series", "memories", "mails")


def report_data(report: Report) -> dict[str, Any]:
    """What `import --json` prints."""
    counts = {"added": report.added, "updated": report.updated, "unchanged": report.unchanged}
    return {
        **{name: count.total() for name, count in counts.items()},
        "skipped": [asdict(skipped) for skipped in report.skipped],
        "remarks": [asdict(remark) for remark in report.remarks],
        "guessed": [
            {"name": one.text, "next": one.due, "rule": one.detail} for one in report.guessed
        ],
        "formats": report.formats,
        "kinds": {
            kind: {name: count[kind] for name, count in counts.items()}
            for kind in KINDS
            if any(count[kind] for count in counts.values())
        },
    }


def report_in_full(report: Report) -> dict[str, Any]:
    """What an upload keeps for its page."""
    examples = [asdict(example) for example in report.examples]
    return report_data(report) | {"examples": examples, "history_entry": report.history_entry}
