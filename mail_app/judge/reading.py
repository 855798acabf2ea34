"""What a mail says: its sentences, each with the cues that stand once grammar is allowed for."""

from dataclasses import dataclass

from assistant_site.core.text.folding import fold
from mail_app.judge.cues import Cue
from mail_app.judge.phrases import Match, tokens
from mail_app.judge.sentences import split_sentences
from mail_app.judge.vocabulary import phrasebook
from mail_app.parsing import Message

# A mail says what it is for within this many words; footers advertise and warn whatever it is for.
_OPENING_WORDS = 90
_LATE_STRENGTH = 0.5
_REPEAT_STRENGTH = 0.25
_MAX_STRENGTH = 1.75
_NEGATION_REACH = 3
_CLAUSE_MARKS = frozenset(",;:?")

# These hold however the sentence is turned: "not before Friday" still names a limit.
_NEVER_NEGATED = frozenset(
    {Cue.NEGATION, Cue.DISAVOWAL, Cue.CONDITION, Cue.BY, Cue.COURTESY, Cue.BACKING_OUT}
    | {Cue.OFFER, Cue.PITCH, Cue.FOOTER, Cue.OWN_CHANNEL, Cue.SCAM_ADVICE, Cue.NO_ACTION}
)
# After "if", these state nothing: "if you have already paid".
_NEED_TO_BE_FACTS = frozenset(
    {Cue.PAID, Cue.AUTOPAY, Cue.NO_ACTION, Cue.OVERDUE, Cue.PAYMENT_FAILED, Cue.CHANGED}
    | {Cue.APPOINTMENT, Cue.SECURITY_CHANGE, Cue.DISRUPTION, Cue.SHIPPED}
)
_ASKING = frozenset({Cue.REQUEST, Cue.OBLIGATION, Cue.INVITATION})


@dataclass(frozen=True, slots=True)
class Sentence:
    text: str
    folded: str
    words: list[str]
    matches: list[Match]
    cues: frozenset[Cue]
    position: int  # The subject is 0.
    is_opening: bool

    @property
    def is_question(self) -> bool:
        return "?" in self.words[-2:] and Cue.COURTESY not in self.cues


class Reading:
    def __init__(self, message: Message) -> None:
        self.sentences = [read_sentence(message.subject)]
        words_before = 0
        for position, text in enumerate(split_sentences(message.text, message.subject), 1):
            sentence = read_sentence(text, position, is_opening=words_before < _OPENING_WORDS)
            self.sentences.append(sentence)
            words_before += len(sentence.words) // (2 if text[-1] >= "\u3000" else 1)
        self.length = words_before
        self._by_cue: dict[Cue, list[Sentence]] = {}
        for sentence in self.sentences:
            for cue in sentence.cues:
                self._by_cue.setdefault(cue, []).append(sentence)

    def saying(self, cue: Cue) -> list[Sentence]:
        return self._by_cue.get(cue, [])

    def says(self, *cues: Cue) -> bool:
        return any(cue in self._by_cue for cue in cues)

    def strength(self, cue: Cue) -> float:
        """0 if never said, 1 if said in the opening, less if only later, more if repeated."""
        sentences = self._by_cue.get(cue)
        if not sentences:
            return 0
        first = 1 if sentences[0].is_opening else _LATE_STRENGTH
        return min(first + _REPEAT_STRENGTH * (len(sentences) - 1), _MAX_STRENGTH)

    def variety(self, cue: Cue) -> int:
        """In how many different ways the mail says this."""
        return len(
            {
                sentence.words[match.start]
                for sentence in self.saying(cue)
                for match in sentence.matches
                if match.cue is cue
            }
        )


def read_sentence(text: str, position: int = 0, *, is_opening: bool = True) -> Sentence:
    folded = fold(text)
    words = tokens(folded)
    matches = _standing(phrasebook().find(words), words)
    cues = frozenset(match.cue for match in matches)
    return Sentence(text, folded, words, matches, cues, position, is_opening)


def _standing(matches: list[Match], words: list[str]) -> list[Match]:
    """Drop the matches that are denied, only supposed, or mere politeness."""
    cues = {match.cue for match in matches}
    if Cue.COURTESY in cues and Cue.BY not in cues:
        matches = [match for match in matches if match.cue not in _ASKING]
    if Cue.CONDITION in cues:
        supposing = min(match.start for match in matches if match.cue is Cue.CONDITION)
        matches = [m for m in matches if m.start < supposing or m.cue not in _NEED_TO_BE_FACTS]
    if Cue.NEGATION in cues or Cue.DISAVOWAL in cues:
        denied = _denied_positions(matches, words)
        matches = [m for m in matches if m.start not in denied or m.cue in _NEVER_NEGATED]
    return matches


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
