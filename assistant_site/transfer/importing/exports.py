"""One row of an export as an unsaved model, trusting nothing in it.

Read Forenoon's own export back: every row is checked first, then stored or merged.
"""

import base64
import json
import math
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime
from typing import Any

from django.core.exceptions import ValidationError
from django.db import DataError, IntegrityError, models
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from assistant_site.core.errors import Refused, explain
from assistant_site.core.history import recording
from assistant_site.core.models import Owned, User
from assistant_site.core.text.clipping import one_line
from assistant_site.core.transactions import exclusive
from assistant_site.transfer.export_format import CORRECTION, IN_TURNS, PREFERENCES, TABLES, Table
from assistant_site.transfer.formats.dates import YEARS
from assistant_site.transfer.formats.shape import Export
from assistant_site.transfer.importing import known_rows
from assistant_site.transfer.importing.bulk import Loader, Sheet, generations
from assistant_site.transfer.importing.differences import Merge
from assistant_site.transfer.importing.examples import show_examples
from assistant_site.transfer.importing.job import ImportJob
from assistant_site.transfer.importing.members import ExportAtOnce, Members
from assistant_site.transfer.report import Stage
from mail_app.joins import Particulars
from mail_app.models import Account, Group, Mail
from memory_app.actions.importing import save_keeping_text
from memory_app.models import Memory
from memory_app.search import index

_LONGEST_NAME = 150


@dataclass(frozen=True, slots=True)
class ExportedRow:
    id: int
    row: models.Model
    links: dict[str, int | None]  # By column, the file's ids of the rows that it names.
    people: dict[str, str]  # By column, the user names in it.
    unsaid: frozenset[str]  # The columns that it lacks, which have their defaults.


def read_row(table: Table, values: object, user: User) -> ExportedRow:
    if not isinstance(values, dict) or not _is_id(values.get("id")):
        raise ValidationError(_("It has no id."))
    fields, links, people = {}, {}, {}
    for name, field in table.fields.items():
        try:
            if name in table.people:
                people[field.attname] = read_name(values.get(name))
            elif field.is_relation:
                links[field.attname] = _link(values.get(name))
            else:
                fields[name] = read_value(
                    field, values[name] if name in values else field.get_default()
                )
        except ValidationError as error:
            raise ValidationError({name: error.messages}) from error
        except (ValueError, TypeError, OverflowError, AttributeError) as error:
            raise ValidationError({name: _("This value cannot be stored.")}) from error
    if issubclass(table.model, Owned):
        fields["owner_id"] = user.pk
    unsaid = frozenset(field.attname for name, field in table.fields.items() if name not in values)
    return ExportedRow(values["id"], table.model(**fields), links, people, unsaid)


def read_name(value: object) -> str:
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


def read_value(field: "models.Field[Any, Any]", given: Any) -> Any:
    if given is None:
        if not field.null:
            raise ValueError
        return None
    if isinstance(field, models.BinaryField):
        return base64.b64decode(given, validate=True)
    _require_storable(field, given)
    value = field.to_python(given)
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
    """Later mail is compared with these, so a wrong shape would stop it from being judged."""
    Particulars.from_record(record)
    if not all(isinstance(item, str) for items in record.values() for item in items):
        raise ValueError


def _require_storable(field: "models.Field[Any, Any]", given: Any) -> None:
    if isinstance(field, models.JSONField):
        is_names = isinstance(given, list) and all(isinstance(item, str) for item in given)
        if not (is_names if field.default is list else isinstance(given, dict)):
            raise ValueError
        text = json.dumps(given, ensure_ascii=False, allow_nan=False).replace("\\\\", "")
        given = text.replace("\\u0000", "\0")
    elif isinstance(field, models.CharField | models.TextField) and not isinstance(given, str):
        raise ValueError
    if isinstance(given, str) and b"\0" in given.encode():
        raise ValueError


_ROWS_PER_TRANSACTION = 200


@dataclass(frozen=True)
class Checked:
    name: str
    loader: Loader
    members: Members
    exported_at: datetime | None
    preferences: dict[str, Any]


def check(job: ImportJob, name: str, export: Export) -> Checked:
    """Return the export's rows as drafts. Refuse it whole at its first bad row."""
    try:
        members = Members(job.user, read_name(export.tables.get("member")))
    except TypeError:
        raise _damaged(f"{name}, member", _("This value cannot be stored.")) from None
    loader = Loader([Sheet(table) for table in TABLES])
    for done, table in enumerate(TABLES):
        rows, sheet = export.tables.get(table.name, []), loader[table.model]
        if not isinstance(rows, list):
            raise _damaged(f"{name}, {table.name}", _("It is not a list."))
        needed = {c: loader[link.related_model] for c, link in table.links.items() if not link.null}
        for number, values in enumerate(rows, 1):
            job.progress(Stage.FILES, done, len(TABLES))
            where = f"{name}, {table.name}, {number}"
            try:
                found = read_row(table, values, job.user)
                if found.id in sheet.drafts:
                    raise ValidationError(_("Its id is used twice."))
            except ValidationError as error:
                raise _damaged(where, explain(error)) from error
            if all(found.links[column] in other.drafts for column, other in needed.items()):
                _add(sheet, found, where, members)
    return Checked(name, loader, members, _exported_at(export), _preferences(job.user, export))


def _add(sheet: Sheet, found: ExportedRow, where: str, members: Members) -> None:
    ids = {column: members.id_of(name) for column, name in found.people.items() if name}
    for column, member_id in ids.items():
        setattr(found.row, column, member_id)
    draft = sheet.add(found.id, found.row, where, **found.links)
    draft.people = found.people
    strangers = {column for column, member_id in ids.items() if not member_id}
    if found.unsaid or strangers:
        draft.unsaid = found.unsaid | strangers


def store(job: ImportJob, export: Checked) -> None:
    loader = export.loader
    _adopt_preferences(job, export)
    try:
        ExportAtOnce(job, loader, export.name, export.exported_at, export.members).store()
        for merge in _decide(job, export):
            if not job.dry_run:
                _store_in_turns(job, merge)
            merge.report(export.name)
            merge.keep_baseline()
    except (IntegrityError, DataError) as error:
        words = _("%(file)s has rows that contradict each other, and the import stopped: %(cause)s")
        raise Refused(words % {"file": export.name, "cause": error}) from error
    if loader[Account].new:
        sentence = _("An export holds no passwords. Enter them again for its mail accounts.")
        job.remark(export.name, sentence)
    show_examples(job, loader)


def _decide(job: ImportJob, export: Checked) -> list[Merge]:
    loader = export.loader
    sheets = [loader[table.model] for table in IN_TURNS]
    for sheet in sheets:
        known_rows.pair(job, loader, sheet)
    known_rows.pair_renamed(job, loader, loader[Group])
    for draft in loader[Mail].known:
        if not (draft.row.is_corrected or draft.twin.is_corrected):  # Judges may well differ.
            draft.unsaid |= set(CORRECTION.columns)
    merges = [Merge(job, loader, sheet, export.exported_at) for sheet in sheets]
    for merge in merges:
        merge.decide()
    known_rows.omit_the_emptied(loader, loader[Group])
    return merges


def _store_in_turns(job: ImportJob, merge: Merge) -> None:
    model, updated = merge.sheet.table.model, merge.sheet.updated
    new = [draft for generation in generations(model, merge.sheet.new) for draft in generation]
    for start in range(0, len(new), _ROWS_PER_TRANSACTION):
        job.progress(Stage.EXPORT, start, len(new))
        with job.taking_turns(), exclusive():
            made = merge.loader.insert(model, new[start : start + _ROWS_PER_TRANSACTION])
            if model is Memory:
                index.add(Memory.objects.filter(pk__in=made))
    save = save_keeping_text if model is Memory else model.save
    for start in range(0, len(updated), _ROWS_PER_TRANSACTION):
        job.progress(Stage.EXPORT, start, len(updated))
        with job.taking_turns(), exclusive():
            merge.update(updated[start : start + _ROWS_PER_TRANSACTION], save)


def _exported_at(export: Export) -> datetime | None:
    """Return when it was made, if it says. A wrong clock must not outdate every later export."""
    with suppress(ValidationError, ValueError, TypeError, OverflowError):
        said: datetime = read_value(models.DateTimeField(), export.tables.get("exported_at"))
        return min(said, timezone.now())
    return None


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
