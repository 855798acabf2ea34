"""Zip and gzip files, refused at once if they would unpack to too much."""

import lzma
import struct
import tempfile
import zipfile
import zlib
from contextlib import ExitStack, suppress
from pathlib import Path, PurePosixPath
from typing import IO

from django.utils.translation import gettext as _

from assistant_site.transfer.errors import TooLarge, Unreadable
from assistant_site.transfer.readers.values import clean

MOST_BYTES = 1024**3
MOST_FILES = 50_000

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

_END_RECORDS_WITHIN = 66_000
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800


def is_zip(path: Path) -> bool:
    return _read(path, 0, 4) in {b"PK\x03\x04", b"PK\x05\x06"}


def open_zip(path: Path) -> zipfile.ZipFile:
    _check(files=_declared_files(path))
    try:
        archive = zipfile.ZipFile(path)
    except (*DAMAGE, ValueError) as error:
        raise Unreadable(_("The zip is damaged, or was not downloaded to its end.")) from error
    try:
        # zipfile never gives more of a member than its declared size.
        _check(len(archive.filelist), sum(info.file_size for info in archive.filelist))
        if "[Content_Types].xml" in archive.namelist() or "mimetype" in archive.namelist():
            raise Unreadable(_("This is an office document. Save it as CSV or text first."))
    except (TooLarge, Unreadable):
        archive.close()
        raise
    return archive


def unpacked_size(path: Path) -> int:
    """What a file says that it unpacks to, refusing too much. A gzip counts modulo 4 GiB."""
    size = path.stat().st_size
    if is_zip(path):
        with suppress(Unreadable), open_zip(path) as archive:
            return sum(info.file_size for info in archive.filelist)
    elif _read(path, 0, 2) == b"\x1f\x8b":
        size = max(size, int.from_bytes(_read(path, max(0, size - 4), 4), "little"))
        _check(size=size)
    return size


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
    """Into a folder that lasts as long as `opened`, for a Maildir, whose layout carries meaning."""
    folder = Path(opened.enter_context(tempfile.TemporaryDirectory(prefix="forenoon-")))
    try:
        for info in members(archive).values():
            open_member(archive, info).close()
            archive.extract(info, folder)  # Drops any ".." from the name.
    except DAMAGE as error:
        raise Unreadable(_("The zip is damaged, or was not downloaded to its end.")) from error
    return folder


def _check(files: int = 0, size: int = 0) -> None:
    if files > MOST_FILES:
        raise TooLarge(_("The archive holds more than 50,000 files. Import it in parts."))
    if size > MOST_BYTES:
        raise TooLarge(_("The archive unpacks to more than 1 GB. Import it in parts."))


def _declared_files(path: Path) -> int:
    """From the end record, since listing a million members would itself take seconds."""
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
