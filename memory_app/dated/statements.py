"""Cut a note into sentences and table cells, each with the words that say what it is about."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from assistant_site.core.text import markup
from assistant_site.core.text.folding import fold
from assistant_site.core.text.marking import shown_words
from memory_app.dated import cues

# A full stop after a short form, as in "Dr. Rao" or "exp. Sept. 2028", ends no sentence.
_SENTENCE_END = re.compile(r"(?<=[.!?]) +(?=[A-ZА-ЯЁ])")
_SHORT_FORM = re.compile(r"\b(?:[A-ZА-Я]|Dr|Mrs?|Ms|St|Prof|No|[Ee]xp|[Aa]ppt|ул|им|д)\.$")
_TICK = re.compile(r"\s*(?:[-*+] )?\[[xXхХ]\]|.*[✓✔✅☑]")


@dataclass(frozen=True)
class Statement:
    """A sentence or a cell, as the note's page shows it."""

    text: str
    above: tuple[str, ...] = ()  # Its headings and outer list items, the nearest last.
    opening: str = ""  # The sentence of its line that began its topic, or its table row's name.
    column: str = ""  # The heading of its table column.
    beside: str = ""  # The rest of its line or row.


def statements(text: str) -> Iterator[Statement]:
    """Yield what a note says, less its code and whatever is ticked or struck out."""
    tokens = markup.parse(text)
    headings: dict[str, str] = {}
    items: list[list[str]] = []  # The lines of each open list item.
    ticked: list[bool] = []
    columns: list[str] = []
    row: list[str] = []
    lead_in = ""  # A line such as "Passports:", which heads those below it.
    for before, token in zip([None, *tokens], tokens, strict=False):
        above = (*headings.values(), lead_in, *(lines[0] for lines in items if lines))
        words = shown_words(token.children or [])
        if token.type == "list_item_open":
            items.append([])
            ticked.append(token.meta.get("checked", False))
        elif token.type == "list_item_close":
            del items[-1], ticked[-1]
        elif token.type == "thead_close":
            columns = row
        elif token.type == "tr_open":
            row = []
        elif token.type == "tr_close" and before and before.type == "td_close":
            yield from _cells(row, columns, above)
        elif token.type != "inline" or any(ticked):
            continue
        elif before and before.type in ("th_open", "td_open"):
            row.append(words.strip())
        elif before and before.type == "heading_open":
            headings = {tag: name for tag, name in headings.items() if tag < before.tag}
            yield from _sentences(words, tuple(headings.values()))
            headings[before.tag], lead_in = words, ""
        elif items:
            yield from _paragraph(words.split("\n"), above)
            items[-1].append(words.partition("\n")[0])
        else:
            lines = words.split("\n")
            yield from _paragraph(lines, above if lead_in.endswith(":") else above[:-1])
            lead_in = next((line for line in (lines[-1], lines[0]) if _is_label(line)), "")


def _is_label(line: str) -> bool:
    """Return True if a line only names a subject, as "Passports:" or "Boiler" does."""
    line = line.strip()
    is_short = 0 < len(line.split()) <= 5 and not re.search(r"[:.!?]|\d\d", line)
    return line.endswith(":") or is_short


def _paragraph(lines: list[str], above: tuple[str, ...]) -> Iterator[Statement]:
    label = ""
    for place, line in enumerate(lines):
        yield from _sentences(line, (*above, label))
        if _is_label(line) and (place == 0 or line.rstrip().endswith(":")):
            label = line


def _sentences(line: str, above: tuple[str, ...]) -> Iterator[Statement]:
    if _TICK.match(line):
        return
    sentences: list[str] = []
    start = 0
    for end in _SENTENCE_END.finditer(line):
        if not _SHORT_FORM.search(line[max(start, end.start() - 6) : end.start()]):
            sentences.append(line[start : end.start()].strip())
            start = end.end()
    sentences.append(line[start:].strip())
    whole = Statement("", tuple(filter(None, above)))
    opening = ""
    for place, sentence in enumerate(sentences):
        following = "".join(sentences[place + 1 : place + 2])
        beside = following if len(following.split()) <= 4 else ""  # Such as "Cancelled."
        yield replace(whole, text=sentence, opening=opening, beside=beside)
        is_new_topic = cues.NEW_SUBJECT.match(fold(sentence)) and cues.VERB.search(
            fold(opening[:200])
        )
        if place == 0 or is_new_topic:  # A bare name, such as "Oven.", heads its whole line.
            opening = sentence


def _cells(row: list[str], columns: list[str], above: tuple[str, ...]) -> Iterator[Statement]:
    if any(map(_TICK.match, row)):
        return
    names = [
        cell for cell in row if re.search(r"[^\W\d]{3}", cell) and not re.search(r"\d\d", cell)
    ]
    for cell, column in zip(row, columns, strict=False):
        others = [name for name in names if name != cell]
        opening = ", ".join(others[:2]) or (row[0] if row[0] != cell else "")
        yield Statement(cell, tuple(filter(None, above)), opening, column, " | ".join(others))
