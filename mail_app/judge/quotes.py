"""Pick the sender's own words: a mail's summary, and the parts from which a task is named."""

import re

from assistant_site.core.text.folding import fold_in_place
from mail_app.judge.assessment import Assessment
from mail_app.judge.facts import Fact
from mail_app.judge.reading import Reading, Sentence
from mail_app.judge.requests import Action, Ask
from mail_app.judge.words import concepts_in, words_of

MAX_LENGTH = 160
_FEWEST_WORDS = 4
_SHORT_LENGTH, _LONGEST_ORDER = 50, 90
# In a mail of more sentences than this, the subject seldom names the request.
_MOST_SENTENCES_ON_ONE_TOPIC = 14
_FULL_STOPS = ".!?…。！？"

_PREFIXES = re.compile(
    r"^(?:(?:re|fwd?|aw|wg|(?:\w+ )?reminder|important|action required|invitation|erinnerung"
    r"|напоминание|回复|转发) ?[:：] ?|\[[^\]]{1,30}\] ?)+",
    re.IGNORECASE,
)
# What stands before the verb of an order, in folded text.
_LEAD_IN = re.compile(
    r"(?:(?:\b(?:please|pls|kindly"
    r"|(?:could|can|would|will) you(?: also| just| possibly| be able to)?"
    r"|(?:remember|don't forget|do not forget|be sure|need you|ask you) to|make sure you"
    r"|you(?:'ll| will)?(?: still| also)? (?:need to|have to|must)"
    r"|пожалуйста|просим(?: вас)?|прошу|необходимо|por favor|merci de|veuillez|pensez a"
    r"|(?:si prega|preghiamo) di|per favore)|^bitte),? )+|请(?:您|你)?"
)
_BARE_ORDER = re.compile(r"\w+ (?:up |in |out )?(?:your|the|an?|us|me) ")
_ORDERING = frozenset({"hand_in", "collect", "book", "confirm", "call", "bring", "expiry"})
_BEFORE_A_DAY = re.compile(
    r"(?:\b(?:by|before|on|until|between \d+ and|between|from"
    r"|no later than|within|in|this|the|at|or|noon|midnight|\d[\d:.]*"
    r" ?[ap]m|до|к|в|не позднее|в течение|bis|zum|am|spatestens|innerhalb von|antes del?|hasta|el"
    r"|avant|le|d'ici|ate|dia|entro|il) )*$|[于在]$"
)
_AFTER_A_DAY = re.compile(r"^(?:之?[前内]|'s|,? (?:at|by|um|в) \d[\d:.]*\d?(?: ?[ap]m| Uhr)?)")
_CLAUSE_END = re.compile(
    r"[,;:?!(，；。？！]|\.(?: |$)| [-–—] | (?:so|as|because|if|when|otherwise|which|please)\b"
)
_PRONOUN = re.compile(r"\b(?:it|them|this|these|one|that)\b(?! \w{5})")
_WORDS_OF_A_GROUND = 5
_REFERENCE = re.compile(
    r"\b(?:invoice|rechnung|factu+r[ae]?|fatt?ura|сч[её]т|bill)\W{1,3}(?:(?:no|nr|number)\W{1,3})?"
    r"[a-z-]{0,6}\d[\w/-]{2,20}",
    re.IGNORECASE,
)
# Concepts that any bill's subject may have, and that tell it from no other.
_SAID_OF_ANY_BILL = frozenset(
    {"bill", "pay", "overdue", "reader", "by", "total", "account", "request", "urgency", "greeting"}
)
_FILLER_WORDS = frozenset(
    {"is", "the", "a", "for", "of", "to", "new", "latest", "ready", "available", "here", "view"}
    | {"payment", "now", "and", "ist", "da", "готов", "готова", "на", "за", ",", ":"}
)


def shorten(text: str, length: int = MAX_LENGTH) -> str:
    if len(text) <= length:
        return text
    cut = text[: length - 1]
    whole_words = cut.rpartition(" ")[0]
    return (whole_words if len(whole_words) > length // 2 else cut).rstrip(" ,;:") + "…"


def summary_of(reading: Reading, sentence: Sentence) -> str:
    """Return a sentence with the context that it needs: a table row gets the subject before it."""
    subject, text = _subject(reading), sentence.text.rstrip(":：")
    if sentence is reading.subject:
        return shorten(text or subject)
    is_row = sentence.text[-1] not in _FULL_STOPS and len(text) < _SHORT_LENGTH
    if is_row and subject not in ("", text):
        return shorten(f"{subject}: {text}")
    previous = reading.sentences[sentence.position - 1]
    refers_back = sentence.words[:1] in (["it"], ["they"], ["this"], ["these"])
    if refers_back and previous.position and len(previous.text) + len(text) < MAX_LENGTH:
        return f"{previous.text} {text}"
    return shorten(text)


def first_statement(reading: Reading) -> Sentence:
    """Return the first sentence that is more than a greeting, a fragment or small print."""
    for sentence in reading.sentences[1:]:
        length = len(sentence.words)
        is_greeting = "greeting" in sentence.concept_names and length < 2 * _FEWEST_WORDS
        if length >= _FEWEST_WORDS and not (is_greeting or sentence.is_small_print):
            return sentence
    return reading.subject


def reassurance(reading: Reading) -> Sentence | None:
    """Return a sentence that says in so many words why nothing is needed, if there is one."""
    for concept in ("no_action", "autopay"):
        for sentence in reading.sentences:
            if concept in sentence.concept_names and not sentence.is_small_print:
                return sentence
    return None


def lure(assessment: Assessment) -> Sentence:
    return max(assessment.reading.sentences, key=lambda each: assessment.lures[each.position])


def order_in(ask: Ask, reading: Reading) -> str:
    """Return "Return the form" for "Please return the form by Friday.", or "" if it is no order."""
    sentence = ask.sentence
    lead_in = _LEAD_IN.search(sentence.folded)
    opens_with_a_verb = any(c.start == 0 and c.name in _ORDERING for c in sentence.concepts)
    if not (lead_in or (opens_with_a_verb and _BARE_ORDER.match(sentence.folded))):
        return ""
    text = _without_days(sentence, lead_in.end() if lead_in else 0)
    end = _CLAUSE_END.search(fold_in_place(text))
    order = " ".join(text[: end.start() if end else None].split())
    if len(words_of(order)) < 2 or len(order) > _LONGEST_ORDER or order.lower().startswith("note"):
        return ""
    order = order[0].upper() + order[1:]
    if not _PRONOUN.search(order.lower()):
        return order
    meant = _subject(reading)
    if len(reading.sentences) > _MOST_SENTENCES_ON_ONE_TOPIC:
        meant = _ground(sentence.text[: lead_in.start() if lead_in else 0]) or meant
    return f"{order} ({meant})" if meant else order


def order_to_mend_details(ask: Ask, reading: Reading) -> str:
    """Return an order such as "Update your card details", which a failed payment calls for."""
    order = order_in(ask, reading)
    concepts = {each.name for each in concepts_in(words_of(fold_in_place(order)))}
    return order if concepts & {"asks_to_verify", "sensitive"} else ""


def _ground(before: str) -> str:
    """Return "…without a signed form" for what leads to "so please return it", or else ""."""
    ground, so, rest = before.rpartition(", so ")
    words = ground.split() if so and not rest else []
    return "…" * (len(words) > _WORDS_OF_A_GROUND) + " ".join(words[-_WORDS_OF_A_GROUND:])


def topic_of(ask: Ask, reading: Reading) -> str:
    """Return what a request is about: the subject, or its own sentence where that says more."""
    subject = _subject(reading)
    is_buried = len(reading.sentences) > _MOST_SENTENCES_ON_ONE_TOPIC
    is_vague = len(words_of(subject)) < 2 and ask.sentence is not reading.subject
    is_news = Fact.BULK in reading.facts or ask.action in (Action.SEND, Action.DO, Action.REPLY)
    if is_vague or (is_buried and is_news):
        return ask.sentence.text
    return subject


def what_is_billed(reading: Reading) -> str:
    """Return what tells this bill from the sender's others: its subject, or else its number."""
    subject = _subject(reading)
    words = words_of(fold_in_place(subject))
    usual = [each for each in concepts_in(words) if each.name in _SAID_OF_ANY_BILL]
    covered = {place for each in usual for place in range(each.start, each.end)}
    sender = fold_in_place(reading.message.sender.name)
    is_telling = any(
        place not in covered and word not in _FILLER_WORDS and word not in sender
        for place, word in enumerate(words)
    )
    parts = [subject] if is_telling else []
    numbers = (_REFERENCE.search(sentence.text) for sentence in reading.sentences)
    number = next(filter(None, numbers), None)
    if number and not (parts and number[0].split()[-1].lstrip("#№") in subject):
        parts.append(number[0])
    elif not number and len(invoices := reading.message.invoices) == 1:
        parts += [invoices[0].number] if invoices[0].number not in subject else []
    return ", ".join(parts)


def _subject(reading: Reading) -> str:
    invitation = reading.message.invitation
    return (invitation and invitation.title) or _PREFIXES.sub("", reading.subject.text)


def _without_days(sentence: Sentence, start: int) -> str:
    """Return the text from `start` on, less each day and the "by" or "on" that leads to it."""
    pieces = []
    for mention, _ in sentence.days:
        if mention.start >= start:
            lead = _BEFORE_A_DAY.search(sentence.folded, start, mention.start)
            pieces.append(sentence.text[start : lead.start() if lead else mention.start])
            start = mention.end
    pieces.append(sentence.text[start:])
    return pieces[0] + "".join(_AFTER_A_DAY.sub("", piece) for piece in pieces[1:])
