"""Switch the two things that memory does only when asked: search by meaning, and use a model."""

from django.conf import settings
from django.utils.translation import gettext

from assistant_site.core import llm
from assistant_site.core.errors import Refused
from assistant_site.core.history import Outcome
from assistant_site.core.models import User
from assistant_site.core.transactions import exclusive
from memory_app.models import Options
from memory_app.queries import options_of
from memory_app.search import meaning
from memory_app.search.models import Vector


def set_options(
    *, user: User, by_meaning: bool | None = None, model_host: str | None = None
) -> Outcome[Options]:
    """Switch search by meaning, or name the host that episodes may be sent to ("" for none)."""
    if by_meaning and not meaning.is_installed():
        raise Refused(gettext("Search by meaning needs the “semantic” extra to be installed."))
    served = settings.LANGUAGE_MODEL
    if model_host and not (served and llm.destination(served).host == model_host):
        raise Refused(gettext("The language model is no longer at that host. Nothing changed."))
    with exclusive():
        options = options_of(user)
        if by_meaning is not None:
            options.by_meaning, options.embedding_error = by_meaning, ""
            options.embed_after = None
        if model_host is not None:
            options.model_host, options.consolidation_error = model_host, ""
        options.save()
        if not options.by_meaning:
            Vector.objects.filter(owner=user).delete()
    return Outcome(options, gettext("Saved your settings"))
