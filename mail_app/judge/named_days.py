"""Each day that a sentence names, with the words around it that say what it is for."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from mail_app.judge.cues import Cue
from mail_app.judge.dates import Calendar, Form, mentions
from mail_app.judge.reading import Reading, Sentence
from mail_app.judge.tokens import tokens
from mail_app.judge.vocabulary import date_phrases

# How many words may stand between "by" and its date: "by 5 pm on Friday".
_REACH = 5
_LONGEST_LABEL_WORDS = 8
_NO_WINDOW = frozenset({Cue.CHANGED, Cue.DISRUPTION, Cue.TRAVEL, Cue.INVITATION, Cue.APPOINTMENT})
_LOSS = frozenset({Cue.NEGATION, Cue.CONSEQUENCE, Cue.OVERDUE, Cue.EXPIRY})


@dataclass(frozen=True, slots=True)
class NamedDay:
    day: date
    form: Form
    sentence: Sentence
    before: set[Cue]  # The cues just before it, or in a label on the line above.
    clause: set[Cue]  # The cues of the clause that it stands in.
    is_limit: bool  # Something is to be done by then.


def days_named(reading: Reading, sentence: Sentence, calendar: Calendar) -> Iterator[NamedDay]:
    since = 0
    for mention in mentions(sentence.folded, sentence.words, calendar):
        start = len(tokens(sentence.folded[: mention.start]))
        end = len(tokens(sentence.folded[: mention.end]))
        before = _cues_before(reading, sentence, since, start)
        after = {match.cue for match in sentence.matches if end <= match.start <= end + _REACH}
        if Cue.CHANGED in sentence.cues:
            before |= after & {Cue.SUPERSEDED}
        is_a_window = Cue.HAND_IN in sentence.cues and sentence.cues.isdisjoint(_NO_WINDOW)
        ends_a_span = mention.last_day is not None or (since > 0 and start - since <= 1)
        is_limit = (
            Cue.BY in before
            or Cue.BY_AFTER in after
            or mention.form is Form.PERIOD
            or (is_a_window and ends_a_span)
            or _is_last_day(sentence, start)
            or _is_pointed_back_at(reading, sentence)
        )
        clause = _clause_cues(sentence, start, end)
        day = (is_a_window and mention.last_day) or mention.day
        yield NamedDay(day, mention.form, sentence, before, clause, is_limit)
        since = end


def _cues_before(reading: Reading, sentence: Sentence, since: int, start: int) -> set[Cue]:
    nearest = max(since, start - _REACH)
    cues = {match.cue for match in sentence.matches if nearest < match.end <= start + 1}
    previous = reading.sentences[max(sentence.position - 1, 0)]
    if "?" in previous.words:  # "Changed your mind? You have until Friday."
        cues |= previous.cues & {Cue.BACKING_OUT}
    if start == 0 and previous.position and len(previous.words) <= _LONGEST_LABEL_WORDS:
        cues |= previous.cues
    return cues


def _clause_cues(sentence: Sentence, start: int, end: int) -> set[Cue]:
    joints = date_phrases("joints")
    breaks = [i for i, word in enumerate(sentence.words) if word in joints or word in ",;"]
    first = max((i for i in breaks if i < start), default=0)
    last = min((i for i in breaks if i >= end), default=len(sentence.words))
    return {match.cue for match in sentence.matches if first <= match.start < last}


def _is_last_day(sentence: Sentence, start: int) -> bool:
    """As in "held through Thursday" or "not valid after 15 April"."""
    touching = {match.cue for match in sentence.matches if match.end == start}
    return Cue.THROUGH in touching or (Cue.AFTER in touching and bool(sentence.cues & _LOSS))


def _is_pointed_back_at(reading: Reading, sentence: Sentence) -> bool:
    """As by the "before then" of the next sentence."""
    onward = reading.sentences[sentence.position : sentence.position + 2]
    return Cue.PAST not in sentence.cues and any(Cue.BY_THEN in each.cues for each in onward)
