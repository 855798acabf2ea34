"""Recall beside SQLite FTS5 at 100,000 notes, and the cost of adding a note as the index grows.

    python -m tests.benchmarks.memory_speed [--notes N]

Notes and queries are drawn from 30,000 invented words with Zipf's frequencies, less the hundred
commonest ranks, which stop words hold in real text. Times are the process's CPU time.
"""

import argparse
import random
import time
from functools import partial
from itertools import accumulate
from statistics import median

from tests.support.memory_benchmark import fts5_search, product, stocked

FEW_NOTES = 1_000
ROUNDS = 100


def writer(skipped_ranks):
    chance = random.Random(1)
    syllables = [consonant + vowel for consonant in "bdfgkmnprtvz" for vowel in "aiou"]
    words = ["".join(chance.choices(syllables, k=3)) + chance.choice("bkmp") for _ in range(30_000)]
    weights = list(accumulate(1 / (skipped_ranks + rank) for rank in range(1, len(words) + 1)))
    return lambda count: " ".join(chance.choices(words, cum_weights=weights, k=count))


def milliseconds(calls, inputs):
    """The median time of each call. They take turns, so that all meet the same machine."""
    times = [[] for _ in calls]
    for given in inputs:
        for call, taken in zip(calls, times, strict=True):
            started = time.process_time()
            call(given)
            taken.append(1000 * (time.process_time() - started))
    return [median(taken) for taken in times]


def compare(notes, skipped_ranks):
    from memory_app import actions, queries
    from tasks_app.actions import add_task

    write = writer(skipped_ranks)
    texts = [write(8 + number % 17) for number in range(notes)]

    def adding(user):
        """In units of adding a task, since the machine's load changes between the two sizes."""
        adds = [
            lambda text: actions.add_memory(user=user, text=text),
            lambda text: add_task(user=user, text="A task"),
        ]
        note, task = milliseconds(adds, [write(16) for _ in range(ROUNDS)])
        return note / task

    add_few = adding(stocked("few", texts[:FEW_NOTES]))
    user = stocked("many", texts)
    searches = [
        fts5_search(texts, 10),
        partial(queries.search, user),
        partial(queries.search, user, typing=True),
        lambda _: queries.search(user, None),
    ]
    fts5, ours, typing, no_query = milliseconds(searches, [write(8) for _ in range(ROUNDS)])
    add_many = adding(user)
    print(f"Eight words at {notes:,} notes: {ours:.1f} ms, FTS5 {fts5:.1f} ms: {ours / fts5:.2f}x")
    print(f"The same while typing: {typing:.1f} ms. The list with no query: {no_query:.1f} ms")
    print(
        f"Adding a note costs {add_many:.2f} tasks, at {FEW_NOTES:,} notes {add_few:.2f}: "
        f"{add_many / add_few:.2f}x"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.split("\n")[0])
    parser.add_argument("--notes", type=int, default=100_000)
    parser.add_argument("--skipped-ranks", type=int, default=100, help="fewer: commoner words")
    options = parser.parse_args()
    with product():
        compare(options.notes, options.skipped_ranks)


if __name__ == "__main__":
    main()
