"""What a note's text says of itself: its title, the names that it answers to, and its links."""

import posixpath
import re
from collections.abc import Iterable
from pathlib import PurePosixPath
from typing import NamedTuple

from assistant_site.core.text import markup
from assistant_site.core.text.clipping import one_line
from assistant_site.core.text.folding import fold

NOTE_SUFFIXES = (".md", ".markdown", ".mdown")
NAME, LINK, TAG = "=", ">/", "#"  # What each line of `mentions` begins with.

_LONGEST_TITLE = 100
_OPENING = 80  # Of a first line that is too long to be the title.
_HEADING = re.compile(r"#{1,6}[ \t]+(\S.*)")
_UNDERLINE = re.compile(r"(?:=+|-{2,})[ \t]*(?:\n|$)")
_ALIASES = re.compile(r"^alias(?:es)?: (.{1,1000})$", re.MULTILINE)  # Kept from front matter.
_PART_OF_A_BLOCK = re.compile(r"[-*+]\s|\d+[.)]\s|>|```|~~~|---|!\[|.*\||#\w")


class Outline(NamedTuple):
    """A note's title in plain words, and the text below it.

    `title_line` is the title as it was typed, or empty if the body is the whole text. `is_untitled`
    says that the title is no more than the body's first words.
    """

    title: str
    title_line: str
    body: str
    is_untitled: bool = False


def outline(text: str, path: str = "") -> Outline:
    """Take the title from the first line, or else from the file's name, or else cut one short."""
    first, newline, rest = text.partition("\n")
    name = file_title(path)
    if not newline:
        if len(text) <= _LONGEST_TITLE and name_key(name) in ("", name_key(text)):
            return Outline(text, text, "")
        return Outline(name or one_line(text[:1000], _OPENING), "", text, not name)
    heading, underline = _HEADING.fullmatch(first), _UNDERLINE.match(rest)
    line = heading[1] if heading else first.strip()
    is_marked = heading or underline or name_key(line) == name_key(name)
    stands_apart = rest.startswith("\n") and not line.endswith((".", "。"))
    is_title = is_marked or (not _PART_OF_A_BLOCK.match(line) and (stands_apart or not name))
    title = markup.plain_text(markup.parse(line)) if len(line) <= _LONGEST_TITLE else ""
    if is_title and title:
        below = rest[underline.end() :] if underline and not heading else rest
        return Outline(title, line, text[-len(below) - 1 :] if below else "")
    opening = markup.plain_text(markup.parse(text[:1000])).partition(" · ")[0]
    return Outline(name or one_line(opening or first[:1000], _OPENING), "", text, not name)


def file_title(path: str) -> str:
    return PurePosixPath(path).stem if path.lower().endswith(NOTE_SUFFIXES) else ""


def name_key(name: str) -> str:
    """Return a title, a path or a link's target in the form in which they are compared."""
    key = fold(one_line(name))
    return key.rpartition(".")[0] if key.endswith(NOTE_SUFFIXES) else key


def mentions(text: str, path: str, former_titles: str) -> str:
    """Return a note's names, the targets of its links and its inline tags, a line for each."""
    names = [outline(text, path).title, posixpath.basename(path), *former_titles.split("\n")]
    names += [alias.strip() for line in _ALIASES.findall(text) for alias in line.split(",")]
    tokens = markup.parse(text, as_typed="\n" not in text) if "[" in text or "#" in text else []
    targets = (reference.target for reference in markup.references(tokens))
    lines = [
        *(NAME + name_key(name) for name in names if name),
        *(LINK + name_key(target) for target in targets if target),
        *(TAG + tag for tag in markup.tags(tokens)),
    ]
    return "\n".join(["", *dict.fromkeys(lines), ""])


def mentioned(lines: str, sort: str) -> list[str]:
    """Return the names, links or tags among a note's `mentions`."""
    return [line.removeprefix(sort) for line in lines.split("\n") if line.startswith(sort)]


def nearness(target: str, here: str, path: str) -> tuple[bool, bool, int, int]:
    """Rank a file as what a link in the note at `here` means, among files of the target's name."""
    target, here, path = name_key(target), name_key(here), name_key(path)
    beside = posixpath.normpath(posixpath.join(posixpath.dirname(here), target))
    shared = posixpath.commonprefix([here.split("/")[:-1], path.split("/")[:-1]])
    return path == beside, f"/{path}".endswith(f"/{target}"), len(shared), -path.count("/")


def nearest_file(target: str, here: str, paths: Iterable[str]) -> str | None:
    """Return the path that a link in the note at `here` means, if any has its name."""
    name = name_key(posixpath.basename(target))
    named = (path for path in paths if name_key(posixpath.basename(path)) == name)
    return max(named, key=lambda path: nearness(target, here, path), default=None)
