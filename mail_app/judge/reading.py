"""A mail as the models read it: its facts, and its sentences with their days, sums and concepts."""

import re
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from typing import NamedTuple

from assistant_site.core.text.date_patterns import date_words, language_of
from assistant_site.core.text.dates import Calendar, Form, Mention, mentions, order_shown
from assistant_site.core.text.folding import fold_in_place
from mail_app.attachments.documents import Invoice, distinct_invoices
from mail_app.judge.facts import Fact, facts_of
from mail_app.judge.sentences import split_sentences, visible
from mail_app.judge.words import Concept, concepts_in, words_of
from mail_app.message import Message
from mail_app.sums import digits_before_the_point, find_amounts

_FURTHEST = timedelta(days=800)
_UNDATED = datetime(1970, 1, 1, tzinfo=UTC)
_FEWEST_OWN_WORDS = 12
_FOOTER_SHARE = 0.4
_PHONE = re.compile(r"(?<![\w.,/-])(?:\+\d|\(?[0189]\d\d)[\d ().-]{6,14}\d(?![\w/])")
_MIXED_WORD = re.compile(r"\b(?=\w*[a-z])\w*[аеорсухіѕαορν]\w*")
_AS_LATIN = str.maketrans("аеорсухіѕαορν", "aeopcyxisaopv")


class Day(NamedTuple):
    """A day that has not passed, and the word of its sentence that stands for it."""

    mention: Mention
    word: int


class Sum(NamedTuple):
    text: str
    word: int


@dataclass(slots=True, eq=False)
class Sentence:
    """In `words`, a token such as "#day" or "#sum" stands for each date, sum and number."""

    position: int  # The subject is 0.
    text: str
    folded: str
    words: list[str]
    concepts: list[Concept]
    concept_names: frozenset[str]
    days: list[Day]
    sums: list[Sum]
    is_small_print: bool = False
    is_attached: bool = False  # It is not in the mail's own text.
    attachment: str = ""  # The name of the file that it is from.
    is_of_an_invoice: bool = False
    invoice: Invoice | None = None  # Set on the one sentence that states it.


@dataclass(frozen=True, slots=True, eq=False)
class Reading:
    message: Message
    facts: frozenset[Fact]
    sentences: list[Sentence]
    today: date

    @property
    def subject(self) -> Sentence:
        return self.sentences[0]


def read(message: Message, *, junk: bool = False, date_order: str = "dmy") -> Reading:
    texts = [visible(message.subject), *split_sentences(message.text, message.subject)]
    folded = [_unmasked(fold_in_place(text)) for text in texts]
    whole = "\n".join(folded)
    calendar = Calendar(
        sent_at=message.sent_at or _UNDATED,
        date_order=order_shown(whole) or date_order,
        words=date_words(language_of(words_of(whole[:2000]))),
    )
    sentences = [
        _read_sentence(position, text, folded[position], calendar)
        for position, text in enumerate(texts)
    ]
    _mark_small_print(sentences[1:])
    _add_attached(sentences, message, calendar)
    return Reading(message, facts_of(message, junk=junk), sentences, calendar.today)


def _add_attached(sentences: list[Sentence], message: Message, calendar: Calendar) -> None:
    """Append a sentence for each invoice, and then the sentences of the attached documents."""

    def add(text: str, name: str, calendar: Calendar, *, is_of_an_invoice: bool) -> Sentence:
        sentence = _read_sentence(len(sentences), text, _unmasked(fold_in_place(text)), calendar)
        sentence.is_attached, sentence.attachment = True, name
        if is_of_an_invoice:  # Its day and sum are known, and others would only mislead.
            sentence.is_of_an_invoice, sentence.days, sentence.sums = True, [], []
        sentences.append(sentence)
        return sentence

    for invoice, name in distinct_invoices(message.documents).items():
        sentence = add(invoice.statement, name, calendar, is_of_an_invoice=True)
        figures = filter(None, [invoice.number, invoice.price, invoice.due_on])
        sentence.invoice, sentence.text = invoice, invoice.quote or " · ".join(map(str, figures))
    for document in message.documents:
        folded, first = fold_in_place(document.text), len(sentences)
        words = date_words(language_of(words_of(folded)))
        own = Calendar(calendar.sent_at, order_shown(folded) or calendar.date_order, words)
        for text in split_sentences(document.text, ""):
            add(text, document.name, own, is_of_an_invoice=document.invoice is not None)
        _mark_small_print(sentences[first:])


def _unmasked(folded: str) -> str:
    """Return the text with look-alike letters inside Latin words made Latin."""
    if folded.isascii():
        return folded
    return _MIXED_WORD.sub(lambda word: word[0].translate(_AS_LATIN), folded)


def _read_sentence(position: int, text: str, folded: str, calendar: Calendar) -> Sentence:
    found: list[tuple[int, int, str, Mention | str | None]] = []
    rest = folded
    for amount in find_amounts(text):
        is_nothing = not digits_before_the_point(amount[0]) and "00" in amount[0]
        found.append((*amount.span(), "#nothing" if is_nothing else "#sum", amount[0]))
        rest = rest[: amount.start()] + "#" * len(amount[0]) + rest[amount.end() :]
    for mention in mentions(rest, calendar):
        is_ahead = _is_ahead(mention, calendar)
        token = "#period" if mention.form is Form.PERIOD else "#day" if is_ahead else "#past"
        found.append((mention.start, mention.end, token, mention if is_ahead else None))
    found += [(*number.span(), "#phone", None) for number in _PHONE.finditer(rest)]

    words: list[str] = []
    days, sums, done = [], [], 0
    for start, end, token, value in sorted(found, key=lambda each: each[0]):
        if start >= done:
            words += [*_plain_words(folded[done:start]), token]
            done = end
        if isinstance(value, Mention):
            days.append(Day(value, len(words) - 1))
        elif value and token == "#sum":
            sums.append(Sum(value, len(words) - 1))
    words += _plain_words(folded[done:])
    concepts = concepts_in(words)
    names = frozenset([concept.name for concept in concepts])
    return Sentence(position, text, folded, words, concepts, names, days, sums)


def _plain_words(folded: str) -> list[str]:
    return ["#number" if "0" <= word[0] <= "9" else word for word in words_of(folded)]


def _is_ahead(mention: Mention, calendar: Calendar) -> bool:
    if calendar.sent_at is _UNDATED:
        return mention.form is Form.FULL
    return timedelta(0) <= mention.day - calendar.today <= _FURTHEST


def _mark_small_print(body: list[Sentence]) -> None:
    """Mark each sentence that reads as small print, and all of an ending made largely of such."""
    for sentence in body:
        is_menu = sentence.text.count(" | ") > 1 and "#number" not in sentence.words
        sentence.is_small_print = is_menu or "small_print" in sentence.concept_names
    said, left = 0, sum(len(each.words) for each in body)
    small = sum(len(each.words) for each in body if each.is_small_print)
    is_footer = False
    for sentence in body:
        length = len(sentence.words)
        if sentence.is_small_print:
            is_footer |= said >= _FEWEST_OWN_WORDS and small >= _FOOTER_SHARE * left
            small -= length
        else:
            said += length
        left -= length
        sentence.is_small_print |= is_footer
