"""A text file on its way to a reader."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath

from assistant_site.transfer.readers import records
from assistant_site.transfer.readers.records import Record
from assistant_site.transfer.readers.shape import Skipped

_JSON_START = re.compile(r'\s*(?:\[\s*[{\]]|\{\s*["}])')
_COPY_NUMBER = re.compile(r" ?\(\d+\)$")
_ROWS_TO_TELL_BY = 20


@dataclass(frozen=True)
class Document:
    path: PurePosixPath  # From the folder or archive that was handed over, that name included.
    text: str
    is_alone: bool = True  # Handed over by itself.
    home: str = ""  # The name of the folder in which a file that came alone was lying.

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()

    @cached_property
    def is_json(self) -> bool:
        return self.suffix in {".json", ".jsonl", ".ndjson"} or bool(_JSON_START.match(self.text))

    @cached_property
    def rows(self) -> list[tuple[str, Record] | Skipped]:
        return list(records.rows(self.text)) if self.is_json else []

    @property
    def first_records(self) -> list[Record]:
        return [row[1] for row in self.rows[:_ROWS_TO_TELL_BY] if isinstance(row, tuple)]


def without_copy_number(name: str) -> str:
    """A browser saves the second download of "Home" as "Home (1)"."""
    return _COPY_NUMBER.sub("", name)
