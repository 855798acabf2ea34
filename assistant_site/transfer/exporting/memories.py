"""Memories as a zip of Markdown files with front matter, which Obsidian opens as a vault."""

import re
import zipfile
from typing import IO

from assistant_site.core.models import User
from assistant_site.transfer.readers.own_export import VAULT_NAME
from memory_app.models import Memory
from memory_app.queries.rows import visible_memories

_WORD = re.compile(r"[^\W_]+")
# An import adds a file's name to its text, unless the text plainly begins with it.
_OPENING = re.compile(r"[\W_]{0,4}(?:[^\W_]+[\W_]{0,2})*")
_LONGEST_TITLE = 50


def write(user: User, file: IO[bytes]) -> dict[str, int]:
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        add_to(archive, user)
        return {"memories": len(archive.filelist)}


def add_to(archive: zipfile.ZipFile, user: User) -> None:
    for memory in visible_memories(user).order_by("pk").iterator(200):
        archive.writestr(_path(memory), _markdown(memory))


def _path(memory: Memory) -> str:
    """Only letters and digits come from the text, so a name is safe on any system."""
    opening = _OPENING.findall(memory.text[:_LONGEST_TITLE])[0]
    name = " ".join([*_WORD.findall(opening), f"({memory.pk}).md"])
    folder = "" if memory.is_active else "Archive/"
    return f"{VAULT_NAME}/{folder}{name}"


def _markdown(memory: Memory) -> str:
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
    }
    said = {key: value for key, value in about.items() if value}
    return f"---\n{yaml.safe_dump(said, allow_unicode=True, sort_keys=False)}---\n{memory.text}\n"
