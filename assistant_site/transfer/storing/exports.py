"""Read Forenoon's own export back: every row is checked first, then given a new id.

Rows that are already here are left as they are, so an export can also fill a gap.
"""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from django.core.exceptions import ValidationError
from django.db import DataError, IntegrityError
from django.utils.translation import gettext as _

from assistant_site.core.actions import set_preferences
from assistant_site.core.errors import Refused, explain
from assistant_site.core.history import exclusive
from assistant_site.core.models import User
from assistant_site.transfer.readers.shape import Export, Remark
from assistant_site.transfer.report import Stage
from assistant_site.transfer.schemas import KINDS
from assistant_site.transfer.storing.at_once import store_at_once
from assistant_site.transfer.storing.exported_rows import read_row, read_value
from assistant_site.transfer.storing.job import ImportJob
from assistant_site.transfer.storing.loading import Draft, Loader, Sheet, generations
from assistant_site.transfer.tables import AT_ONCE, PREFERENCES, TABLES, Table
from memory_app.models import Memory, indexing

_ROWS_PER_TRANSACTION = 200


@dataclass(frozen=True)
class Checked:
    name: str
    sheets: dict[Table, Sheet]
    preferences: dict[str, Any]


def check(job: ImportJob, name: str, export: Export) -> Checked:
    """Refuses the whole export at its first bad row."""
    sheets = {
        table: Sheet(table.rows_of(job.user), table.identity, table.likeness) for table in TABLES
    }
    known: dict[Any, set[int]] = {}
    for done, table in enumerate(TABLES):
        rows = export.tables.get(table.name, [])
        if not isinstance(rows, list):
            raise _damaged(f"{name}, {table.name}", _("It is not a list."))
        ids = known[table.model] = set()
        for number, values in enumerate(rows, 1):
            job.progress(Stage.FILES, done, len(TABLES))
            try:
                key, row, links = read_row(table, values, job.user)
                if key in ids:
                    raise ValidationError(_("Its id is used twice."))
            except ValidationError as error:
                raise _damaged(f"{name}, {table.name}, {number}", explain(error)) from error
            if all(links[c] in known[target] for c, target in table.needed_links.items()):
                ids.add(key)
                sheets[table].add(key, row, **links)
    return Checked(name, sheets, _preferences(job.user, export))


def store(job: ImportJob, export: Checked) -> None:
    loader = Loader()
    _adopt_preferences(job, export)
    try:
        new = store_at_once(job, loader, [export.sheets[table] for table in AT_ONCE])
        for table, drafts in zip(AT_ONCE, new, strict=True):
            _count(job, export, table, drafts)
        for table in TABLES[len(AT_ONCE) :]:
            drafts = loader.new_in(export.sheets[table])
            if not job.dry_run:
                _store_in_turns(job, loader, table, drafts)
            _count(job, export, table, drafts)
    except (IntegrityError, DataError) as error:
        words = _("%(file)s has rows that contradict each other, and the import stopped: %(cause)s")
        raise Refused(words % {"file": export.name, "cause": error}) from error


def _store_in_turns(job: ImportJob, loader: Loader, table: Table, drafts: list[Draft]) -> None:
    ordered = [draft for generation in generations(table.model, drafts) for draft in generation]
    for start in range(0, len(ordered), _ROWS_PER_TRANSACTION):
        job.progress(Stage.EXPORT, start, len(ordered))
        with job.taking_turns(), exclusive():
            made = loader.insert(table.model, ordered[start : start + _ROWS_PER_TRANSACTION])
            if table.model is Memory:
                indexing.add(Memory.objects.filter(pk__in=made))


def _count(job: ImportJob, export: Checked, table: Table, new: list[Draft]) -> None:
    if table.name in KINDS:
        unchanged = len(export.sheets[table].drafts) - len(new)
        job.report.count(table.name, added=len(new), unchanged=unchanged)
    if table.name == "mail_accounts" and new:
        sentence = _("An export holds no passwords. Enter them again for its mail accounts.")
        job.report.remarks.append(Remark(export.name, sentence))


def _preferences(user: User, export: Export) -> dict[str, Any]:
    """Those that differ from the person's own, and that this release can follow."""
    given = export.tables.get("preferences")
    differing = {}
    for field in User._meta.concrete_fields:
        if field.name in PREFERENCES and isinstance(given, dict) and field.name in given:
            with suppress(ValidationError, ValueError, TypeError):
                value = read_value(field, given[field.name])
                if value != getattr(user, field.name):
                    differing[field.name] = value
    return differing


def _adopt_preferences(job: ImportJob, export: Checked) -> None:
    """Only an empty account takes them over; one in use has been set up already."""
    if export.preferences and not any(table.rows_of(job.user).exists() for table in TABLES):
        sentence = _("Its time zone, language and other settings replace yours.")
        job.report.remarks.append(Remark(export.name, sentence))
        if not job.dry_run:
            set_preferences(user=job.user, **export.preferences)


def _damaged(where: str, why: str) -> Refused:
    return Refused(_("%(cause)s Nothing was imported.") % {"cause": f"{where}: {why}"})
