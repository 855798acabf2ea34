"""Telling whether a database was written by another release than this one."""

from collections.abc import Iterable
from pathlib import Path

from django.apps import apps


def own_migrations() -> set[tuple[str, str]]:
    """Return this release's migrations as (app, name) pairs. Importing them would take 3 MB."""
    return {
        (app.label, path.stem)
        for app in apps.get_app_configs()
        for path in Path(app.path, "migrations").glob("[0-9]*.py")
    }


def unknown_migrations(applied: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
    """Return those of the applied (app, name) pairs that this release does not have."""
    own = own_migrations()
    migrated_apps = {app for app, _name in own}
    return sorted(pair for pair in applied if pair[0] in migrated_apps and pair not in own)
