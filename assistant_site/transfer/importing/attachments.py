"""Bring in a vault's pictures and other files, each held by the notes that mention it.

Those that no note mentions are held by a note of their own, so that they go out again too.
"""

import mimetypes
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from django.core.files.base import ContentFile
from django.utils.translation import gettext as _

from assistant_site.core.files import store
from assistant_site.core.files.holding import MOST_FILES
from assistant_site.core.files.kinds import safe_name
from assistant_site.core.models.files import fingerprint
from assistant_site.core.text import markup
from assistant_site.core.transactions import exclusive
from assistant_site.transfer.formats.archives import DAMAGE
from assistant_site.transfer.formats.entries import Attachment, Note, Skipped, Unreadable
from assistant_site.transfer.formats.own_export import VAULT_NAME
from assistant_site.transfer.importing.job import ImportJob
from assistant_site.transfer.importing.sources import SourceFile, cannot_read
from memory_app.models import LONGEST_PATH, MAX_TEXT_LENGTH, MemoryFile
from memory_app.outline import name_key, nearest_file
from memory_app.queries import own_memories

_MEDIA = ("image/", "audio/", "video/", "application/pdf")
_DOCUMENTS = {
    *(".canvas", ".base", ".excalidraw", ".webp", ".avif", ".heic", ".m4a", ".flac", ".ogg"),
    *(".doc", ".docx", ".xls", ".xlsx", ".pptx", ".odt", ".ods", ".rtf", ".epub"),
}


class Attachments:
    """Sorts the files beside some notes into attachments and files to be read."""

    def __init__(self, notes: Sequence[Note], files: Sequence[SourceFile]) -> None:
        self._vaults = {note.vault for note in notes} - {""}
        self._taken: dict[str, Attachment] = {}
        named = defaultdict(list)
        for file in files:
            vault = "" if file.is_alone else file.path.parts[0]
            named[vault, name_key(file.path.name)].append(str(file.path))
        self._of_note = [_mentioned(note, named) if files else [] for note in notes]
        self._mentioned = {path for paths in self._of_note for path in paths}

    def includes(self, file: SourceFile) -> bool:
        """Return True if a note mentions the file, or it is a picture or document in a vault."""
        media_type = mimetypes.guess_type(file.path.name)[0] or ""
        is_for_people = media_type.startswith(_MEDIA) or file.path.suffix.lower() in _DOCUMENTS
        is_in_a_vault = not file.is_alone and file.path.parts[0] in self._vaults
        return str(file.path) in self._mentioned or (is_for_people and is_in_a_vault)

    def take(self, file: SourceFile) -> None:
        """Read a file through once, or raise Unreadable."""
        if not 0 < file.size <= store.LARGEST_BYTES:
            words = _("It is empty, or larger than %(most)d MB.")
            raise Unreadable(words % {"most": store.LARGEST_MEGABYTES})
        with file.open() as stream:
            digest = store.digest_of(stream)
        path = str(file.path)
        self._taken[path] = Attachment(path, safe_name(file.path.name), digest, file.open)

    def hand_out(self, notes: list[Note]) -> list[Attachment]:
        """Give the notes their files, in place. Return the files that are left over."""
        left = dict(self._taken)
        for position, paths in enumerate(self._of_note):
            files = [self._taken[path] for path in paths if path in self._taken][:MOST_FILES]
            notes[position] = replace(notes[position], files=tuple(files))
            for file in files:
                left.pop(file.path, None)
        return list(left.values())


def notes_to_hold(job: ImportJob, files: Sequence[Attachment]) -> list[Note]:
    """Return new notes for those of the left-over files that the person has not had yet."""
    if not files:
        return []
    rows = MemoryFile.objects.filter(memory__owner=job.user)
    held = {fingerprint(digest, name) for digest, name in rows.values_list("digest", "name")}
    own = set(own_memories(job.user).values_list("pk", flat=True))
    removed = job.local_changes.removed_files(MemoryFile)
    held |= {mark for holder, mark in removed if holder in own}
    by_vault = defaultdict(list)
    for file in files:
        if fingerprint(file.digest, file.name) in held:
            job.report.unchanged["memory_files"] += 1
        else:
            by_vault[file.path.partition("/")[0]].append(file)
    return [
        _note_to_hold(vault, new[start : start + MOST_FILES])
        for vault, new in by_vault.items()
        for start in range(0, len(new), MOST_FILES)
    ]


def store_attachments(job: ImportJob, memory_id: int | None, files: Sequence[Attachment]) -> None:
    """Give a memory the files that it lacks. In a dry run, a new memory has no id."""
    rows = list(MemoryFile.objects.filter(memory=memory_id)) if memory_id else []
    removed = job.local_changes.removed_files(MemoryFile) if files else set()
    for file in files:
        is_in_a_vault = "/" in file.path and not file.path.startswith(f"{VAULT_NAME}/")
        path = file.path if is_in_a_vault and len(file.path) <= LONGEST_PATH else ""
        twins = [row for row in rows if (row.digest, row.name) == (file.digest, file.name)]
        twin = next((row for row in twins if row.path == path), twins[0] if twins else None)
        if twin:
            rows.remove(twin)
        elif (memory_id, fingerprint(file.digest, file.name)) in removed:
            sentence = _("“%(name)s” was deleted here, and stays deleted.")
            job.remark(file.path, sentence, name=file.name)
            continue
        try:
            if not job.dry_run and not (twin and path in ("", twin.path)):
                with job.taking_turns():
                    _store(job, twin or MemoryFile(memory_id=memory_id), file, path)
        except DAMAGE as error:
            job.report.skipped.append(Skipped(file.path, cannot_read(error)))
        else:
            job.report.count("memory_files", added=int(not twin), unchanged=int(bool(twin)))


def _store(job: ImportJob, row: MemoryFile, file: Attachment, path: str) -> None:
    """Save a file at its place in the vault. An earlier one there is kept, without a place."""
    with file.open() as stream:
        content = ContentFile(stream.read(store.LARGEST_BYTES), file.name)
    with store.received(content) as arrival, exclusive():
        for name, value in {**arrival.keep(), "path": path, "added_by": job.user}.items():
            setattr(row, name, value)
        if path:
            there = MemoryFile.objects.filter(memory__owner=job.user, path=path)
            there.exclude(digest=row.digest).update(path="")
        row.save()


def _mentioned(note: Note, named: dict[tuple[str, str], list[str]]) -> list[str]:
    """Return the paths of the files that a note links to, shows or lists."""
    if len(note.text) > MAX_TEXT_LENGTH or not (note.file_names or "[" in note.text):
        return []
    links = (reference.target for reference in markup.references(markup.parse(note.text)))
    found = (
        nearest_file(target, note.where, named.get((note.vault, _name(target)), ()))
        for target in (*note.file_names, *links)
    )
    return list(dict.fromkeys(filter(None, found)))


def _name(target: str) -> str:
    return name_key(target.rpartition("/")[2])


def _note_to_hold(vault: str, files: list[Attachment]) -> Note:
    title = _("Other files of %(vault)s") % {"vault": vault}
    text = f"{title}\n\n{_('No note mentions these files, so they are kept here.')}"
    identity = f"{files[0].path}\n{files[0].digest}"
    return Note(
        where=vault,
        identity=identity,
        text=text,
        source=vault,
        path=f"{vault}/",
        files=tuple(files),
    )
