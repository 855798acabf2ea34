"""Measure which dates of notes are offered: python -m tests.benchmarks.note_dates FILE.jsonl

Each line has a note's `text`, `written_on`, `date_order` ("dmy" or "mdy") and `dates`, the days
worth a task, with "2028-09" for a month. An offer counts whenever it would be made.
"""

import argparse
import json
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

from memory_app.dated.reading import dates_in


@dataclass
class Score:
    wanted: int = 0
    offered: int = 0
    right: int = 0
    mistakes: list = field(default_factory=list)

    @property
    def found(self):
        return self.right / max(self.wanted, 1)

    @property
    def wrong(self):
        return (self.offered - self.right) / max(self.offered, 1)


def offers(text, written_on, date_order):
    ahead = (one for one in dates_in(text, written_on, date_order) if one.day >= written_on)
    return {one.day.isoformat()[: 7 if one.is_month else 10] for one in ahead}


def measure(path):
    score = Score()
    for line in filter(str.strip, path.read_text("utf-8").split("\n")):
        note = json.loads(line)
        wanted = set(note["dates"])
        offered = offers(note["text"], date.fromisoformat(note["written_on"]), note["date_order"])
        score.wanted += len(wanted)
        score.offered += len(offered)
        score.right += len(wanted & offered)
        if wanted != offered:
            score.mistakes.append(
                (note["text"], sorted(wanted - offered), sorted(offered - wanted))
            )
    return score


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--mistakes", action="store_true", help="show the notes that were misread")
    options = parser.parse_args()
    score = measure(options.file)
    for text, missed, wrong in score.mistakes if options.mistakes else ():
        print(f"{text!r}\n    missed {missed}, wrong {wrong}")
    print(f"Found: {score.found:.1%} ({score.right} of {score.wanted} dates)")
    print(f"Wrong: {score.wrong:.1%} ({score.offered - score.right} of {score.offered} offers)")


if __name__ == "__main__":
    main()
