"""Switches, and the derived data behind search."""

from django.conf import settings
from django.utils.translation import gettext

from assistant_site.core import llm
from assistant_site.core.errors import Refused
from assistant_site.core.history import Outcome, exclusive
from assistant_site.core.models import User
from memory_app.meaning import model
from memory_app.models import Options, Vector
from memory_app.models.rebuilding import rebuild
from memory_app.queries.rows import active_memories, options_of, unembedded_memories

_EMBEDDED_AT_ONCE = 100


def set_options(
    *, user: User, by_meaning: bool | None = None, model_host: str | None = None
) -> Outcome[Options]:
    """Switch search by meaning, or name the host that episodes may be sent to ("" for none)."""
    if by_meaning and not model.is_installed():
        raise Refused(gettext("Search by meaning needs the “semantic” extra to be installed."))
    served = settings.LANGUAGE_MODEL
    if model_host and not (served and llm.destination(served).host == model_host):
        raise Refused(gettext("The language model is no longer at that host. Nothing changed."))
    with exclusive():
        options = options_of(user)
        if by_meaning is not None:
            options.by_meaning, options.embed_after, options.embedding_error = by_meaning, None, ""
        if model_host is not None:
            options.model_host, options.consolidation_error = model_host, ""
        options.save()
        if not options.by_meaning:
            Vector.objects.filter(owner=user).delete()
    return Outcome(options, gettext("Saved your settings"))


def rebuild_index(*, user: User) -> int:
    """Make a person's index anew, and return how many memories it holds."""
    return rebuild(user.pk)


def embed_some(*, user: User) -> int:
    """Give vectors to the newest memories that lack one, and return how many it read.

    Fetches the model if need be, and raises `meaning.model.Unavailable` if it cannot.
    """
    embedder = model.fetch()
    batch = list(unembedded_memories(user).order_by("-pk")[:_EMBEDDED_AT_ONCE])
    directions = {memory.searchable: embedder.embed(memory.searchable) for memory in batch}
    with exclusive():
        # Read again: a memory edited in the meantime must not get its old text's vector.
        current = active_memories(user).filter(pk__in=[memory.pk for memory in batch])
        Vector.objects.filter(memory__in=current).delete()
        Vector.objects.bulk_create(
            Vector(memory=m, owner=user, model=model.identity(), direction=directions[m.searchable])
            for m in current
            if m.searchable in directions
        )
    return len(batch)
