"""The worker's jobs for memory. Each `x_is_due` is cheap to poll, and each `x` does one piece."""

import logging
from datetime import timedelta

from django.db.models import Exists, OuterRef
from django.utils import timezone

from assistant_site.core.errors import Refused
from assistant_site.core.jobs import claim, due
from assistant_site.core.models import User
from assistant_site.core.queries import household
from assistant_site.core.text import analyser
from memory_app import actions, queries
from memory_app.models import Options
from memory_app.search import meaning
from memory_app.search.models import Index, Vector

logger = logging.getLogger(__name__)

ENOUGH_EPISODES = 5
CONSOLIDATION_LEASE = timedelta(minutes=30)
MOST_WAITING_PROPOSALS = 30  # More would be nagging, and a model's time spent for nobody.
EMBEDDING_LEASE = timedelta(minutes=15)  # Also the wait after a failure.


def reindex_is_due() -> bool:
    return _owner_to_reindex() is not None


def reindex() -> None:
    """Rebuild an index that another version of the analyser made."""
    user = _owner_to_reindex()
    if user:
        actions.rebuild_index(user=user)


def consolidate_is_due() -> bool:
    return _owner_to_consolidate() is not None


def consolidate() -> None:
    """Propose notes for one person who has asked for them, or has enough episodes."""
    user = _owner_to_consolidate()
    if user is None:
        return
    Options.objects.get_or_create(owner=user)
    if not claim(Options.objects.filter(owner=user), "consolidate_after", CONSOLIDATION_LEASE):
        return
    try:
        actions.consolidate(user=user)
    except Refused:  # The reason may quote a memory, so only its owner sees it.
        logger.warning("The language model failed to propose notes for member %d.", user.pk)


def embed_is_due() -> bool:
    return _owner_to_embed() is not None


def embed() -> None:
    """Give vectors to some of one person's memories."""
    user = _owner_to_embed()
    if user is None:
        return
    options = Options.objects.filter(owner=user, by_meaning=True)
    if not claim(options, "embed_after", EMBEDDING_LEASE):
        return
    try:
        actions.embed_some(user=user)
    except meaning.Unavailable as error:
        logger.warning("Search by meaning is unavailable. %s", error)
        options.update(embedding_error=str(error))
    else:
        options.update(embedding_error="", embed_after=timezone.now())


def _owner_to_reindex() -> User | None:
    index = Index.objects.exclude(analyser_version=analyser.VERSION).first()
    return index.owner if index else None


def _owner_to_consolidate() -> User | None:
    requested = Options.objects.filter(owner=OuterRef("pk"), consolidation_requested=True)
    # Someone with no options yet is due too.
    not_due = Options.objects.filter(consolidate_after__gt=timezone.now())
    people = household().exclude(pk__in=not_due.values("owner"))
    return people.filter(Exists(requested)).first() or next(
        filter(_has_enough_episodes, people), None
    )


def _has_enough_episodes(user: User) -> bool:
    return (
        len(queries.eligible_episodes(user, ENOUGH_EPISODES)) == ENOUGH_EPISODES
        and queries.waiting_proposals(user).count() < MOST_WAITING_PROPOSALS
    )


def _owner_to_embed() -> User | None:
    if not meaning.is_installed():
        return None
    wanting = due(Options.objects.filter(by_meaning=True), "embed_after").values("owner")
    for index in Index.objects.filter(owner__in=wanting, owner__is_active=True):
        vectors = Vector.objects.filter(owner=index.owner_id, model=meaning.model_digest())
        if vectors.count() < index.memories:
            return index.owner
    return None
