"""A mail's further requests. The first has the mail's own task, and each other is an offer."""

from collections.abc import Collection
from dataclasses import replace
from datetime import date
from functools import cached_property
from typing import NamedTuple

from django.utils import timezone
from django.utils.translation import gettext as _

from assistant_site.core.history import Log
from assistant_site.core.models import User
from assistant_site.core.text.folding import fold_in_place
from mail_app.conversations.cues import SUPPOSED
from mail_app.joins import checksum
from mail_app.judge import Request
from mail_app.judge.requests import Action
from mail_app.labels import when_words
from mail_app.models import Mail, Offer
from mail_app.offers.base import OfferKind, make_offer
from mail_app.urgency import LONGEST_PAST
from tasks_app.actions import add_task
from tasks_app.models import Source, Status, Task


class Choice(NamedTuple):
    """A request in the list to tick. `task` is the confirmed one that it has become."""

    key: str
    request: Request
    task: Task | None
    is_ticked: bool
    moved_from: date | None = None  # The mail's own day, if a later mail has changed it.


class FurtherRequest(OfferKind):
    """Its row follows the mail's own, once that has been answered."""

    name = "request"

    @cached_property
    def request(self) -> Request:
        return further_requests(self.offer.mail)[self.offer.key]

    @property
    def applies(self) -> bool:
        mail, day = self.offer.mail, self.offer.due_on
        is_past = day and day < timezone.localdate() - LONGEST_PAST
        is_asked = self.offer.key in further_requests(mail) and not _is_optional(self.request, mail)
        return mail.is_handled and is_asked and not is_past

    @property
    def title(self) -> str:
        return self.request.title

    @property
    def note(self) -> str:
        return when_words(self.offer.due_on, self.offer.due_time) if self.offer.due_on else ""

    @property
    def evidence(self) -> str:
        return self.request.quote

    @property
    def take_label(self) -> str:
        return _("Add the task")

    @property
    def decline_label(self) -> str:
        return _("Drop")

    def take(self, user: User, log: Log) -> None:
        self.offer.task = self.add(user)

    def add(self, user: User, *, candidate: bool = False) -> Task:
        request = self.request
        return add_task(
            user=user,
            text=request.title,
            due_on=request.due_on,
            due_time=request.due_time if request.due_on else None,
            candidate=candidate,
            source=Source.MAIL,
        ).subject


def request_key(request: Request) -> str:
    """Return a name for a request that stays the same when its mail is judged again."""
    return checksum(f"{request.quote} {request.due_on} {request.amount}")


def further_requests(mail: Mail) -> dict[str, Request]:
    return {request_key(request): request for request in mail.asked[1:]}


def offer_further_requests(mail: Mail, log: Log) -> None:
    for key, request in further_requests(mail).items():
        make_offer(
            FurtherRequest, mail, log, key=key, due_on=request.due_on, due_time=request.due_time
        )


def choices_of(mail: Mail) -> list[Choice]:
    """Return all that a mail asks. What was turned down can still be ticked."""
    if not mail.asked:
        return []
    first, task = mail.asked[0], mail.visible_task
    is_kept = task and task.status in (Status.OPEN, Status.DONE)
    choices = [Choice(request_key(first), first, task if is_kept else None, not mail.is_handled)]
    if task and _is_overtaken(mail, task):
        moved = replace(first, due_on=task.due_on, due_time=task.due_time)
        choices[0] = choices[0]._replace(request=moved, moved_from=first.due_on)
    made = mail.offers.filter(kind=FurtherRequest.name).select_related("task")
    offers = {offer.key: offer for offer in made}
    for key, request in further_requests(mail).items():
        offer = offers.get(key)
        task = (
            offer.task if offer and offer.task and offer.task.is_visible_to(mail.owner_id) else None
        )
        waits = offer.state == Offer.State.WAITING if offer else not mail.is_handled
        choices.append(Choice(key, request, task, waits and not _is_optional(request, mail)))
    return choices


def decline_further_requests(mail_ids: Collection[int], log: Log) -> None:
    waiting = Offer.objects.filter(
        mail__in=mail_ids, kind=FurtherRequest.name, state=Offer.State.WAITING
    )
    log.watch(Offer, waiting.values_list("pk", flat=True))
    waiting.update(state=Offer.State.DECLINED)


def _is_overtaken(mail: Mail, task: Task) -> bool:
    """Return True if the task has taken another day or time from a later mail."""
    first = mail.asked[0]
    if not task.due_on or (task.due_on, task.due_time) == (first.due_on, first.due_time):
        return False
    return mail.own_mails_of(task).filter(sent_at__gt=mail.sent_at, due_on=task.due_on).exists()


def _is_optional(request: Request, mail: Mail) -> bool:
    """Return True for what is listed but never pressed.

    That is "If you can't make it, ring us", or a visit's "Someone will need to let me in".
    """
    is_part_of_a_visit = request.action == Action.DO and mail.asked[0].action == Action.ATTEND
    is_supposed = SUPPOSED.search(fold_in_place(request.quote))
    return bool(is_supposed or is_part_of_a_visit) and not (request.due_on or request.amount)
