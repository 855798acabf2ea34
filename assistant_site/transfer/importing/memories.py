"""Store notes as memories, a few at a time. After an interruption, the same import adds the rest.

A note is recognised by its import key or, if its file has moved, by its words and its path's end.
"""

import base64
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any

from django.utils.translation import gettext as _

from assistant_site.core.models import User
from assistant_site.core.models.fields import LONGEST_TAG, MOST_TAGS, clean_tags
from assistant_site.core.text.clipping import one_line
from assistant_site.core.text.folding import fold
from assistant_site.core.transactions import exclusive
from assistant_site.transfer.export_format import Sign, if_from_a_clock
from assistant_site.transfer.formats.entries import Note, Skipped
from assistant_site.transfer.importing.attachments import store_attachments
from assistant_site.transfer.importing.job import ImportJob
from assistant_site.transfer.importing.keys import import_key
from assistant_site.transfer.importing.merging.matching import pair_off
from assistant_site.transfer.importing.preview import memory_example
from assistant_site.transfer.report import Stage
from memory_app.actions.importing import Fate, Imported, import_memories
from memory_app.models import LONGEST_PATH, MAX_TEXT_LENGTH, Kind, Memory, Original
from memory_app.outline import mentions
from memory_app.overlap import overlap
from memory_app.queries import own_memories
from memory_app.search.mentions import index_mentions

_REVISION = 0.25  # With less in common, it is another note that has the same name.

# Forenoon's own Markdown gives the instant at which each memory was made.
_SAME_WORDS = (
    Sign(("created_at", "text"), lambda at, text: (at, text) if if_from_a_clock(at) else None),
    Sign(("created_at", "text", "project"), lambda at, *rest: (at, *rest) if at else None),
)
_SAME_INSTANT = (Sign(("created_at",), if_from_a_clock, is_weak=True),)
_SAME_FILE = (
    Sign(
        ("source", "text", "project"),
        lambda source, text, project: (PurePosixPath(source).name, text, fold(project)),
    ),
)

_MOST_AT_ONCE = 500
_MOST_CHARACTERS_AT_ONCE = 200_000


def store_memories(job: ImportJob, notes: list[Note]) -> None:
    too_long = _("It is longer than %(count)d characters.") % {"count": MAX_TEXT_LENGTH}
    job.report.skipped += [Skipped(n.where, too_long) for n in notes if not _fits(n)]
    fitting = list(filter(_fits, notes))
    distinct = _told_apart(fitting)
    job.report.unchanged["memories"] += len(fitting) - len(distinct)
    known, done = _known_notes(job.user, distinct), 0
    for some in _in_portions(distinct):
        job.progress(Stage.MEMORIES, done, len(distinct))
        items = [as_imported(note, known.get(note.identity)) for note in some]
        with job.taking_turns():
            tally = import_memories(user=job.user, items=items, dry_run=job.dry_run)
        job.report.count(
            "memories", added=tally.added, updated=tally.updated, unchanged=tally.unchanged
        )
        ids = _ids_of(job.user, items)
        if not job.dry_run:
            _keep_places({ids[import_key(note.identity)]: note for note in some})
        for note, item in zip(some, items, strict=True):
            _describe(job, note, tally.fates[item.key])
            if note.files:
                store_attachments(job, ids.get(item.key), note.files)
        done += len(some)


def _ids_of(user: User, items: list[Imported]) -> dict[str, int]:
    """Return the id of each item's memory by its key, if it has one yet."""
    keyed = Memory.objects.filter(owner=user, import_key__in=[item.key for item in items])
    ids = dict(keyed.order_by("pk").values_list("import_key", "pk"))
    return ids | {item.key: item.memory_id for item in items if item.memory_id}


def _keep_places(notes: dict[int, Note]) -> None:
    """Keep the path and bytes of each memory's file. A loose file moves none out of its vault."""
    placed = {pk: note for pk, note in notes.items() if 0 < len(note.path) <= LONGEST_PATH}
    if not placed:
        return
    with exclusive():
        originals, moved = [], []
        for memory in Memory.objects.filter(pk__in=placed):
            note = placed[memory.pk]
            if memory.path != note.path and ("/" in note.path or not memory.path):
                memory.mentions = mentions(memory.text, note.path, memory.former_titles)
                Memory.objects.filter(pk=memory.pk).update(path=note.path, mentions=memory.mentions)
                moved.append(memory)
            if "/" in note.path and not note.path.endswith("/"):
                content = base64.b64encode(note.original).decode()
                originals.append(Original(memory=memory, content=content))
        index_mentions(moved)
        Original.objects.bulk_create(
            originals, update_conflicts=True, unique_fields=["memory"], update_fields=["content"]
        )


def _describe(job: ImportJob, note: Note, fate: Fate) -> None:
    if fate is Fate.REPLACED:
        sentence = _("It replaces the text of a memory. The earlier text is kept, as superseded.")
        job.remark(note.where, sentence)
    elif fate is Fate.OUTDATED:
        job.remark(note.where, _("The memory here is newer than this file, and stays as it is."))
    if job.dry_run and (fate is Fate.ADDED or fate.is_update):
        job.report.examples.append(memory_example(note.text, note.where))


def _fits(note: Note) -> bool:
    return len(note.text) <= MAX_TEXT_LENGTH


def _told_apart(notes: list[Note]) -> list[Note]:
    """Return each note once. Two folders of one name may hold different notes at a path."""
    versions: defaultdict[str, dict[str, Note]] = defaultdict(dict)
    for note in notes:
        versions[note.identity].setdefault(note.text, note)
    return [
        replace(note, identity=f"{identity}\n{number}") if number else note
        for identity, by_text in versions.items()
        for number, note in enumerate(by_text.values())
    ]


def _in_portions(notes: list[Note]) -> Iterator[list[Note]]:
    portion, characters = [], 0
    for note in notes:
        portion.append(note)
        characters += len(note.text)
        if len(portion) == _MOST_AT_ONCE or characters >= _MOST_CHARACTERS_AT_ONCE:
            yield portion
            portion, characters = [], 0
    if portion:
        yield portion


def as_imported(note: Note, memory_id: int | None = None) -> Imported:
    return Imported(
        key=import_key(note.identity),
        text=note.text,
        kind=Kind.EPISODE if note.is_episode else Kind.NOTE,
        category=note.category,
        project=one_line(note.project, 100),
        tags=[tag[:LONGEST_TAG] for tag in clean_tags(note.tags)[:MOST_TAGS]],
        source=one_line(note.source, 500),
        archived=note.archived,
        from_mail=note.from_mail,
        suggested=note.suggested,
        created_at=note.created_at,
        updated_at=note.updated_at,
        memory_id=memory_id,
    )


def _known_notes(user: User, notes: Sequence[Note]) -> dict[str, int]:
    """Return, by identity, the id of the memory that each note is, if its own key names none."""
    keys = {import_key(note.identity): note for note in notes}
    memories = own_memories(user).order_by("pk")
    has_key = set(memories.values_list("import_key", flat=True))
    arriving = {note.identity: note for key, note in keys.items() if key not in has_key}
    if not arriving:
        return {}
    columns = ("pk", "import_key", "source", "text", "project", "created_at", "replaced_by_id")
    stored = memories.values_list(*columns, "path", named=True)
    free = {row.pk: row for row in stored if row.import_key not in keys}
    known: dict[str, int] = {}

    def keep(twins: dict[str, Any]) -> None:
        for identity, row in twins.items():
            known[identity] = row.pk
            del arriving[identity], free[row.pk]

    def files() -> dict[str, Note]:
        """Return the notes from files. Their identity is a path; a JSON row's has line breaks."""
        return {path: note for path, note in arriving.items() if "\n" not in path}

    keep(pair_off(arriving, list(free.values()), _SAME_WORDS))
    keep(pair_off(files(), [row for row in free.values() if row.import_key], _SAME_FILE))
    keep(_at_other_depths(files(), [row for row in free.values() if row.import_key]))
    current = [row for row in free.values() if not row.replaced_by_id]
    keep(pair_off(arriving, current, _SAME_INSTANT))
    return known


def _at_other_depths(notes: dict[str, Note], stored: list[Any]) -> dict[str, Any]:
    """Return the memory that each note revises, where one of their paths is the other's end."""
    by_key, by_ending = {row.import_key: row for row in stored}, defaultdict(list)
    pathless = defaultdict(list)  # Earlier releases kept no path for a note that names its source.
    for row in stored:
        for ending in [row.path, *_endings(row.path or row.source)]:
            by_ending[ending].append(row)
        if not row.path:
            pathless[row.source, row.text.partition("\n")[0]].append(row)
    twins, paired = {}, set()
    for path, note in notes.items():
        shorter = filter(None, (by_key.get(import_key(ending)) for ending in _endings(path)))
        namesakes = pathless[note.source, note.text.partition("\n")[0]] if note.vault else []
        for row in [*shorter, *by_ending[path], *namesakes]:
            if row.pk not in paired and _is_revision(row.text, note.text):
                twins[path] = row
                paired.add(row.pk)
                break
    return twins


def _is_revision(old: str, new: str) -> bool:
    """Return True if the texts have enough in common, apart from the file's name at their head."""
    (old_head, _, old_body), (new_head, _, new_body) = old.partition("\n\n"), new.partition("\n\n")
    if old_head == new_head and old_body and new_body:
        old, new = old_body, new_body
    return overlap(old, new) >= _REVISION


def _endings(path: str) -> list[str]:
    """Return the path as it is from each of its inner folders."""
    parts = path.split("/")
    return ["/".join(parts[start:]) for start in range(1, len(parts) - 1)]
