import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from django.db import connection, transaction

from assistant_site.core.models import User
from assistant_site.core.sqlite import base
from tests.support.pages import at_once

pytestmark = [
    pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL has a log of its own"),
    pytest.mark.django_db(transaction=True),
]

LARGE = 512 * 1024


def file_of_database(ending=""):
    return Path(f"{connection.settings_dict['NAME']}{ending}")


def write_large_rows(member, count=20):
    """Return the longest that the log was."""
    sizes = []
    for number in range(count):
        User.objects.filter(pk=member.pk).update(last_name=str(number % 10) * LARGE)
        sizes.append(file_of_database("-wal").stat().st_size)
    return max(sizes)


def can_write():
    with closing(sqlite3.connect(file_of_database(), timeout=0)) as other:
        try:
            other.execute("BEGIN IMMEDIATE")
        except sqlite3.OperationalError:
            return False
        return True


def test_sqlite_makes_no_checkpoint_of_its_own_and_overwrites_what_is_deleted():
    with connection.cursor() as cursor:
        assert cursor.execute("PRAGMA wal_autocheckpoint").fetchone() == (0,)
        assert cursor.execute("PRAGMA secure_delete").fetchone() == (1,)


def test_nobody_can_write_while_a_checkpoint_runs(nadia, monkeypatch):
    could_write, connect = [], sqlite3.connect

    def note(statement):
        if "wal_checkpoint" in statement:
            could_write.append(can_write())

    def traced(*args, **kwargs):
        opened = connect(*args, **kwargs)
        opened.set_trace_callback(note)
        return opened

    monkeypatch.setattr(sqlite3, "connect", traced)
    write_large_rows(nadia)
    base.forget_old_pages()
    assert len(could_write) >= 3
    assert not any(could_write)


def test_the_log_stays_short_while_several_connections_write(nadia, tom):
    def in_transactions():
        for _ in range(20):
            with transaction.atomic():
                write_large_rows(tom, count=2)

    longest, failure = at_once(lambda: write_large_rows(nadia, count=40), in_transactions)
    assert failure is None
    assert longest < 2 * base.LONGEST_LOG_BYTES
    with connection.cursor() as cursor:
        assert cursor.execute("PRAGMA integrity_check").fetchone() == ("ok",)


def test_deleted_text_can_be_taken_out_of_the_log(nadia):
    User.objects.update(last_name="the safe opens with 4417")
    User.objects.update(last_name="")
    assert b"opens with 4417" in file_of_database("-wal").read_bytes()
    base.forget_old_pages()
    assert b"opens with 4417" not in file_of_database("-wal").read_bytes()
