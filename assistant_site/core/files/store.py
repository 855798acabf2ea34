"""Keep the bytes of files in the data folder, each under its SHA-256, once however many hold it.

Bytes are whole on the disk before a row names them. They stay for as long as a row does, or an
entry in the history that could bring one back.
"""

import hashlib
import os
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from io import BufferedIOBase
from pathlib import Path
from typing import IO, Any, cast

from django.apps import apps
from django.core.files import File
from django.core.files.storage import default_storage
from django.utils import timezone
from django.utils.translation import gettext as _

from assistant_site.core.errors import Refused
from assistant_site.core.files.kinds import HEAD_BYTES, media_type_of, safe_name
from assistant_site.core.history.changes import changes_of
from assistant_site.core.models import HistoryEntry, StoredFile, User
from assistant_site.core.transactions import exclusive

LARGEST_MEGABYTES = 25
LARGEST_BYTES = LARGEST_MEGABYTES * 1024**2

_LAST_SWEEP = "swept"  # An empty file, whose date says when.
_DAY = timedelta(days=1)


@dataclass(frozen=True)
class Arrival:
    """A file that is whole on the disk under a passing name."""

    draft: str
    name: str
    digest: str
    size: int
    media_type: str

    def keep(self) -> dict[str, Any]:
        """Give the bytes their lasting name, and return the fields of a StoredFile for them."""
        path_of(self.draft).replace(path_of(self.digest))
        return {name: getattr(self, name) for name in ("name", "digest", "size", "media_type")}


def folder() -> Path:
    return Path(default_storage.path(""))


def path_of(stored_name: str) -> Path:
    return Path(default_storage.path(stored_name))


def digest_of(content: IO[bytes]) -> str:
    return hashlib.file_digest(cast("BufferedIOBase", content), "sha256").hexdigest()


def check_size(file: "File[Any]") -> None:
    """Raise Refused if the file is empty or too large."""
    details = {"name": safe_name(file.name or ""), "most": LARGEST_MEGABYTES}
    if file.size > LARGEST_BYTES:
        raise Refused(_("“%(name)s” is larger than %(most)d MB. Nothing was added.") % details)
    if not file.size:
        raise Refused(_("“%(name)s” is empty. Nothing was added.") % details)


@contextmanager
def received(file: "File[Any]") -> Iterator[Arrival]:
    """Write a file to the disk, and remove it after the block unless it was kept."""
    check_size(file)
    draft = f"arriving-{secrets.token_hex(16)}"
    try:
        default_storage.save(draft, file)
        with path_of(draft).open("r+b") as written:
            os.fsync(written.fileno())
            media_type = media_type_of(written.read(HEAD_BYTES))
            written.seek(0)
            digest, size = digest_of(written), written.tell()
        yield Arrival(draft, safe_name(file.name or ""), digest, size, media_type)
    finally:
        default_storage.delete(draft)


def open_bytes(row: StoredFile) -> IO[bytes]:
    try:
        return default_storage.open(row.digest)
    except FileNotFoundError:
        words = _("“%(name)s” is missing from the data folder. Restore it from a backup.")
        raise Refused(words % {"name": row.name}) from None


def discard_unused(stored_names: Iterable[str]) -> None:
    """Delete those of the named files that neither a row nor the history needs."""
    unused = set(stored_names)
    with exclusive():
        for model in apps.get_models():
            if unused and issubclass(model, StoredFile):
                unused -= set(model._base_manager.values_list("digest", flat=True))
        if unused:
            unused -= set(_digests_in_history())
        for name in unused:
            default_storage.delete(name)


def sweep_is_due() -> bool:
    """Return True once a day. An empty database may be waiting for its dump, so it never is."""
    if not folder().exists():
        return False
    is_time = not default_storage.exists(_LAST_SWEEP) or _is_a_day_old(_LAST_SWEEP)
    return is_time and User.objects.exists()


def sweep() -> None:
    """Delete what a crash or the pruning of the history left. Newer files may await their rows."""
    path_of(_LAST_SWEEP).touch()
    _folders, names = default_storage.listdir("")
    discard_unused(filter(_is_a_day_old, names))


def _is_a_day_old(stored_name: str) -> bool:
    try:
        return abs(timezone.now() - default_storage.get_modified_time(stored_name)) > _DAY
    except FileNotFoundError:  # An arrival has just been kept.
        return False


def _digests_in_history() -> Iterator[str]:
    for entry in HistoryEntry.objects.filter(changes__icontains='"digest"').iterator(100):
        for change in changes_of(entry):
            if issubclass(change.model, StoredFile):
                yield change.versions[0]["digest"]
