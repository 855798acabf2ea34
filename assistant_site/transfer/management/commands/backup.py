import json
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from assistant_site.transfer import backups


class Command(BaseCommand):
    help = "Copy the database and its key into one checked zip. The server may keep running."
    requires_system_checks = ()

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "path",
            nargs="?",
            metavar="PATH",
            help="a file or a folder (default: the backup folder)",
        )
        parser.add_argument("--json", action="store_true", help="print JSON for a script")

    def handle(self, *, path: str | None, **options: Any) -> None:
        if path and path.endswith("/"):
            Path(path).mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            made = backups.back_up(Path(path) if path else None)
        except backups.BackupFailed as error:
            raise CommandError(error) from error
        self.stdout.write(json.dumps({"path": str(made)}) if options["json"] else str(made))
