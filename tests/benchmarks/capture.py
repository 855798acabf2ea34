"""How often capture is right, and what a line costs: `python -m tests.benchmarks.capture`.

Times are CPU time. Exits with an error if twice the length costs nearer four times than two.
"""

import sys
import time
from datetime import date

from assistant_site.capture.grammar import read
from tests.support.capture import SETS, labelled, understood

TODAY = date(2026, 3, 4)
SHORT, LONG = 1000, 2000  # A shorter line is mostly used up by the first tries at a repeat.
WORST_GROWTH = 3
# Repeated, each of these could begin or continue a phrase at every word.
HOSTILE = ["1st ", "mon ", "every mon ", "the 1st ", "friday or ", "пн ", "на 1 ", "! fri ", "« "]


def seconds(line):
    def once():
        before = time.process_time()
        read(line, today=TODAY, date_order="dmy")
        return time.process_time() - before

    return min(once() for _ in range(7))


def main():
    for name, rows in SETS.items():
        right = sum(understood(row) == labelled(row) for row in rows)
        mean = sum(seconds(row["text"]) for row in rows) / len(rows)
        print(f"{name}: {right} of {len(rows)} wholly right, {mean * 1000:.1f} ms a line")
    growths = []
    for piece in HOSTILE:
        short, long = (seconds((piece * length)[:length]) for length in (SHORT, LONG))
        growths.append(long / short)
        print(f"{long:6.3f} s for {LONG} characters, {long / short:.1f} times {SHORT}: {piece!r}")
    if max(growths) > WORST_GROWTH:
        sys.exit("The cost of a line grows faster than its length.")


if __name__ == "__main__":
    main()
