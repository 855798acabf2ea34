"""Read everything that was handed over, before anything is stored.

Tasks and memories are read in full. Mail is only found here, to be streamed when it is stored.

The one way in, for the page and the command alike.
"""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from django.utils.translation import gettext as _

from assistant_site.core.errors import Refused
from assistant_site.core.models import DateOrder, User
from assistant_site.transfer.errors import TooLarge, Unreadable
from assistant_site.transfer.formats import archives, detection, markdown
from assistant_site.transfer.formats.document import Document
from assistant_site.transfer.formats.encodings import decode, unfenced
from assistant_site.transfer.formats.files import Maildir, Source, cannot_read, find_sources
from assistant_site.transfer.formats.shape import (
    Entry,
    Export,
    Found,
    Habits,
    Note,
    Remark,
    Skipped,
    refuse_too_many,
    refuse_too_many_rows,
)
from assistant_site.transfer.importing import exports, mail, memories, plan, tasks
from assistant_site.transfer.importing.job import ImportJob
from assistant_site.transfer.report import Progress, Report, Stage
from mail_app.sources.files import is_mail

_START_BYTES = 64 * 1024
# Whatever is not mail is held in memory, several times over.
_LARGEST_TEXT_BYTES = 100 * 1024**2
_ANY_TEXT_BYTES = 16 * 1024**2
_MOST_TIMES_PACKED = 50
_OWN_EXPORT = re.compile(rb'\s*\{\s*"format":\s*"forenoon"')


@dataclass
class Reading:
    formats: list[str] = field(default_factory=list)  # One for each file that could be read.
    task_files: list[list[Entry]] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    exports: list[tuple[str, Export]] = field(default_factory=list)
    mail: list[Source | Maildir] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    remarks: list[Remark] = field(default_factory=list)
    rows: int = 0
    packed_bytes: float = math.inf  # The size of what was handed over. A folder has no limit.
    text_bytes: int = 0
    text_lines: int = 0


@contextmanager
def read(
    paths: Sequence[Path],
    habits: Habits,
    *,
    format_name: str = "",
    on_file: Callable[[int, int], None] = lambda done, total: None,
) -> Iterator[Reading]:
    """A file that cannot be read is skipped whole. Raises TooLarge at a stated limit."""
    archives.unpacked_size(paths)
    reading = Reading()
    if not any(path.is_dir() for path in paths):
        reading.packed_bytes = archives.packed_size(paths)
    with ExitStack() as opened:
        sources = [source for path in paths for source in find_sources(path, opened)]
        for done, source in enumerate(sources):
            on_file(done, len(sources))
            if isinstance(source, Skipped):
                reading.skipped.append(source)
                continue
            try:
                _read_source(reading, source, habits, format_name)
            except Unreadable as error:
                reading.skipped.append(Skipped(str(source.path), str(error)))
            except archives.DAMAGE as error:
                reading.skipped.append(Skipped(str(source.path), cannot_read(error)))
        yield reading


def _read_source(reading: Reading, source: Source | Maildir, habits: Habits, name: str) -> None:
    if isinstance(source, Maildir) or _holds_mail(source):
        reading.mail.append(source)
        reading.formats.append("mail")
        return
    document, guessed_encoding = _open_document(source, _read_text(reading, source))
    if not document.is_json:
        reading.text_lines += document.text.count("\n")
    if reading.text_lines > reading.packed_bytes:  # Only padding packs to under a byte a line.
        refuse_too_many_rows(reading.text_lines)
    name = name or detection.detect(document)
    found: list[Found] = []
    rows = reading.rows
    for item in detection.READERS[name].read(document, habits):
        found.append(item)
        if isinstance(item, Entry):
            refuse_too_many(rows := rows + 1)
    if guessed_encoding:
        sentence = _("It is not UTF-8, and was read as %(encoding)s.")
        found.append(Remark("", sentence % {"encoding": guessed_encoding}))
    reading.rows = rows
    reading.formats.append(name)
    _file_away(reading, found, str(source.path))


def _holds_mail(source: Source) -> bool:
    with source.open() as stream:
        start = stream.read(_START_BYTES)
    if is_mail(start) and source.path.suffix.lower() not in markdown.SUFFIXES:
        return True
    if start.startswith((b"\x1f\x8b", b"PK\x03\x04")):
        raise Unreadable(_("It is packed. Unpack it first."))
    decode(start[: start.rfind(b"\n") + 1 or None])  # Spares reading the whole of a video.
    return False


def _read_text(reading: Reading, source: Source) -> bytes:
    reading.text_bytes += source.size
    if reading.text_bytes > max(_ANY_TEXT_BYTES, _MOST_TIMES_PACKED * reading.packed_bytes):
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


def _open_document(source: Source, data: bytes) -> tuple[Document, str]:
    text, guessed_encoding = decode(data)
    if source.path.suffix.lower() not in markdown.SUFFIXES:
        text = unfenced(text)
    return Document(source.path, text, source.is_alone, source.home), guessed_encoding


def _file_away(reading: Reading, found: list[Found], file: str) -> None:
    entries = []
    for item in found:
        if isinstance(item, Export):
            reading.exports.append((file, item))
            continue
        where = f"{file}, {item.where}" if item.where else file
        match item:
            case Entry():
                item.where = where
                entries.append(item)
            case Note():
                reading.notes.append(replace(item, where=where))
            case Skipped():
                reading.skipped.append(Skipped(where, item.why))
            case Remark():
                reading.remarks.append(Remark(where, item.what))
    reading.task_files.append(entries)


def import_files(
    *,
    user: User,
    paths: Sequence[Path],
    dry_run: bool = False,
    folder: str = "",
    format_name: str = "",
    is_upload: bool = False,
    progress: Progress = lambda stage, done, total: None,
) -> Report:
    """Read everything, then store it. Refused if it is too large, or no file can be read."""
    habits = Habits(user.zone, user.today(), user.date_order == DateOrder.DAY_FIRST)
    job = ImportJob(user, ", ".join(path.name for path in paths), dry_run, progress)
    try:
        with read(
            paths,
            habits,
            format_name=format_name,
            on_file=lambda done, total: progress(Stage.FILES, done, total),
        ) as found:
            _require_something(found)
            job.report.formats = list(dict.fromkeys(found.formats))
            job.report.skipped += found.skipped
            job.report.remarks += found.remarks
            checked = [exports.check(job, name, export) for name, export in found.exports]
            tasks.store(job, plan.plan(found.task_files, habits.today))
            for export in checked:
                exports.store(job, export)
            memories.store(job, found.notes)
            mail.store(job, found.mail, folder=folder, is_upload=is_upload)
    except TooLarge as error:
        raise Refused(_("%(cause)s Nothing was imported.") % {"cause": error}) from error
    return job.report


def _require_something(found: Reading) -> None:
    if found.formats:
        return
    if not found.skipped:
        raise Refused(_("There is no file to import there."))
    first = found.skipped[0]
    raise Refused(_("%(cause)s Nothing was imported.") % {"cause": f"{first.where}: {first.why}"})
