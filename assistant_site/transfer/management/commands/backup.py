import json
from typing import Any

from django.core.management import CommandError, CommandParser

from assistant_site.core.commands import PlainCommand
from assistant_site.core.errors import Refused
from assistant_site.core.text.clipping import printable
from assistant_site.transfer import backup
from assistant_site.transfer.backup import destination


class Command(PlainCommand):
    help = "Copy the database, its key and the files into one zip. The server may keep running."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "path",
            nargs="?",
            metavar="PATH",
            help="a file or a folder (default: the backup folder)",
        )
        parser.add_argument("--json", action="store_true", help="print JSON for a script")

    def handle(self, *, path: str | None, **options: Any) -> None:
        try:
            made = backup.back_up(destination(path) if path else None)
        except (backup.BackupFailed, Refused) as error:
            raise CommandError(error) from error
        self.stdout.write(
            json.dumps({"path": str(made)}) if options["json"] else printable(str(made))
        )
