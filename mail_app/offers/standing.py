"""Every kind of offer, and the offers that wait for one person's answer."""

from django.db.models import Q

from assistant_site.core.models import User
from mail_app.models import Offer
from mail_app.offers.base import OfferKind
from mail_app.offers.task_changes import Drop, Move
from mail_app.queries import visible_offers
from tasks_app.models import UNCLOSED

KINDS: dict[str, type[OfferKind]] = {kind.name: kind for kind in (Move, Drop)}


def standing_offers(user: User, **chosen: object) -> list[OfferKind]:
    """Return the unanswered offers that still apply, oldest first. `chosen` filters them."""
    waiting = visible_offers(user).filter(
        Q(task=None) | Q(task__status__in=UNCLOSED),
        state=Offer.State.WAITING,
        kind__in=KINDS,
        **chosen,
    )
    offers = (KINDS[offer.kind](offer) for offer in waiting)
    return [offer for offer in offers if offer.applies]
