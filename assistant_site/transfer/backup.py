"""Make a backup: one zip of the SQLite database, the secret key and the files, for its owner alone.

The server may keep running. A backup appears whole and checked, or not at all.
"""

import os
import sqlite3
import tempfile
import zipfile
from contextlib import closing, suppress
from itertools import count
from pathlib import Path

from django.conf import settings
from django.db import connection
from django.utils import timezone
from django.utils.translation import gettext as _

from assistant_site.core.errors import Refused
from assistant_site.core.files import store
from assistant_site.transfer import backed_up_files

DATABASE = "forenoon.sqlite3"
KEY = "secret_key"

_UPGRADE_BACKUPS_KEPT = 3


class BackupFailed(Exception):
    """A backup could not be made or restored. The message says why."""


def back_up(path: Path | None = None, *, occasion: str = "manual") -> Path:
    """Write a backup to `path`, or under a dated name in that folder or the backup folder."""
    database = live_database()
    if not database.exists():
        raise BackupFailed(_("There is no database yet at %(path)s.") % {"path": database})
    place = path or Path(settings.BACKUP_DIR)
    try:
        target = dated_path(place, occasion, ".zip") if not path or path.is_dir() else path
        _refuse_to_overwrite(target)
        target.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".forenoon-", dir=target.parent) as scratch:
            shared = None if occasion == "manual" else place / backed_up_files.SHARED_FOLDER
            _pack(_snapshot(database, Path(scratch)), shared).replace(target)
    except (OSError, sqlite3.Error) as error:
        raise BackupFailed(
            _("No backup was made in %(place)s: %(cause)s.")
            % {"place": place, "cause": cause(error)}
        ) from error
    return target


def back_up_daily() -> Path:
    return _rotate("daily", settings.BACKUPS_KEPT)


def before_migration() -> Path | None:
    """Back up before an upgrade. Return None if there is no SQLite database to copy."""
    if not is_sqlite() or not live_database().exists():
        return None
    return _rotate("before-upgrade", _UPGRADE_BACKUPS_KEPT)


def is_sqlite() -> bool:
    return connection.vendor == "sqlite"


def live_database() -> Path:
    if not is_sqlite():
        raise BackupFailed(
            _("On PostgreSQL, use pg_dump and pg_restore, and keep %(key)s and %(files)s.")
            % {"key": live_key(), "files": store.folder()}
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
    """Return the reason for an error, without its number or path."""
    return str(getattr(error, "strerror", "") or error)


def dated_path(folder: Path, occasion: str, suffix: str = "") -> Path:
    """Return a free name that sorts after every earlier one of the same occasion."""
    stem = f"forenoon-{occasion}-{timezone.now():%Y%m%dT%H%M%SZ}"
    paths = (folder / f"{stem}{f'_{n}' if n > 1 else ''}{suffix}" for n in count(1))
    return next(path for path in paths if not path.exists())


def destination(typed: str) -> Path:
    """Return the path that a command was told to write to. A closing slash makes a folder."""
    if typed.endswith("/"):
        try:
            Path(typed).mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise cannot_write(typed, error) from error
    return Path(typed)


def cannot_write(path: Path | str, error: OSError) -> Refused:
    return Refused(_("Cannot write %(path)s: %(cause)s.") % {"path": path, "cause": error.strerror})


def _rotate(occasion: str, kept: int) -> Path:
    """Make a backup and, once it is safe, delete the oldest of its occasion."""
    newest = back_up(occasion=occasion)
    others = sorted(set(newest.parent.glob(f"forenoon-{occasion}-*.zip")) - {newest}, reverse=True)
    for old in others[max(kept, 1) - 1 :]:
        old.unlink(missing_ok=True)
    with suppress(OSError):  # A backup that cannot be opened today may need any of them.
        backed_up_files.prune(newest.parent)
    return newest


def _refuse_to_overwrite(target: Path) -> None:
    is_free = not target.exists() or (target.is_file() and target.stat().st_size == 0)
    if not (is_free or is_backup(target)):
        raise BackupFailed(
            _("%(path)s exists and is not a backup. Choose another name.") % {"path": target}
        )


def _snapshot(database: Path, folder: Path) -> Path:
    """Copy the database with SQLite's backup API, which blocks no writer."""
    path = folder / DATABASE
    with (
        closing(sqlite3.connect(database, timeout=20)) as live,
        closing(sqlite3.connect(path)) as copy,
    ):
        live.backup(copy)
        copy.execute("PRAGMA journal_mode=DELETE")
    check_integrity(path)
    return path


def _pack(snapshot: Path, shared: Path | None) -> Path:
    path = snapshot.with_suffix(".zip")
    path.touch(mode=0o600)
    snapshot.chmod(0o600)
    with path.open("wb") as file:
        with zipfile.ZipFile(
            file, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False
        ) as packed:
            packed.write(snapshot, DATABASE)
            packed.write(live_key(), KEY)
            backed_up_files.pack(packed, shared=shared, scratch=snapshot.parent)
        file.flush()
        os.fsync(file.fileno())
    return path
