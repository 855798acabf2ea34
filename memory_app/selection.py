"""Select the memories that a person may see: all, those in recall, or those that filters leave."""

from collections import defaultdict
from dataclasses import dataclass

from django.db.models import Q, QuerySet

from assistant_site.core.models import User
from assistant_site.core.snapshot import read_once
from assistant_site.core.text.clipping import one_line
from assistant_site.core.text.folding import fold
from memory_app.models import ACTIVE, Memory
from memory_app.outline import TAG
from tasks_app.sharing import lists_by_id, shares


@dataclass(frozen=True)
class Filters:
    """What narrows a search. A project includes the memories that have no project."""

    category: str = ""
    project: str = ""
    tag: str = ""
    kind: str = ""
    list_id: int | None = None
    folder: str = ""

    def condition(self, user: User) -> Q:
        exact = {"category": self.category, "kind": self.kind}
        condition = Q(**{name: one_line(value) for name, value in exact.items() if value})
        if self.tag:
            tag = one_line(self.tag).lower().lstrip("@#")
            written = Q(mentions__contains=f"\n{TAG}{tag}\n")
            nested = Q(mentions__contains=f"\n{TAG}{tag}/")
            condition &= Q(tags__has=one_line(self.tag)) | written | nested
        if self.list_id:
            condition &= Q(task_list=self.list_id)
        if self.folder:  # Only its writer knows where a note lies.
            condition &= Q(owner=user, path__startswith=f"{self.folder}/")
        if self.project:
            condition &= Q(project__in=["", project_named(user, self.project)])
        return condition


NO_FILTERS = Filters()


def visible_memories(user: User) -> QuerySet[Memory]:
    return Memory.objects.filter(Q(owner=user) | _shared_with(user))


def own_memories(user: User) -> QuerySet[Memory]:
    return Memory.objects.filter(owner=user)


def notes_of_others(user: User) -> QuerySet[Memory]:
    return Memory.objects.filter(_shared_with(user)).exclude(owner=user)


def active_memories(user: User) -> QuerySet[Memory]:
    """Return the memories in recall: those neither archived, superseded nor promoted."""
    return visible_memories(user).filter(ACTIVE)


def projects(user: User) -> list[str]:
    own, shared = (  # Asked apart, each has an index.
        memories.values_list("project", flat=True)
        for memories in (
            own_memories(user).filter(project__gt="").distinct(),
            notes_of_others(user),
        )
    )
    return sorted({*own, *shared} - {""}, key=fold)


def project_named(user: User, name: str) -> str:
    """Return the name as this person spells it already, so "garden" is not a second "Garden"."""
    name = one_line(name)
    if not name or visible_memories(user).filter(project=name).exists():
        return name
    return next((known for known in projects(user) if fold(known) == fold(name)), name)


@read_once
def _shared_with(user: User) -> Q:
    """Match the notes on this person's lists, less those whose writers have left the list."""
    lists, members = lists_by_id(user), defaultdict(list)
    for list_id, member_id in shares():
        if list_id in lists:
            members[list_id].append(member_id)
    on_lists = (Q(task_list=pk, owner__in=[lists[pk].owner_id, *members[pk]]) for pk in members)
    return Q(Q(pk__in=[]), *on_lists, _connector=Q.OR)
