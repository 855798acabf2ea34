import sys
import tempfile
from argparse import ArgumentParser, Namespace
from pathlib import Path

from django.utils.translation import gettext as _

from assistant_site.core.commands import PersonCommand, Reply
from assistant_site.core.errors import Refused
from assistant_site.core.models import User
from assistant_site.transfer.exporting import FORMS, Form


class Command(PersonCommand):
    help = "Write out one person's data: all as JSON, tasks as CSV, or memories as Markdown."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "path", type=Path, metavar="PATH", help="a .json, .csv or .zip file, a folder, or -"
        )
        parser.add_argument(
            "--format", choices=FORMS, help="default: by the file's ending, or json"
        )
        self.handled_by(parser, _export)


def _export(user: User, options: Namespace) -> Reply:
    path: Path = options.path
    by_ending = (form for form in FORMS.values() if form.suffix == path.suffix.lower())
    form = FORMS[options.format] if options.format else next(by_ending, FORMS["json"])
    if str(path) == "-":
        form.write(user, sys.stdout.buffer)
        return Reply(None)
    if path.suffix.lower() == ".md":
        raise Refused(_("Memories are written as a zip of Markdown files. Name a .zip file."))
    if path.is_dir():
        path /= form.file_name(user)
    try:
        _write_whole(form, user, path)
    except OSError as error:
        cause = {"path": path, "cause": error.strerror}
        raise Refused(_("Cannot write %(path)s: %(cause)s.") % cause) from error
    return Reply({"path": str(path)}, str(path))


def _write_whole(form: Form, user: User, path: Path) -> None:
    """An earlier export of that name stays until the new one is complete."""
    with tempfile.TemporaryDirectory(prefix=".forenoon-", dir=path.parent) as scratch:
        draft = Path(scratch) / "export"
        draft.touch(mode=0o600)
        with draft.open("wb") as file:
            form.write(user, file)
        draft.replace(path)
