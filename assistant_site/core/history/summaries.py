"""Summaries made from an entry's changes, for readers who may not see the action's own words."""

from collections.abc import Callable, Collection, Sequence

from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from assistant_site.core.history.changes import (
    RowChange,
    RowKey,
    changes_of,
    existing_rows,
    naming_column,
    with_parts,
)
from assistant_site.core.models import HistoryEntry, Recorded
from assistant_site.core.text.clipping import one_line

LONGEST_QUOTE = 80
MOST_ROWS_READ = 200  # A list of entries does not read the changes of any larger one.


def in_every_language(words: Callable[[], str]) -> dict[str, str]:
    summaries = {}
    for code, _name in settings.LANGUAGES:
        with translation.override(code):
            summaries[code] = words()
    return summaries


def summaries_of(changes: Sequence[RowChange]) -> dict[str, str]:
    return in_every_language(lambda: _summary(changes, quote=True))


def discreet_summaries(
    entries: Sequence[HistoryEntry], *, never_quoted: Collection[type[Recorded]] = ()
) -> dict[int, str]:
    """Return each entry's summary by its id, without words that have been deleted or changed."""
    changes: dict[int, list[RowChange]] = {
        entry.pk: [] for entry in entries if entry.row_count <= MOST_ROWS_READ
    }
    for holder in with_parts(entry for entry in entries if entry.pk in changes):
        changes[holder.pk if holder.pk in changes else holder.whole_id or 0] += changes_of(holder)
    rows = existing_rows(key for own in changes.values() for one in own for key in _quotable(one))
    summaries = {}
    for entry in entries:
        own = changes.get(entry.pk)
        if own is None:
            words = ngettext("Changed %(count)d thing", "Changed %(count)d things", entry.row_count)
            summaries[entry.pk] = words % {"count": entry.row_count}
        elif any(one.model in never_quoted or _is_outdated(one, rows) for one in own):
            summaries[entry.pk] = _summary(own, quote=False)
        else:
            summaries[entry.pk] = str(entry)
    return summaries


def _summary(changes: Sequence[RowChange], *, quote: bool) -> str:
    first = next((change for change in changes if change.name), changes[0])
    what = str(first.model._meta.verbose_name)
    if quote and first.name:
        what = _("“%(name)s”") % {"name": one_line(first.name, LONGEST_QUOTE)}
    others = len(changes) - 1
    if others:
        more = ngettext("%(what)s and %(count)d other", "%(what)s and %(count)d others", others)
        what = more % {"what": what, "count": others}
    if all(change.before is None for change in changes):
        return _("Added %(what)s") % {"what": what}
    if all(change.after is None for change in changes):
        return _("Deleted %(what)s") % {"what": what}
    return _("Changed %(what)s") % {"what": what}


def _quotable(change: RowChange) -> list[RowKey]:
    """Return the rows whose names a summary of the change may hold."""
    keys = [change.key, *(link.target for link in change.links())]
    return [key for key in keys if naming_column(key.model)]


def _is_outdated(change: RowChange, rows: dict[RowKey, Recorded]) -> bool:
    if any(key not in rows for key in _quotable(change)):
        return True
    column = naming_column(change.model)
    return any(
        values[column] != getattr(rows[change.key], column)
        for values in change.versions
        if column in values
    )
