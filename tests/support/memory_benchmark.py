"""What the benchmarks of recall share: a throw-away installation, and FTS5 to compare it with."""

import os
import re
import sqlite3
from contextlib import contextmanager

import django

from assistant_site.core.text.word_lists import STOP_WORDS

_BATCH = 2_000


@contextmanager
def product():
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    from django.test.utils import setup_databases, teardown_databases

    databases = setup_databases(verbosity=0, interactive=False, serialized_aliases=())
    try:
        yield
    finally:
        teardown_databases(databases, verbosity=0)


def stocked(name, texts):
    """A new person with these notes, each with its position as its import key."""
    from assistant_site.core.models import User
    from memory_app.actions import Imported, import_memories

    user = User.objects.create_user(name)
    items = [Imported(str(position), text) for position, text in enumerate(texts)]
    for start in range(0, len(items), _BATCH):
        import_memories(user=user, items=items[start : start + _BATCH])
    return user


def fts5_search(texts, limit):
    """FTS5 at its best: in memory, optimised, Porter stems, and no stop words in the query."""
    database = sqlite3.connect(":memory:")
    database.execute("CREATE VIRTUAL TABLE notes USING fts5(text, tokenize='porter unicode61')")
    database.executemany("INSERT INTO notes (rowid, text) VALUES (?, ?)", enumerate(texts))
    database.execute("INSERT INTO notes (notes) VALUES ('optimize')")
    best = "SELECT rowid, text FROM notes WHERE notes MATCH ? ORDER BY rank LIMIT ?"

    def search(query):
        words = [word for word in re.findall(r"\w+", query.lower()) if word not in STOP_WORDS]
        any_word = " OR ".join(f'"{word}"' for word in dict.fromkeys(words))
        return [row[0] for row in database.execute(best, [any_word, limit])] if words else []

    return search
