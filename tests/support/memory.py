"""Short ways for tests to keep and find memories, and to check the index."""

from memory_app import actions, queries
from memory_app.search.mentions import Mention
from memory_app.search.models import Index, ListedWord, Posting, Word


def note(user, text, **fields):
    return actions.add_memory(user=user, text=text, **fields).subject


def episode(user, text, **fields):
    return note(user, text, kind="episode", **fields)


def found(user, query, *, limit=10, typing=False, **filters):
    hits = queries.search(
        user, query, limit=limit, typing=typing, filters=queries.Filters(**filters)
    )
    return [hit.memory.text for hit in hits]


def index_of(user):
    return (
        sorted(Posting.objects.filter(owner=user).values_list("term", "memory", "count", "length")),
        sorted(Word.objects.filter(owner=user).values_list("word", "term", "memories")),
        Index.objects.filter(owner=user).values_list("memories", "length").first() or (0, 0),
        sorted(
            ListedWord.objects.filter(memory__owner=user).values_list(
                "task_list", "memory", "word", "term"
            )
        ),
        sorted(Mention.objects.filter(memory__owner=user).values_list("memory", "key")),
    )


def assert_index_equals_a_rebuild(user):
    kept = index_of(user)
    for model in (Posting, Word, Index):
        model.objects.filter(owner=user).delete()
    for model in (ListedWord, Mention):
        model.objects.filter(memory__owner=user).delete()
    actions.rebuild_index(user=user)
    assert kept == index_of(user)
