"""Read a Markdown or text file as one memory, which is recognised again by its path.

YAML front matter fills the memory's fields. Whatever fits none of them stays in the text.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

from django.utils.translation import gettext as _

from assistant_site.transfer.formats.document import Document, Record, without_copy_number
from assistant_site.transfer.formats.entries import DateHabits, Found, Remark, Skipped
from assistant_site.transfer.formats.memory_lines import as_note, unused_keys, with_date_order
from assistant_site.transfer.formats.own_export import VAULT_NAME
from assistant_site.transfer.formats.values import clean, keyword
from memory_app.outline import NOTE_SUFFIXES

SUFFIXES = set(NOTE_SUFFIXES)

_TEXT_SUFFIXES = {".txt", ".text", ".org", ".rst"}
_FRONT_MATTER = re.compile(
    r"\s{0,9}---[ \t]*\n(.{0,16000}?\n)??(?:---|\.\.\.)[ \t]*(?:\n|$)", re.DOTALL
)

_MOST_BRACKETS = 200  # PyYAML's time grows with the square of their depth.
# To YAML, "#garden" and the "#4" of "Flat #4" begin a comment. Their writer meant text.
_HASH_IN_A_VALUE = re.compile(r"#(?=[^\s#])")
_STAND_IN = "\U0010fffd"  # A private-use character, which YAML takes for a letter.
_ESCAPE = re.compile(r"\\\S+")
_WORD = re.compile(r"[^\W_]+")


def recognises(document: Document) -> bool:
    """Return True for a lone file. In a folder, it must be named like a note."""
    return document.is_alone or document.suffix in SUFFIXES | _TEXT_SUFFIXES


def read(document: Document, habits: DateHabits) -> Iterator[Found]:
    body, about = document.text, Record({})
    unread: list[str] = []
    found = _FRONT_MATTER.match(body)
    if found:
        front_matter = _read_front_matter(found[1] or "")
        if front_matter is None:
            yield Remark("", _("Its front matter could not be read, and stays in the text."))
        else:
            body, (about, unread) = body[found.end() :], front_matter
    habits, remarks = with_date_order([about], habits)
    yield from remarks
    is_own = about.text("written_by") == VAULT_NAME
    understood = {"title", "cssclasses", *(("written_by", "files") if is_own else ())}
    rest = [
        f"{key}: {about.summary(key)}"
        for key in unused_keys(about, habits)
        if key not in understood
    ] + unread
    body = clean(body)
    title = "" if is_own else _title(document, about, body)
    if not (body or rest or (title and not document.is_alone)):
        yield Skipped("", _("It has no text."))
        return
    text = clean("\n\n".join(filter(None, [title, body, "\n".join(rest)])))
    identity = clean(str(document.home / document.path))
    yield replace(
        as_note(about, "", identity, text, str(document.path), habits),
        vault=document.path.parts[0] if _is_vault_note(document) else "",
        path=_place(document, is_own=is_own),
        file_names=tuple(about.texts("files")) if is_own else (),
    )


def with_text(file: str, read: str, edited: str) -> str:
    """Return a file with the edits made to the text that was `read` from it.

    Its front matter stays, and what reading put around its body is taken off again.
    """
    found = _FRONT_MATTER.match(file)
    body = file[found.end() if found else 0 :].strip()
    if not body:
        return file + edited.removeprefix(read).lstrip("\n")
    above, _body, below = read.partition(clean(body))
    head, _body, tail = file.rpartition(body)
    return head + edited.removeprefix(above).removesuffix(below) + tail


def _is_vault_note(document: Document) -> bool:
    return document.suffix in SUFFIXES and not document.is_alone


def _place(document: Document, *, is_own: bool) -> str:
    """Return the file's path, unless it is a name that Forenoon made up, or says nothing."""
    stem = document.path.stem
    is_numbered = without_copy_number(stem) != stem
    if document.is_alone:
        is_named = document.suffix in SUFFIXES and not is_own
        return without_copy_number(stem) + document.path.suffix if is_named else ""
    is_made_up = VAULT_NAME in document.path.parts and (is_own or is_numbered)
    return "" if is_made_up else str(document.path)


def _title(document: Document, about: Record, body: str) -> str:
    """Return the title to put above the text. In a vault, that is the file's name."""
    title = about.summary("title") or (
        without_copy_number(document.path.stem) if _is_vault_note(document) else ""
    )
    return "" if keyword(body[: 2 * len(title) + 10]).startswith(keyword(title)) else title


def _read_front_matter(text: str) -> tuple[Record, list[str]] | None:
    """Return its fields, and the lines with words that no field holds; None if it is unreadable.

    Such a line is a comment, or has a key that comes again further down.
    """
    import yaml

    if text.count("[") + text.count("{") > _MOST_BRACKETS or _STAND_IN in text:
        return None
    lines = text.split("\n")
    guarded = "\n".join(map(_guard_hashes, lines))
    try:
        # By an alias, a few lines can stand for any amount of text.
        if "*" in text and any(isinstance(token, yaml.AliasToken) for token in yaml.scan(guarded)):
            return None
        # This loader makes only strings, lists and dictionaries.
        value = _restore_hashes(yaml.load(guarded, yaml.BaseLoader))
    except (yaml.YAMLError, RecursionError, ValueError, OverflowError):
        return None
    if not (value is None or isinstance(value, dict)):
        return None
    fields = Record.of(value)
    held = _words(fields.summary())
    return fields, [line.strip() for line in lines if not _words(_ESCAPE.sub("", line)) <= held]


def _guard_hashes(line: str) -> str:
    return line if line.lstrip().startswith("#") else _HASH_IN_A_VALUE.sub(_STAND_IN, line)


def _restore_hashes(value: object) -> object:
    match value:
        case str():
            return value.replace(_STAND_IN, "#")
        case list():
            return [_restore_hashes(item) for item in value]
        case dict():
            return {_restore_hashes(key): _restore_hashes(item) for key, item in value.items()}
    return value


def _words(text: str) -> set[str]:
    return set(_WORD.findall(clean(text).lower()))
