"""Pick the sentence that carries a mail's request, and name the task it would become."""

import re

from mail_app.judge.amounts import amount_asked
from mail_app.judge.cues import Cue
from mail_app.judge.evidence import Evidence
from mail_app.judge.reading import Sentence
from mail_app.judge.verdict import Mark
from mail_app.judge.wording import phrase

MAX_LENGTH = 160
_FEWEST_WORDS = 4
_LONGEST_NAME, _LONGEST_REQUEST = 60, 90
_SHORT_LENGTH = 50
_FULL_STOPS = ".!?…。！？"

_PREFIXES = re.compile(
    r"^(?:(?:re|fwd?|aw|wg|reminder|important|action required|invitation|erinnerung|напоминание"
    r"|回复|转发) ?[:：] ?|\[[^\]]{1,30}\] ?)+",
    re.IGNORECASE,
)
_ASKING = frozenset({Cue.REQUEST, Cue.OBLIGATION})
_FILLER = frozenset({Cue.COURTESY, Cue.FOOTER, Cue.DISAVOWAL})


def summarise(evidence: Evidence, deciding: list[str], mark: Mark) -> str:
    """The sender's own best sentence. `deciding` names the signals behind the mark."""
    subject, *sentences = evidence.reading.sentences
    if mark is Mark.NEITHER:
        # With no request to find, what a mail says first says most.
        best = next((each for each in sentences if not _emptiness(each)), subject)
    else:
        best = max(
            sentences, key=lambda each: _merit(each, evidence, deciding, mark), default=subject
        )
    invitation = evidence.message.invitation
    if best is subject:
        return shorten(subject.text or (invitation.title if invitation else ""))
    return shorten(_in_context(best, evidence.reading.sentences))


def _merit(sentence: Sentence, evidence: Evidence, deciding: list[str], mark: Mark) -> float:
    points = sum(2 / rank for rank, name in enumerate(deciding, 1) if name in sentence.cues)
    if mark is Mark.MATTERS:
        points += 3 * (evidence.due is not None and evidence.due.sentence is sentence)
        points += bool(sentence.cues & _ASKING) - (Cue.CONDITION in sentence.cues) / 2
        points += 2 * (sentence.is_question and evidence.is_personal)
    return points + sentence.is_opening - _emptiness(sentence)


def _emptiness(sentence: Sentence) -> float:
    """Points off for a greeting, a courtesy or a fragment."""
    is_greeting = Cue.GREETING in sentence.cues and len(sentence.words) < 2 * _FEWEST_WORDS
    is_filler = is_greeting or bool(sentence.cues & _FILLER)
    return 3 * is_filler + 2.5 * (len(sentence.words) < _FEWEST_WORDS)


def _in_context(sentence: Sentence, sentences: list[Sentence]) -> str:
    """A table row needs the subject before it, and "It must be signed" the sentence before."""
    text = sentence.text.rstrip(":：")
    subject, previous = _PREFIXES.sub("", sentences[0].text), sentences[sentence.position - 1]
    is_whole = sentence.text[-1] in _FULL_STOPS
    if not is_whole and len(text) < _SHORT_LENGTH and subject and subject != text:
        longer = f"{subject}: {text}"
    elif (
        Cue.REFERS_BACK in sentence.cues and previous.position and previous.text[-1] in _FULL_STOPS
    ):
        longer = f"{previous.text} {text}"
    else:
        return text
    return longer if len(longer) <= MAX_LENGTH else text


def name_task(evidence: Evidence, language: str) -> str:
    """Who wants what, with the amount where money is asked for."""
    message, reading = evidence.message, evidence.reading
    sender = shorten(message.sender.name or message.sender.address, _LONGEST_NAME)
    amount = amount_asked(evidence)
    if sender and amount and reading.says(Cue.PAY, Cue.OVERDUE) and reading.says(Cue.BILL):
        return phrase(language, "task", "pay").format(sender=sender, amount=amount)
    request = (message.invitation and message.invitation.title) or _PREFIXES.sub(
        "", message.subject
    )
    if not request or (
        evidence.is_personal and len(request.split()) < 3 and not message.invitation
    ):
        request = shorten(summarise(evidence, [], Mark.MATTERS), _LONGEST_REQUEST)
    ending = f" ({amount})" if amount and amount not in request else ""
    title = ": ".join(filter(None, [sender, request])) or phrase(language, "task", "unnamed")
    return shorten(title, MAX_LENGTH - len(ending)) + ending


def shorten(text: str, length: int = MAX_LENGTH) -> str:
    if len(text) <= length:
        return text
    cut = text[: length - 1]
    whole_words = cut.rpartition(" ")[0]
    return (whole_words if len(whole_words) > length // 2 else cut).rstrip(" ,;:") + "…"
