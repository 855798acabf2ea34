"""Take a backup while the server runs. It appears whole and checked, or not at all."""

import os
import sqlite3
import tempfile
import zipfile
from contextlib import closing
from itertools import count
from pathlib import Path

from django.conf import settings
from django.utils import timezone
from django.utils.translation import gettext as _

from assistant_site.transfer.backups import archive
from assistant_site.transfer.backups.archive import BackupFailed

_UPGRADE_BACKUPS_KEPT = 3


def back_up(path: Path | None = None, *, occasion: str = "manual") -> Path:
    """To `path`, or under a dated name in that folder or the backup folder."""
    database = archive.live_database()
    if not database.exists():
        raise BackupFailed(_("There is no database yet at %(path)s.") % {"path": database})
    place = path or Path(settings.BACKUP_DIR)
    try:
        target = dated_path(place, occasion, ".zip") if not path or path.is_dir() else path
        _refuse_to_overwrite(target)
        target.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".forenoon-", dir=target.parent) as scratch:
            _pack(_snapshot(database, Path(scratch))).replace(target)
    except (OSError, sqlite3.Error) as error:
        raise BackupFailed(
            _("No backup was made in %(place)s: %(cause)s.")
            % {"place": place, "cause": archive.cause(error)}
        ) from error
    return target


def back_up_daily() -> Path:
    return _rotate("daily", settings.BACKUPS_KEPT)


def before_migration() -> Path | None:
    """None where there is nothing that Forenoon can copy."""
    if not archive.is_sqlite() or not archive.live_database().exists():
        return None
    return _rotate("before-upgrade", _UPGRADE_BACKUPS_KEPT)


def dated_path(folder: Path, occasion: str, suffix: str = "") -> Path:
    """A free name that sorts after every earlier one of the same occasion."""
    stem = f"forenoon-{occasion}-{timezone.now():%Y%m%dT%H%M%SZ}"
    paths = (folder / f"{stem}{f'_{n}' if n > 1 else ''}{suffix}" for n in count(1))
    return next(path for path in paths if not path.exists())


def _rotate(occasion: str, kept: int) -> Path:
    """Older ones go only once the new one is safe."""
    newest = back_up(occasion=occasion)
    others = sorted(set(newest.parent.glob(f"forenoon-{occasion}-*.zip")) - {newest}, reverse=True)
    for old in others[max(kept, 1) - 1 :]:
        old.unlink(missing_ok=True)
    return newest


def _refuse_to_overwrite(target: Path) -> None:
    is_free = not target.exists() or (target.is_file() and target.stat().st_size == 0)
    if not (is_free or archive.is_backup(target)):
        raise BackupFailed(
            _("%(path)s exists and is not a backup. Choose another name.") % {"path": target}
        )


def _snapshot(database: Path, folder: Path) -> Path:
    """SQLite's backup API, in one step, reads one moment's state and blocks no writer."""
    path = folder / archive.DATABASE
    with (
        closing(sqlite3.connect(database, timeout=20)) as live,
        closing(sqlite3.connect(path)) as copy,
    ):
        live.backup(copy)
        copy.execute("PRAGMA journal_mode=DELETE")
    archive.check_integrity(path)
    return path


def _pack(snapshot: Path) -> Path:
    path = snapshot.with_suffix(".zip")
    path.touch(mode=0o600)
    snapshot.chmod(0o600)
    with path.open("wb") as file:
        with zipfile.ZipFile(
            file, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False
        ) as packed:
            packed.write(snapshot, archive.DATABASE)
            packed.write(archive.live_key(), archive.KEY)
        file.flush()
        os.fsync(file.fileno())
    return path
