"""Choose which of the owner's lessons a language model is shown."""

from collections.abc import Hashable, Iterable, Set
from dataclasses import dataclass
from datetime import datetime

MAX_LESSONS = 40


@dataclass(frozen=True)
class Taught:
    """A correction. `change` says in English what the owner changed."""

    id: int
    made_at: datetime
    sender: str
    group: Hashable = None
    subject: str = ""
    account: str = ""
    folder: str = ""
    change: str = ""
    is_undone: bool = False


def choose_lessons(
    lessons: Iterable[Taught], *, senders: Set[str], groups: Set[Hashable]
) -> list[Taught]:
    """Those that share a sender or a group with the batch, then the rest; newest first in each."""

    def worth(lesson: Taught) -> tuple[bool, datetime, int]:
        shares_group = lesson.group is not None and lesson.group in groups
        return lesson.sender in senders or shares_group, lesson.made_at, lesson.id

    standing = (lesson for lesson in lessons if not lesson.is_undone)
    return sorted(standing, key=worth, reverse=True)[:MAX_LESSONS]
