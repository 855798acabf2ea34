"""Put a backup in place. Nothing is touched until it has passed every check."""

import os
import shutil
import sqlite3
import tempfile
import zipfile
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from django.conf import settings
from django.db import connections
from django.utils.translation import gettext as _

from assistant_site.core import locks
from assistant_site.core.releases import unknown_migrations
from assistant_site.transfer.backups import access, archive
from assistant_site.transfer.backups.archive import BackupFailed
from assistant_site.transfer.backups.taking import back_up, dated_path
from assistant_site.transfer.files.archives import DAMAGE
from assistant_site.transfer.readers.own_export import JSON_NAME


@dataclass(frozen=True)
class Restored:
    backup: Path
    kept: Path | None  # What it replaced.
    old_access: list[access.OldAccess]


def restore(path: Path) -> Restored:
    """Restore a backup, or the newest in a folder. Who may get in stays as it is."""
    database = archive.live_database()
    backup = _newest_in(path) if path.is_dir() else path
    if _is_an_export(backup):
        sentence = _("%(path)s is an export, not a backup. Read it with `forenoon import`.")
        raise BackupFailed(sentence % {"path": backup})
    with (
        locks.nothing_running(),
        tempfile.TemporaryDirectory(prefix=".forenoon-", dir=database.parent) as scratch,
    ):
        folder = Path(scratch)
        _unpack_and_check(backup, folder)
        connections.close_all()
        kept = _keep(database) if database.exists() else None
        try:
            old_access = access.carry_over(live=database, copy=folder / archive.DATABASE)
        except sqlite3.Error as error:
            raise _failure(backup, error) from error
        for journal in _journals(database):  # SQLite would replay these into the new database.
            journal.unlink(missing_ok=True)
        (folder / archive.DATABASE).replace(database)
        shutil.move(folder / archive.KEY, archive.live_key())
    return Restored(backup, kept, old_access)


def _newest_in(folder: Path) -> Path:
    backups = [path for path in folder.glob("forenoon-*.zip") if "before-restore" not in path.name]
    if not backups:
        sentence = _("No file in %(path)s is named forenoon-….zip. Name the backup itself.")
        raise BackupFailed(sentence % {"path": folder.resolve()})
    return max(backups, key=lambda path: path.name.rpartition("-")[2])


def _is_an_export(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as packed:
            return JSON_NAME in packed.namelist()
    except DAMAGE:
        return path.is_file() and path.suffix.lower() in {".json", ".csv"}


def _unpack_and_check(backup: Path, folder: Path) -> None:
    try:
        with zipfile.ZipFile(backup) as packed:
            if not {archive.DATABASE, archive.KEY} <= set(packed.namelist()):
                raise zipfile.BadZipFile(_("it does not hold a database and its key"))
            for name in (archive.DATABASE, archive.KEY):
                _extract(packed, name, folder / name)
        archive.check_integrity(folder / archive.DATABASE)
        with closing(sqlite3.connect(folder / archive.DATABASE)) as copy:
            applied = copy.execute("SELECT app, name FROM django_migrations").fetchall()
    except (*DAMAGE, RuntimeError, sqlite3.Error) as error:
        raise _failure(backup, error) from error
    if unknown_migrations(applied):
        raise BackupFailed(
            _("%(path)s was made by a newer Forenoon. Nothing was changed. Upgrade, then restore.")
            % {"path": backup}
        )


def _failure(backup: Path, error: Exception) -> BackupFailed:
    sentence = _("%(path)s cannot be restored: %(cause)s. Nothing was changed.")
    return BackupFailed(sentence % {"path": backup, "cause": archive.cause(error)})


def _extract(packed: zipfile.ZipFile, name: str, target: Path) -> None:
    target.touch(mode=0o600)
    with packed.open(name) as source, target.open("wb") as file:
        shutil.copyfileobj(source, file)
        file.flush()
        os.fsync(file.fileno())


def _keep(database: Path) -> Path:
    """As a backup that can itself be restored or, if it is too damaged for that, as it lies."""
    try:
        return back_up(occasion="before-restore")
    except BackupFailed:
        folder = dated_path(Path(settings.DATA_DIR), "before-restore")
        folder.mkdir(mode=0o700)
        for file in (database, *_journals(database), archive.live_key()):
            if file.exists():
                shutil.copy2(file, folder)
        return folder


def _journals(database: Path) -> list[Path]:
    return [database.with_name(database.name + ending) for ending in ("-wal", "-shm", "-journal")]
