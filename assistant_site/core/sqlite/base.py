"""Django's SQLite backend, checkpointing the write-ahead log only under the write lock.

Before 3.51.3, SQLite can corrupt a database if a commit restarts the log while a checkpoint is
beginning (sqlite.org/wal.html#walresetbug). Automatic checkpoints hold no write lock, and FULL or
TRUNCATE ones go on without it when it is busy, so none of these is used. The checkpoint on closing
is safe, since only the last connection makes it, with the whole file locked.
"""

import sqlite3
import time
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.backends.sqlite3 import base

LONGEST_LOG_BYTES = 4 * 1024 * 1024  # About where SQLite itself would checkpoint.

_WRITES = ("BEGIN IMMEDIATE", "INSERT", "UPDATE", "DELETE")
_LOCK_WAIT_SECONDS = 5
_READER_WAIT_SECONDS = 0.05
_TRIES_TO_EMPTY = 40


class DatabaseWrapper(base.DatabaseWrapper):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.execute_wrappers.append(self._checkpoint_before_writing)

    def get_new_connection(self, conn_params: dict[str, Any]) -> sqlite3.Connection:
        connection: sqlite3.Connection = super().get_new_connection(conn_params)
        connection.execute("PRAGMA wal_autocheckpoint=0")
        connection.execute(f"PRAGMA journal_size_limit={LONGEST_LOG_BYTES}")
        return connection

    def empty_log(self) -> None:
        """Remove every old page from the log, waiting a moment for readers that still need them."""
        if self.in_atomic_block:
            return
        with suppress(sqlite3.OperationalError), closing(self._connect_again()) as writer:
            writer.execute("PRAGMA journal_size_limit=0")
            (page_size,) = writer.execute("PRAGMA page_size").fetchone()
            for _ in range(_TRIES_TO_EMPTY):
                self._checkpoint()
                writer.execute("PRAGMA user_version=0")  # A write of one page restarts the log.
                if self._log_bytes() < 2 * page_size:
                    return
                time.sleep(_READER_WAIT_SECONDS)

    def _checkpoint_before_writing(self, execute: Callable[..., Any], sql: str, *rest: Any) -> Any:
        """Checkpoint a long log. The write that follows restarts it and cuts it to its limit."""
        starts_write = not self.connection.in_transaction and sql.startswith(_WRITES)
        if starts_write and self._log_bytes() > LONGEST_LOG_BYTES:
            with suppress(sqlite3.OperationalError):  # Busy, or the disk is full: try next time.
                self._checkpoint()
        return execute(sql, *rest)

    def _checkpoint(self) -> None:
        """Use two connections, since one that is in a transaction cannot checkpoint."""
        with closing(self._connect_again()) as locker, closing(self._connect_again()) as copier:
            locker.execute("BEGIN IMMEDIATE")
            copier.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()

    def _connect_again(self) -> sqlite3.Connection:
        name = self.settings_dict["NAME"]
        connection = sqlite3.connect(name, timeout=_LOCK_WAIT_SECONDS, isolation_level=None)
        connection.execute("PRAGMA wal_autocheckpoint=0")
        connection.execute("PRAGMA synchronous=FULL")
        return connection

    def _log_bytes(self) -> int:
        try:
            return Path(f"{self.settings_dict['NAME']}-wal").stat().st_size
        except FileNotFoundError:
            return 0


def forget_old_pages() -> None:
    """Take deleted text out of SQLite's log too. Call it once the deletion has committed."""
    database = connections[DEFAULT_DB_ALIAS]
    if isinstance(database, DatabaseWrapper):
        database.empty_log()
