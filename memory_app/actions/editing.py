"""Add, change and put away single memories. Each of these is in the history and can be undone."""

from collections.abc import Sequence
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from assistant_site.core.errors import Refused, Stale
from assistant_site.core.history import Outcome, recording
from assistant_site.core.models import User
from assistant_site.core.queries import find
from memory_app.actions.dates import pass_on_answers
from memory_app.files import memory_files
from memory_app.models import Category, Kind, Memory
from memory_app.selection import project_named, visible_memories

EDITABLE = ("text", "kind", "category", "project", "tags", "source")


def add_memory(
    *,
    user: User,
    text: str,
    kind: str = Kind.NOTE,
    category: str = Category.FACT,
    project: str = "",
    tags: Sequence[str] = (),
    source: str = "",
    from_mail: bool = False,
    suggested: bool = False,
) -> Outcome[Memory]:
    with recording(user) as log:
        now = timezone.now()
        memory = Memory(
            owner=user,
            text=text,
            kind=kind,
            category=category,
            project=project_named(user, project),
            tags=list(tags),
            source=source,
            from_mail=from_mail,
            suggested=suggested,
            created_at=now,
            updated_at=now,
        )
        memory.full_clean(validate_constraints=False)
        log.save(memory)
        words = _("Jotted “%(text)s”") if memory.is_episode else _("Remembered “%(text)s”")
        log.say(words, text=str(memory))
    return log.outcome(memory)


def edit_memory(*, user: User, memory_id: int, **changes: Any) -> Outcome[Memory]:
    """Change any of the EDITABLE fields. Only a real change makes the memory recent again."""
    unknown = changes.keys() - set(EDITABLE)
    if unknown:
        raise TypeError(f"A memory has no editable field {', '.join(sorted(unknown))}")
    with recording(user) as log:
        memory = find(visible_memories(user), memory_id)
        before = [getattr(memory, name) for name in EDITABLE]
        if "project" in changes:
            changes["project"] = project_named(user, changes["project"])
        for name, value in changes.items():
            setattr(memory, name, value)
        memory.full_clean(exclude=["replaced_by"], validate_constraints=False)
        if before != [getattr(memory, name) for name in EDITABLE]:
            memory.updated_at = timezone.now()
            log.save(memory)
        log.say(_("Saved “%(text)s”"), text=str(memory))
    return log.outcome(memory)


def supersede_note(*, user: User, old_id: int, new_id: int) -> Outcome[Memory]:
    """Take the old memory out of recall. The new note links to it, and is given its files."""
    with recording(user) as log:
        old, new = (find(visible_memories(user), pk) for pk in (old_id, new_id))
        if old.replaced_by_id or not new.is_active:
            raise Stale
        if old == new or new.is_episode:
            raise Refused(gettext("Only another note can supersede a memory."))
        old.replaced_by = new
        old.check_successor()
        log.save(old)
        pass_on(user=user, giver=old, heir=new)
        log.say(_("Replaced “%(old)s” with “%(new)s”"), old=str(old), new=str(new))
    return log.outcome(new)


def pass_on(*, user: User, giver: Memory, heir: Memory) -> None:
    """Give a successor a note's answers to dates, and its files unless that would share them."""
    if heir.task_list_id in {None, giver.task_list_id}:
        memory_files.pass_on(user=user, giver=giver, heir=heir)
    pass_on_answers(user=user, giver=giver, heir=heir)


def revise_note(*, user: User, old_id: int, text: str, category: str = "") -> Outcome[Memory]:
    """Write the note that supersedes an old one. It has the same writer, list, project and tags."""
    with recording(user) as log:
        old = find(visible_memories(user), old_id)
        now = timezone.now()
        kept = ("owner_id", "task_list_id", "project", "tags", "from_mail")
        new = Memory(
            text=text,
            category=category or old.category,
            created_at=now,
            updated_at=now,
            **{name: getattr(old, name) for name in kept},
        )
        new.full_clean(validate_constraints=False)
        log.save(new)
        supersede_note(user=user, old_id=old_id, new_id=new.pk)
        log.say(_("Replaced “%(old)s” with “%(new)s”"), old=str(old), new=str(new))
    return log.outcome(new)


def promote_episode(*, user: User, memory_id: int) -> Outcome[Memory]:
    """Make an episode a note as it stands, whatever its score."""
    with recording(user) as log:
        episode = find(visible_memories(user), memory_id)
        if not episode.is_episode or episode.replaced_by_id:
            raise Stale
        note = edit_memory(user=user, memory_id=memory_id, kind=Kind.NOTE).subject
        log.say(_("Kept “%(text)s” as a note"), text=str(note))
    return log.outcome(note)


def archive_memory(*, user: User, memory_id: int) -> Outcome[Memory]:
    with recording(user) as log:
        memory = find(visible_memories(user), memory_id)
        if memory.archived:
            raise Stale
        memory.archived = True
        log.save(memory)
        log.say(_("Archived “%(text)s”"), text=str(memory))
    return log.outcome(memory)


def restore_memory(*, user: User, memory_id: int) -> Outcome[Memory]:
    """Put an archived, superseded or promoted memory back in recall."""
    with recording(user) as log:
        memory = find(visible_memories(user), memory_id)
        if memory.is_active:
            raise Stale
        memory.archived, memory.replaced_by = False, None
        log.save(memory)
        log.say(_("Restored “%(text)s”"), text=str(memory))
    return log.outcome(memory)


def delete_memory(*, user: User, memory_id: int) -> Outcome[None]:
    """Delete a memory. If it was the last of a chain, what it replaced returns to recall."""
    with recording(user) as log:
        memory = find(visible_memories(user), memory_id)
        if memory.owner_id != user.pk:
            raise Refused(gettext("Only its writer can delete a note. You can archive it."))
        if memory.replaced_by_id is None and memory.replaces.filter(archived=False).exists():
            log.say(_("Deleted “%(text)s”. What it replaced is back in recall"), text=str(memory))
        else:
            log.say(_("Deleted “%(text)s”"), text=str(memory))
        log.delete([memory])
    return log.outcome(None)
