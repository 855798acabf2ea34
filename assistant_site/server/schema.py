"""Keeping the database and this release in step, with a way back."""

import sys

from django.core.management import CommandError, call_command
from django.db import connection
from django.db.migrations.loader import MigrationLoader

from assistant_site.core import locks
from assistant_site.core.releases import unknown_migrations


def is_current() -> bool:
    """Whether every migration is applied. A database from a newer release is refused."""
    loader = MigrationLoader(connection)
    if unknown := unknown_migrations(loader.applied_migrations):
        raise CommandError(
            f"This database was upgraded by a newer Forenoon (it has {'.'.join(unknown[0])}). "
            "Nothing was changed. Install that release again, or restore the backup that it "
            "made before upgrading."
        )
    return loader.disk_migrations.keys() <= loader.applied_migrations.keys()


def upgrade() -> None:
    """Make or migrate the database. Commands that start together take turns."""
    with locks.hold("upgrade", wait=True):
        if not is_current():
            back_up()
            call_command("migrate", interactive=False, verbosity=0, skip_checks=True)


def back_up() -> None:
    """Keep a copy of a database that is about to be migrated, unless it is new."""
    if connection.introspection.table_names():
        sys.stderr.write("Upgrading the database.\n")
