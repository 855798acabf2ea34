"""Whatever is done, and wherever it stops, the index equals one made anew."""

import multiprocessing
import os
import signal
from contextlib import suppress
from itertools import count

import pytest
from django.db import connection, transaction
from django.urls import reverse
from hypothesis import given, settings
from hypothesis import strategies as st

from assistant_site.core.errors import Refused
from assistant_site.core.text import analyser
from assistant_site.dashboard.queries import visible_history
from memory_app import actions, jobs
from memory_app.actions import Imported
from memory_app.models import Memory
from memory_app.search import rebuilding
from memory_app.search.models import Index, Posting, Word
from tests.support.memory import assert_index_equals_a_rebuild, found, index_of, note
from tests.support.pages import run_json, undo_last

WORDS = ["kettle", "kettles", "Crèche", "гречку", "钥匙", "KT-1", "IT", "the", "!"]
texts = st.lists(st.sampled_from(WORDS), min_size=1, max_size=4).map(" ".join)


def edits(user, client):
    """Each takes two memories' ids and a text."""

    def in_admin(page, *args, **fields):
        url = reverse(f"admin:memory_app_memory_{page}", args=args)
        assert client.post(url, {"kind": "note", "category": "fact", **fields}).status_code < 400

    def accept(*_):
        for proposal in actions.consolidate(user=user).subject:
            actions.accept_proposal(user=user, proposal_id=proposal.pk)

    def undo(*_):
        if visible_history(user).filter(undone_at=None).exists():
            undo_last(user)

    return [
        lambda a, b, text: note(user, text),
        lambda a, b, text: note(user, text, kind="episode", tags=["shed"]),
        lambda a, b, text: actions.edit_memory(user=user, memory_id=a, text=text),
        lambda a, b, text: actions.edit_memory(user=user, memory_id=a, tags=text.split()),
        lambda a, b, text: actions.revise_note(user=user, old_id=a, text=text),
        lambda a, b, text: actions.supersede_note(user=user, old_id=a, new_id=b),
        lambda a, b, text: actions.archive_memory(user=user, memory_id=a),
        lambda a, b, text: actions.restore_memory(user=user, memory_id=a),
        lambda a, b, text: actions.delete_memory(user=user, memory_id=a),
        lambda a, b, text: actions.import_memories(user=user, items=[Imported(str(a % 2), text)]),
        lambda a, b, text: in_admin("add", text=text),
        lambda a, b, text: in_admin("change", a, text=text, replaced_by=b),
        lambda a, b, text: in_admin("change", a, text=text, archived="on"),
        lambda a, b, text: in_admin("delete", a, post="yes"),
        lambda a, b, text: in_admin(
            "changelist", action="delete_selected", _selected_action=[a, b], post="yes"
        ),
        accept,
        undo,
        undo,
    ]


def test_any_edits_through_actions_admin_and_undo_keep_the_index_right(nadia, as_nadia):
    step = st.tuples(st.sampled_from(edits(nadia, as_nadia)), *[st.integers(0, 4)] * 2, texts)

    @settings(max_examples=25)
    @given(st.lists(step, min_size=6, max_size=10))
    def check(steps):
        with transaction.atomic():
            actions.revise_note(user=nadia, old_id=note(nadia, "kettle").pk, text="kettle IT")
            for edit, first, second, text in steps:
                ids = list(Memory.objects.order_by("pk").values_list("pk", flat=True)) or [0]
                with suppress(Refused):
                    edit(ids[first % len(ids)], ids[second % len(ids)], text)
                assert_index_equals_a_rebuild(nadia)
            transaction.set_rollback(True)

    check()


def write_until_killed(write, statements):
    """Let a child process make so many writing statements, and then kill it outright."""

    def dying(execute, sql, *rest, seen=count(1)):  # noqa: B008
        result = execute(sql, *rest)
        if "memory_app" in sql and not sql.startswith("SELECT") and next(seen) == statements:
            os.kill(os.getpid(), signal.SIGKILL)
        return result

    def child():
        with connection.execute_wrapper(dying):
            write()

    connection.close()
    process = multiprocessing.get_context("fork").Process(target=child)
    process.start()
    process.join()
    assert process.exitcode in (0, -signal.SIGKILL)
    return process.exitcode != 0


@pytest.mark.parametrize("writer", ["edit", "import", "rebuild"])
def test_a_writer_killed_after_any_statement_leaves_the_index_right(
    transactional_db, nadia, writer
):
    kept = note(nadia, "old kettle")
    write = {
        "edit": lambda: actions.edit_memory(user=nadia, memory_id=kept.pk, text="new lamp"),
        "import": lambda: actions.import_memories(user=nadia, items=[Imported("a", "new lamp")]),
        "rebuild": lambda: actions.rebuild_index(user=nadia),
    }[writer]
    kills = 0
    while write_until_killed(write, kills + 1):
        kills += 1
        assert found(nadia, "kettle lamp") == ["old kettle"]
        assert_index_equals_a_rebuild(nadia)
    assert kills >= 4
    assert_index_equals_a_rebuild(nadia)


def test_reindex_mends_a_damaged_index(nadia):
    note(nadia, "kettle")
    whole = index_of(nadia)
    Posting.objects.update(term="lamp")
    Word.objects.update(word="lamp")
    Index.objects.update(length=9)
    assert run_json("memory", "reindex") == {"indexed": 1}
    assert index_of(nadia) == whole


@pytest.mark.parametrize("turn", range(4))
def test_what_is_written_between_the_steps_of_a_rebuild_is_in_the_index(nadia, monkeypatch, turn):
    edited, archived, deleted = (note(nadia, f"kettle {word}") for word in ("lid", "flex", "tap"))
    turns = count()

    def after_another_writer(exclusive=rebuilding.exclusive):
        if next(turns) == turn:
            actions.edit_memory(user=nadia, memory_id=edited.pk, text="lamp")
            actions.archive_memory(user=nadia, memory_id=archived.pk)
            actions.delete_memory(user=nadia, memory_id=deleted.pk)
            note(nadia, "new kettle")
        return exclusive()

    monkeypatch.setattr(rebuilding, "in_batches", lambda ids: [[pk] for pk in ids])
    monkeypatch.setattr(rebuilding, "exclusive", after_another_writer)
    assert actions.rebuild_index(user=nadia) == 2
    assert_index_equals_a_rebuild(nadia)


def test_the_worker_rebuilds_an_index_that_an_older_analyser_made(nadia):
    note(nadia, "kettle")
    assert not jobs.reindex_is_due()
    Index.objects.update(analyser_version=analyser.VERSION - 1)
    Posting.objects.update(term="KETTLE")
    assert jobs.reindex_is_due()
    jobs.reindex()
    assert not jobs.reindex_is_due()
    assert found(nadia, "kettle") == ["kettle"]
