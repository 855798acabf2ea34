"""What a mail says: its sentences, each with the cues that stand once grammar is allowed for."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from itertools import compress
from operator import attrgetter

from assistant_site.core.text.folding import fold
from mail_app.judge.cues import Cue
from mail_app.judge.origin import Authentication, authentication, is_discussion, is_reply
from mail_app.judge.phrases import Match
from mail_app.judge.sentences import split_sentences
from mail_app.judge.tokens import tokens
from mail_app.judge.vocabulary import phrasebook
from mail_app.message import Message

# How much is read. A school may bury a deadline, a scam comes to its point, a list is talk.
_PROVEN_CHARACTERS, _UNPROVEN_CHARACTERS, _DISCUSSION_CHARACTERS = 6000, 1700, 300
_FEWEST_OWN_WORDS = 12
_LONGEST_HEADING_WORDS = 2
_FOOTER_SHARE = 0.4
# A mail says what it is for within this many words; footers advertise and warn whatever it is for.
_OPENING_WORDS = 90
_LATE_STRENGTH = 0.5
_REPEAT_STRENGTH = 0.25
_MAX_STRENGTH = 1.75
_REPLY_PREFIX = re.compile(r"(?:re|aw|отв|回复) ?[:：]", re.IGNORECASE)
_ZERO_SUM = re.compile(r"[ £€$¥]0[.,]00\b")
_CUE = attrgetter("cue")
_NEGATION_REACH = 3
_CLAUSE_MARKS = frozenset(",;:?")

# These hold however the sentence is turned: "not before Friday" still names a limit.
_NEVER_NEGATED = frozenset(
    {Cue.NEGATION, Cue.DISAVOWAL, Cue.CONDITION, Cue.BY, Cue.COURTESY, Cue.BACKING_OUT}
    | {Cue.OFFER, Cue.PITCH, Cue.FOOTER, Cue.OWN_CHANNEL, Cue.SCAM_ADVICE, Cue.NO_ACTION}
    | {Cue.SMALL_PRINT, Cue.IF_IT_WAS_YOU, Cue.SUPERSEDED, Cue.SECRECY, Cue.NEW_NUMBER}
    | {Cue.PROBLEM, Cue.CONSEQUENCE, Cue.DISOWN, Cue.READER, Cue.WRITER, Cue.THROUGH, Cue.AFTER}
)
# After "if", these state nothing: "if you have already paid".
_NEED_TO_BE_FACTS = frozenset(
    {Cue.PAID, Cue.AUTOPAY, Cue.NO_ACTION, Cue.OVERDUE, Cue.PAYMENT_FAILED, Cue.CHANGED}
    | {Cue.APPOINTMENT, Cue.SECURITY_CHANGE, Cue.DISRUPTION, Cue.SHIPPED, Cue.PROBLEM}
)
_SAID_IN_SMALL_PRINT = frozenset({Cue.FOOTER, Cue.PITCH, Cue.SMALL_PRINT, Cue.IF_IT_WAS_YOU})
# A scam cannot hide its demand by wrapping it in a disclaimer.
_NEVER_SMALL_PRINT = frozenset(
    {Cue.TO_ASSISTANT, Cue.ASKS_SECRET, Cue.ASKS_GIFT_CARDS, Cue.NEW_BANK_DETAILS, Cue.FORTUNE}
)
_OWING = frozenset({Cue.PAY, Cue.OVERDUE, Cue.OBLIGATION, Cue.BY, Cue.BY_AFTER})
_QUALIFIERS = frozenset(
    {Cue.COURTESY, Cue.GREETING, Cue.PAID, Cue.CONDITION, Cue.NEGATION, Cue.DISAVOWAL}
)
_ASKING = frozenset({Cue.REQUEST, Cue.OBLIGATION, Cue.INVITATION, Cue.IMPERATIVE})


@dataclass(slots=True)
class Sentence:
    text: str
    folded: str
    words: list[str]
    matches: list[Match]
    cues: frozenset[Cue]
    position: int = 0  # The subject is 0.
    is_opening: bool = True

    @property
    def is_question(self) -> bool:
        asks = "?" in self.words[-2:] or Cue.QUESTION in self.cues
        return asks and Cue.COURTESY not in self.cues


class Reading:
    def __init__(self, message: Message) -> None:
        room = _room_for(message)
        body = [
            read_sentence(text) for text in split_sentences(message.text, message.subject, room)
        ]
        own, small_print = _part_small_print(body)
        self.sentences = [_read_subject(message)]
        self.length = 0
        for sentence in own:
            sentence.position = len(self.sentences)
            sentence.is_opening = self.length < _OPENING_WORDS
            self.sentences.append(sentence)
            self.length += len(sentence.words) // (2 if sentence.text[-1] >= "\u3000" else 1)
        self.folded = "\n".join([sentence.folded for sentence in self.sentences])
        for sentence in small_print:
            sentence.cues &= _SAID_IN_SMALL_PRINT
            sentence.is_opening = False
        self._by_cue: dict[Cue, list[Sentence]] = {}
        for sentence in self.sentences + small_print:
            for cue in sentence.cues:
                self._by_cue.setdefault(cue, []).append(sentence)

    @property
    def cues(self) -> Collection[Cue]:
        return self._by_cue.keys()

    def saying(self, cue: Cue) -> list[Sentence]:
        return self._by_cue.get(cue, [])

    def says(self, *cues: Cue) -> bool:
        return not self._by_cue.keys().isdisjoint(cues)

    def strength(self, cue: Cue) -> float:
        """0 if never said, 1 if said in the opening, less if only later, more if repeated."""
        sentences = self._by_cue.get(cue)
        if not sentences:
            return 0
        first = 1 if sentences[0].is_opening else _LATE_STRENGTH
        return min(first + _REPEAT_STRENGTH * (len(sentences) - 1), _MAX_STRENGTH)

    def variety(self, cue: Cue) -> int:
        """In how many different ways the mail says this."""
        if cue not in self._by_cue:
            return 0
        return len(
            {
                sentence.words[match.start]
                for sentence in self.saying(cue)
                for match in sentence.matches
                if match.cue is cue
            }
        )


def _room_for(message: Message) -> int:
    if is_discussion(message):
        return _DISCUSSION_CHARACTERS
    is_proven = authentication(message) is Authentication.PASSED
    return _PROVEN_CHARACTERS if is_proven else _UNPROVEN_CHARACTERS


def _read_subject(message: Message) -> Sentence:
    subject = read_sentence(message.subject)
    if is_reply(message) and _REPLY_PREFIX.match(message.subject):
        # The subject of a reply is somebody else's words, often the reader's own.
        subject.cues = frozenset({Cue.COURTESY})
    elif Cue.IMPERATIVE in subject.cues and len(subject.words) <= _LONGEST_HEADING_WORDS:
        subject.cues -= {Cue.IMPERATIVE, Cue.REQUEST}  # "Order update" gives no order.
    return subject


def read_sentence(text: str) -> Sentence:
    folded = fold(text)
    words = tokens(folded)
    matches = _standing(phrasebook().find(words), words)
    if "00" in folded and _ZERO_SUM.search(folded):
        matches = [match for match in matches if match.cue not in _OWING]
    cues = frozenset(map(_CUE, matches))
    return Sentence(text, folded, words, matches, cues)


def _part_small_print(body: list[Sentence]) -> tuple[list[Sentence], list[Sentence]]:
    """Small print is each sentence that reads so, and all of an ending made largely of such."""
    flags = [_reads_as_small_print(sentence) for sentence in body]
    said = 0
    footer_start = len(body)
    for index, sentence in enumerate(body):
        if flags[index] and said >= _FEWEST_OWN_WORDS and _is_footer(body[index:], flags[index:]):
            footer_start = index
            break
        said += 0 if flags[index] else len(sentence.words)
    own: list[Sentence] = []
    small_print: list[Sentence] = []
    for index, sentence in enumerate(body):
        (small_print if flags[index] or index >= footer_start else own).append(sentence)
    return own, small_print


def _reads_as_small_print(sentence: Sentence) -> bool:
    is_menu = sentence.text.count(" | ") > 1 and not any(map(str.isdigit, sentence.text))
    return (is_menu or Cue.SMALL_PRINT in sentence.cues) and not sentence.cues & _NEVER_SMALL_PRINT


def _is_footer(ending: list[Sentence], flags: list[bool]) -> bool:
    if any(sentence.cues & _NEVER_SMALL_PRINT for sentence in ending):
        return False
    lengths = [len(sentence.words) for sentence in ending]
    return sum(compress(lengths, flags)) >= _FOOTER_SHARE * sum(lengths)


def _standing(matches: list[Match], words: list[str]) -> list[Match]:
    """Drop the matches that are denied, only supposed, already settled, or mere politeness."""
    cues = set(map(_CUE, matches))
    if cues.isdisjoint(_QUALIFIERS):
        return matches
    if Cue.COURTESY in cues and Cue.BY not in cues:
        matches = [match for match in matches if match.cue not in _ASKING]
    if Cue.GREETING in cues:  # The Russian for "hello" is an imperative.
        matches = [m for m in matches if m.cue is not Cue.IMPERATIVE or m.start]
    if Cue.CONDITION in cues and Cue.REQUEST in cues:
        matches = _without_polite_ifs(matches)
        cues = {match.cue for match in matches}
    if Cue.PAID in cues and not cues & {Cue.CONDITION, Cue.NEGATION, Cue.REQUEST}:
        matches = [match for match in matches if match.cue not in _OWING]
    if Cue.CONDITION in cues:
        supposing = min(match.start for match in matches if match.cue is Cue.CONDITION)
        matches = [m for m in matches if m.start < supposing or m.cue not in _NEED_TO_BE_FACTS]
    if Cue.NEGATION in cues or Cue.DISAVOWAL in cues:
        denied = _denied_positions(matches, words)
        matches = [m for m in matches if m.start not in denied or m.cue in _NEVER_NEGATED]
    return matches


def _without_polite_ifs(matches: list[Match]) -> list[Match]:
    """The "if" of "it would help if" or "tell me if" is part of the request, and no condition."""
    requests = [range(m.start, m.end) for m in matches if m.cue is Cue.REQUEST]
    return [
        match
        for match in matches
        if match.cue is not Cue.CONDITION or not any(match.start in span for span in requests)
    ]


def _denied_positions(matches: list[Match], words: list[str]) -> set[int]:
    # "Don't forget to pay" and "no later than" deny nothing.
    idioms = {m.start for m in matches if m.cue in (Cue.REQUEST, Cue.BY, Cue.OVERDUE)}
    denied: set[int] = set()
    for match in matches:
        if match.cue is Cue.DISAVOWAL:
            denied.update(range(match.start + 1, len(words)))
        elif match.cue is Cue.NEGATION and match.start not in idioms:
            for position in range(match.end, min(match.end + _NEGATION_REACH, len(words))):
                if words[position] in _CLAUSE_MARKS:
                    break
                denied.add(position)
    return denied
