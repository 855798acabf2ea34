"""iCalendar text as blocks, so that some can be replaced while the others stay as they came.

A block is one unfolded property, or a whole component with its lines joined by line feeds.
"""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Self

from icalendar.parser import Contentline

from assistant_site.core.text.clipping import printable

_FOLD = re.compile(rb"\r?\n[ \t]")
_LINE = re.compile(r"(?!BEGIN;|END;)[A-Z0-9-]+[;:]", re.IGNORECASE | re.ASCII)
_NOT_IN_XML = re.compile("[\ufffe\uffff]")


class Malformed(Exception):
    """The text is not one whole calendar."""


class NoTodo(Malformed):
    """The calendar holds no to-do."""


@dataclass(frozen=True)
class Sheet:
    """One to-do's calendar: the to-do's own blocks, its single dates, and all that is around it."""

    todo: tuple[str, ...] = ()
    overrides: tuple[str, ...] = ()
    around: tuple[str, ...] = ("VERSION:2.0", "PRODID:-//Forenoon//CalDAV//EN")

    @classmethod
    def from_bytes(cls, body: bytes) -> Self:
        """Read an upload. It is unfolded first, since a fold may fall inside a character."""
        unfolded = _FOLD.sub(b"", body)
        try:
            return cls.from_text(unfolded.decode("utf-8-sig"))
        except UnicodeDecodeError:
            return cls.from_text(unfolded.decode("latin-1"))

    @classmethod
    def from_text(cls, text: str) -> Self:
        calendars = only(_blocks(printable(text).split("\n")), {"VCALENDAR"})
        if len(calendars) != 1:
            raise Malformed
        inside = _inside(calendars[0])
        todos = [block for block in only(inside, {"VTODO"}) if "\n" in block]
        if not todos:
            raise NoTodo
        todos.sort(key=lambda todo: bool(only(_inside(todo), {"RECURRENCE-ID"})))
        around = without(inside, {"VTODO", "METHOD"})
        return cls(tuple(_inside(todos[0])), tuple(todos[1:]), tuple(around))

    def __str__(self) -> str:
        todo = ["BEGIN:VTODO", *self.todo, "END:VTODO"]
        return "\n".join(["BEGIN:VCALENDAR", *self.around, *todo, *self.overrides, "END:VCALENDAR"])

    def folded(self) -> str:
        """Return the text as it is sent."""
        lines = sendable(str(self)).split("\n")
        return "".join(f"{Contentline(line).to_ical().decode()}\r\n" for line in lines)  # type: ignore[no-untyped-call]

    def replacing(self, names: Collection[str], blocks: Iterable[str] = ()) -> Self:
        """Return the sheet with these blocks in place of the to-do's properties of those names."""
        kept = without(self.todo, names)
        todo = sorted([*kept, *blocks], key=lambda block: "\n" in block)  # Alarms come last.
        return type(self)(tuple(todo), self.overrides, self.around)

    def value(self, name: str) -> str:
        """Return the value, as it is written, of the to-do's first property of that name."""
        return next((block.partition(":")[2] for block in only(self.todo, {name})), "")


def sendable(text: str) -> str:
    """Return the text without the characters that XML cannot hold."""
    return _NOT_IN_XML.sub("", printable(text))


def name_of(block: str) -> str:
    """Return the name of a property or of a component."""
    name, _colon, value = block.partition("\n")[0].upper().partition(":")
    return value.strip() if name == "BEGIN" else name.partition(";")[0]


def only(blocks: Iterable[str], names: Collection[str]) -> list[str]:
    return [block for block in blocks if name_of(block) in names]


def without(blocks: Iterable[str], names: Collection[str]) -> list[str]:
    return [block for block in blocks if name_of(block) not in names]


def _inside(component: str) -> list[str]:
    return _blocks(component.split("\n")[1:-1])


def _blocks(lines: Iterable[str]) -> list[str]:
    """Group lines into blocks. One that is no property at all would stop other apps, and goes."""
    blocks: list[list[str]] = []
    begun: list[str] = []
    for line in filter(_LINE.match, lines):
        if not begun:
            blocks.append([])
        blocks[-1].append(line)
        if line[:6].upper() == "BEGIN:":
            begun.append(name_of(line))
        elif line[:4].upper() == "END:" and not (begun and begun.pop() == line[4:].strip().upper()):
            raise Malformed
    if begun:
        raise Malformed
    return ["\n".join(block) for block in blocks]
