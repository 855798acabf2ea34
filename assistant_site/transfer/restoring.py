"""Put a backup in place. Nothing is touched until it has passed every check.

A restore must not undo changes to who may get in, so passwords, tokens, calendar addresses and the
channels for reminders are carried over into the unpacked copy. That is done in SQL, since the
copy's tables may be those of an older release.
"""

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
from assistant_site.core.files import store
from assistant_site.core.releases import unknown_migrations
from assistant_site.transfer import backed_up_files
from assistant_site.transfer.backup import (
    DATABASE,
    KEY,
    BackupFailed,
    back_up,
    cause,
    check_integrity,
    dated_path,
    live_database,
    live_key,
)
from assistant_site.transfer.formats.archives import DAMAGE
from assistant_site.transfer.formats.own_export import JSON_NAME

# The rows that give access, each with the column that says whose they are.
_GRANTS = {
    "api_token": "owner_id",
    "transfer_feed": "owner_id",
    "core_privateaddress": "member_id",
    "notifications_channel": "owner_id",
}
_DROP_NOTICES = """
    DELETE FROM main.notifications_notice
    WHERE channel_id NOT IN (SELECT id FROM main.notifications_channel)
"""
# An id alone could be somebody else's, in another household or after an earlier restore.
_FIND_KNOWN = """
    CREATE TEMP TABLE known AS
    SELECT id, present.password, present.is_active, present.is_superuser
    FROM main.core_user JOIN live.core_user AS present USING (id, date_joined)
"""
_DESCRIBE = """
    SELECT username,
        (SELECT count(*) FROM main.api_token WHERE owner_id = member.id),
        EXISTS (SELECT 1 FROM main.transfer_feed WHERE owner_id = member.id)
    FROM main.core_user AS member ORDER BY username
"""


@dataclass(frozen=True)
class OldAccess:
    """A member whose password, tokens and calendar address are those of the backup."""

    name: str
    tokens: int
    has_feed: bool


@dataclass(frozen=True)
class Restored:
    backup: Path
    kept: Path | None  # What it replaced.
    old_access: list[OldAccess]
    lost_files: int


def restore(path: Path, *, without_lost_files: bool = False) -> Restored:
    """Restore a backup, or the newest in a folder. Who may get in stays as it is."""
    database = live_database()
    backup = _newest_in(path) if path.is_dir() else path
    if _is_an_export(backup):
        sentence = _("%(path)s is an export, not a backup. Read it with `forenoon import`.")
        raise BackupFailed(sentence % {"path": backup})
    with (
        locks.nothing_running(),
        tempfile.TemporaryDirectory(prefix=".forenoon-", dir=database.parent) as scratch,
    ):
        folder = Path(scratch)
        lost_files = _unpack_and_check(backup, folder)
        if lost_files and not without_lost_files:
            raise _incomplete(backup, lost_files)
        connections.close_all()
        kept = _keep(database) if database.exists() else None
        try:
            old_access = _keep_present_access(live=database, copy=folder / DATABASE)
            backed_up_files.put_in_place(folder)
        except (OSError, sqlite3.Error) as error:
            raise _failure(backup, error) from error
        for journal in _journals(database):  # SQLite would replay these into the new database.
            journal.unlink(missing_ok=True)
        (folder / DATABASE).replace(database)
        shutil.move(folder / KEY, live_key())
    return Restored(backup, kept, old_access, lost_files)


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


def _unpack_and_check(backup: Path, folder: Path) -> int:
    """Unpack a backup into the folder, and return how many of its files are nowhere to be found."""
    try:
        with zipfile.ZipFile(backup) as packed:
            if not {DATABASE, KEY} <= set(packed.namelist()):
                raise zipfile.BadZipFile(_("it does not hold a database and its key"))
            for name in (DATABASE, KEY):
                with packed.open(name) as content:
                    backed_up_files.write_private(content, folder / name)
        check_integrity(folder / DATABASE)
        with closing(sqlite3.connect(folder / DATABASE)) as copy:
            applied = copy.execute("SELECT app, name FROM django_migrations").fetchall()
        lost_files = backed_up_files.unpack(backup, folder)
    except (*DAMAGE, RuntimeError, sqlite3.Error) as error:
        raise _failure(backup, error) from error
    if unknown_migrations(applied):
        raise BackupFailed(
            _("%(path)s was made by a newer Forenoon. Nothing was changed. Upgrade, then restore.")
            % {"path": backup}
        )
    return lost_files


def _incomplete(backup: Path, lost_files: int) -> BackupFailed:
    sentence = _(
        "Files that %(path)s needs are missing or damaged: %(count)d. Nothing was changed. "
        "Put the folder %(folder)s beside it, or restore the rest with --without-lost-files."
    )
    details = {"path": backup, "count": lost_files, "folder": backed_up_files.SHARED_FOLDER}
    return BackupFailed(sentence % details)


def _failure(backup: Path, error: Exception) -> BackupFailed:
    sentence = _("%(path)s cannot be restored: %(cause)s. Nothing was changed.")
    return BackupFailed(sentence % {"path": backup, "cause": cause(error)})


def _keep(database: Path) -> Path:
    """Keep the live database as a backup or, if it is too damaged for that, as plain files."""
    try:
        return back_up(occasion="before-restore")
    except BackupFailed:
        folder = dated_path(Path(settings.DATA_DIR), "before-restore")
        folder.mkdir(mode=0o700)
        for file in (database, *_journals(database), live_key()):
            if file.exists():
                shutil.copy2(file, folder)
        if store.folder().exists():
            shutil.copytree(store.folder(), folder / store.folder().name)
        return folder


def _journals(database: Path) -> list[Path]:
    return [database.with_name(database.name + ending) for ending in ("-wal", "-shm", "-journal")]


def _keep_present_access(*, live: Path, copy: Path) -> list[OldAccess]:
    """End the copy's logins, and give its members the access that they have in the live database.

    Return the members of whom the live database says nothing, as when it is missing or damaged.
    """
    with closing(sqlite3.connect(copy)) as database:
        with database:
            database.execute("DELETE FROM django_session")
        known = _take_from(live, database) if live.exists() else set()
        return [
            OldAccess(name, tokens, bool(has_feed))
            for name, tokens, has_feed in database.execute(_DESCRIBE)
            if name not in known
        ]


def _take_from(live: Path, database: sqlite3.Connection) -> set[str]:
    """Return the names of the members found in both databases."""
    try:
        database.execute("ATTACH ? AS live", [str(live)])
        database.execute(_FIND_KNOWN)
        with database:
            _take_accounts(database)
            for table, owner in _GRANTS.items():
                _take_grants(database, table, owner)
            if _columns(database, "main", "notifications_notice"):
                database.execute(_DROP_NOTICES)
    except sqlite3.DatabaseError:
        return set()
    return {
        name for (name,) in database.execute("SELECT username FROM known JOIN core_user USING (id)")
    }


def _take_accounts(database: sqlite3.Connection) -> None:
    """Rights are taken only if that leaves somebody to manage the household."""
    manager = database.execute("SELECT 1 FROM known WHERE is_active AND is_superuser").fetchone()
    columns = "password, is_active, is_superuser" if manager else "password"
    database.execute(
        f"UPDATE main.core_user SET ({columns}) ="
        f" (SELECT {columns} FROM known WHERE known.id = core_user.id)"
        " WHERE id IN (SELECT id FROM known)"
    )


def _take_grants(database: sqlite3.Connection, table: str, owner: str) -> None:
    in_copy, in_live = (_columns(database, schema, table) for schema in ("main", "live"))
    theirs = f"WHERE {owner} IN (SELECT id FROM known)"
    if in_copy:
        database.execute(f"DELETE FROM main.{table} {theirs}")
    if in_copy and in_live:
        columns = ", ".join(f'"{name}"' for name in (in_copy & in_live) - {"id"})
        database.execute(
            f"INSERT OR IGNORE INTO main.{table} ({columns})"
            f" SELECT {columns} FROM live.{table} {theirs} ORDER BY id"
        )


def _columns(database: sqlite3.Connection, schema: str, table: str) -> set[str]:
    return {column[1] for column in database.execute(f"PRAGMA {schema}.table_info({table})")}
