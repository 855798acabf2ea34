"""List every file in what was handed over: loose, in a folder or in a zip."""

import os
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PurePosixPath

from django.utils.translation import gettext as _

from assistant_site.transfer.backup import DATABASE
from assistant_site.transfer.formats import archives
from assistant_site.transfer.formats.document import without_copy_number
from assistant_site.transfer.formats.entries import Opener, Skipped, Unreadable
from assistant_site.transfer.formats.own_export import (
    FILES_NAME,
    JSON_NAME,
    TABLE_NAME,
    VAULT_MARK,
    VAULT_NAME,
)
from assistant_site.transfer.formats.values import clean
from mail_app.sources.files import is_maildir


@dataclass(frozen=True, slots=True)
class SourceFile:
    path: PurePosixPath  # From the folder or archive that was handed over, that name included.
    size: int
    open: Opener
    is_alone: bool = False
    home: str = ""
    files: dict[str, Opener] = field(default_factory=dict)  # Those beside an export's JSON.


@dataclass(frozen=True, slots=True)
class Maildir:
    path: Path


def find_sources(path: Path, opened: ExitStack) -> list[SourceFile | Maildir | Skipped]:
    """Return what there is to read at `path`. Archives stay open as long as `opened` does."""
    name = _readable(path.resolve().name)
    try:
        if path.is_dir():
            return _gather_files(list(_in_folder(path, PurePosixPath(name))))
        if not path.is_file():
            return [Skipped(_readable(str(path)), _("There is no such file or folder."))]
        if archives.is_zip(path):
            archive = opened.enter_context(archives.open_zip(path))
            return _gather_files(list(_in_archive(archive, path, opened)))
        home = _readable(path.resolve().parent.name)
        return [SourceFile(PurePosixPath(name), path.stat().st_size, _opener(path), True, home)]
    except Unreadable as error:
        return [Skipped(name, str(error))]
    except OSError as error:
        return [Skipped(name, cannot_read(error))]


def cannot_read(error: Exception) -> str:
    return _("It cannot be read: %(cause)s.") % {"cause": getattr(error, "strerror", "") or error}


def _in_folder(folder: Path, shown: PurePosixPath) -> Iterator[SourceFile | Maildir | Skipped]:
    if (folder / "cur").is_dir() and is_maildir(folder):  # A vault may well have a "new" folder.
        yield Maildir(folder)
        return
    children = sorted(folder.iterdir())
    repeated = _said_again(child.name for child in children)
    for child in children:
        path = shown / _readable(child.name)
        try:
            if _is_clutter(child.name) or child.name in repeated:
                continue
            if child.is_symlink() and child.is_dir():
                yield Skipped(str(path), _("It is a link to a folder."))
            elif child.is_dir():
                yield from _in_folder(child, path)
            elif child.is_file():
                yield SourceFile(path, child.stat().st_size, _opener(child))
        except OSError as error:
            yield Skipped(str(path), cannot_read(error))


def _in_archive(
    archive: zipfile.ZipFile, path: Path, opened: ExitStack
) -> Iterator[SourceFile | Maildir | Skipped]:
    if DATABASE in archive.namelist():
        raise Unreadable(_("This is a backup. To put it in place, use `forenoon restore`."))
    members = archives.members(archive)
    root = PurePosixPath(without_copy_number(_readable(path.stem)))
    if any(name.parent.name == "cur" for name in members):
        yield from _in_folder(archives.unpack(archive, opened), root)
        return
    members = {
        name: info for name, info in members.items() if not any(map(_is_clutter, name.parts))
    }
    if {"data.json", "VERSION"} <= set(map(str, members)):  # Vikunja's, with its attachments.
        members = {name: info for name, info in members.items() if str(name) == "data.json"}
    repeated = _said_again(map(str, members))
    members = {name: info for name, info in members.items() if name.parts[0] not in repeated}
    # A zip of a folder and a zip of its contents give their notes the same paths.
    has_own_root = len({name.parts[0] if name.parts[1:] else "" for name in members} - {""}) == 1
    if (has_own_root or archive.comment == VAULT_MARK) and all(name.parts[1:] for name in members):
        root = PurePosixPath()
    for name, info in sorted(members.items(), key=lambda member: member[0]):
        yield SourceFile(root / name, info.file_size, partial(archives.open_member, archive, info))
    if not members:
        yield Skipped(_readable(path.name), _("The archive is empty."))


def _gather_files(
    sources: list[SourceFile | Maildir | Skipped],
) -> list[SourceFile | Maildir | Skipped]:
    """Hand the files of Forenoon's own zip to its JSON, so that none is read as a note or mail."""
    exports = {
        source.path.parent / FILES_NAME: source
        for source in sources
        if isinstance(source, SourceFile) and source.path.name == JSON_NAME
    }
    others = []
    for source in sources:
        if isinstance(source, SourceFile) and source.path.parent.parent in exports:
            exports[source.path.parent.parent].files[source.path.parent.name] = source.open
        else:
            others.append(source)
    return others


def _said_again(names: Iterable[str]) -> set[str]:
    """Return the names in Forenoon's own zip, packed or not, that only repeat its JSON."""
    return {TABLE_NAME, VAULT_NAME} if JSON_NAME in names else set()


def _opener(path: Path) -> Opener:
    return lambda: path.open("rb")


def _is_clutter(name: str) -> bool:
    """Return True for .obsidian, .trash, .git and what file managers leave behind."""
    return name.startswith(".") or name in {"__MACOSX", "Thumbs.db", "desktop.ini"}


def _readable(name: str) -> str:
    return clean(os.fsencode(name).decode("utf-8", "replace"))
