import json
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser

from assistant_site.accounts.logins import Keys
from assistant_site.core.commands import PlainCommand
from assistant_site.core.text.clipping import printable
from assistant_site.transfer.backup import BackupFailed
from assistant_site.transfer.restoring import Restored, restore


class Command(PlainCommand):
    help = "Check a backup and put it in place, keeping what it replaces. Stop the server first."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "path", type=Path, metavar="PATH", help="a backup, or a folder to take the newest from"
        )
        parser.add_argument(
            "--without-lost-files",
            action="store_true",
            help="go on even if some of the backup's files are missing or damaged",
        )
        parser.add_argument("--json", action="store_true", help="print JSON for a script")

    def handle(self, *, path: Path, **options: Any) -> None:
        try:
            restored = restore(path, without_lost_files=options["without_lost_files"])
        except BackupFailed as error:
            raise CommandError(error) from error
        if options["json"]:
            fields = {
                "restored": str(restored.backup),
                "kept": restored.kept and str(restored.kept),
                "old_access": [asdict(member) for member in restored.old_access],
                "lost_files": restored.lost_files,
            }
            self.stdout.write(json.dumps(fields))
        else:
            self.stdout.write(printable("\n".join(_report(restored))))


def _report(restored: Restored) -> Iterator[str]:
    yield f"Restored {restored.backup}."
    if restored.lost_files:
        yield f"Files that could not be restored: {restored.lost_files}."
    if restored.kept:
        yield f"What it replaced is kept in {restored.kept}."
    yield "Everyone must log in again."
    if not restored.old_access:
        yield "Passwords, tokens and calendar addresses stay as they were before the restore."
        return
    yield "These accounts have the backup's access, even if it was changed or revoked since:"
    for member in restored.old_access:
        keys = Keys(member.tokens, member.has_feed)
        yield f"  {member.name}: the password" + (f", {keys}" if keys else "")
    yield "To end it, run: forenoon user password NAME --revoke"
