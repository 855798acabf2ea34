"""Telling whether a database was written by a later release than this one."""

from collections.abc import Iterable

from django.db.migrations.loader import MigrationLoader


def unknown_migrations(applied: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
    """Return those of the applied (app, name) pairs that this release does not have."""
    loader = MigrationLoader(None)
    return sorted(
        (app, name)
        for app, name in applied
        if app in loader.migrated_apps and (app, name) not in loader.disk_migrations
    )
