"""Every kind of offer, and the offers that wait for one person's answer."""

from django.db.models import Exists, OuterRef, Q

from assistant_site.core.errors import Stale
from assistant_site.core.models import User
from assistant_site.core.queries import find
from mail_app.models import Offer
from mail_app.offers.base import OfferKind
from mail_app.offers.bills import MissingBill, NewSeries, Paid, PaidWithoutTask, SeriesBill
from mail_app.offers.requests import FurtherRequest
from mail_app.offers.task_changes import Drop, Move, Replied
from mail_app.queries import visible_offers
from series_app.models import Occurrence
from tasks_app.models import UNCLOSED

_OF_TASKS: tuple[type[OfferKind], ...] = (Move, Drop, Replied, FurtherRequest)
_OF_BILLS: tuple[type[OfferKind], ...] = (Paid, PaidWithoutTask, SeriesBill, NewSeries, MissingBill)
KINDS = {kind.name: kind for kind in (*_OF_TASKS, *_OF_BILLS)}


def standing_offers(user: User, **chosen: object) -> list[OfferKind]:
    """Return the unanswered offers that still apply, oldest first. `chosen` filters them."""
    if not Offer.objects.filter(owner=user, state=Offer.State.WAITING).exists():
        return []  # As on most days, when the query below would only slow Today.
    answered = Occurrence.objects.filter(series=OuterRef("series"), due_on=OuterRef("due_on"))
    waiting = visible_offers(user).filter(
        ~Exists(answered.exclude(task__status__in=UNCLOSED)),
        Q(task=None) | Q(task__status__in=UNCLOSED),
        state=Offer.State.WAITING,
        kind__in=KINDS,
        **chosen,
    )
    offers = (KINDS[offer.kind](offer) for offer in waiting)
    return [offer for offer in offers if offer.applies]


def standing_offer(user: User, offer_id: int) -> OfferKind:
    """Return one offer. Raise Stale if it was answered or no longer applies."""
    found = standing_offers(user, pk=find(visible_offers(user), offer_id).pk)
    if not found:
        raise Stale
    return found[0]
