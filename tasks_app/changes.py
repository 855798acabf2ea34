"""The log of writes to tasks and series, which tells pages and phones that they are out of date.

Database triggers write it, so it misses no cascade, bulk update or undo. They are not part of a
migration, because SQLite drops a table's triggers whenever a later migration rebuilds the table.
"""

from collections.abc import Iterator
from typing import Any

from django.apps import apps as installed_apps
from django.apps.registry import Apps
from django.db import connection, transaction
from django.db.models import Model, OuterRef, QuerySet, Subquery

from assistant_site.core.models import User
from tasks_app.models import Change
from tasks_app.sharing import visible_lists

KEPT_CHANGES = 1_000  # For each place. A phone that is further behind compares everything.

_LOG = Change._meta.db_table
_COLUMNS = "place, number, mark, kind, row_id, row_created_at, phone_name"
_PLACE = "coalesce({row}.task_list_id, -{row}.owner_id)"
_LATEST = f"(SELECT coalesce(max(number), 0) FROM {_LOG} WHERE place = {_PLACE})"
_RANDOM = {"sqlite": "abs(random() / 2)", "postgresql": "(random() * 4e18)::bigint"}
_HAS_LEFT = (
    f"{_PLACE.format(row='OLD')} <> {_PLACE.format(row='NEW')}"
    " OR OLD.phone_name <> NEW.phone_name OR OLD.created_at <> NEW.created_at"
)
# For each event, the versions of the row that are noted, and on what condition.
_NOTED = {
    "insert": {"NEW": "TRUE"},
    "update": {"OLD": _HAS_LEFT, "NEW": "TRUE"},
    "delete": {"OLD": "TRUE"},
}


def place_of(owner_id: int, list_id: int | None) -> int:
    return list_id or -owner_id


def changes_in(place: int | OuterRef) -> QuerySet[Change]:
    """Return the changes of one place, newest first."""
    return Change.objects.filter(place=place).order_by("-number")


def latest_marks(user: User) -> object:
    """Return figures that change with every write to a task or series that this person sees."""

    def latest(place: int | OuterRef) -> Subquery:
        return Subquery(changes_in(place).values("mark")[:1])

    on_lists = visible_lists(user).order_by().values_list(latest(OuterRef("pk")))
    on_none = User.objects.filter(pk=user.pk).values_list(latest(place_of(user.pk, None)))
    return sorted(mark or 0 for (mark,) in on_lists.union(on_none))


def start_logging(apps: Apps = installed_apps, **signal: Any) -> None:
    """Make the triggers that are missing, and begin an empty log with one change for each place."""
    with transaction.atomic(), connection.cursor() as cursor:
        for model in _logged_models(apps):
            for statement in _triggers(model):
                cursor.execute(statement)
        if _logged_models(apps) and not Change.objects.exists():
            tasks = apps.get_model("tasks_app.Task")._meta.db_table
            cursor.execute(
                f"INSERT INTO {_LOG} ({_COLUMNS})"
                f" SELECT {_PLACE.format(row=tasks)}, 1, {_RANDOM[connection.vendor]},"
                f" '', 0, min(created_at), '' FROM {tasks} GROUP BY 1"
            )


def stop_logging(apps: Apps, plan: list[Any], **signal: Any) -> None:
    """Drop the triggers and empty the log, since migrations are about to change tasks unnoted."""
    if not (plan and _logged_models(apps)):
        return
    with transaction.atomic(), connection.cursor() as cursor:
        for model in _logged_models(apps):
            for event in _NOTED:
                name = _trigger_name(model, event)
                if connection.vendor == "sqlite":
                    cursor.execute(f"DROP TRIGGER IF EXISTS {name}")
                else:
                    cursor.execute(f"DROP FUNCTION IF EXISTS {name} CASCADE")
        cursor.execute(f"DELETE FROM {_LOG}")


def _logged_models(apps: Apps) -> list[type[Model]]:
    """Return Task and Series, unless the database has been migrated to before the log."""
    return [model for model in apps.get_models() if hasattr(model, "phone_uid")]


def _trigger_name(model: type[Model], event: str) -> str:
    return f"note_{model._meta.model_name}_{event}"


def _triggers(model: type[Model]) -> Iterator[str]:
    for event, versions in _NOTED.items():
        name = _trigger_name(model, event)
        when = f"AFTER {event} ON {model._meta.db_table} FOR EACH ROW"
        body = " ".join(_noting(model, row, condition) for row, condition in versions.items())
        if connection.vendor == "sqlite":
            yield f"CREATE TRIGGER IF NOT EXISTS {name} {when} BEGIN {body} END"
            continue
        # The lock of `transactions.exclusive`, so that changes commit in their numbers' order.
        lock = f"PERFORM 1 FROM {User._meta.db_table} ORDER BY id LIMIT 1 FOR NO KEY UPDATE;"
        yield (
            f"CREATE OR REPLACE FUNCTION {name}() RETURNS trigger LANGUAGE plpgsql"
            f" AS $$ BEGIN {lock} {body} RETURN NULL; END $$"
        )
        yield f"CREATE OR REPLACE TRIGGER {name} {when} EXECUTE FUNCTION {name}()"


def _noting(model: type[Model], row: str, condition: str) -> str:
    """Return the statements that note the OLD or the NEW row, and forget its place's oldest."""
    place, latest = _PLACE.format(row=row), _LATEST.format(row=row)
    return (
        f"INSERT INTO {_LOG} ({_COLUMNS})"
        f" SELECT {place}, {latest} + 1, {_RANDOM[connection.vendor]}, '{model._meta.model_name}',"
        f" {row}.id, {row}.created_at, {row}.phone_name WHERE {condition};"
        f" DELETE FROM {_LOG} WHERE place = {place} AND number = {latest} - {KEPT_CHANGES};"
    )
