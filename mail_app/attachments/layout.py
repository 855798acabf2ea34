"""Cut the text of a printed page into cells, and find the cells in which a label's value may be."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from tomllib import loads

from assistant_site.core.text.folding import entries, fold_in_place

_CELL = re.compile(r"\S+(?: {1,2}\S+)*")
_SPACE_IN_HAN = re.compile(r"(?<=[\u3400-\u9fff]) (?=[\u3400-\u9fff])")
_WRAPPED_LENGTH = 55
_LONGEST_CELL = 400
_MOST_ROWS, _MOST_COLUMNS = 1000, 20
_COLUMN_SLACK = 30  # Columns are only estimated from the widths of letters.


@dataclass(frozen=True, slots=True)
class Cell:
    """A run of words between wide gaps. `start` and `end` are its columns."""

    row: int
    start: int
    end: int
    text: str
    folded: str


class Sheet:
    """A document as rows of cells. A sentence that runs over several lines is one cell."""

    def __init__(self, text: str) -> None:
        self.rows: list[list[Cell]] = []
        for line in _unwrapped(unicodedata.normalize("NFKC", text))[:_MOST_ROWS]:
            found = list(_CELL.finditer(line))[:_MOST_COLUMNS]
            self.rows.append([_cell(len(self.rows), each) for each in found])
        self.cells = [cell for row in self.rows for cell in row]
        self.folded = "\n".join(cell.folded for cell in self.cells)

    def labelled(self, role: str) -> Iterator[tuple[Cell, re.Match[str]]]:
        """Yield each place that has one of the phrases of a role, in reading order."""
        for cell in self.cells:
            for found in phrases(role).finditer(cell.folded):
                yield cell, found

    def beside(self, cell: Cell) -> list[Cell]:
        return [other for other in self.rows[cell.row] if other.start > cell.start]

    def below(self, cell: Cell) -> Cell | None:
        """Return the cell under a heading. In two rows of as many cells, they pair off in order."""
        own = self.rows[cell.row]
        for row in self.rows[cell.row + 1 : cell.row + 3]:
            if len(row) == len(own) > 1 and _gap(cell, row[own.index(cell)]) <= _COLUMN_SLACK:
                return row[own.index(cell)]
            nearest = min(row, key=lambda other: _gap(cell, other))
            heading = min(own, key=lambda other: _gap(other, nearest))
            if heading is cell and _gap(cell, nearest) <= _COLUMN_SLACK:
                return nearest
        return None


@cache
def phrases(role: str, language: str = "") -> re.Pattern[str]:
    """Return a pattern for the whole phrases of a role, in one language or in all."""
    tables = [labels()[language]] if language else labels().values()
    found = {entry for table in tables for entry in entries(fold_in_place(table.get(role, "")))}
    spelt = (
        entry.replace("*", "[a-zа-я]*").replace(" ~ ", r"\b.{1,70}?\b").replace("~", ".{0,90}?")
        for entry in sorted(found, key=lambda entry: (-len(entry), entry))
    )
    return re.compile(rf"(?<![a-zа-я])(?:{'|'.join(spelt) or '(?!)'})(?![a-zа-я])")


@cache
def labels() -> dict[str, dict[str, str]]:
    return loads((files("mail_app.attachments") / "labels.toml").read_text("utf-8"))


def _unwrapped(text: str) -> list[str]:
    lines: list[str] = []
    is_open = False
    for line in filter(str.strip, text.expandtabs().splitlines()):
        words = line.strip()
        is_prose = "   " not in words
        if is_open and is_prose and ": " not in words[:25] and len(lines[-1]) < _LONGEST_CELL:
            lines[-1] = f"{lines[-1].rstrip()} {words}"
        else:
            lines.append(line)
        is_open = is_prose and len(words) >= _WRAPPED_LENGTH and words[-1] not in ".!?。"
    return lines


def _cell(row: int, found: re.Match[str]) -> Cell:
    text = " ".join(found[0].split()).replace(" ,", ",")[: 2 * _LONGEST_CELL]
    text = _SPACE_IN_HAN.sub("", text)
    return Cell(row, *found.span(), text, fold_in_place(text))


def _gap(one: Cell, other: Cell) -> int:
    """Return the columns between two cells, which is less than none where they overlap."""
    return max(one.start, other.start) - min(one.end, other.end)
