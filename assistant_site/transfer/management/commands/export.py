import sys
import tempfile
from argparse import ArgumentParser, Namespace
from pathlib import Path

from django.conf import settings
from django.utils.translation import gettext as _

from assistant_site.core.commands import PersonCommand, Reply
from assistant_site.core.errors import Refused
from assistant_site.core.models import User
from assistant_site.core.text.clipping import printable
from assistant_site.transfer import backup
from assistant_site.transfer.backup import cannot_write, destination
from assistant_site.transfer.exporting import WRITERS, ExportWriter, count_files
from assistant_site.transfer.report import KIND_LABELS

_OTHER_FORMATS = {
    *(".xlsx", ".xls", ".ods", ".tsv", ".ics", ".txt", ".pdf", ".docx"),
    *(".html", ".xml", ".yaml", ".yml", ".gz", ".tar"),
}


class Command(PersonCommand):
    help = (
        "Write out one person's data: all as JSON or a zip, tasks as CSV, or memories as Markdown."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "path", metavar="PATH", help="a .json, .csv or .zip file, a folder, or -"
        )
        parser.add_argument(
            "--format", choices=WRITERS, help="default: by the file's ending, or json"
        )
        self.handled_by(parser, _export)


def _export(user: User, options: Namespace) -> Reply:
    path = destination(options.path)
    by_ending = (writer for writer in WRITERS.values() if writer.suffix == path.suffix.lower())
    writer = WRITERS[options.format] if options.format else next(by_ending, WRITERS["json"])
    if str(path) == "-":
        if options.json:
            raise Refused(_("The export itself goes to standard output, so leave out --json."))
        _print(writer, user)
        return Reply(None)
    if path.is_dir():
        path /= writer.file_name(user)
    _refuse_a_misleading_name(path.suffix.lower(), writer)
    try:
        _refuse_to_replace(path)
        counts = _write_whole(writer, user, path.resolve())
    except OSError as error:
        raise cannot_write(path, error) from error
    held = ", ".join(f"{KIND_LABELS[kind]}: {count}" for kind, count in counts.items())
    lines = [_("Wrote %(path)s (%(counts)s).") % {"path": path, "counts": held}]
    if not writer.is_everything:
        lines.append(_("That is only a part of your data. For all of it, name a .zip file."))
    elif writer is WRITERS["json"] and count_files(user):
        lines.append(_("It names your files, but does not hold them. For those, name a .zip file."))
    return Reply({"path": str(path), **counts}, "\n".join(lines))


def _print(writer: ExportWriter, user: User) -> None:
    """Send the export to standard output: exact into a pipe, and harmless to a terminal."""
    is_terminal = sys.stdout.isatty()
    if is_terminal and writer.suffix == ".zip":
        raise Refused(_("A terminal cannot show a zip. Name a .zip file, or redirect the output."))
    # Written out first, so that a reader who pauses does not keep the snapshot open.
    with tempfile.TemporaryFile(dir=settings.DATA_DIR) as file:
        writer.write(user, file)
        file.seek(0)
        for line in file:
            sys.stdout.buffer.write(_escaped(line.decode()).encode() if is_terminal else line)


def _escaped(line: str) -> str:
    """Return the line with each character that would act written as JSON writes it."""
    line = line.replace("\r\n", "\n")
    return line.translate({ord(c): f"\\u{ord(c):04x}" for c in set(line) if not printable(c)})


def _refuse_a_misleading_name(ending: str, writer: ExportWriter) -> None:
    if ending == ".md":
        raise Refused(_("Memories are written as a zip of Markdown files. Name a .zip file."))
    if ending in _OTHER_FORMATS:
        sentence = _("An export cannot be a %(ending)s file. Name a .json, .csv or .zip file.")
        raise Refused(sentence % {"ending": ending})
    if ending != writer.suffix and ending in {each.suffix for each in WRITERS.values()}:
        raise Refused(
            _("That format needs a name that ends in %(ending)s.") % {"ending": writer.suffix}
        )


def _refuse_to_replace(path: Path) -> None:
    """Refuse to write over the database, its key, a backup or a device."""
    if not path.exists():
        return
    kept = [backup.live_key(), *([backup.live_database()] if backup.is_sqlite() else [])]
    if not path.is_file() or backup.is_backup(path) or path.resolve() in map(Path.resolve, kept):
        raise Refused(_("%(path)s must not be replaced. Choose another name.") % {"path": path})


def _write_whole(writer: ExportWriter, user: User, path: Path) -> dict[str, int]:
    """Write the export, replacing an earlier file only once the new one is complete."""
    with tempfile.TemporaryDirectory(prefix=".forenoon-", dir=path.parent) as scratch:
        draft = Path(scratch) / "export"
        draft.touch(mode=0o600)
        with draft.open("wb") as file:
            counts = writer.write(user, file)
        draft.replace(path)
    return counts
