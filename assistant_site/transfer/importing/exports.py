"""Import Forenoon's own export. Every row is checked first, and only then stored or merged."""

import base64
import json
import math
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime
from itertools import chain
from typing import Any

from django.core.exceptions import ValidationError
from django.db import DataError, IntegrityError, models
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from assistant_site.core.errors import Refused, explain
from assistant_site.core.files import store
from assistant_site.core.history import recording
from assistant_site.core.models import Owned, User
from assistant_site.core.text.clipping import is_storable, one_line
from assistant_site.core.transactions import exclusive
from assistant_site.transfer.export_format import (
    CORRECTION,
    FILE_TABLES,
    NAMED_TABLES,
    OTHER_TABLES,
    PREFERENCES,
    TABLES,
    ExportTable,
)
from assistant_site.transfer.formats.dates import YEARS
from assistant_site.transfer.formats.entries import Opener, OwnExport, Skipped
from assistant_site.transfer.importing.files import take_in_files
from assistant_site.transfer.importing.job import ImportJob
from assistant_site.transfer.importing.merging import matching
from assistant_site.transfer.importing.merging.differences import Merge
from assistant_site.transfer.importing.merging.drafts import Batch, Sheet
from assistant_site.transfer.importing.preview import show_examples
from assistant_site.transfer.importing.shared_lists import (
    ExportTransaction,
    Members,
    announce_shared_notes,
)
from assistant_site.transfer.report import Stage
from mail_app import search
from mail_app.joins import Particulars
from mail_app.models import Account, Group, Mail
from memory_app.actions.importing import save_keeping_text
from memory_app.dated.models import find_dates
from memory_app.models import Memory
from memory_app.search import index
from tasks_app.models import Task

_LONGEST_NAME = 150

_ROWS_PER_TRANSACTION = 200


@dataclass(frozen=True)
class CheckedExport:
    name: str
    batch: Batch
    named: Batch  # Other members' rows, which are only looked for.
    members: Members
    exported_at: datetime | None
    preferences: dict[str, Any]
    files: dict[str, Opener]


def check_export(job: ImportJob, name: str, export: OwnExport) -> CheckedExport:
    """Return the export's rows as drafts. Refuse it whole at its first bad row."""
    try:
        members = Members(job.user, _read_name(export.tables.get("member")))
    except TypeError:
        raise _damaged(f"{name}, member", _("This value cannot be stored.")) from None
    batch = Batch([Sheet(table) for table in TABLES])
    named = Batch([Sheet(table) for table in NAMED_TABLES])
    sheets = [*batch.sheets.values(), *named.sheets.values()]
    tables = {"mail_offers": _offers_among(export.tables), **export.tables}
    for done, sheet in enumerate(sheets):
        table, rows = sheet.table, tables.get(sheet.table.name, [])
        if not isinstance(rows, list):
            raise _damaged(f"{name}, {table.name}", _("It is not a list."))
        needed = {c: batch[link.related_model] for c, link in table.links.items() if not link.null}
        for number, values in enumerate(rows, 1):
            job.progress(Stage.FILES, done, len(sheets))
            where = f"{name}, {table.name}, {number}"
            try:
                found = _read_row(table, values, job.user)
                if found.id in sheet.drafts:
                    raise ValidationError(_("Its id is used twice."))
            except ValidationError as error:
                raise _damaged(where, explain(error)) from error
            if all(found.links[column] in other.drafts for column, other in needed.items()):
                _add(sheet, found, where, members)
            else:
                why = _("It belongs to a row that is not in the file.")
                job.report.skipped.append(Skipped(where, why))
    preferences = _preferences(job.user, export)
    return CheckedExport(
        name, batch, named, members, _exported_at(export), preferences, export.files
    )


def store_export(job: ImportJob, export: CheckedExport) -> None:
    batch = export.batch
    take_in_files(job, batch, export.files)
    _adopt_preferences(job, export)
    try:
        ExportTransaction(job, batch, export.name, export.exported_at, export.members).store()
        for merge in _decide(job, export):
            if not job.dry_run:
                _store_in_turns(job, merge)
            merge.report(export.name)
            merge.keep_baseline()
    except (IntegrityError, DataError) as error:
        words = _("%(file)s has rows that contradict each other, and the import stopped: %(cause)s")
        raise Refused(words % {"file": export.name, "cause": error}) from error
    if not job.dry_run:  # The bytes of a file that stays removed were taken in with the others.
        left_out = (draft for table in FILE_TABLES for draft in batch[table.model].omitted.values())
        store.discard_unused(draft.row.digest for draft in left_out)
    if batch[Account].new:
        sentence = _("An export holds no passwords. Enter them again for its mail accounts.")
        job.remark(export.name, sentence)
    show_examples(job, batch)


@dataclass(frozen=True, slots=True)
class _ExportedRow:
    id: int
    row: models.Model
    links: dict[str, int | None]  # By column, the file's ids of the rows that it names.
    people: dict[str, str]  # By column, the user names in it.
    unsaid: frozenset[str]  # The columns that it lacks, which have their defaults.


def _offers_among(tables: dict[str, Any]) -> list[dict[str, Any]]:
    """Return the offers of an earlier release's export, which has them in a column of its mails."""

    def rows(name: str) -> list[dict[str, Any]]:
        found = tables.get(name)
        return [row for row in found if isinstance(row, dict)] if isinstance(found, list) else []

    times = {str(task.get("id")): task.get("due_time") for task in rows("tasks")}
    return [
        {name: mail.get(name) for name in ("id", "task", "due_on")}
        | {"mail": mail.get("id"), "kind": mail["task_offer"]}
        | {"due_time": times.get(str(mail.get("task"))) if mail.get("due_on") else None}
        for mail in rows("mails")
        if mail.get("task_offer")
    ]


def _add(sheet: Sheet, found: _ExportedRow, where: str, members: Members) -> None:
    ids = {column: members.id_of(name) for column, name in found.people.items() if name}
    for column, member_id in ids.items():
        setattr(found.row, column, member_id)
    draft = sheet.add(found.id, found.row, where, **found.links)
    draft.people = found.people
    strangers = {column for column, member_id in ids.items() if not member_id}
    if found.unsaid or strangers:
        draft.unsaid = found.unsaid | strangers


def _decide(job: ImportJob, export: CheckedExport) -> list[Merge]:
    batch = export.batch
    for model, named in export.named.sheets.items():
        matching.pair(job, export.named, named)
        for draft in named.known:
            batch[model].drafts.setdefault(draft.key, draft)
    sheets = [batch[table.model] for table in OTHER_TABLES]
    for sheet in sheets:
        matching.pair(job, batch, sheet)
    matching.pair_renamed(job, batch, batch[Group])
    for draft in batch[Mail].known:
        if not (draft.row.is_corrected or draft.twin.is_corrected):  # Judges may well differ.
            draft.unsaid |= set(CORRECTION.columns)
    merges = [Merge(job, batch, sheet, export.exported_at) for sheet in sheets]
    for merge in merges:
        merge.decide()
    matching.omit_the_emptied(batch, batch[Group])
    announce_shared_notes(job, batch)
    return merges


def _store_in_turns(job: ImportJob, merge: Merge) -> None:
    model, updated = merge.sheet.table.model, merge.sheet.updated
    new = list(chain.from_iterable(merge.batch.generations(model, merge.sheet.new)))
    for start in range(0, len(new), _ROWS_PER_TRANSACTION):
        job.progress(Stage.EXPORT, start, len(new))
        with job.taking_turns(), exclusive():
            made = merge.batch.insert(model, new[start : start + _ROWS_PER_TRANSACTION])
            if model is Memory:
                memories = list(Memory.objects.filter(pk__in=made))
                index.add(memories)
                find_dates(memories)
            search.index_rows(model, made)
    save = save_keeping_text if model is Memory else model.save
    for start in range(0, len(updated), _ROWS_PER_TRANSACTION):
        job.progress(Stage.EXPORT, start, len(updated))
        with job.taking_turns(), exclusive():
            merge.update(updated[start : start + _ROWS_PER_TRANSACTION], save)


def _exported_at(export: OwnExport) -> datetime | None:
    """Return when it was made, if it says. A wrong clock must not outdate every later export."""
    with suppress(ValidationError, ValueError, TypeError, OverflowError):
        said: datetime = _read_value(models.DateTimeField(), export.tables.get("exported_at"))
        return min(said, timezone.now())
    return None


def _preferences(user: User, export: OwnExport) -> dict[str, Any]:
    """Return the export's valid settings that differ from the person's own."""
    given = export.tables.get("preferences")
    differing = {}
    for field in User._meta.concrete_fields:
        if field.name in PREFERENCES and isinstance(given, dict) and field.name in given:
            with suppress(ValidationError, ValueError, TypeError):
                value = _read_value(field, given[field.name])
                if value != getattr(user, field.name):
                    differing[field.name] = value
    return differing


def _adopt_preferences(job: ImportJob, export: CheckedExport) -> None:
    """Give the export's settings to an empty account. One in use has been set up already."""
    if not export.preferences or any(table.rows_of(job.user).exists() for table in TABLES):
        return
    job.remark(export.name, _("Its time zone, language and other settings replace yours."))
    if job.dry_run:
        return
    with recording(job.user) as log:
        user = User.objects.get(pk=job.user.pk)
        for name, value in export.preferences.items():
            setattr(user, name, value)
        log.save(user)
        log.say(gettext_lazy("Saved your settings"))


def _damaged(where: str, why: str) -> Refused:
    return Refused(_("%(cause)s Nothing was imported.") % {"cause": f"{where}: {why}"})


def _read_row(table: ExportTable, values: object, user: User) -> _ExportedRow:
    if not isinstance(values, dict) or not _is_id(values.get("id")):
        raise ValidationError(_("It has no id."))
    fields, links, people = {}, {}, {}
    for name, field in table.fields.items():
        try:
            if name in table.people:
                people[field.attname] = _read_name(values.get(name))
            elif field.is_relation:
                links[field.attname] = _link(values.get(name))
            else:
                fields[name] = _read_value(
                    field, values[name] if name in values else field.get_default()
                )
        except ValidationError as error:
            raise ValidationError({name: error.messages}) from error
        except (ValueError, TypeError, OverflowError, AttributeError) as error:
            raise ValidationError({name: _("This value cannot be stored.")}) from error
    if table.title and table.title not in values and not table.fields[table.title].blank:
        raise ValidationError({table.title: models.Field.default_error_messages["blank"]})
    if issubclass(table.model, Owned):
        fields["owner_id"] = user.pk
    unsaid = frozenset(field.attname for name, field in table.fields.items() if name not in values)
    row = table.model(**fields)
    if isinstance(row, Task):
        row.set_status(row.status)  # An edit by hand may have left `closed_at` at odds with it.
    return _ExportedRow(values["id"], row, links, people, unsaid)


def _read_name(value: object) -> str:
    """Return a user name, or an empty text for nobody."""
    if not isinstance(value, str | None):
        raise TypeError
    return one_line(value or "", _LONGEST_NAME)


def _is_id(value: object) -> bool:
    return type(value) is int and value > 0


def _link(value: Any) -> int | None:
    if value is not None and not _is_id(value):
        raise ValueError
    return int(value) if value else None


def _read_value(field: "models.Field[Any, Any]", given: Any) -> Any:
    if given is None:
        if not field.null:
            raise ValueError
        return None
    if isinstance(field, models.BinaryField):
        return base64.b64decode(given, validate=True)
    _require_storable(field, given)
    value = field.to_python(given)
    if field.name == "judge_at":  # A wait is not carried over. Version 1 may give the year 9000.
        value = min(value, timezone.now())
    if isinstance(value, date) and value.year not in YEARS:
        raise ValueError
    if isinstance(value, datetime):
        if value.tzinfo is None:
            raise ValueError
        value = value.astimezone(UTC)  # PostgreSQL refuses offsets that Python allows.
    if isinstance(value, float) and not math.isfinite(value):
        raise ValueError
    if field.choices and not (field.blank and value == "") and value not in dict(field.flatchoices):
        raise ValueError
    field.run_validators(value)
    if field.name == "particulars":
        _require_particulars(value)
    return value


def _require_particulars(record: dict[str, Any]) -> None:
    """Raise ValueError for a wrong shape, which would stop later mail from being judged."""
    Particulars.from_record(record)
    if not all(isinstance(item, str) for items in record.values() for item in items):
        raise ValueError


def _require_storable(field: "models.Field[Any, Any]", given: Any) -> None:
    if isinstance(field, models.JSONField):
        kind = dict if field.name == "requests" else str
        is_list = isinstance(given, list) and all(isinstance(item, kind) for item in given)
        if not (is_list if field.default is list else isinstance(given, dict)):
            raise ValueError
        text = json.dumps(given, ensure_ascii=False, allow_nan=False).replace("\\\\", "")
        given = text.replace("\\u0000", "\0")
    elif isinstance(field, models.CharField | models.TextField) and not isinstance(given, str):
        raise ValueError
    if isinstance(given, str) and not is_storable(given):
        raise ValueError
