"""Background work. Each `x_is_due` is cheap enough to poll, and each `x` does one piece."""

import logging
from datetime import timedelta

from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from assistant_site.core.errors import Refused
from assistant_site.core.models import User
from assistant_site.core.queries import household
from assistant_site.core.text import analyser
from memory_app import actions, queries
from memory_app.models import Options
from memory_app.search import meaning
from memory_app.search.models import Index, Vector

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
    if user := _owner_to_reindex():
        actions.rebuild_index(user=user)


def consolidate_is_due() -> bool:
    return _owner_to_consolidate() is not None


def consolidate() -> None:
    if not (user := _owner_to_consolidate()):
        return
    Options.objects.get_or_create(owner=user)
    lease = timezone.now() + CONSOLIDATION_LEASE
    if Options.objects.filter(~_resting(), owner=user).update(consolidating_until=lease):
        try:
            actions.consolidate(user=user)
        except Refused:  # The reason may quote a memory, so only its owner sees it.
            logger.warning("The language model failed to propose notes for member %d.", user.pk)


def embed_is_due() -> bool:
    return _owner_to_embed() is not None


def embed() -> None:
    if not (user := _owner_to_embed()):
        return
    options = Options.objects.filter(owner=user)
    if not options.filter(_free_to_embed()).update(embed_after=timezone.now() + EMBEDDING_LEASE):
        return
    try:
        actions.embed_some(user=user)
    except meaning.Unavailable as error:
        logger.warning("Search by meaning is unavailable. %s", error)
        options.update(embedding_error=str(error))
    else:
        options.update(embedding_error="", embed_after=None)


def _owner_to_reindex() -> User | None:
    index = Index.objects.exclude(analyser_version=analyser.VERSION).first()
    return index.owner if index else None


def _resting() -> Q:
    """Being consolidated now, or lately and not asked for again."""
    now = timezone.now()
    lately = Q(consolidated_at__gt=now - CONSOLIDATION_PAUSE, consolidation_requested=False)
    return lately | Q(consolidating_until__gt=now)


def _owner_to_consolidate() -> User | None:
    requested = Options.objects.filter(owner=OuterRef("pk"), consolidation_requested=True)
    people = household().exclude(pk__in=Options.objects.filter(_resting()).values("owner"))
    return people.filter(Exists(requested)).first() or next(filter(_has_enough, people), None)


def _has_enough(user: User) -> bool:
    return (
        len(queries.eligible_episodes(user, ENOUGH_EPISODES)) == ENOUGH_EPISODES
        and queries.waiting_proposals(user).count() < MOST_WAITING_PROPOSALS
    )


def _free_to_embed() -> Q:
    return Q(by_meaning=True) & ~Q(embed_after__gt=timezone.now())


def _owner_to_embed() -> User | None:
    if not meaning.is_installed():
        return None
    wanting = Options.objects.filter(_free_to_embed()).values("owner")
    for index in Index.objects.filter(owner__in=wanting, owner__is_active=True):
        vectors = Vector.objects.filter(owner=index.owner_id, model=meaning.identity())
        if vectors.count() < index.memories:
            return index.owner
    return None
