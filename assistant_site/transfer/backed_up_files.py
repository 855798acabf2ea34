"""The files of tasks and memories in a backup, which lists their digests.

A backup that somebody asks for holds them. Those that Forenoon takes by itself share one folder
beside them, so that a photo is copied once and not every day.
"""

import os
import shutil
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO

from assistant_site.core.files import store
from assistant_site.core.files.kinds import DIGEST

SHARED_FOLDER = "forenoon-files"

_LIST = "files.txt"
_INSIDE = "files"


def pack(packed: zipfile.ZipFile, *, shared: Path | None, scratch: Path) -> None:
    """Add every stored file to a backup, or to the shared folder. Take the snapshot first."""
    digests = []
    for path in _by_digest(store.folder()):
        with suppress(FileNotFoundError):  # It has just been erased.
            if shared:
                _share(path, shared, scratch)
            else:
                packed.write(path, f"{_INSIDE}/{path.name}", zipfile.ZIP_STORED)
            digests.append(path.name)
    if digests:
        packed.writestr(_LIST, "\n".join(digests))


def prune(folder: Path) -> None:
    """Delete the shared files that no backup in the folder lists."""
    listed = set()
    for backup in folder.glob("*.zip"):
        with suppress(zipfile.BadZipFile), zipfile.ZipFile(backup) as packed:
            listed.update(_listed(packed))
    for path in _by_digest(folder / SHARED_FOLDER):
        if path.name not in listed:
            path.unlink(missing_ok=True)


def unpack(backup: Path, scratch: Path) -> int:
    """Copy to `scratch` the backup's files that the data folder lacks. Return how many are lost."""
    lost = 0
    with zipfile.ZipFile(backup) as packed:
        places: list[Path | zipfile.Path] = [
            zipfile.Path(packed, f"{_INSIDE}/"),
            backup.parent / SHARED_FOLDER,
        ]
        for digest in _listed(packed):
            if _is_intact(store.path_of(digest)):
                continue
            source = next(filter(_is_intact, (place / digest for place in places)), None)
            if source is None:
                lost += 1
                continue
            with source.open("rb") as content:
                write_private(content, scratch / digest)
    return lost


def put_in_place(scratch: Path) -> None:
    """Move what `unpack` copied into the data folder."""
    for path in _by_digest(scratch):
        store.folder().mkdir(mode=0o700, exist_ok=True)
        shutil.move(path, store.path_of(path.name))


def write_private(content: IO[bytes], target: Path) -> None:
    """Write a file that only its owner may read, and wait until it is on the disk."""
    target.touch(mode=0o600)
    with target.open("wb") as file:
        shutil.copyfileobj(content, file)
        file.flush()
        os.fsync(file.fileno())


def _share(path: Path, shared: Path, scratch: Path) -> None:
    copy = shared / path.name
    if copy.exists() and copy.stat().st_size == path.stat().st_size:
        return
    with path.open("rb") as content:
        write_private(content, scratch / path.name)
    shared.mkdir(mode=0o700, exist_ok=True)
    (scratch / path.name).replace(copy)


def _by_digest(folder: Path) -> Iterator[Path]:
    return (path for path in sorted(folder.glob("*")) if DIGEST.fullmatch(path.name))


def _listed(packed: zipfile.ZipFile) -> list[str]:
    return DIGEST.findall(packed.read(_LIST).decode()) if _LIST in packed.namelist() else []


def _is_intact(path: Path | zipfile.Path) -> bool:
    try:
        with path.open("rb") as content:
            return store.digest_of(content) == path.name
    except (FileNotFoundError, zipfile.BadZipFile):
        return False
