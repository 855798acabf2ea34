"""Every kind of offer, and the offers that wait for one person's answer."""

from django.db.models import Exists, OuterRef, Q

from assistant_site.core.errors import Stale
from assistant_site.core.models import User
from assistant_site.core.queries import find
from mail_app.models import Mail, Offer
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


def offers_as_rows(user: User) -> tuple[list[OfferKind], set[int]]:
    """Return an offer for each matter, and the ids of the mails whose own rows they replace."""
    # A mail's further requests take turns in one row.
    waiting = {(each.offer.mail_id, each.name): each for each in reversed(standing_offers(user))}
    offers = list(reversed(waiting.values()))
    stood_for = {each.offer.mail_id for each in offers if each.stands_for_mail}
    # "Tick it?" is all that there is to ask about a bill that has been paid.
    paid = {each.offer.task_id for each in offers if isinstance(each, Paid)} - {None}
    offers = [each for each in offers if isinstance(each, Paid) or each.offer.task_id not in paid]
    if paid:
        stood_for.update(
            Mail.objects.filter(owner=user, task__in=paid).values_list("pk", flat=True)
        )
    return offers, stood_for


def standing_offer(user: User, offer_id: int) -> OfferKind:
    """Return one offer. Raise Stale if it was answered or no longer applies."""
    found = standing_offers(user, pk=find(visible_offers(user), offer_id).pk)
    if not found:
        raise Stale
    return found[0]
