"""Who may read a change, and so undo it: whoever could see its row both before and after."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet

from assistant_site.core.history.changes import RowChange, RowKey
from assistant_site.core.models import Audience, HistoryEntry, HistoryReader, User

Readers = frozenset[tuple[int, int | None]]
"""The ids of people, each with a list that must still be shared with them, if it takes one."""


def readable_entries(user: User, *, shared_list_ids: list[int]) -> QuerySet[HistoryEntry]:
    """Return a person's history, newest first, given the lists that are shared with them.

    A part is in it only if the whole is not.
    """

    def may_read(entry: str) -> Q:
        as_reader = HistoryReader.objects.filter(user=user, entry=OuterRef(entry))
        lapsed = as_reader.filter(shared_list_id__isnull=False).exclude(
            shared_list_id__in=shared_list_ids
        )
        return Q(Exists(as_reader), ~Exists(lapsed))

    entries = HistoryEntry.objects.filter(may_read("pk"), Q(whole=None) | ~may_read("whole"))
    return entries.defer("changes").order_by("-pk")


def by_readers(changes: Sequence[RowChange], actor_id: int) -> dict[Readers, list[RowChange]]:
    """Group the changes of one action by who may read them."""
    known: dict[tuple[Any, ...], Audience | None] = {}
    placed: dict[RowKey, Readers] = {}
    for change in changes:
        audiences = _audiences(change, known)
        if audiences:
            placed[change.key] = _readers(audiences, actor_id)
    of_all = readers_of_all(set(placed.values())) or frozenset({(actor_id, None)})
    groups = defaultdict(list)
    for change in changes:
        groups[placed.get(change.key) or _of_linked_row(change, placed) or of_all].append(change)
    return groups


def readers_of_all(groups: Collection[Readers]) -> Readers:
    """Return the people who are in every group, with all the lists that this takes."""
    people = [{person for person, _list_id in readers} for readers in groups]
    return frozenset(
        (person, list_id)
        for readers in groups
        for person, list_id in readers
        if all(person in others for others in people)
    )


def _audiences(change: RowChange, known: dict[tuple[Any, ...], Audience | None]) -> list[Audience]:
    """Return who saw the row before and after. `known` saves asking twice about one place."""
    model, audiences = change.model, []
    for values in change.versions:
        place = (model, *(values[column] for column in model.audience_columns))
        if place not in known:
            known[place] = model.audience(values)
        audiences.append(known[place])
    return [audience for audience in audiences if audience is not None]


def _readers(audiences: Iterable[Audience], actor_id: int) -> Readers:
    return readers_of_all([frozenset(({actor_id: None} | one).items()) for one in audiences])


def _of_linked_row(change: RowChange, placed: dict[RowKey, Readers]) -> Readers | None:
    """Return the readers of the row that this one belongs to, or else of one that it points at."""
    links = sorted(change.links(), key=lambda link: not link.cascades)
    return next((placed[link.target] for link in links if link.target in placed), None)
