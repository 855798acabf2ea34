"""Find the table in a CSV file, whatever its separator and whatever stands above its header."""

import csv
import io
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice, zip_longest

from django.utils.translation import gettext as _

from assistant_site.transfer.formats.entries import Unreadable
from assistant_site.transfer.formats.values import clean, keyword

# Where a header has several of these, the first is its separator: "Task;Due;Price, net".
_SEPARATORS = "\t;,|"
_HEADER_WITHIN_LINES = 30
_HEADER_WITHIN_CHARACTERS = 20_000
_LONGEST_SNIFFED = 500  # Sniffer's time grows steeply with the number of quotation marks.
_MOST_COLUMNS = 500

csv.field_size_limit(10_000_000)  # The default, 128 KiB, is less than a long description.


@dataclass(frozen=True, slots=True)
class CsvTable:
    text: str
    separator: str
    labels: list[str]
    header_row: int

    @property
    def names(self) -> list[str]:
        return [keyword(label) for label in self.labels]

    def rows(self) -> Iterator[tuple[str, list[str]]]:
        """Yield each row that is not blank, with its place, padded to the header's length."""
        reader = _rows(self.text, self.separator)
        try:
            for number, row in enumerate(reader, 1):
                if number <= self.header_row or not any(map(str.strip, row)):
                    continue
                cells = [
                    clean(cell) for cell, _label in zip_longest(row, self.labels, fillvalue="")
                ]
                if cells != self.labels:  # Files joined end to end repeat their header.
                    yield _("row %(number)d") % {"number": number}, cells
        except csv.Error as error:
            raise Unreadable(_("The table is damaged: %(cause)s.") % {"cause": error}) from error

    def count_rows(self, counts: Callable[[list[str]], bool]) -> int:
        """Count rows without cleaning their cells, which is far quicker than reading them."""
        with suppress(csv.Error):  # Reading them will say what is damaged.
            return sum(map(counts, islice(_rows(self.text, self.separator), self.header_row, None)))
        return 0

    def check_quotes(self) -> None:
        """Refuse a quotation mark left open, which would swallow every row after it."""
        number = 0
        try:
            for _row in _rows(self.text, self.separator, strict=True):
                number += 1
        except csv.Error as error:
            if "end of data" in str(error):
                raise Unreadable(
                    _("A quotation mark in row %(number)d is never closed.")
                    % {"number": number + 1}
                ) from error


def find_table(text: str, known: Callable[[list[str]], int]) -> CsvTable | None:
    """Return the table whose header has the most columns that `known` counts, or None.

    Any line near the top may be the header, since titles and blank rows often stand above it.
    """
    best, best_count = None, 0
    lines = text[:_HEADER_WITHIN_CHARACTERS].split("\n")
    for number, line in enumerate(lines[:_HEADER_WITHIN_LINES]):
        separator = _separator(line)
        labels = next(_rows("\n".join(lines[number:]), separator), [])
        count = known([keyword(label) for label in labels]) if len(labels) <= _MOST_COLUMNS else 0
        if count > best_count:
            header_row = len(list(_rows("\n".join(lines[: number + 1]), separator)))
            best, best_count = (
                CsvTable(text, separator, list(map(clean, labels)), header_row),
                count,
            )
    return best


def _separator(header: str) -> str:
    """Return the separator of one line. Given a whole file, Sniffer fails on uneven rows."""
    sniffer = csv.Sniffer()
    sniffer.preferred = list(_SEPARATORS)
    try:
        return sniffer.sniff(header[:_LONGEST_SNIFFED], _SEPARATORS).delimiter
    except csv.Error:  # It has a single column.
        return ","


def _rows(text: str, separator: str, *, strict: bool = False) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict)
