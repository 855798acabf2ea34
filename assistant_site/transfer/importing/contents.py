"""Read all the files of an import, within its limits, before anything is stored.

Tasks and memories are read in full. Mail is only found here, and streamed when it is stored.
"""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from django.utils.translation import gettext as _

from assistant_site.transfer.formats import archives, detection, markdown
from assistant_site.transfer.formats.document import Document
from assistant_site.transfer.formats.encodings import decode, unfenced
from assistant_site.transfer.formats.entries import (
    Attachment,
    DateHabits,
    Found,
    Note,
    OwnExport,
    Remark,
    Skipped,
    TaskEntry,
    TooLarge,
    Unreadable,
    refuse_too_many,
    refuse_too_many_rows,
)
from assistant_site.transfer.importing.attachments import Attachments
from assistant_site.transfer.importing.sources import Maildir, SourceFile, cannot_read, find_sources
from mail_app.sources.files import is_mail

_START_BYTES = 64 * 1024
# Whatever is not mail is held in memory, several times over.
_LARGEST_TEXT_BYTES = 100 * 1024**2
_ANY_TEXT_BYTES = 16 * 1024**2
_MOST_TIMES_PACKED = 50
_OWN_EXPORT = re.compile(rb'\s*\{\s*"format":\s*"forenoon"')


@dataclass
class Contents:
    """What the files hold, by kind, and the running totals that are held against the limits."""

    formats: list[str] = field(default_factory=list)  # One for each file that could be read.
    task_files: list[list[TaskEntry]] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    left_over: list[Attachment] = field(default_factory=list)  # No note mentions them.
    exports: list[tuple[str, OwnExport]] = field(default_factory=list)
    mail: list[SourceFile | Maildir] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    remarks: list[Remark] = field(default_factory=list)
    rows: int = 0
    packed_bytes: float = math.inf  # The size of what was handed over. A folder has no limit.
    text_bytes: int = 0
    text_lines: int = 0


@contextmanager
def read_files(
    paths: Sequence[Path],
    habits: DateHabits,
    *,
    format_name: str = "",
    on_file: Callable[[int, int], None] = lambda done, total: None,
) -> Iterator[Contents]:
    """Read the files, skipping any that cannot be read. Raise TooLarge at a limit."""
    archives.unpacked_size(paths)
    contents = Contents()
    if not any(path.is_dir() for path in paths):
        contents.packed_bytes = archives.packed_size(paths)
    with ExitStack() as opened:
        sources = [source for path in paths for source in find_sources(path, opened)]
        contents.skipped += [source for source in sources if isinstance(source, Skipped)]
        readable = [source for source in sources if not isinstance(source, Skipped)]
        # Notes come first, since a file that one of them mentions is kept and not read.
        notes = [source for source in readable if _is_markdown(source)]
        others = [source for source in readable if not _is_markdown(source)]
        for done, source in enumerate(notes):
            on_file(done, len(readable))
            with _skipping_unreadable(contents, source):
                _read_source(contents, source, habits, format_name)
        files = [source for source in others if isinstance(source, SourceFile)]
        attachments = Attachments(contents.notes, files)
        for done, source in enumerate(others, len(notes)):
            on_file(done, len(readable))
            with _skipping_unreadable(contents, source):
                if isinstance(source, SourceFile) and attachments.includes(source):
                    attachments.take(source)
                else:
                    _read_source(contents, source, habits, format_name)
        contents.left_over = attachments.hand_out(contents.notes)
        yield contents


def _is_markdown(source: SourceFile | Maildir) -> bool:
    return isinstance(source, SourceFile) and source.path.suffix.lower() in markdown.SUFFIXES


@contextmanager
def _skipping_unreadable(contents: Contents, source: SourceFile | Maildir) -> Iterator[None]:
    try:
        yield
    except Unreadable as error:
        contents.skipped.append(Skipped(str(source.path), str(error)))
    except archives.DAMAGE as error:
        contents.skipped.append(Skipped(str(source.path), cannot_read(error)))


def _read_source(
    contents: Contents, source: SourceFile | Maildir, habits: DateHabits, name: str
) -> None:
    if isinstance(source, Maildir) or _holds_mail(source):
        contents.mail.append(source)
        contents.formats.append("mail")
        return
    data = _read_text(contents, source)
    document, guessed_encoding = _open_document(source, data)
    if not document.is_json:
        contents.text_lines += document.text.count("\n")
    if contents.text_lines > contents.packed_bytes:  # Only padding packs to under a byte a line.
        refuse_too_many_rows(contents.text_lines)
    name = name or detection.detect(document)
    found: list[Found] = []
    rows = contents.rows
    for item in detection.READERS[name].read(document, habits):
        found.append(item)
        if isinstance(item, TaskEntry):
            rows += 1
            refuse_too_many(rows)
    if guessed_encoding:
        sentence = _("It is not UTF-8, and was read as %(encoding)s.")
        found.append(Remark("", sentence % {"encoding": guessed_encoding}))
    contents.rows = rows
    contents.formats.append(name)
    _file_away(contents, found, source, data)


def _holds_mail(source: SourceFile) -> bool:
    with source.open() as stream:
        start = stream.read(_START_BYTES)
    if is_mail(start) and not _is_markdown(source):
        return True
    if start.startswith((b"\x1f\x8b", b"PK\x03\x04")):
        raise Unreadable(_("It is packed. Unpack it first."))
    return False


def _read_text(contents: Contents, source: SourceFile) -> bytes:
    contents.text_bytes += source.size
    if contents.text_bytes > max(_ANY_TEXT_BYTES, _MOST_TIMES_PACKED * contents.packed_bytes):
        raise TooLarge(
            _("The text in the archive is more than 16 MB and 50 times its size. Unpack it first.")
        )
    with source.open() as stream:
        start = stream.read(_START_BYTES)
        if source.size > _LARGEST_TEXT_BYTES and not _OWN_EXPORT.match(start):
            raise Unreadable(_("It is larger than 100 MB and is not mail. Import it in parts."))
        if source.size > archives.MOST_BYTES:
            sentence = _("%(file)s is larger than 1 GB and is not mail.")
            raise TooLarge(sentence % {"file": source.path})
        # Asked for all of a member, zipfile unpacks it before it looks at the declared size.
        return start + stream.read(source.size)


def _open_document(source: SourceFile, data: bytes) -> tuple[Document, str]:
    text, guessed_encoding = decode(data)
    if not _is_markdown(source):
        text = unfenced(text)
    return Document(source.path, text, source.is_alone, source.home), guessed_encoding


def _file_away(contents: Contents, found: list[Found], source: SourceFile, data: bytes) -> None:
    """Sort what one file gave into the contents, with the file's name in each place."""
    file, entries = str(source.path), []
    for item in found:
        if isinstance(item, OwnExport):
            contents.exports.append((file, replace(item, files=source.files)))
            continue
        where = f"{file}, {item.where}" if item.where else file
        match item:
            case TaskEntry():
                item.where = where
                entries.append(item)
            case Note():
                original = data if "/" in item.path else b""
                contents.notes.append(replace(item, where=where, original=original))
            case Skipped():
                contents.skipped.append(Skipped(where, item.why))
            case Remark():
                contents.remarks.append(Remark(where, item.what))
    contents.task_files.append(entries)
