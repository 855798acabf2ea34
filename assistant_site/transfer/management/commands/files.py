"""The `files` command. Each handler's docstring is the help text of its verb."""

from argparse import ArgumentParser, Namespace
from contextlib import ExitStack
from pathlib import Path
from shutil import copyfileobj
from typing import Any

from django.core.files import File
from django.utils.translation import gettext as _

from assistant_site.core.commands import PersonCommand, Reply, row_id
from assistant_site.core.files import store
from assistant_site.core.files.holding import HeldFiles
from assistant_site.core.files.schemas import FileOut
from assistant_site.core.models import User
from assistant_site.core.queries import find
from memory_app.files import memory_files
from tasks_app.files import task_files

_HELD: dict[str, HeldFiles[Any]] = {"task": task_files, "memory": memory_files}


class Command(PersonCommand):
    help = "List, add, save and remove the files of a task or memory."

    def add_arguments(self, parser: ArgumentParser) -> None:
        verbs = parser.add_subparsers(required=True, metavar="VERB")
        listing, add = self.verb(verbs, "list", _list), self.verb(verbs, "add", _add)
        save, remove = self.verb(verbs, "save", _save), self.verb(verbs, "remove", _remove)
        for verb, name in {listing: "ID", add: "ID", save: "FILE_ID", remove: "FILE_ID"}.items():
            verb.add_argument("kind", choices=list(_HELD))
            verb.add_argument("id", type=row_id, metavar=name)
        add.add_argument("paths", nargs="+", type=Path, metavar="PATH")
        save.add_argument("path", type=Path, metavar="PATH")


def _list(user: User, options: Namespace) -> Reply:
    """the files that a task or memory holds"""
    files = [FileOut.of(row) for row in _HELD[options.kind].held_by(user, options.id)]
    return Reply(
        files,
        columns=("ID", _("Name"), _("size in bytes").capitalize()),
        rows=[(file.id, file.name, file.size) for file in files],
    )


def _add(user: User, options: Namespace) -> Reply:
    """add files to a task or memory, all or none"""
    with ExitStack() as opened:
        files = [File(opened.enter_context(path.open("rb"))) for path in options.paths]
        outcome = _HELD[options.kind].add(user=user, holder_id=options.id, files=files)
    return Reply([FileOut.of(row) for row in outcome.subject], outcome.message)


def _save(user: User, options: Namespace) -> Reply:
    """copy a file to a path where there is none yet"""
    row = find(_HELD[options.kind].visible(user), options.id)
    with store.open_bytes(row) as content, options.path.open("xb") as copy:
        copyfileobj(content, copy)
    return Reply(FileOut.of(row), str(options.path))


def _remove(user: User, options: Namespace) -> Reply:
    """remove a file"""
    outcome = _HELD[options.kind].remove(user=user, file_id=options.id)
    return Reply({"id": options.id}, outcome.message)
