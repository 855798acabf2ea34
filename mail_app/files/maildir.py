"""Read a Maildir and the folders inside it, leaving every file as it is."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from mail_app.files.filed import INBOX, Fault, FiledMail, Unreadable
from mail_app.files.streams import read_mails

_DELIVERED = ("cur", "new")  # tmp/ holds mails that are still being written.
_FLAGS = {"D": r"\Draft", "F": r"\Flagged", "R": r"\Answered", "S": r"\Seen", "T": r"\Deleted"}


def is_maildir(path: Path) -> bool:
    return any((path / part).is_dir() for part in _DELIVERED)


def count_maildir(path: Path) -> int:
    return sum(1 for _ in _files(path))


def read_maildir(path: Path) -> Iterator[FiledMail | Unreadable]:
    for file, folder in _files(path):
        try:
            yield from _read_file(file, folder)
        except OSError as error:
            yield Unreadable(str(file), Fault.DAMAGED, error.strerror or "")


def _read_file(file: Path, folder: str) -> Iterator[FiledMail | Unreadable]:
    filed_at = datetime.fromtimestamp(file.stat().st_mtime, UTC)
    with file.open("rb") as stream:
        for mail in read_mails(stream, str(file)):
            if isinstance(mail, FiledMail):
                yield replace(mail, folder=folder, flags=_flags(file.name), filed_at=filed_at)
            else:
                yield mail


def _files(root: Path, folder: str = "") -> Iterator[tuple[Path, str]]:
    for child in sorted(root.iterdir()):
        if not child.is_dir() or child.is_symlink():
            continue
        if child.name in _DELIVERED:
            files = (file for file in sorted(child.iterdir()) if not file.name.startswith("."))
            yield from ((file, folder or INBOX) for file in files if file.is_file())
        elif child.name != "tmp":
            yield from _files(child, f"{folder}/{child.name.lstrip('.')}".lstrip("/"))


def _flags(file_name: str) -> frozenset[str]:
    letters = file_name.partition("2,")[2]
    return frozenset(flag for letter, flag in _FLAGS.items() if letter in letters)
