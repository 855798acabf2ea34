import json
from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser

from assistant_site.core.commands import PlainCommand
from assistant_site.transfer import backups


class Command(PlainCommand):
    help = "Check a backup and put it in place, keeping what it replaces. Stop the server first."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "path", type=Path, metavar="PATH", help="a backup, or a folder to take the newest from"
        )
        parser.add_argument("--json", action="store_true", help="print JSON for a script")

    def handle(self, *, path: Path, **options: Any) -> None:
        try:
            backup, kept = backups.restore(path)
        except backups.BackupFailed as error:
            raise CommandError(error) from error
        if options["json"]:
            self.stdout.write(json.dumps({"restored": str(backup), "kept": kept and str(kept)}))
            return
        self.stdout.write(f"Restored {backup}.")
        if kept:
            self.stdout.write(f"What it replaced is kept in {kept}.")
