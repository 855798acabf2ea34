# ruff: noqa: N999 - the file names the command.
import re
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.utils.translation import gettext as _

from assistant_site.core.commands import PersonCommand, Reply
from assistant_site.core.errors import Refused
from assistant_site.core.models import User
from assistant_site.core.text.clipping import one_line
from assistant_site.transfer.formats.detection import READERS
from assistant_site.transfer.importing.pipeline import import_files
from assistant_site.transfer.report import KIND_LABELS, Progress, Report, Stage, report_data
from mail_app.queries import Shown, listed_mails

_NOT_A_FILE = re.compile(r"-$|(?:https?|webcal):/")


class Command(PersonCommand):
    help = "Bring in tasks, series, memories and mail. Each file's format is told from its content."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "paths", nargs="+", type=Path, metavar="PATH", help="file, folder or zip"
        )
        parser.add_argument("--dry-run", action="store_true", help="say what would be imported")
        parser.add_argument("--folder", default="", metavar="NAME", help="where the mail was filed")
        parser.add_argument("--format", choices=READERS, help="read the files as this format")
        self.handled_by(parser, _import)


def _import(user: User, options: Namespace) -> Reply:
    if any(_NOT_A_FILE.match(str(path)) for path in options.paths):
        raise Refused(_("Standard input and web addresses are not read. Save it as a file first."))
    with _progress_bar() as progress:
        report = import_files(
            user=user,
            paths=options.paths,
            dry_run=options.dry_run,
            folder=options.folder,
            format_name=options.format or "",
            progress=progress,
        )
    lines = list(_describe(user, report, dry_run=options.dry_run))
    is_one_text = report.formats == ["text"] and [p.suffix for p in options.paths] == [".txt"]
    if is_one_text and not options.format:
        lines.append(_("It was read as one note. For a task on each line, add --format todo.txt."))
    return Reply(report_data(report), "\n".join(map(one_line, lines)))


@contextmanager
def _progress_bar() -> Iterator[Progress]:
    """Show progress on standard error, if that is a terminal."""
    from rich.console import Console
    from rich.progress import Progress as ProgressBar

    console = Console(stderr=True)
    with ProgressBar(console=console, transient=True, disable=not console.is_terminal) as bar:
        line = bar.add_task(str(Stage.FILES.label), total=None)
        yield lambda stage, done, total: bar.update(
            line, description=str(stage.label), completed=done, total=total
        )


def _describe(user: User, report: Report, *, dry_run: bool) -> Iterator[str]:
    for skipped in report.skipped:
        yield _("Skipped %(where)s: %(why)s") % {"where": skipped.where, "why": skipped.why}
    for remark in report.remarks:
        yield f"{remark.where}: {remark.what}"
    for series in report.guessed:
        yield _("Guessed that “%(name)s” (%(rule)s) is next due on %(day)s.") % {
            "name": series.text,
            "rule": series.detail,
            "day": series.due,
        }
    kinds = report_data(report)["kinds"]
    for kind, counts in kinds.items():
        sentence = _("%(kind)s: %(added)d new, %(updated)d updated, %(unchanged)d already here")
        yield sentence % {"kind": KIND_LABELS[kind], **counts}
    if not kinds:
        yield _("There was nothing to import.")
    elif dry_run:
        yield _("This was a dry run. Nothing was stored.")
    elif report.added["mails"] and listed_mails(user, Shown.WAITING).exists():
        yield _("The mail waits for the background worker, or for `forenoon mail judge`.")
