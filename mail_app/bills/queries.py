"""Reads of one person's charges, and of the tasks and series that they may be about.

Each is bounded by a count or by a span of days, so a mail costs no more in a large mailbox.
"""

from datetime import date, timedelta
from typing import NamedTuple

from django.db.models import F, Q, QuerySet

from assistant_site.core.models import User
from mail_app.bills.matching import best_named, is_from_a_processor, poses_as
from mail_app.bills.patterns import Entry, are_for_different_things, runs_of
from mail_app.judge import Mark
from mail_app.models import Charge, Mail, Offer
from mail_app.models.mails import COUNTS_AS_HISTORY
from series_app.detection import State
from series_app.models import Series
from series_app.queries import standings, visible_occurrences, visible_series
from tasks_app.models import Task

CURRENT = timedelta(days=45)  # An older mail is history, and calls for nothing.
NEAR = timedelta(days=20)  # A task's day may be this far from its bill's.
MOST_COMPARED = 500
_MOST_OF_A_SENDER = 40
_FURTHEST_AHEAD = 3  # A series that owes more dates than this is not being kept up.


class SeriesDate(NamedTuple):
    """One date of a series, with its task if it has been generated."""

    series: Series
    day: date
    task: Task | None = None
    is_answered: bool = False

    @property
    def is_to_do(self) -> bool:
        return not self.is_answered or bool(self.task and not self.task.is_closed)


def visible_charges(user: User) -> QuerySet[Charge]:
    return Charge.objects.filter(owner=user).select_related("mail")


def honest_charges(user: User) -> QuerySet[Charge]:
    return visible_charges(user).filter(mail__is_junk=False).exclude(mail__mark=Mark.SCAM)


def runs_from(user: User, site: str, *, until: Mail | None = None) -> list[list[Entry]]:
    """Return the runs of a sender's latest charges, or of those up to this mail."""
    charges = honest_charges(user).filter(sender_site=site).order_by("-sent_at", "-pk")
    if until:
        charges = charges.filter(sent_at__lte=until.sent_at)
    return runs_of(charge.entry for charge in reversed(list(charges[:_MOST_OF_A_SENDER])))


def run_up_to(user: User, mail: Mail) -> list[Entry]:
    """Return the run that ends with this mail, or nothing if it is in none."""
    for run in runs_from(user, mail.sender_site, until=mail):
        ids = [entry.mail_id for entry in run]
        if mail.pk in ids:
            return run[: ids.index(mail.pk) + 1]
    return []


def is_who_it_says(mail: Mail, entry: Entry) -> bool:
    """Return False if the judge doubts a mail, or its name has so far come from elsewhere."""
    if mail.is_unsure and not mail.requests:
        return False
    named = Mail.objects.filter(
        COUNTS_AS_HISTORY, owner=mail.owner_id, sender_name_key=mail.sender_name_key
    )
    first = named.order_by("arrived_at", "pk").values_list("sender_site", flat=True).first()
    if not (first and mail.sender_name) or is_from_a_processor(entry):
        return True
    return not poses_as(entry, first, mail.sender_name)


def offers_for_the_like(user: User, entry: Entry, *kinds: str) -> list[Offer]:
    """Return the offers, newest first, that the sender's charges for the same thing have made."""
    offers = Offer.objects.filter(
        owner=user, kind__in=kinds, mail__sender_site=entry.site, mail__charge__isnull=False
    )
    latest = offers.select_related("mail__charge").order_by("-pk")[:_MOST_OF_A_SENDER]
    return [each for each in latest if not are_for_different_things(each.mail.charge.entry, entry)]


def series_named_by(user: User, entry: Entry, answered: list[Offer]) -> Series | None:
    """Return the series that the owner gave the last such bill to, or else the one it names."""
    running = visible_series(user).exclude(state=State.ENDED)
    series = {each.pk: each for each in running.order_by("-pk")[:MOST_COMPARED]}
    refused = set()
    for offer in answered:
        if offer.state == Offer.State.DECLINED:
            refused.add(offer.series_id)
        elif offer.state == Offer.State.TAKEN and offer.series_id in series.keys() - refused:
            return series[offer.series_id]
    texts = {pk: each.text or each.name for pk, each in series.items() if pk not in refused}
    named = best_named(entry, texts)
    return series[named[0]] if len(named) == 1 else None


def dates_near(user: User, series: Series, day: date) -> list[SeriesDate]:
    """Return a series' dates around a day, answered or not, the nearest first."""
    answers = visible_occurrences(user).filter(
        series=series, due_on__range=(day - NEAR, day + NEAR)
    )
    dates = [
        SeriesDate(series, each.due_on, each.task, is_answered=True)
        for each in answers.select_related("task")
        if each.task is None or each.task.is_visible_to(user.pk)
    ]
    (standing,) = standings([series])
    coming = zip(range(_FURTHEST_AHEAD), standing.coming(date.min, day + NEAR), strict=False)
    dates += [SeriesDate(series, each) for _number, each in coming if each >= day - NEAR]
    return sorted(dates, key=lambda each: (abs(each.day - day), each.day))


def around(day: date) -> Q:
    """Match the tasks that a payment on this day may be for."""
    return Q(due_on=None) | Q(due_on__range=(day - CURRENT, day + CURRENT))


def soonest_first(tasks: QuerySet[Task]) -> QuerySet[Task]:
    return tasks.order_by(F("due_on").asc(nulls_last=True), "-pk")[:MOST_COMPARED]
