"""A text file as the readers get it, and the JSON objects in it.

In JSON from elsewhere, any key may be missing and any value may be of the wrong type.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath

from django.utils.translation import gettext as _

from assistant_site.transfer.formats.entries import Skipped, Unreadable, refuse_too_many_rows
from assistant_site.transfer.formats.values import clean, keyword, whole_number

_JSON_START = re.compile(r'\s*(?:\[\s*[{\]]|\{\s*["}])')
_COPY_NUMBER = re.compile(r" ?\(\d+\)$")
_ROWS_TO_TELL_BY = 20


@dataclass(frozen=True, slots=True)
class Record:
    """A JSON object whose accessors never raise. Keys are matched in any letter case."""

    fields: dict[str, object]

    @classmethod
    def of(cls, value: object) -> "Record":
        pairs = value.items() if isinstance(value, dict) else ()
        return cls({str(key).strip().lower(): item for key, item in pairs})

    def __contains__(self, key: str) -> bool:
        return key in self.fields

    def text(self, *keys: str) -> str:
        """Return the first plain value under these keys."""
        return next(filter(None, (_text(self.fields.get(key)) for key in keys)), "")

    def word(self, *keys: str) -> str:
        return keyword(self.text(*keys))

    def number(self, key: str) -> int:
        return whole_number(self.text(key)) or 0

    def flag(self, key: str) -> bool:
        return self.word(key) in {"true", "1", "yes"}

    def texts(self, key: str) -> list[str]:
        return [text for item in _as_list(self.fields.get(key)) if (text := _text(item))]

    def summary(self, *keys: str) -> str:
        """Return all that is under these keys, or under any key, as words for a note."""
        waiting, words = [self.fields.get(key) for key in keys] or [self.fields], []
        while waiting:
            match waiting.pop():
                case dict(pairs):
                    waiting += [part for key in reversed(pairs) for part in (pairs[key], f"{key}:")]
                case list(items):
                    waiting += reversed(items)
                case plain:
                    words.append(_text(plain))
        return ", ".join(filter(None, words)).replace(":, ", ": ")

    def record(self, key: str) -> "Record":
        return Record.of(self.fields.get(key))

    def records(self, key: str) -> list["Record"]:
        return [Record.of(item) for item in _as_list(self.fields.get(key))]


@dataclass(frozen=True)
class Document:
    """A decoded file, with what its name and place say about it."""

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
        return list(_json_rows(self.text)) if self.is_json else []

    @property
    def first_records(self) -> list[Record]:
        return [row[1] for row in self.rows[:_ROWS_TO_TELL_BY] if isinstance(row, tuple)]


def load(text: str) -> object:
    """Parse one JSON document, or raise Unreadable."""
    try:
        return json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        raise Unreadable(
            _("The JSON is damaged at line %(line)d, column %(column)d: %(cause)s.")
            % {"line": error.lineno, "column": error.colno, "cause": error.msg}
        ) from error
    except (RecursionError, ValueError) as error:
        raise Unreadable(_("The JSON nests too deeply, or holds an endless number.")) from error


def without_copy_number(name: str) -> str:
    """Return "Home" for "Home (1)", the name that a browser gives a second download."""
    return _COPY_NUMBER.sub("", name)


def _json_rows(text: str) -> Iterator[tuple[str, Record] | Skipped]:
    """Yield each object with its place, from an array or from one object a line."""
    if _is_json_lines(text):
        refuse_too_many_rows(text.count("\n"))
        yield from _lines(text)
        return
    items = _as_list(load(text))
    refuse_too_many_rows(len(items))
    for number, item in enumerate(items, 1):
        yield _("item %(number)d") % {"number": number}, Record.of(item)


def _is_json_lines(text: str) -> bool:
    """Return True if one of the first lines is a whole object."""
    if text.lstrip().startswith("["):
        return False
    for line in text.lstrip().split("\n", 5)[:5]:
        try:
            if line.startswith("{") and load(line.rstrip(", \t")):
                return True
        except Unreadable:
            continue
    return False


def _lines(text: str) -> Iterator[tuple[str, Record] | Skipped]:
    for number, line in enumerate(text.split("\n"), 1):
        line = line.strip().rstrip(",")
        if line:
            where = _("line %(number)d") % {"number": number}
            try:
                yield where, Record.of(load(line))
            except Unreadable:
                yield Skipped(where, _("It is not valid JSON."))


def _as_list(value: object) -> list[object]:
    if isinstance(value, list):
        return value
    return [] if value is None else [value]


def _text(value: object) -> str:
    return clean(str(value)) if isinstance(value, str | int | float) else ""
