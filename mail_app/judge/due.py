"""Choose, among the days a mail names, the one by which its reader must act or attend."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta

from mail_app.judge.cues import Cue
from mail_app.judge.dates import Calendar, Form
from mail_app.judge.named_days import NamedDay, days_named
from mail_app.judge.reading import Reading, Sentence
from mail_app.message import Message

_TO_DO = frozenset(
    {Cue.PAY, Cue.REQUEST, Cue.OBLIGATION, Cue.EXPIRY, Cue.COLLECT, Cue.PAYMENT_FAILED, Cue.OVERDUE}
)
_TO_ATTEND = frozenset(
    {Cue.APPOINTMENT, Cue.VISIT, Cue.TRAVEL, Cue.INVITATION, Cue.DISRUPTION, Cue.CHANGED}
)
_NOT_THE_READERS = frozenset({Cue.OFFER, Cue.SURVEY, Cue.AUTOPAY, Cue.PAID, Cue.AS_ASKED})
CLOCK_TIME = re.compile(
    r"\d:\d\d|\d ?(?:[ap]\.?m\b|uhr|o'clock|[点點时])|\b(?:at|um|between|в) \d|noon|[上下]午"
)
_FURTHEST = timedelta(days=800)
# Below this a day is merely mentioned.
_ENOUGH, _ENOUGH_ALONE = 1.5, 1
_UNDOUBTED = 0
# Two deadlines this near in points both count.
_CLOSE = 2


@dataclass(frozen=True, slots=True)
class Due:
    day: date
    sentence: Sentence
    is_deadline: bool  # Something is to be done by then, rather than attended on the day.
    points: float
    is_wanted: bool = False  # Named along with a request or a need.


def find_due(message: Message, reading: Reading, date_order: str) -> Due | None:
    """A day to reply by outranks the event it is for. A day before the mail was sent is none."""
    invitation = message.invitation
    if invitation and invitation.method in ("CANCEL", "REPLY"):
        return None
    sent_at = message.sent_at or datetime.min.replace(year=1970, tzinfo=UTC)
    candidates = [
        due
        for due, form in _candidates(reading, Calendar(sent_at, date_order, reading.folded))
        if (
            timedelta(0) <= due.day - sent_at.date() <= _FURTHEST
            if message.sent_at
            else form is Form.FULL
        )
    ]
    candidates = _likely(candidates, sent_at.date())
    best = max(candidates, key=lambda due: due.points, default=None)
    if invitation:
        day = invitation.day_for(message.sent_at)
        if not (best and best.is_deadline and best.day < day) and day >= sent_at.date():
            return Due(day, reading.sentences[0], is_deadline=False, points=_ENOUGH)
    return best and _first_rival(best, candidates, sent_at.date())


def _first_rival(best: Due, candidates: list[Due], today: date) -> Due:
    """Of two days that both count, the earlier is the one that could be missed."""
    if best.is_deadline:
        rivals = [
            due for due in candidates if due.is_deadline and due.points >= best.points - _CLOSE
        ]
        return min(rivals, key=lambda due: (due.day, -due.points))
    # A day named with a request is a day to reply by, even without the "by".
    rivals = [
        due
        for due in candidates
        if due.points == best.points
        or (due.is_deadline and due.points >= _ENOUGH + 1)
        or (due.is_wanted and not (best.is_wanted and due.sentence is best.sentence))
    ]
    return min(rivals, key=lambda due: (due.day == today, due.day, -due.points))


def _likely(candidates: list[Due], today: date) -> list[Due]:
    """The days shown to be the reader's, or else the first to come that nothing speaks against."""
    enough = _ENOUGH if len({due.day for due in candidates}) > 1 else _ENOUGH_ALONE
    if shown := [due for due in candidates if due.points >= enough]:
        return shown
    ahead = (due for due in candidates if due.day > today and due.points >= _UNDOUBTED)
    return sorted(ahead, key=lambda due: due.day)[:1]


def _candidates(reading: Reading, calendar: Calendar) -> Iterator[tuple[Due, Form]]:
    # With a booking or an order made, the last day to back out is only small print.
    is_settled = reading.says(Cue.APPOINTMENT, Cue.SHIPPED, Cue.PAID)
    for sentence in reading.sentences:
        for day in days_named(reading, sentence, calendar):
            points = _purpose(day) + _setting(reading, day)
            points += _doubts(day, calendar.today, is_settled=is_settled)
            is_wanted = Cue.WANTED in day.clause or Cue.REQUEST in sentence.cues
            yield Due(day.day, sentence, day.is_limit, points, is_wanted), day.form


def _setting(reading: Reading, day: NamedDay) -> float:
    """Points for what the rest of the mail says, since a date often stands in a line of its own."""
    sentence = day.sentence
    points = 1.0 if reading.says(*_TO_ATTEND) else 0
    if day.form is Form.NEAR and reading.says(Cue.REQUEST, Cue.QUESTION, Cue.OBLIGATION):
        points += 0.5
    if Cue.CHANGED in sentence.cues and Cue.NEW_DATE not in sentence.cues:
        points -= 3 * reading.says(Cue.NEW_DATE)  # The day called off, where another is given.
    if not sentence.position:
        return points + reading.says(*_TO_DO) + 0.5 * bool(sentence.cues & (_TO_DO | _TO_ATTEND))
    previous = reading.sentences[sentence.position - 1]
    return points + 0.5 * bool(previous.cues & (_TO_DO | _TO_ATTEND))


def _purpose(day: NamedDay) -> float:
    """Points for the signs that the reader has something to do with this day."""
    sentence = day.sentence
    cues = sentence.cues | day.before
    points = 0.5 if sentence.is_opening else 0
    if day.is_limit:
        points += 0 if day.form is Form.PERIOD and Cue.BY not in cues else 2.5
        asks = cues & _TO_DO or cues & {Cue.IMPERATIVE, Cue.READER} or sentence.is_question
        points += 4 if asks else 3 * bool(cues & {Cue.CONSEQUENCE, Cue.WANTED})
        # The day a cover ends is the last resort; a day to renew by comes first.
        points += 1 if cues & {Cue.PAY, Cue.REQUEST, Cue.OBLIGATION} else 0
    else:
        points += 2 if cues & _TO_ATTEND else 0
        points += 1.5 if cues & _TO_DO or Cue.WANTED in day.clause or sentence.is_question else 0
        points += 0.5 if cues & {Cue.READER, Cue.IMPERATIVE} else 0
        points += 1 if CLOCK_TIME.search(sentence.folded) else 0
        points += 2 if Cue.NEW_DATE in day.before else 0
    points += 0.5 if Cue.CONSEQUENCE in cues else 0
    return points + (0.5 if day.form in (Form.FULL, Form.DATE) else 0)


def _doubts(day: NamedDay, today: date, *, is_settled: bool) -> float:
    """Points taken off for the signs that the day is past, replaced or somebody else's."""
    cues = day.sentence.cues
    points = 0.0
    if Cue.SUPERSEDED in day.before and Cue.NEW_DATE not in day.before:
        points -= 5
    if _is_the_senders(day):
        points -= 4
    if cues & _NOT_THE_READERS:
        points -= 2
    if Cue.BACKING_OUT in cues | day.before and day.is_limit:
        points -= 10 if is_settled else 6
    elif Cue.CONDITION in cues and Cue.CONSEQUENCE not in cues and not day.is_limit:
        points -= 0.75
    if not day.is_limit:
        points -= 1 if day.form is Form.BARE else 0
        is_dateline = day.form is Form.FULL and day.day == today and not cues & _TO_ATTEND
        points -= 4 if is_dateline else 0
        # "Tuesday" and "the 3rd" can be behind as well as ahead, and only the tense says which.
        if Cue.PAST in cues and (day.form in (Form.NEAR, Form.BARE) or day.day == today):
            points -= 4 if Cue.PAST in day.clause else 1
    return points


def _is_the_senders(day: NamedDay) -> bool:
    cues = day.sentence.cues
    if Cue.THEIR_DATE in day.before and not {Cue.SHIPPED, Cue.OBLIGATION} <= cues:
        return True
    if day.form is Form.PERIOD and Cue.BY in day.before:  # "Due 30 days from the invoice date".
        return False
    is_the_readers = cues & _TO_DO or (day.is_limit and Cue.READER in cues)
    return Cue.THEIR_DATE in cues and not is_the_readers
