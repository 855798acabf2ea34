"""Follow the links of a note, and find the notes that link to it.

Only the memories that the reader may see take part, so a link to any other is a link to nothing.
"""

import mimetypes
import posixpath
from collections import defaultdict
from collections.abc import Iterable
from urllib.parse import urlencode

from django.db.models import QuerySet
from django.urls import reverse

from assistant_site.core.models import User
from assistant_site.core.queries import in_batches
from assistant_site.core.text import markup
from assistant_site.core.web.markdown import Destination, Surroundings, ticking_at
from memory_app.models import Memory
from memory_app.outline import LINK, NAME, file_title, mentioned, name_key, nearest_file, nearness
from memory_app.search.mentions import Mention, mention_key
from memory_app.selection import active_memories, visible_memories


def surroundings(user: User, memory: Memory) -> Surroundings:
    """Return where the memory's links, tags and checkboxes lead for this person."""
    tokens = markup.parse(memory.text, as_typed=memory.is_one_line)
    targets = {reference.target for reference in markup.references(tokens)} - {""}
    files = {file.path or file.name: file for file in memory.files.all()} if targets else {}
    named = _by_name(user, targets) if targets else {}
    destinations = {}
    for target in targets:
        file = files.get(nearest_file(target, memory.path, files) or "")
        note = _meant(target, memory, named)
        if file:
            destinations[target] = Destination(file.get_absolute_url(), file.is_picture)
        elif note:
            destinations[target] = Destination(_in_its_place(user, note).get_absolute_url())
        elif not _names_a_file(target):
            title = file_title(target) or posixpath.basename(target)
            url = f"{reverse('memory:write')}?{urlencode({'title': title})}"
            destinations[target] = Destination(url, is_missing=True)
    return Surroundings(destinations, reverse("memory:index"), ticking_at("memory", memory.pk))


def backlinks(user: User, memory: Memory, predecessors: Iterable[Memory] = ()) -> list[Memory]:
    """Return the notes in recall that link to this one or to one that it replaced, latest first."""
    own = [memory, *predecessors]
    names = {name for note in own for name in mentioned(note.mentions, NAME)}
    linking = _mentioning(active_memories(user), LINK, names)
    named = _by_name(user, names) if linking else {}
    return [
        note
        for note in sorted(linking, key=lambda note: (note.updated_at, note.pk), reverse=True)
        if note != memory
        and any(_meant(target, note, named) in own for target in mentioned(note.mentions, LINK))
    ]


def _mentioning(memories: QuerySet[Memory], sort: str, names: Iterable[str]) -> list[Memory]:
    """Return the memories that may answer to, or link to, one of the names."""
    ids: set[int] = set()
    for keys in in_batches({mention_key(sort, name) for name in names}):
        ids.update(Mention.objects.filter(key__in=keys).values_list("memory", flat=True))
    return list(memories.in_bulk(ids).values())


def _names(target: str) -> set[str]:
    """Return the names that a target may be. A slash ends a folder, or is part of a title."""
    return {name_key(target), name_key(posixpath.basename(target))}


def _by_name(user: User, targets: Iterable[str]) -> dict[str, list[Memory]]:
    names = {name for target in targets for name in _names(target)}
    named = defaultdict(list)
    for note in _mentioning(visible_memories(user), NAME, names):
        for name in mentioned(note.mentions, NAME):
            named[name].append(note)
    return named


def _meant(target: str, source: Memory, named: dict[str, list[Memory]]) -> Memory | None:
    """Return the note that a link means. Of namesakes, it is the nearest, and then the oldest."""
    return max(
        (note for name in _names(target) for note in named.get(name, ())),
        key=lambda note: (
            note.owner_id == source.owner_id,
            note.is_active,
            nearness(target, source.path, note.path),
            name_key(note.title) in _names(target),
            -note.pk,
        ),
        default=None,
    )


def _in_its_place(user: User, note: Memory) -> Memory:
    """Return the latest of a note and its successors that the person may see."""
    later = [successor.pk for successor in note.successors()]
    seen = visible_memories(user).in_bulk(later)
    return next((seen[pk] for pk in reversed(later) if pk in seen), note)


def _names_a_file(target: str) -> bool:
    return not file_title(target) and mimetypes.guess_type(target)[0] is not None
