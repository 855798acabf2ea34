"""Open zip and gzip files, and refuse those that would unpack to too much."""

import gzip
import lzma
import struct
import tempfile
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path, PurePosixPath
from typing import IO

from django.utils.translation import gettext as _

from assistant_site.transfer.formats.entries import TooLarge, Unreadable
from assistant_site.transfer.formats.values import clean

MOST_BYTES = 1024**3
MOST_FILES = 50_000
# Mail packs to a third or so, and a Takeout of any size is streamed. Only padding packs to 5%.
_ANY_ARCHIVE_BYTES = 256 * 1024**2
_MOST_TIMES_PACKED = 20

# All the ways in which zipfile reports a damaged, locked or unusual archive.
DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    NotImplementedError,
    OSError,
    UnicodeDecodeError,
)

_GZIP_MAGIC = b"\x1f\x8b"
_BLOCK_BYTES = 64 * 1024
_END_RECORDS_WITHIN = 66_000
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800


def is_zip(path: Path) -> bool:
    return _read(path, 0, 4) in {b"PK\x03\x04", b"PK\x05\x06"}


def open_zip(path: Path) -> zipfile.ZipFile:
    _refuse_too_many(_declared_files(path))
    try:
        archive = zipfile.ZipFile(path)
    except (*DAMAGE, ValueError) as error:
        raise Unreadable(_("The zip is damaged, or was not downloaded to its end.")) from error
    try:
        _refuse_too_many(len(archive.filelist))
        if "[Content_Types].xml" in archive.namelist() or "mimetype" in archive.namelist():
            raise Unreadable(_("This is an office document. Save it as CSV or text first."))
    except (TooLarge, Unreadable):
        archive.close()
        raise
    return archive


def packed_size(paths: Sequence[Path]) -> int:
    return sum(path.stat().st_size for path in paths if path.is_file())


def unpacked_size(paths: Sequence[Path], *, enough: int | None = None) -> int:
    """Return what the files unpack to, or at least `enough`. Raise TooLarge if it is too much.

    A gzip is unpacked to be measured, since it states only the size of its last member.
    """
    packed = packed_size(paths)
    most = max(_ANY_ARCHIVE_BYTES, _MOST_TIMES_PACKED * packed)
    size = 0
    for more in (more for path in paths if path.is_file() for more in _sizes(path)):
        size += more
        if size > most:
            raise TooLarge(
                _(
                    "The archive unpacks to more than 256 MB and 20 times its own size."
                    " Unpack it first."
                )
            )
        if enough is not None and size > enough:
            break
    return size


def refuse_over_a_gigabyte(size: int) -> None:
    if size > MOST_BYTES:
        raise TooLarge(_("The archive unpacks to more than 1 GB. Import it in parts."))


def members(archive: zipfile.ZipFile) -> dict[PurePosixPath, zipfile.ZipInfo]:
    named = ((_name(info), info) for info in archive.filelist if not info.filename.endswith("/"))
    return {name: info for name, info in named if name.parts}


def open_member(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> IO[bytes]:
    if info.flag_bits & _ENCRYPTED:
        raise Unreadable(_("It is locked with a password. Unpack the zip first."))
    # zipfile unpacks the other methods with no bound on memory.
    if info.compress_type not in {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
        raise Unreadable(_("It is packed in an unusual way. Unpack the zip first."))
    if info.header_offset < 0:
        raise Unreadable(_("The zip is damaged, or was not downloaded to its end."))
    return archive.open(info)


def unpack(archive: zipfile.ZipFile, opened: ExitStack) -> Path:
    """Unpack into a folder that lasts as long as `opened`. A Maildir needs its layout."""
    refuse_over_a_gigabyte(sum(info.file_size for info in archive.filelist))
    folder = Path(opened.enter_context(tempfile.TemporaryDirectory(prefix="forenoon-")))
    try:
        for info in members(archive).values():
            open_member(archive, info).close()
            archive.extract(info, folder)  # Drops any ".." from the name.
    except DAMAGE as error:
        raise Unreadable(_("The zip is damaged, or was not downloaded to its end.")) from error
    return folder


def _sizes(path: Path) -> Iterator[int]:
    """Yield amounts that add up to the file's unpacked size. Reading it will report any damage."""
    with suppress(Unreadable, *DAMAGE):
        if not is_zip(path):
            yield path.stat().st_size
            with path.open("rb") as stream:
                yield from _gzip_sizes(stream)
            return
        with open_zip(path) as archive:
            # Read in bounded steps, a member never gives more than its declared size.
            yield max(path.stat().st_size, sum(info.file_size for info in archive.filelist))
            for info in archive.filelist:
                with suppress(Unreadable, *DAMAGE), open_member(archive, info) as member:
                    yield from _gzip_sizes(member)


def _gzip_sizes(stream: IO[bytes]) -> Iterator[int]:
    if stream.read(2) == _GZIP_MAGIC:
        stream.seek(0)
        unpacked = gzip.GzipFile(fileobj=stream)
        while block := unpacked.read1(_BLOCK_BYTES):
            yield len(block)


def _refuse_too_many(files: int) -> None:
    if files > MOST_FILES:
        raise TooLarge(_("The archive holds more than 50,000 files. Import it in parts."))


def _declared_files(path: Path) -> int:
    """Return the count in the zip's end record. Listing a million members takes seconds."""
    tail = _read(path, max(0, path.stat().st_size - _END_RECORDS_WITHIN), _END_RECORDS_WITHIN)
    for signature, layout in [(b"PK\x06\x06", "<32xQ"), (b"PK\x05\x06", "<10xH")]:
        if 0 <= (start := tail.rfind(signature)) <= len(tail) - struct.calcsize(layout):
            return int(struct.unpack_from(layout, tail, start)[0])
    return 0


def _name(info: zipfile.ZipInfo) -> PurePosixPath:
    name = info.filename
    if not info.flag_bits & _UTF8_NAME:  # macOS writes UTF-8 without saying so.
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    parts = clean(name).replace("\\", "/").split("/")
    return PurePosixPath(*(part for part in parts if part != ".."))


def _read(path: Path, start: int, count: int) -> bytes:
    with path.open("rb") as file:
        file.seek(start)
        return file.read(count)
