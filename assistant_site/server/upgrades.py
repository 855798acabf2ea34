"""Keeping the database and this release in step, with a way back."""

import sys
from contextlib import nullcontext

from django.core.management import CommandError, call_command
from django.db import connection
from django.db.migrations.loader import MigrationLoader

from assistant_site.core import locks
from assistant_site.core.releases import unknown_migrations
from assistant_site.transfer import backup
from tasks_app import changes


def is_current() -> bool:
    """Return True if every migration is applied. A database from a newer release is refused."""
    loader = MigrationLoader(connection)
    unknown = unknown_migrations(loader.applied_migrations)
    if unknown:
        raise CommandError(
            f"This database was upgraded by a newer Forenoon (it has {'.'.join(unknown[0])}). "
            "Nothing was changed. Install that release again, or restore the backup that it "
            "made before upgrading."
        )
    return loader.disk_migrations.keys() <= loader.applied_migrations.keys()


def upgrade(*, as_server: bool = False) -> None:
    """Make or migrate the database. Commands that start together take turns."""
    with locks.hold("upgrade", wait=True):
        if is_current():
            if as_server:
                changes.start_logging()  # An upgrade may have been cut off just before it did.
            return
        # A server that runs on the older tables is of the older release, and needs them.
        with nullcontext() if as_server or _is_new() else locks.hold("server"):
            back_up()
            call_command("migrate", interactive=False, verbosity=0, skip_checks=True)


def back_up() -> None:
    """Keep a copy of a database that is about to be migrated, unless it is new."""
    if _is_new():
        return
    try:
        copy = backup.before_migration()
    except backup.BackupFailed as error:
        raise CommandError(f"The database was not upgraded. {error}") from error
    way_back = f"The old one is in {copy}" if copy else "To roll back you will need your pg_dump."
    sys.stderr.write(f"Upgrading the database. {way_back}\n")


def _is_new() -> bool:
    return not connection.introspection.table_names()
