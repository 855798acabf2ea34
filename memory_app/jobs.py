"""The worker's jobs for memory. Each `x_is_due` is cheap to poll, and each `x` does one piece."""

import logging
from datetime import timedelta

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from assistant_site.core.errors import Refused
from assistant_site.core.jobs import claim
from assistant_site.core.models import User
from assistant_site.core.queries import household
from assistant_site.core.text import analyser
from memory_app import actions, queries
from memory_app.models import Options
from memory_app.search import meaning
from memory_app.search.model_files import Unavailable
from memory_app.search.models import Index

logger = logging.getLogger(__name__)

ENOUGH_EPISODES = 5
CONSOLIDATION_PAUSE = timedelta(minutes=10)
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
    options = Options.objects.filter(~_is_paused(), owner=user)
    if not _lease(options, "consolidating_until", CONSOLIDATION_LEASE):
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
    if not _lease(options, "embed_after", EMBEDDING_LEASE):
        return
    try:
        actions.embed_some(user=user)
    except Unavailable as error:
        logger.warning("Search by meaning is unavailable. %s", error)
        options.update(embedding_error=str(error))
    else:
        options.update(embedding_error="", embed_after=None)


def _lease(options: QuerySet[Options], column: str, lease: timedelta) -> bool:
    """Claim work that has just been found. Its column is empty unless a worker has tried it."""
    options.filter(**{column: None}).update(**{column: timezone.now()})
    return claim(options, column, lease)


def _owner_to_reindex() -> User | None:
    index = Index.objects.exclude(analyser_version=analyser.VERSION).first()
    return index.owner if index else None


def _owner_to_consolidate() -> User | None:
    requested = Options.objects.filter(owner=OuterRef("pk"), consolidation_requested=True)
    busy = Options.objects.filter(_is_paused() | Q(consolidating_until__gt=timezone.now()))
    people = household().exclude(pk__in=busy.values("owner"))
    asking = people.filter(Exists(requested)).first()
    return asking or next(filter(_has_enough_episodes, people), None)


def _is_paused() -> Q:
    """Match those who were consolidated lately and have not asked again."""
    lately = timezone.now() - CONSOLIDATION_PAUSE
    return Q(consolidated_at__gt=lately, consolidation_requested=False)


def _has_enough_episodes(user: User) -> bool:
    return (
        len(queries.eligible_episodes(user, ENOUGH_EPISODES)) == ENOUGH_EPISODES
        and queries.waiting_proposals(user).count() < MOST_WAITING_PROPOSALS
    )


def _owner_to_embed() -> User | None:
    if not meaning.is_installed():
        return None
    wanting = Options.objects.filter(by_meaning=True).exclude(embed_after__gt=timezone.now())
    return next(filter(meaning.has_work, household().filter(pk__in=wanting.values("owner"))), None)
