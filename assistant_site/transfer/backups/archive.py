"""What a backup is: one zip, readable by its owner alone, of the database and the secret key."""

import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

from django.conf import settings
from django.db import connection
from django.utils.translation import gettext as _

DATABASE = "forenoon.sqlite3"
KEY = "secret_key"


class BackupFailed(Exception):
    """A backup could not be made or restored. The message says why."""


def is_sqlite() -> bool:
    return connection.vendor == "sqlite"


def live_database() -> Path:
    if not is_sqlite():
        raise BackupFailed(
            _("On PostgreSQL, use pg_dump and pg_restore, and keep a copy of %(key)s.")
            % {"key": live_key()}
        )
    return Path(connection.settings_dict["NAME"])


def live_key() -> Path:
    return Path(settings.DATA_DIR) / KEY


def is_backup(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as packed:
            return DATABASE in packed.namelist()
    except zipfile.BadZipFile:
        return False


def check_integrity(database: Path) -> None:
    with closing(sqlite3.connect(database)) as copy:
        (verdict,) = copy.execute("PRAGMA integrity_check(1)").fetchone()
    if verdict != "ok":
        raise sqlite3.DatabaseError(" ".join(verdict.split()))


def cause(error: Exception) -> str:
    return str(getattr(error, "strerror", "") or error)
