"""Take words out of the history for good: at their owner's request, or when they are old."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from datetime import timedelta

from django.apps import apps
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from assistant_site.core.errors import Missing, Refused, Stale
from assistant_site.core.files import store
from assistant_site.core.history.changes import (
    RowChange,
    RowKey,
    changes_of,
    existing_rows,
    naming_column,
    stored_values,
    tally,
    with_parts,
    wording_columns,
)
from assistant_site.core.history.recording import Outcome
from assistant_site.core.history.summaries import summaries_of
from assistant_site.core.models import HistoryEntry, Recorded, StoredFile, User, Values
from assistant_site.core.models.files import RemovedFile, fingerprint
from assistant_site.core.queries import find, in_batches
from assistant_site.core.sqlite.base import forget_old_pages
from assistant_site.core.text.clipping import one_line
from assistant_site.core.transactions import exclusive

KEPT_DAYS = 365
_PRUNED_AT_ONCE = 500
_LENGTH_OF_A_QUOTE = 20  # A summary that holds this much of a name is taken to quote it.

_Kept = Mapping[RowKey, Values | None]
"""The rows to erase, each with the values that it keeps, or None if it has been deleted."""


def erasable(user: User, entry: HistoryEntry) -> list[RowChange]:
    """Return the entry's changes to rows of this person's that no longer exist."""
    own = [
        change
        for holder in with_parts([entry])
        for change in changes_of(holder)
        if change.owner_id == user.pk and wording_columns(change.model)
    ]
    existing = existing_rows(change.key for change in own)
    return [change for change in own if change.key not in existing]


def erase_deleted(*, user: User, entries: QuerySet[HistoryEntry], entry_id: int) -> Outcome[None]:
    """Erase from every entry the deleted rows of this person's that one entry touched."""
    with exclusive():
        changes = erasable(user, find(entries, entry_id))
        if not changes:
            raise Stale(_("Nothing there is both deleted and yours, so nothing was erased."))
        _erase(user, dict.fromkeys(change.key for change in changes))
    return Outcome(None, _("Erased for good"))


def erase_old_wording(*, user: User, key: RowKey) -> Outcome[None]:
    """Erase from every entry the words that one of this person's rows no longer has."""
    with exclusive():
        values = stored_values(key.model, [key.id]).get(key.id)
        if values is None or values.get("owner_id") != user.pk:
            raise Missing
        key.model._base_manager.get(pk=key.id).drop_old_wording()
        _erase(user, {key: stored_values(key.model, [key.id])[key.id]})
    return Outcome(None, _("Erased the old wording for good"))


def prune_is_due() -> bool:
    return _expired().exists()


def prune() -> None:
    """Delete some of the entries that nobody has made, undone or redone for KEPT_DAYS."""
    with exclusive():
        ids = list(_expired().order_by("made_at").values_list("pk", flat=True)[:_PRUNED_AT_ONCE])
        entries = HistoryEntry.objects.filter(pk__in=ids).only("pk")
        _leave_traces(change for holder in with_parts(entries) for change in changes_of(holder))
        entries.delete()


def _erase(user: User, kept: _Kept) -> None:
    versions = _versions_to_erase(user, kept)
    if not versions:
        raise Stale(_("History holds no old wording of that."))
    copies = _delete_copies(versions)
    kept, versions = {**kept, **dict.fromkeys(copies)}, versions | copies
    quotes = {key: _quotes(key, erased) for key, erased in versions.items()}
    entry_ids, files = set(), []
    for entry, change in _mentions(kept):
        entry_ids.add(entry.whole_id or entry.pk)
        if issubclass(change.model, StoredFile):
            files.append(change)
    _leave_traces(files)
    digests = {change.versions[0]["digest"] for change in files}
    for entry_id in entry_ids:
        _rewrite(HistoryEntry.objects.get(pk=entry_id), kept, quotes)
    transaction.on_commit(lambda: store.discard_unused(digests))
    transaction.on_commit(forget_old_pages)


def _leave_traces(changes: Iterable[RowChange]) -> None:
    """Note which files these changes tell to have been removed, before they are forgotten."""
    traces = {}
    for change in changes:
        if issubclass(change.model, StoredFile):
            values = change.versions[-1]
            traces[change.key] = RemovedFile(
                model=change.model._meta.label_lower,
                holder_id=values[f"{change.model.holder_field}_id"],
                fingerprint=fingerprint(values["digest"], values["name"]),
            )
    removed = traces.keys() - existing_rows(traces)
    RemovedFile.objects.bulk_create((traces[key] for key in removed), ignore_conflicts=True)


def _mentions(kept: _Kept) -> Iterator[tuple[HistoryEntry, RowChange]]:
    """Yield everyone's changes to the rows, and to rows that point at them."""
    for entry in HistoryEntry.objects.filter(row_count__gt=0).iterator(chunk_size=100):
        for change in changes_of(entry):
            if change.key in kept or any(link.target in kept for link in change.links()):
                yield entry, change


def _versions_to_erase(user: User, kept: _Kept) -> dict[RowKey, list[Values]]:
    versions = defaultdict(list)
    for entry, change in _mentions(kept):
        if change.key not in kept:
            continue
        removed_it = (change.before if entry.undone_at else change.after) is None
        if removed_it and change.owner_id != user.pk:
            raise Refused(_("It was someone else’s when it was deleted. Only they can erase it."))
        current = kept[change.key]
        for values in change.versions:
            if current is None or _old_wording(change.model, values, current):
                versions[change.key].append(values)
    return versions


def _old_wording(model: type[Recorded], values: Values, current: Values) -> list[str]:
    """Return the columns in which a version has words that the row has no more."""
    columns = wording_columns(model)
    return [
        column for column in columns if values.get(column) and values[column] != current[column]
    ]


def _delete_copies(versions: Mapping[RowKey, list[Values]]) -> dict[RowKey, list[Values]]:
    """Delete the rows that were derived from those versions, and return what they held."""
    copies: dict[RowKey, list[Values]] = {}
    for model in (model for model in apps.get_models() if issubclass(model, Recorded)):
        ids = {
            row.pk
            for key, erased in versions.items()
            for row in model.quoting(key.model, key.id, erased)
        }
        copies |= {RowKey(model, pk): [values] for pk, values in stored_values(model, ids).items()}
        for batch in in_batches(ids):
            model._base_manager.filter(pk__in=batch).delete()
    return copies


def _quotes(key: RowKey, versions: list[Values]) -> set[str]:
    names = {values.get(naming_column(key.model)) for values in versions}
    return {one_line(name)[:_LENGTH_OF_A_QUOTE] for name in names if name}


def _rewrite(entry: HistoryEntry, kept: _Kept, quotes: Mapping[RowKey, set[str]]) -> None:
    """Erase from a whole entry and from its parts. One that is left with no change is deleted."""
    changes, needs_summary = [], False
    for holder in [*entry.parts.all(), entry]:
        own = changes_of(holder)
        is_affected = any(_names_erased(change, kept, quotes, [holder, entry]) for change in own)
        own = [change for change in own if not _goes(change, kept)]
        for change in own:
            current = kept.get(change.key)
            if current:
                _strip(change, current)
        holder.changes = [change.as_json() for change in own]
        changes += own
        needs_summary |= is_affected
        if holder is entry:
            _save(entry, changes, needs_summary=needs_summary)
        else:
            _save(holder, own, needs_summary=is_affected)


def _names_erased(
    change: RowChange, kept: _Kept, quotes: Mapping[RowKey, set[str]], entries: list[HistoryEntry]
) -> bool:
    """Return True if the entries' summaries may quote, or count, something that is being erased."""
    if _goes(change, kept):
        return True
    current = kept.get(change.key)
    quotable = {naming_column(change.model), *change.changed_columns()}
    if current and any(
        quotable.intersection(_old_wording(change.model, one, current)) for one in change.versions
    ):
        return True
    said = " ".join(summary for entry in entries for summary in entry.summaries.values())
    return any(quote in said for link in change.links() for quote in quotes.get(link.target, ()))


def _goes(change: RowChange, kept: _Kept) -> bool:
    """Return True for a change to a deleted row, to one that went with it, or to a link to it."""

    def is_deleted(key: RowKey) -> bool:
        return key in kept and kept[key] is None

    dangling = [link for link in change.links() if is_deleted(link.target)]
    return (
        is_deleted(change.key)
        or any(link.cascades for link in dangling)
        or (bool(dangling) and change.changed_columns() == {link.column for link in dangling})
    )


def _strip(change: RowChange, current: Values) -> None:
    for values in change.versions:
        for column in _old_wording(change.model, values, current):
            del values[column]


def _save(entry: HistoryEntry, changes: list[RowChange], *, needs_summary: bool) -> None:
    if not changes:
        entry.delete()
        return
    if needs_summary:
        entry.summaries = summaries_of(changes)
    parts = list(entry.parts.defer("changes"))
    if parts and all(part.undone_at for part in parts):
        entry.undone_at, entry.undone_by_id = parts[0].undone_at, parts[0].undone_by_id
    tally(entry, changes)
    entry.save()


def _expired() -> QuerySet[HistoryEntry]:
    limit = timezone.now() - timedelta(days=KEPT_DAYS)
    in_use = Q(undone_at__gte=limit) | Q(redone_at__gte=limit) | Q(parts__undone_at__gte=limit)
    return HistoryEntry.objects.filter(whole=None, made_at__lt=limit).exclude(in_use)
