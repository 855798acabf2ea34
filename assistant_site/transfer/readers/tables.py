"""A table as spreadsheets save it: any separator, any header spelling, clutter above and below."""

import csv
import io
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice, zip_longest

from django.utils.translation import gettext as _

from assistant_site.transfer.errors import Unreadable
from assistant_site.transfer.readers.values import clean, keyword

_SEPARATORS = ",;\t|"
_HEADER_WITHIN_ROWS = 20
_HEADER_WITHIN_CHARACTERS = 20_000
_MOST_COLUMNS = 500

csv.field_size_limit(10_000_000)  # The default, 128 KiB, is less than a long description.


@dataclass(frozen=True, slots=True)
class Table:
    text: str
    separator: str
    labels: list[str]
    header_row: int

    @property
    def names(self) -> list[str]:
        return [keyword(label) for label in self.labels]

    def rows(self) -> Iterator[tuple[str, list[str]]]:
        """Each row that has anything in it, with its place, at least as long as the header."""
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
        """Far quicker than reading them, since no cell is cleaned."""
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


def find_table(text: str, known: Callable[[list[str]], int]) -> Table | None:
    """The table whose header has most columns that `known` counts, if any row near the top has."""
    best, best_count = None, 0
    for separator in _SEPARATORS:
        top = _rows(text[:_HEADER_WITHIN_CHARACTERS], separator)
        for number, row in enumerate(islice(top, _HEADER_WITHIN_ROWS), 1):
            count = known([keyword(cell) for cell in row]) if len(row) <= _MOST_COLUMNS else 0
            if count > best_count:
                best, best_count = Table(text, separator, list(map(clean, row)), number), count
    return best


def _rows(text: str, separator: str, *, strict: bool = False) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict)
