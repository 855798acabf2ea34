"""Take or decline an offer."""

from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from assistant_site.core.history import Log, Outcome, recording
from assistant_site.core.models import User
from mail_app.models import Offer
from mail_app.offers.base import OfferKind
from mail_app.offers.standing import standing_offer


def take_offer(*, user: User, offer_id: int) -> Outcome[Offer]:
    with recording(user) as log:
        standing = standing_offer(user, offer_id)
        standing.take(user, log)
        _answer(standing, Offer.State.TAKEN, log)
    return log.outcome(standing.offer)


def decline_offer(*, user: User, offer_id: int) -> Outcome[Offer]:
    """Turn an offer down for good."""
    with recording(user) as log:
        standing = standing_offer(user, offer_id)
        offer = standing.offer
        _answer(standing, Offer.State.DECLINED, log)
        standing.after_declining(user, log)
        if offer.open_task:
            log.say(_("Kept “%(text)s” as it is"), text=offer.open_task.text)
        else:
            log.say(_("Declined an offer from “%(name)s”"), name=str(offer.mail))
    return log.outcome(offer)


def _answer(standing: OfferKind, state: Offer.State, log: Log) -> None:
    offer, mail = standing.offer, standing.offer.mail
    offer.state = state
    log.save(offer)
    mail.refresh_from_db()
    if standing.answers_mail and mail.needs_answer and not mail.candidate:
        mail.handled_at = timezone.now()
        log.save(mail)
