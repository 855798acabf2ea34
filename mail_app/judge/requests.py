"""Gather what a mail asks: each request with its action, its day, its time and its sum."""

from dataclasses import dataclass
from datetime import date, time
from enum import StrEnum, auto

from assistant_site.core.text.dates import Form, time_near
from mail_app.attachments.documents import Payment
from mail_app.judge.assessment import Assessment, WeighedDay, WeighedSum
from mail_app.judge.attached import bills_in
from mail_app.judge.classifier import chance
from mail_app.judge.reading import Reading, Sentence

# The chance at which a sentence is a further request, and a day or a sum the reader's.
_ASKS, _BINDS, _OWED = 0.5, 0.5, 0.25
# Where no day clearly binds, the likeliest is taken if it reaches this.
_MAY_BIND = 0.2
_MOST_REQUESTS = 8
# Sentences this near to each other that ask the same action are one request.
_NEAR = 2


class Action(StrEnum):
    PAY = auto()
    REPLY = auto()
    SEND = auto()
    ATTEND = auto()
    COLLECT = auto()
    BOOK = auto()
    RENEW = auto()
    CONFIRM = auto()
    CALL = auto()
    DO = auto()


@dataclass(slots=True)
class Ask:
    """A request before it is put into words."""

    action: Action
    sentence: Sentence
    due_on: date | None = None
    due_time: time | None = None
    amount: str = ""
    is_minimum: bool = False


def asks_of(assessment: Assessment) -> list[Ask]:
    """Return what a mail asks, supposing that it matters: at least one thing, the soonest first."""
    days = _binding_days(assessment)
    asks = [Ask(Action(assessment.action(each)), each) for each in _asking(assessment)]
    for weighed in sorted(days, key=lambda each: each.day.mention.day):
        _give_day(asks, weighed, assessment)
    asks = _merged(asks)
    _add_invitation(asks, assessment.reading)
    for ask in asks:
        _give_sum(ask, assessment)
    asks = _with_invoices(asks, assessment.reading)
    return sorted(asks, key=lambda ask: ask.due_on or date.max)[:_MOST_REQUESTS]


def _asking(assessment: Assessment) -> list[Sentence]:
    """Return the sentences that ask, the surest first. Failing any, the likeliest."""
    subject, *body = assessment.reading.sentences
    scores = assessment.asks
    ranked = sorted(body, key=lambda each: -scores[each.position])[: 2 * _MOST_REQUESTS]
    sure = [each for each in ranked if chance(scores[each.position]) >= _ASKS]
    return sure or [max([*ranked[:1], subject], key=lambda each: scores[each.position])]


def _binding_days(assessment: Assessment) -> list[WeighedDay]:
    days = [each for each in assessment.days if not _is_last_day_to_cancel(each, assessment.days)]
    days = [_start_of_a_stay(each, assessment) for each in days]
    binding = [each for each in days if each.chance >= _BINDS]
    ahead = (each for each in days if not _may_be_past(each))
    likeliest = max(ahead, key=lambda each: each.chance, default=None)
    return binding or ([likeliest] if likeliest and likeliest.chance >= _MAY_BIND else [])


def _is_last_day_to_cancel(weighed: WeighedDay, days: list[WeighedDay]) -> bool:
    """Return True for the day of "cancel by Friday", if the mail has a later day that may bind."""
    sentence, day = weighed.sentence, weighed.day
    leading = [each.name for each in sentence.concepts if each.end <= day.word]
    if "cancel" not in leading or "by" not in leading[leading.index("cancel") :]:
        return False
    return sentence.concept_names.isdisjoint(["pay", "overdue"]) and any(
        each.chance >= _MAY_BIND and each.day.mention.day > day.mention.day for each in days
    )


def _start_of_a_stay(weighed: WeighedDay, assessment: Assessment) -> WeighedDay:
    """Return the first day of a span for its last, if the reader is needed throughout."""
    sentence, day = weighed.sentence, weighed.day
    if day.mention.form is not Form.SPAN_END:
        return weighed
    first = next(each for each in sentence.days if each.word == day.word)
    is_a_stay = assessment.action(sentence) in (Action.ATTEND, Action.DO)
    return weighed._replace(day=first) if is_a_stay else weighed


def _may_be_past(weighed: WeighedDay) -> bool:
    """Return True for a bare weekday in a sentence about the past: "She was here on Friday"."""
    return weighed.day.mention.form is Form.WEEKDAY and "past" in weighed.sentence.concept_names


def _give_day(asks: list[Ask], weighed: WeighedDay, assessment: Assessment) -> None:
    """Give a day to the request in its sentence, or else to the nearest request that has none."""
    sentence, mention = weighed.sentence, weighed.day.mention
    at = time_near(sentence.folded, mention.start, mention.end)
    own = [ask for ask in asks if ask.sentence is sentence]
    same_day = [ask for ask in asks if ask.due_on == mention.day]
    undated = [ask for ask in asks if not ask.due_on and not _has_its_own_day(ask, assessment)]
    undated.sort(key=lambda ask: abs(ask.sentence.position - sentence.position))
    ask = next(iter(own + same_day + undated), None)
    if ask is None:
        asks.append(Ask(Action(assessment.action(sentence)), sentence, mention.day, at))
    elif ask.due_on in (None, mention.day):
        ask.due_on, ask.due_time = (
            mention.day,
            ask.due_time or at or _time_below(sentence, assessment),
        )


def _has_its_own_day(ask: Ask, assessment: Assessment) -> bool:
    return any(each.sentence is ask.sentence for each in _binding_days(assessment))


def _time_below(sentence: Sentence, assessment: Assessment) -> time | None:
    """Return the time in a table whose "Date:" row is followed by a "Time:" row."""
    below = assessment.reading.sentences[sentence.position + 1 : sentence.position + 2]
    rows = [row for row in below if ":" in row.words[:3] and len(row.words) < 10 and not row.days]
    return time_near(rows[0].folded, 0, 0) if rows else None


def _merged(asks: list[Ask]) -> list[Ask]:
    """Return the requests less those that only repeat a surer one, or say how to carry it out."""
    kept: list[Ask] = []
    for ask in asks:
        twin = next((each for each in kept if _are_one(each, ask)), None)
        if twin is None:
            kept.append(ask)
        elif not twin.due_on:
            twin.due_on, twin.due_time = ask.due_on, ask.due_time
        else:
            twin.due_time = twin.due_time or ask.due_time
    return kept


def _are_one(one: Ask, other: Ask) -> bool:
    if one.action is not other.action or (one.due_on and other.due_on not in (None, one.due_on)):
        return False
    is_near = abs(one.sentence.position - other.sentence.position) <= _NEAR
    if one.action in (Action.SEND, Action.DO):
        return is_near and not (one.due_on and other.due_on)
    sums = [{each.text for each in ask.sentence.sums} for ask in (one, other)]
    is_minimum = "minimum" in one.sentence.concept_names | other.sentence.concept_names
    return is_minimum or not (all(sums) and sums[0].isdisjoint(sums[1]))


def _add_invitation(asks: list[Ask], reading: Reading) -> None:
    """Make the event of a calendar part a request, or take the days away if it is called off."""
    message = reading.message
    if message.invitation is None:
        return
    day, at = message.invitation.start_for(message.sent_at)
    if message.invitation.method in ("CANCEL", "REPLY"):
        for ask in asks:
            ask.due_on = ask.due_time = None
    elif day >= reading.today:
        others = [ask for ask in asks if ask.due_on and ask.action is not Action.ATTEND]
        asks[:] = [Ask(Action.ATTEND, reading.subject, day, at), *others]


def _with_invoices(asks: list[Ask], reading: Reading) -> list[Ask]:
    """Make each open invoice a request, in place of a vague one such as "see attached".

    What the mail itself says of its one invoice is newer: a reminder gives a later day.
    """
    bills = bills_in(reading)
    if not bills:
        return asks
    stated = [ask for ask in asks if ask.action is Action.PAY]
    definite = [ask for ask in asks if ask.due_on or ask.amount or "?" in ask.sentence.words]
    definite = [ask for ask in definite if not ask.sentence.is_of_an_invoice]
    payments = [
        Ask(Action.PAY, sentence, bill.due_on, amount=bill.price)
        for sentence, bill in bills.items()
        if bill.payment is Payment.DUE or (bill.payment is Payment.UNSTATED and stated)
    ]
    dated = next((ask for ask in stated if ask.due_on), None)
    if dated and len(payments) == 1:
        dated.amount = dated.amount or payments[0].amount
        return definite or asks
    if payments:
        definite = [ask for ask in definite if ask.action is not Action.PAY]
    for payment in payments:
        payment.due_on = payment.due_on or (dated.due_on if dated else None)
    return payments + definite or asks


def _give_sum(ask: Ask, assessment: Assessment) -> None:
    """Give a request the sum in its sentence. A payment may also take the mail's likeliest."""
    owed = [each for each in assessment.sums if not _is_threatened(each)]
    own = [each for each in owed if each.sentence is ask.sentence]
    if ask.action is Action.PAY:
        whole = [each for each in owed if not _is_minimum(each)]
        own_whole = [each for each in own if each in whole]
        choices = [(own_whole, _OWED), (whole, _OWED), (own, 0), (owed, _OWED / 2)]
        if any(each.chance >= _OWED for each in assessment.sums if each not in owed):
            choices.append((owed, 0))  # The fee has drawn the model away from the bill.
    else:
        choices = [(own, 2 * _OWED)]
    for sums, least in choices:
        best = max(sums, key=lambda each: each.chance, default=None)
        if best and best.chance >= least:
            ask.amount, ask.is_minimum = best.amount.text, _is_minimum(best)
            return


def _is_threatened(weighed: WeighedSum) -> bool:
    """Return True for the sum in "Pay by Friday to avoid a late fee of £7.50"."""
    sentence, word = weighed.sentence, weighed.amount.word
    day = min((each.word for each in sentence.days), default=word)
    threats = (each.start for each in sentence.concepts if each.name == "consequence")
    return any(day < start < word and ":" not in sentence.words[start:word] for start in threats)


def _is_minimum(weighed: WeighedSum) -> bool:
    """Return True if the word "minimum" leads to this sum, with no other sum between them."""
    sentence, word = weighed.sentence, weighed.amount.word
    since = max((each.word for each in sentence.sums if each.word < word), default=-1)
    return any(each.name == "minimum" and since < each.start < word for each in sentence.concepts)
