"""What each model is shown of a sentence, a day, a sum or a whole mail.

After any change here, or in what it reads, the weights must be rebuilt.
"""

import re
from bisect import bisect
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain, combinations, pairwise
from math import sqrt

from assistant_site.core.text.dates import Form, has_time
from assistant_site.core.text.folding import fold_in_place
from mail_app.authentication import site
from mail_app.judge.classifier import Inputs, chance, hashed
from mail_app.judge.facts import SUSPICIOUS, Fact
from mail_app.judge.reading import Day, Reading, Sentence, Sum
from mail_app.judge.words import concept_names, table, words_of
from mail_app.sums import digits_before_the_point

# A mail says what it is for within this many words.
_OPENING_WORDS = 70
# How many words on each side of a day or a sum say what it is.
_REACH = 5
# The value of a feature that is a finding, where all the words of a text together have 1.
_FINDING = 0.2
# How much the sentences' scores count beside the words of the whole mail.
_SCORES = 0.5
_LONGEST_WORD = 20
# Pairs of words and of concepts are taken from this many sentences.
_MOST_PAIRED = 40
_LEADS_TO_A_VERB = ("request", "obligation")
# The imperative as Russian, French and German mark it: "оплатите", "payez", "zahlen Sie".
_POLITE_ORDER = re.compile(r"[ийь]те(?:сь)?\b|^\w{3,}ez\b|^(?:bitte )?\w{2,}en sie\b")


def setting_inputs(reading: Reading) -> Inputs:
    """Return what all the sentences of a mail share: its subject and its concepts."""
    own = (each for each in reading.sentences if not each.is_small_print)
    return [
        _unit(hashed(f"in {name}" for each in own for name in each.concept_names), 0.5),
        _unit(hashed(f"on {word[:5]}" for word in _unbranded(reading.subject.words)), 0.4),
    ]


def sentence_inputs(reading: Reading, sentence: Sentence) -> Inputs:
    """Return the inputs from which to tell whether a sentence asks or lures, and to do what."""
    names, words = sorted(_marks(sentence)), _unbranded(sentence.words)
    outline = {place: word for place, word in enumerate(sentence.words) if word[0] in "#?"}
    outline |= {concept.start: concept.name for concept in sentence.concepts}
    in_order = ["^", *(name for _, name in sorted(outline.items())), "$"]
    voice = _voice(reading)
    previous = reading.sentences[max(sentence.position - 1, 0)]
    findings = [
        *names,
        f"voice {voice}",
        f"length {len(words).bit_length()}",
        f"place {min(sentence.position, 16).bit_length()}",
        f"small print {sentence.is_small_print}",
        *(f"first {word}" for word in words[:1]),
        *(f"opens {concept.name}" for concept in sentence.concepts if concept.start == 0),
        *(f"asks to {name}" for lead, name in pairwise(in_order) if lead in _LEADS_TO_A_VERB),
        *(["polite order"] if _POLITE_ORDER.search(sentence.folded) else []),
    ]
    setting = [
        *(f"{voice} {name}" for name in names),
        *map(" ".join, combinations(names[:14], 2)),
        *map(" then ".join, pairwise(in_order)),
        *(f"after {name}" for name in previous.concept_names),
    ]
    return [
        _unit(_spellings(words), 0.8),
        _unit(hashed(map(" ".join, pairwise(["^", *words, "$"]))), 0.7),
        (hashed(f"={name}" for name in findings), _FINDING),
        (hashed(f"+{name}" for name in setting), _FINDING * 0.7),
    ]


def day_inputs(reading: Reading, sentence: Sentence, day: Day, asks: Sequence[float]) -> Inputs:
    """Return the inputs from which to tell whether a day binds the reader."""
    mention = day.mention
    others = [each.mention.day for other in reading.sentences[:80] for each in other.days]
    ahead = (mention.day - reading.today).days
    # Work is done from the first day of a span, and a form is in time on its last.
    is_span = sum(each.word == day.word for each in sentence.days) > 1
    place = f"span {mention.form is Form.SPAN_END}" if is_span else ""
    findings = [
        f"form {mention.form}",
        f"ahead {ahead.bit_length()}",
        f"form {mention.form} today {ahead == 0}",
        f"time {has_time(sentence.folded)}",
        f"repeated {min(others.count(mention.day), 3)}",
        f"rivals {min(len(set(others)), 5)}",
        f"earlier {min(len({each for each in others if each < mention.day}), 3)}",
        f"in sentence {min(sentence.days.index(day), 2)} of {min(len(sentence.days), 3)}",
        *(f"named {word}" for word in _letters(sentence.folded[mention.start : mention.end])),
        *(f"{place} {name}" for name in sentence.concept_names if place),
    ]
    return _in_its_place(reading, sentence, day.word, asks, findings)


def sum_inputs(reading: Reading, sentence: Sentence, amount: Sum, asks: Sequence[float]) -> Inputs:
    """Return the inputs from which to tell whether a sum is the one to pay."""
    others = [each.text for other in reading.sentences[:80] for each in other.sums]
    largest = max(map(digits_before_the_point, others), default=0)
    findings = [
        f"repeated {min(others.count(amount.text), 3)}",
        f"rivals {min(len(set(others)), 4)}",
        f"largest {digits_before_the_point(amount.text) >= largest}",
        f"first {others[:1] == [amount.text]}",
        f"last {others[-1:] == [amount.text]}",
    ]
    return _in_its_place(reading, sentence, amount.word, asks, findings)


def mail_inputs(reading: Reading) -> Inputs:
    """Return a mail's words, concepts and facts."""
    message, subject = reading.message, reading.subject
    own = [each for each in reading.sentences if not each.is_small_print]
    opening, first = _opening(own), own[:_MOST_PAIRED]
    early = set(chain.from_iterable(map(_marks, opening)))
    anywhere = set(chain.from_iterable(map(_marks, own)))
    doubts = sum(fact in reading.facts for fact in SUSPICIOUS)
    sums = [digits_before_the_point(each.text) for sentence in opening for each in sentence.sums]
    soonest = [(day.mention.day - reading.today).days for each in opening for day in each.days]
    facts = [
        *reading.facts,
        f"voice {_voice(reading)}",
        f"doubts {min(doubts, 4)}",
        f"length {sum(len(each.words) for each in own).bit_length()}",
        f"largest {max(sums, default='')}",
        f"soonest {min(soonest).bit_length() if soonest else ''}",
    ]
    sender = f"{message.sender.name} {message.sender.address.partition('@')[0]}"
    findings = [
        *(f"subject {name}" for name in _marks(subject)),
        *(f"sender {name}" for name in concept_names(sender)),
        *(f"early {name}" for name in early),
    ]
    together = combinations(sorted({*early, *reading.facts}), 2)
    setting = [
        *(f"{_voice(reading)} {name}" for name in early),
        *(f"doubted {bool(doubts)} {name}" for name in early),
    ]
    domain = site(message.sender.domain).partition(".")[0]
    named = _unbranded(_letters(f"{sender} {domain}"))
    return [
        _unit(_spellings(chain.from_iterable(each.words for each in opening))),
        _unit(hashed(f"{a} {b}" for each in first for a, b in pairwise(_unbranded(each.words)))),
        _unit(
            hashed(f"{a}&{b}" for each in first for a, b in combinations(sorted(_marks(each)), 2))
        ),
        _unit(_spellings(chain.from_iterable(each.words for each in own))),
        _unit(hashed(f"from {word[:6]}" for word in named), 0.3),
        _unit(_spellings(subject.words), 0.6),
        _unit(hashed(f"{a} with {b}" for a, b in together)),
        _unit(hashed(f"*{name}" for name in anywhere)),
        (hashed(f"!{name}" for name in facts), _FINDING * 1.5),
        (hashed(f"={name}" for name in findings), _FINDING * 0.7),
        (hashed(f"+{name}" for name in setting), _FINDING / 3),
    ]


def score_inputs(reading: Reading, asks: Sequence[float], lures: Sequence[float]) -> Inputs:
    """Return what the sentence models found, for the models of the whole mail."""
    inputs: Inputs = []
    for name, scores in (("ask", asks), ("lure", lures)):
        first, second, third, *_ = [*sorted(scores, reverse=True), -6.0, -6.0]
        inputs += [
            _measure(f"{name} first", first / 6),
            _measure(f"{name} second", second / 12),
            _measure(f"{name} third", third / 12),
            _measure(f"{name} chance", chance(first)),
            _measure(f"{name} subject", scores[0] / 12),
            _measure(f"{name} early", max(scores[:6]) / 12),
            _measure(f"{name} {_voice(reading)}", chance(first) / 3),
        ]
    return [(keys, value * _SCORES) for keys, value in inputs]


def _in_its_place(
    reading: Reading, sentence: Sentence, word: int, asks: Sequence[float], findings: list[str]
) -> Inputs:
    """Return the inputs of a day or a sum: what stands around it, and how near a request is."""
    position = sentence.position
    before = sentence.words[max(word - _REACH, 0) : word]
    after = sentence.words[word + 1 : word + 1 + _REACH]
    previous = reading.sentences[max(position - 1, 0)]
    label = previous.words[-_REACH:] if not before else []
    near = [
        *findings,
        *(f"before {c.name}" for c in sentence.concepts if word - _REACH < c.end <= word),
        *(f"led by {c.name}" for c in sentence.concepts if c.end <= word - _REACH),
        *(f"touches {c.name}" for c in sentence.concepts if word - 2 < c.end <= word),
        *(f"after {c.name}" for c in sentence.concepts if word < c.start <= word + _REACH),
        f"left {before[-1:]}",
        f"left {before[-2:]}",
        f"right {after[:1]}",
        f"subject {position == 0}",
        f"small print {sentence.is_small_print}",
        f"length {len(sentence.words).bit_length()}",
        f"rank {bisect([1, 2, 4], sum(score > asks[position] for score in asks[:200]))}",
    ]
    setting = [
        *_marks(sentence),
        *(f"previous {name}" for name in previous.concept_names),
        *(f"under {name}" for name in reading.subject.concept_names),
        *(f"leads {each[:6]}" for each in before + label),
        *(f"follows {each[:6]}" for each in after),
    ]
    return [
        _unit(_spellings(sentence.words), 0.6),
        (hashed(f"={name}" for name in near), _FINDING * 1.5),
        (hashed(f"+{name}" for name in setting), _FINDING * 0.75),
        _measure("ask", asks[position] / 4),
        _measure("ask chance", chance(asks[position])),
        _measure("ask behind the best", (asks[position] - max(asks[:200])) / 4),
        _measure("ask before", chance(asks[previous.position]) / 2),
        _measure("ask after", chance(asks[min(position + 1, len(asks) - 1)]) / 2),
    ]


def _voice(reading: Reading) -> str:
    """Return who speaks. A question from a person asks something; from a mailing, seldom."""
    if Fact.DISCUSSION in reading.facts:
        return "list"
    if Fact.BULK in reading.facts:
        return "mailing"
    return "company" if Fact.COMPANY in reading.facts else "person"


def _marks(sentence: Sentence) -> set[str]:
    """Return a sentence's concepts, with a mark for a question, a day, a sum and the like."""
    return {*sentence.concept_names, *(word for word in sentence.words if word[0] in "#?%")}


def _opening(sentences: list[Sentence]) -> list[Sentence]:
    said = 0
    for count, sentence in enumerate(sentences, 1):
        said += len(sentence.words) // (2 if sentence.text[:1] >= "\u3000" else 1)
        if said >= _OPENING_WORDS:
            return sentences[:count]
    return sentences


def _letters(text: str) -> list[str]:
    return [word for word in words_of(fold_in_place(text)) if word.isalpha()]


def _unbranded(words: Iterable[str]) -> list[str]:
    """Leave out well-known names. In invented mail only scams use them; in life their owners do."""
    brands = table("senders")["brands"]
    return [word for word in words if word not in brands]


def _spellings(words: Iterable[str]) -> set[int]:
    return set[int]().union(*map(_spelling, _unbranded(set(words))))


@lru_cache(maxsize=20_000)
def _spelling(word: str) -> tuple[int, ...]:
    """Return a word and its runs of four letters, which its inflections and cognates share."""
    padded = f"<{word[:_LONGEST_WORD]}>"
    starts = () if word[0] == "#" else range(len(padded) - 3)
    return tuple(hashed([padded, *(padded[start : start + 4] for start in starts)]))


def _unit(keys: set[int], value: float = 1) -> tuple[set[int], float]:
    """Scale features so that a long text counts for no more than a short one."""
    return keys, value / sqrt(max(len(keys), 8))


def _measure(name: str, value: float) -> tuple[set[int], float]:
    return hashed([f"~{name}"]), value
