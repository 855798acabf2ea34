"""Store memories a few at a time. After an interruption, the same import adds the rest."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from django.utils.translation import gettext as _

from assistant_site.core.models.fields import LONGEST_TAG, MOST_TAGS, clean_tags
from assistant_site.core.text.clipping import one_line
from assistant_site.transfer.planning import import_key
from assistant_site.transfer.readers.shape import Note, Skipped
from assistant_site.transfer.report import Stage
from assistant_site.transfer.storing.examples import memory_example
from assistant_site.transfer.storing.job import ImportJob
from assistant_site.transfer.storing.known_notes import known_notes
from memory_app.actions.importing import Fate, Imported, import_memories
from memory_app.models import MAX_TEXT_LENGTH, Kind

_MOST_AT_ONCE = 500
_MOST_CHARACTERS_AT_ONCE = 200_000


def store(job: ImportJob, notes: list[Note]) -> None:
    too_long = _("It is longer than %(count)d characters.") % {"count": MAX_TEXT_LENGTH}
    job.report.skipped += [Skipped(n.where, too_long) for n in notes if not _fits(n)]
    fitting = list(filter(_fits, notes))
    distinct = _told_apart(fitting)
    job.report.unchanged["memories"] += len(fitting) - len(distinct)
    known, done = known_notes(job.user, distinct), 0
    for some in _in_portions(distinct):
        job.progress(Stage.MEMORIES, done, len(distinct))
        items = [_as_memory(note, known.get(note.identity)) for note in some]
        with job.taking_turns():
            tally = import_memories(user=job.user, items=items, dry_run=job.dry_run)
        job.report.count(
            "memories", added=tally.added, updated=tally.updated, unchanged=tally.unchanged
        )
        for note, item in zip(some, items, strict=True):
            _describe(job, note, tally.fates[item.key])
        done += len(some)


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
    """Each once. Two folders of one name may hold different notes at the same path."""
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


def _as_memory(note: Note, memory_id: int | None) -> Imported:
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
