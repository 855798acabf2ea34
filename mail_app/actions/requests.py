"""Turn the requests that were ticked on a mail's page into tasks."""

from collections.abc import Collection

from django.utils.translation import gettext, ngettext_lazy

from assistant_site.core.errors import Refused, Stale
from assistant_site.core.history import Outcome, recording
from assistant_site.core.models import User
from assistant_site.core.queries import find
from mail_app.actions.handling import handle_mail, make_task
from mail_app.models import Offer
from mail_app.offers.requests import (
    FurtherRequest,
    choices_of,
    decline_further_requests,
    offer_further_requests,
)
from mail_app.queries import visible_mails


def add_requests(*, user: User, mail_id: int, keys: Collection[str]) -> Outcome[int]:
    """Make a task of each of these requests and turn the others down, which handles the mail."""
    if not keys:
        raise Refused(gettext("Tick at least one request."))
    with recording(user) as log:
        mail = find(visible_mails(user), mail_id)
        choices = choices_of(mail)
        chosen = [each.key for each in choices if each.key in keys and each.task is None]
        if not chosen or set(keys) - {each.key for each in choices}:
            raise Stale
        offer_further_requests(mail, log)
        for offer in mail.offers.filter(kind=FurtherRequest.name, key__in=chosen):
            FurtherRequest(offer).take(user, log)
            offer.state = Offer.State.TAKEN
            log.save(offer)
        if choices[0].key in chosen:
            make_task(user=user, mail_id=mail.pk)
        elif not mail.is_handled:
            handle_mail(user=user, mail_id=mail.pk)
        decline_further_requests([mail.pk], log)
        words = ngettext_lazy("Added %(count)d task", "Added %(count)d tasks", "count")
        log.say(words, count=len(chosen))
    return log.outcome(len(chosen))
