"""Who may read an entry, and so undo it: whoever may see every row in it."""

from collections.abc import Iterator

from django.apps import apps
from django.db.models import Exists, OuterRef, QuerySet

from assistant_site.core.models import Audience, HistoryEntry, HistoryReader, User


def readers_of(entry: HistoryEntry) -> list[HistoryReader]:
    audiences = list(_audiences(entry))
    people = set.intersection(*map(set, audiences)) if audiences else set()
    return [
        HistoryReader(entry=entry, user_id=person, shared_list_id=list_id)
        for person in people | {entry.actor_id}
        for list_id in {audience.get(person) for audience in audiences} or {None}
    ]


def readable_entries(user: User, *, shared_list_ids: list[int]) -> QuerySet[HistoryEntry]:
    """A person's history, newest first, given the lists that are shared with them now."""
    as_reader = HistoryReader.objects.filter(user=user, entry=OuterRef("pk"))
    lapsed = as_reader.filter(shared_list_id__isnull=False).exclude(
        shared_list_id__in=shared_list_ids
    )
    return (
        HistoryEntry.objects.filter(Exists(as_reader), ~Exists(lapsed))
        .defer("changes")
        .order_by("-pk")
    )


def _audiences(entry: HistoryEntry) -> Iterator[Audience]:
    """One for each distinct place in which a touched row stood, before or after."""
    seen = set()
    for change in entry.changes:
        model = apps.get_model(change["model"])
        for values in filter(None, (change["before"], change["after"])):
            place = (model, *(values[column] for column in model.audience_columns))
            if place not in seen:
                seen.add(place)
                if (audience := model.audience(values)) is not None:
                    yield audience
