"""A file as programs get it: the same from `--json` and the API."""

from dataclasses import dataclass
from datetime import datetime
from typing import Self

from assistant_site.core.models import StoredFile


@dataclass(frozen=True)
class FileOut:
    """`size` is in bytes. `media_type` is told from the content, never from the name."""

    id: int
    name: str
    size: int
    media_type: str
    sha256: str
    added_at: datetime

    @classmethod
    def of(cls, row: StoredFile) -> Self:
        return cls(row.pk, row.name, row.size, row.media_type, row.digest, row.added_at)
