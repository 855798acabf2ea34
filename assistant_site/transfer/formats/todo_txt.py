"""Read todo.txt, with the extensions due:, t:, rec: and pri:. Others go into the notes."""

import re
from collections.abc import Iterator
from dataclasses import replace

from django.utils.translation import gettext as _

from assistant_site.core.text.clipping import one_line
from assistant_site.transfer.formats.dates import read_day, read_instant, settle_date_order
from assistant_site.transfer.formats.document import Document
from assistant_site.transfer.formats.entries import DateHabits, Found, TaskEntry, refuse_too_many
from assistant_site.transfer.formats.repeats import every, set_schedule
from assistant_site.transfer.formats.values import clean, is_figure, without_outer_marks

_WEIGHTS = {"A": 3, "B": 2, "C": 1}
_DATE = r"\d{4}[-/.]\d\d[-/.]\d\d"
_START = re.compile(
    rf"(?:(?P<done>x) (?:(?P<kept>\([A-Z]\)) )?(?:(?P<closed>{_DATE}) )?)?"
    rf"(?:\((?P<priority>[A-Z])\) )?(?:(?P<created>{_DATE}) )?"
)
# A time of day, an address and std::map are no extensions.
_EXTENSION = re.compile(r"(?!mailto:|tel:)([A-Za-z][\w-]*):(?![/\\:])(\S+)")
_OWN_EXTENSIONS = {"due", "t", "rec", "pri", "created", "h"}
_DATED = re.compile(r"\b(?:due|t|created):(\S+)", re.IGNORECASE)
_PHONE_NUMBER = re.compile(r"\d{7,}")
_TELLING = re.compile(r"^(?:x |\([A-Z]\) )|(?<!\S)(?:[+@][^\W\d]|(?i:due|t|rec):\+?\d)")
_USUAL_NAME = re.compile(r"(?:^|[\W_])(?:todo|done|tasks)(?:txt|[\W_].*)?\.txt$", re.IGNORECASE)
_LINES_TO_TELL_BY = 200


def recognises(document: Document) -> bool:
    """Return True if it has the usual name or many marks, since any line is a valid task."""
    top = document.text.split("\n", _LINES_TO_TELL_BY)[:_LINES_TO_TELL_BY]
    lines = [line for line in top if line.strip()]
    marked = sum(bool(_TELLING.search(line)) for line in lines)
    if _USUAL_NAME.search(document.path.name):
        return marked > 0 or document.path.name.lower() in {"todo.txt", "done.txt"}
    is_plain = any(line.startswith(("(", "x ")) or "due:" in line for line in lines)
    is_prose = any(line.rstrip().endswith(".") for line in lines)  # Where @ may name a person.
    return (is_plain or (marked > 1 and not is_prose)) and marked * 3 >= len(lines) > 0


def read(document: Document, habits: DateHabits) -> Iterator[Found]:
    lines = document.text.split("\n")
    refuse_too_many(sum(1 for line in lines if line.strip()))
    habits, remarks = settle_date_order(_DATED.findall(document.text), habits)
    yield from remarks
    for number, line in enumerate(lines, 1):
        line = one_line(clean(line))
        if line:
            yield _entry(_("line %(number)d") % {"number": number}, line, habits)


def _entry(where: str, line: str, habits: DateHabits) -> TaskEntry:
    start = _START.match(line)
    assert start  # Every part of the pattern is optional.
    words, projects, contexts, extensions = _sort_words(line[start.end() :])
    # A line is known again by its plain words and its first +word, whatever its title keeps.
    plain = " ".join(words) or line[start.end() :]
    names = [name for name in projects if not is_figure(name)]
    created = start["created"] or extensions.pop("created", "")
    priority = start["priority"] or (start["kept"] or extensions.pop("pri", "")).strip("()")
    # With no date of its own, only this tells the "Sweep" in done.txt from the one still to do.
    dates = f"{created} {extensions.get('due', '')}".strip() or f"{start['done']} {start['closed']}"
    entry = TaskEntry(
        where=where,
        identity=f"{plain} {projects[:1]} {dates}",
        text=_title(line[start.end() :]) or plain,
        status="done" if start["done"] else "open",
        weight=_WEIGHTS.get(priority, 0),
        list_name=names[0] if names else "",
        tags=[name for name in contexts if not is_figure(name)] + names[1:],
        created_at=read_instant(created, habits),
        closed_at=read_instant(start["closed"] or "", habits),
    )
    if not entry.weight:
        entry.keep(_("Priority"), priority)
    _apply(entry, extensions, habits)
    return entry


def _sort_words(text: str) -> tuple[list[str], list[str], list[str], dict[str, str]]:
    words, projects, contexts, extensions = [], [], [], {}
    for word in text.split():
        name = word[1:].rstrip(",.;:!?")
        if word[0] == "+" and name and not _PHONE_NUMBER.fullmatch(name):
            projects.append(name)
        elif word[0] == "@" and name:
            contexts.append(name)
        elif (found := _EXTENSION.fullmatch(word)) and found[1].lower() not in extensions:
            extensions[found[1].lower()] = found[2]
        else:
            words.append(word)
    return words, projects, contexts, extensions


def _title(text: str) -> str:
    """Return the text without its extensions, or the marks that stand outside its sentence."""
    words: list[str] = []
    marks, seen = set(), set()
    for word in text.split():
        extension = _EXTENSION.fullmatch(word)
        key = extension[1].lower() if extension and extension[1].lower() not in seen else ""
        seen.add(key)
        if key in _OWN_EXTENSIONS:
            continue
        name = word[1:].rstrip(",.;:!?")
        if key or (word[0] in "+@" and name and not is_figure(name)):
            marks.add(len(words))
        words.append(word)
    # "Re:invoice" opens a title. An extension follows one.
    return without_outer_marks(words, marks - {0} if words and words[0][0] not in "+@" else marks)


def _apply(entry: TaskEntry, extensions: dict[str, str], habits: DateHabits) -> None:
    set_schedule(entry, extensions.pop("due", ""), habits)
    threshold = read_day(extensions.get("t", ""), habits)
    if threshold:
        entry.hidden_until = threshold
        del extensions["t"]
    period = extensions.pop("rec", "")
    if period:
        # "+1w" keeps to the calendar; a bare "1w" counts from the day on which it was done.
        repeat = every(period.removeprefix("+"), entry.due_on or threshold)
        from_completion = not period.startswith("+") and "BYDAY" not in repeat.rule
        entry.repeat = replace(repeat, written=period, from_completion=from_completion)
    for key, value in extensions.items():
        entry.keep(key, value)
