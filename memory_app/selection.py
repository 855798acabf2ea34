"""Which memories a person has, and how they are narrowed."""

from dataclasses import dataclass

from django.db.models import Q, QuerySet

from assistant_site.core.models import User
from assistant_site.core.text.clipping import one_line
from assistant_site.core.text.folding import fold
from memory_app.models import ACTIVE, Memory, Options
from memory_app.search import meaning


@dataclass(frozen=True)
class Filters:
    """What narrows a search. A project brings the global memories with it."""

    category: str = ""
    project: str = ""
    tag: str = ""
    kind: str = ""

    def condition(self, user: User) -> Q:
        exact = {"category": self.category, "kind": self.kind, "tags__has": self.tag}
        condition = Q(**{name: one_line(value) for name, value in exact.items() if value})
        if self.project:
            condition &= Q(project__in=["", project_named(user, self.project)])
        return condition


NO_FILTERS = Filters()


def visible_memories(user: User) -> QuerySet[Memory]:
    return Memory.objects.filter(owner=user)


def active_memories(user: User) -> QuerySet[Memory]:
    """Those in recall: neither archived, superseded nor promoted."""
    return visible_memories(user).filter(ACTIVE)


def put_away_memories(user: User, words: str = "") -> QuerySet[Memory]:
    """Those out of recall, and so out of the index, that hold `words` as written."""
    memories = visible_memories(user).exclude(ACTIVE).order_by("-updated_at", "pk")
    return memories.filter(containing(words))


def containing(words: str) -> Q:
    """Text that holds each word. SQLite ignores case in ASCII only, hence the spellings."""
    condition = Q()
    for word in one_line(words[:200]).split():
        spellings = sorted({word, word.lower(), word.capitalize()})
        condition &= Q(*(("text__icontains", text) for text in spellings), _connector=Q.OR)
    return condition


def unembedded_memories(user: User) -> QuerySet[Memory]:
    return active_memories(user).exclude(vector__model=meaning.identity())


def options_of(user: User) -> Options:
    return Options.objects.filter(owner=user).first() or Options(owner=user)


def projects(user: User) -> list[str]:
    named = visible_memories(user).filter(project__gt="").values_list("project", flat=True)
    return sorted(named.distinct(), key=fold)


def project_named(user: User, name: str) -> str:
    """The name as this person already spells it, so that "garden" is not a second "Garden"."""
    name = one_line(name)
    if not name or visible_memories(user).filter(project=name).exists():
        return name
    return next((known for known in projects(user) if fold(known) == fold(name)), name)


def predecessors(memory: Memory) -> list[Memory]:
    """The notes that this one superseded and the episodes it was made from, nearest first."""
    found: list[Memory] = []
    level = [memory]
    while level := list(Memory.objects.filter(replaced_by__in=level).order_by("-created_at")):
        found += level
    return found
