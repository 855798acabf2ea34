"""Select a person's memories: all of them, those in recall, or those that filters leave."""

from dataclasses import dataclass

from django.db.models import Q, QuerySet

from assistant_site.core.models import User
from assistant_site.core.text.clipping import one_line
from assistant_site.core.text.folding import fold
from memory_app.models import ACTIVE, Memory
from memory_app.outline import TAG


@dataclass(frozen=True)
class Filters:
    """What narrows a search. A project includes the memories that have no project."""

    category: str = ""
    project: str = ""
    tag: str = ""
    kind: str = ""

    def condition(self, user: User) -> Q:
        exact = {"category": self.category, "kind": self.kind}
        condition = Q(**{name: one_line(value) for name, value in exact.items() if value})
        if self.tag:
            tag = one_line(self.tag).lower().lstrip("@#")
            written = Q(mentions__contains=f"\n{TAG}{tag}\n")
            nested = Q(mentions__contains=f"\n{TAG}{tag}/")
            condition &= Q(tags__has=one_line(self.tag)) | written | nested
        if self.project:
            condition &= Q(project__in=["", project_named(user, self.project)])
        return condition


NO_FILTERS = Filters()


def visible_memories(user: User) -> QuerySet[Memory]:
    return Memory.objects.filter(owner=user)


def active_memories(user: User) -> QuerySet[Memory]:
    """Return the memories in recall: those neither archived, superseded nor promoted."""
    return visible_memories(user).filter(ACTIVE)


def projects(user: User) -> list[str]:
    named = visible_memories(user).filter(project__gt="").values_list("project", flat=True)
    return sorted(named.distinct(), key=fold)


def project_named(user: User, name: str) -> str:
    """Return the name as this person spells it already, so "garden" is not a second "Garden"."""
    name = one_line(name)
    if not name or visible_memories(user).filter(project=name).exists():
        return name
    return next((known for known in projects(user) if fold(known) == fold(name)), name)
