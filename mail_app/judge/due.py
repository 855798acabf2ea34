"""Choose, among the days a mail names, the one by which its reader must act or attend."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta

from mail_app.judge.cues import Cue
from mail_app.judge.dates import Calendar, Form, Mention, date_order_shown, mentions
from mail_app.judge.phrases import tokens
from mail_app.judge.reading import Reading, Sentence
from mail_app.parsing import Message

_TO_DO = frozenset(
    {Cue.PAY, Cue.REQUEST, Cue.OBLIGATION, Cue.EXPIRY, Cue.COLLECT, Cue.PAYMENT_FAILED, Cue.OVERDUE}
)
_TO_ATTEND = frozenset({Cue.APPOINTMENT, Cue.TRAVEL, Cue.INVITATION, Cue.DISRUPTION, Cue.CHANGED})
_NOT_THE_READERS = frozenset({Cue.OFFER, Cue.SURVEY, Cue.AUTOPAY, Cue.PAID, Cue.AS_ASKED})
CLOCK_TIME = re.compile(
    r"\d:\d\d|\d ?(?:[ap]\.?m\b|uhr|o'clock|[点點时])|\b(?:at|um|between|в) \d|noon|[上下]午"
)
# How many words may stand between "by" and its date: "by 5 pm on Friday".
_REACH = 5
_LONGEST_LABEL_WORDS = 8
_FURTHEST = timedelta(days=800)
# Below this a day is merely mentioned.
_ENOUGH, _ENOUGH_ALONE = 1.5, 1
_UNDOUBTED = 0


@dataclass(frozen=True, slots=True)
class Due:
    day: date
    sentence: Sentence
    is_deadline: bool  # Something is to be done by then, rather than attended on the day.
    points: float


def find_due(message: Message, reading: Reading, date_order: str) -> Due | None:
    """A day to reply by outranks the event it is for. A day before the mail was sent is none."""
    invitation = message.invitation
    if invitation and invitation.method in ("CANCEL", "REPLY"):
        return None
    sent_at = message.sent_at or datetime.min.replace(year=1970, tzinfo=UTC)
    order = date_order_shown(" ".join(s.folded for s in reading.sentences)) or date_order
    candidates = [
        due
        for due, form in _candidates(reading, Calendar(sent_at, order))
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
        rivals = [due for due in candidates if due.is_deadline and due.points >= best.points - 1]
        return min(rivals, key=lambda due: (due.day, -due.points))
    # A day named with a request is a day to reply by, even without the "by".
    rivals = [
        due
        for due in candidates
        if due.points == best.points
        or (due.sentence is not best.sentence and Cue.REQUEST in due.sentence.cues)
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
    for sentence in reading.sentences:
        since = 0
        for mention in mentions(sentence.folded, sentence.words, calendar):
            start = len(tokens(sentence.folded[: mention.start]))
            end = len(tokens(sentence.folded[: mention.end]))
            before = _cues_before(reading, sentence, since, start)
            after = {m.cue for m in sentence.matches if end <= m.start <= end + _REACH}
            if Cue.CHANGED in sentence.cues:
                before |= after & {Cue.SUPERSEDED}
            is_limit = Cue.BY in before or Cue.BY_AFTER in after or mention.form is Form.PERIOD
            is_limit = is_limit or _is_pointed_back_at(reading, sentence)
            points = _purpose(sentence, before, mention, is_limit=is_limit)
            points += _doubts(sentence, before, mention, is_limit=is_limit)
            points += _setting(reading, sentence, mention)
            yield Due(mention.day, sentence, is_limit, points), mention.form
            since = end


def _cues_before(reading: Reading, sentence: Sentence, since: int, start: int) -> set[Cue]:
    """The cues just before a date, or in a label on the line above it."""
    nearest = max(since, start - _REACH)
    cues = {match.cue for match in sentence.matches if nearest < match.end <= start + 1}
    if start == 0 and sentence.position > 1:
        label = reading.sentences[sentence.position - 1]
        cues |= label.cues if len(label.words) <= _LONGEST_LABEL_WORDS else set()
    return cues


def _is_pointed_back_at(reading: Reading, sentence: Sentence) -> bool:
    """As by the "before then" of the next sentence."""
    onward = reading.sentences[sentence.position : sentence.position + 2]
    return Cue.PAST not in sentence.cues and any(Cue.BY_THEN in each.cues for each in onward)


def _setting(reading: Reading, sentence: Sentence, mention: Mention) -> float:
    """Points for what the rest of the mail says, since a date often stands in a line of its own."""
    points = 1.0 if reading.says(*_TO_ATTEND) else 0
    if mention.form is Form.NEAR and reading.says(Cue.REQUEST, Cue.QUESTION, Cue.OBLIGATION):
        points += 0.5
    if Cue.CHANGED in sentence.cues and Cue.NEW_DATE not in sentence.cues:
        points -= 3 * reading.says(Cue.NEW_DATE)  # The day called off, where another is given.
    if not sentence.position:
        return points + reading.says(*_TO_DO) + 0.5 * bool(sentence.cues & (_TO_DO | _TO_ATTEND))
    previous = reading.sentences[sentence.position - 1]
    return points + 0.5 * bool(previous.cues & (_TO_DO | _TO_ATTEND))


def _purpose(sentence: Sentence, before: set[Cue], mention: Mention, *, is_limit: bool) -> float:
    """Points for the signs that the reader has something to do with this day."""
    cues = sentence.cues | before
    points = 0.5 if sentence.is_opening else 0
    if is_limit:
        points += 0 if mention.form is Form.PERIOD and Cue.BY not in cues else 2.5
        asks = cues & _TO_DO or cues & {Cue.IMPERATIVE, Cue.READER} or sentence.is_question
        points += 4 if asks else 3 * (Cue.CONSEQUENCE in cues)
        # The day a cover ends is the last resort; a day to renew by comes first.
        points += 1 if cues & {Cue.PAY, Cue.REQUEST, Cue.OBLIGATION} else 0
    else:
        points += 2 if cues & _TO_ATTEND else 0
        points += 1.5 if cues & _TO_DO or sentence.is_question else 0
        points += 0.5 if cues & {Cue.READER, Cue.IMPERATIVE} else 0
        points += 1 if CLOCK_TIME.search(sentence.folded) else 0
    points += 0.5 if Cue.CONSEQUENCE in cues else 0
    points += 2 if Cue.NEW_DATE in before and not is_limit else 0
    return points + (0.5 if mention.form in (Form.FULL, Form.DATE) else 0)


def _doubts(sentence: Sentence, before: set[Cue], mention: Mention, *, is_limit: bool) -> float:
    """Points taken off for the signs that the day is past, replaced or somebody else's."""
    points = 0.0
    if Cue.SUPERSEDED in before and Cue.NEW_DATE not in before:
        points -= 5
    is_the_readers = sentence.cues & _TO_DO or (is_limit and Cue.READER in sentence.cues)
    if Cue.THEIR_DATE in before or (Cue.THEIR_DATE in sentence.cues and not is_the_readers):
        points -= 4
    if sentence.cues & _NOT_THE_READERS:
        points -= 2
    if Cue.BACKING_OUT in sentence.cues and is_limit:
        points -= 6
    elif Cue.CONDITION in sentence.cues and Cue.CONSEQUENCE not in sentence.cues:
        points -= 0.75
    if mention.form in (Form.NEAR, Form.BARE) and not is_limit:
        points -= 2 if Cue.PAST in sentence.cues else 0
        points -= 1 if mention.form is Form.BARE else 0
    return points
