"""Write a person's memories as a vault of Markdown files.

A note that came from a vault goes back to its place there, as the bytes that came for as long as
they still say what the note says. Every other memory goes into the folder VAULT_NAME.
"""

import base64
import posixpath
import re
import zipfile
from contextlib import suppress
from pathlib import PurePosixPath

from assistant_site.core.files import store
from assistant_site.core.files.kinds import safe_name
from assistant_site.core.models import DateOrder, User
from assistant_site.core.text.folding import fold
from assistant_site.transfer.formats import markdown
from assistant_site.transfer.formats.document import Document
from assistant_site.transfer.formats.encodings import decode
from assistant_site.transfer.formats.entries import DateHabits, Note, Unreadable
from assistant_site.transfer.formats.own_export import VAULT_MARK, VAULT_NAME, folder_of
from assistant_site.transfer.importing.memories import as_imported
from memory_app.models import Memory, MemoryFile
from memory_app.outline import LINK, file_title, mentioned, name_key
from memory_app.queries import own_memories

_WORD = re.compile(r"[^\W_]+")
_LONGEST_TITLE = 50


class VaultWriter:
    """Adds memories to a zip. In the whole export they go in one folder, without their files."""

    def __init__(self, archive: zipfile.ZipFile, user: User, *, is_alone: bool) -> None:
        self._archive, self._is_alone = archive, is_alone
        self._memories = own_memories(user)
        self._habits = DateHabits(user.zone, user.today(), user.date_order == DateOrder.DAY_FIRST)
        self._written: dict[str, str] = {}  # What each place holds, as systems that ignore case do.
        linking = self._memories.filter(mentions__contains=f"\n{LINK}")
        self._linked = {
            posixpath.basename(target)
            for lines in linking.values_list("mentions", flat=True)
            for target in mentioned(lines, LINK)
        }

    def write(self) -> int:
        """Write every memory, and return how many there are."""
        if self._is_alone:
            self._archive.comment = VAULT_MARK
        memories = self._memories.select_related("original").prefetch_related("files")
        for memory in memories.order_by("pk").iterator(200):
            files = [self._add_file(file) for file in memory.files.all() if self._is_alone]
            only_holds_files = memory.path.endswith("/") and memory.updated_at == memory.created_at
            if not only_holds_files:
                place = self._claim(self._place(memory), str(memory.pk))
                content = self._as_it_came(memory, place)
                if content is None:
                    content = _with_front_matter(memory, files)
                self._archive.writestr(place, content)
        return self._memories.count()

    def _place(self, memory: Memory) -> str:
        """Return a memory's path. One that others link to is named by its title alone."""
        place = _inside(memory.path)
        if "/" in place and not memory.path.endswith("/"):
            return place if self._is_alone else f"{VAULT_NAME}/{place}"
        if file_title(place):
            name = place
        elif name_key(memory.title) in self._linked:
            name = safe_name(f"{memory.title}.md")
        else:
            name = " ".join([*_WORD.findall(memory.title[:_LONGEST_TITLE]), f"({memory.pk}).md"])
        return f"{VAULT_NAME}/{'' if memory.is_active else 'Archive/'}{name}"

    def _claim(self, place: str, content_id: str) -> str:
        """Return the place or, if something else has it, one in a folder beside it."""
        if self._written.setdefault(place.casefold(), content_id) == content_id:
            return place
        folder, name = posixpath.split(place)
        return self._claim(f"{folder}/{folder_of(content_id)}/{name}", content_id)

    def _add_file(self, file: MemoryFile) -> str:
        taken = len(self._written)
        place = self._claim(_inside(file.path) or f"{VAULT_NAME}/Files/{file.name}", file.digest)
        if len(self._written) > taken:  # Or another note has brought it already.
            with suppress(FileNotFoundError):  # It was erased meanwhile, or is lost.
                self._archive.write(store.path_of(file.digest), place, zipfile.ZIP_STORED)
        return place

    def _as_it_came(self, memory: Memory, place: str) -> bytes | None:
        """Return the imported file, edited if need be, or None if it cannot say the note."""
        if not hasattr(memory, "original"):
            return None
        with suppress(Unreadable, ValueError):  # An export that was changed by hand may be junk.
            content = base64.b64decode(memory.original.content)
            note = self._read(content, place)
            if note and note.text != memory.text:
                edited = markdown.with_text(decode(content).text, note.text, memory.text)
                content = edited.replace("\n", "\r\n" if b"\r\n" in content else "\n").encode()
                note = self._read(content, place)
            if note and _says(note, memory):
                return content
        return None

    def _read(self, content: bytes, place: str) -> Note | None:
        document = Document(PurePosixPath(place), decode(content).text, is_alone=False)
        found = markdown.read(document, self._habits)
        return next((item for item in found if isinstance(item, Note)), None)


def _inside(path: str) -> str:
    """Return a stored path as one that cannot lead out of the folder in which it is unpacked."""
    parts = re.sub(r"^\w:", "", path).replace("\\", "/").split("/")
    return "/".join(part for part in parts if part.strip(". "))


def _says(note: Note, memory: Memory) -> bool:
    read = as_imported(note)
    alike = ("text", "kind", "category", "tags", "from_mail", "suggested")
    return (
        all(getattr(read, name) == getattr(memory, name) for name in alike)
        and read.archived != memory.is_active
        and fold(read.project) == fold(memory.project)
        and posixpath.basename(read.source) == posixpath.basename(memory.source)
    )


def _with_front_matter(memory: Memory, files: list[str]) -> bytes:
    import yaml

    about = {
        "kind": memory.kind,
        "category": memory.category,
        "project": memory.project,
        "tags": memory.tags,
        "source": memory.source,
        "archived": not memory.is_active,
        "from_mail": memory.from_mail,
        "suggested": memory.suggested,
        "created": memory.created_at.isoformat(),
        "updated": memory.updated_at.isoformat(),
        "files": files,
        "written_by": VAULT_NAME,
    }
    said = {key: value for key, value in about.items() if value}
    front_matter = yaml.safe_dump(said, allow_unicode=True, sort_keys=False)
    return f"---\n{front_matter}---\n{memory.text}\n".encode()
