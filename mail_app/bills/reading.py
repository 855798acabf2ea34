"""Read what a mail says about money: a bill, a payment that will be taken, or a receipt."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from enum import StrEnum, auto
from itertools import groupby
from typing import NamedTuple

from assistant_site.core.text.folding import fold_in_place
from mail_app.attachments.documents import Invoice, Payment
from mail_app.bills.words import found_in, has, plain_words, telling_words
from mail_app.joins import read_particulars
from mail_app.judge.assessment import Assessment
from mail_app.judge.facts import Fact
from mail_app.judge.groups import AUTOMATIC_PAYMENT, Group, kind_of
from mail_app.judge.opinion import may_matter
from mail_app.judge.reading import Sentence
from mail_app.judge.requests import Action, Ask, asks_of
from mail_app.sums import Money, find_amounts, read_money

_MOST_SENTENCES, _MOST_WORDS = 60, 40
_OPENING = 5  # The subject and the first sentences, where a mail says what it is.
_LONGEST_LABEL = 5  # In words: "Amount paid", on a line above its sum.
_NOT_ABOUT_A_CHARGE = (Group.OFFERS, Group.NEWSLETTERS, Group.SOCIAL)
_FORGED = frozenset({Fact.FAILED_AUTHENTICATION, Fact.BORROWED_NAME, Fact.DISGUISED_LETTERS})
_FEW_SUMS = 3
_FEWEST_FEES = 2
_NEIGHBOURS = 2  # The last sum stands within this many sentences of the new one.
_MOST_TIMES = 4  # A sum that is further than this from the new one is something else.


class Kind(StrEnum):
    BILL = auto()  # The reader is to pay it.
    AUTOMATIC = auto()  # It will be taken: a direct debit, a renewal or a new price.
    RECEIPT = auto()  # It has been paid.


_INVOICED = {Payment.DUE: Kind.BILL, Payment.AUTOMATIC: Kind.AUTOMATIC, Payment.PAID: Kind.RECEIPT}


class Trait(StrEnum):
    PURCHASE = auto()
    CARD_STATEMENT = auto()
    RECURRING = auto()
    RENEWAL = auto()
    NEW_PRICE = auto()
    MONTHLY = auto()
    YEARLY = auto()
    IN_FULL = auto()


@dataclass(frozen=True)
class Notice:
    """What is kept of a mail about money. `amount` and `stated_before` are as they were written."""

    kind: Kind
    amount: str = ""
    stated_before: str = ""  # The last sum, where the mail itself gives it.
    due_on: date | None = None
    traits: frozenset[str] = frozenset()
    services: frozenset[str] = frozenset()
    months: frozenset[str] = frozenset()  # "Rent for January".
    words: frozenset[str] = frozenset()  # Checksums of those in the opening and around the sum.
    names: frozenset[str] = frozenset()  # Those of them that are in the subject or in capitals.
    bills: frozenset[str] = frozenset()  # The checksum of an attached invoice's number.
    is_unproven: bool = False  # Anybody could have sent it.

    @property
    def money(self) -> Money | None:
        return read_money(self.amount)


class _Figure(NamedTuple):
    """A sum, the words that lead to it, and those words with the few that follow."""

    text: str
    sentence: Sentence
    lead: list[str]
    around: list[str]

    @property
    def is_earlier(self) -> bool:
        """Return True for the last sum, as in "was £412" or the first of "from £9 to £14"."""
        is_first = self.text == self.sentence.sums[0].text
        return has("earlier", self.lead[-10:]) or (is_first and has("from_to", self.sentence.words))

    @property
    def is_aside(self) -> bool:
        return has("aside", self.lead[-4:]) or has("supposed", self.sentence.words)


def read_notice(assessment: Assessment) -> Notice | None:
    """Return what a mail charges or confirms.

    A refund, a part payment, a failed payment, a forged mail and one to a list give None.
    """
    reading, message = assessment.reading, assessment.reading.message
    if reading.facts & _FORGED or kind_of(assessment) == Group.LISTS:
        return None
    has_sum = message.documents or find_amounts(f"{message.subject}\n{message.text}")
    if not (has_sum or has("paid", plain_words(f"{message.subject} ; {message.text[:300]}"))):
        return None
    return _Reader(assessment).notice()


class _Reader:
    def __init__(self, assessment: Assessment) -> None:
        self.assessment, self.sort = assessment, kind_of(assessment)
        sentences = assessment.reading.sentences
        own = [each for each in sentences if not (each.is_small_print or each.is_of_an_invoice)]
        self.said = own[:_MOST_SENTENCES]
        invoices = assessment.reading.message.invoices
        self.invoice = invoices[0] if len(invoices) == 1 else None
        self.stated = [each for each in self.said if not has("supposed", each.words)]
        self.telling = [each for each in self.stated if each.sums or each.position < _OPENING]
        self.figures = list(_figures(self.said))
        asks = asks_of(assessment) if may_matter(assessment) else []
        self.ask: Ask | None = next((ask for ask in asks if ask.action is Action.PAY), None)

    def notice(self) -> Notice | None:
        telling = self.telling
        if _says("failed", telling) or _says("incoming", telling):
            return None
        kind = self._kind()
        figure = self._charged(kind) if kind else None
        notice = self._written(kind, figure) if kind else None
        if self.invoice and not (kind is Kind.RECEIPT and figure):
            notice = self._invoiced(self.invoice, notice)
        if notice is None or not (notice.amount or notice.kind is Kind.RECEIPT):
            return None
        return self._with_clues(notice, figure)

    def _written(self, kind: Kind, figure: _Figure | None) -> Notice:
        if figure is None or kind is Kind.RECEIPT:
            return Notice(kind, figure.text if figure else "")
        return Notice(kind, figure.text, self._stated_before(figure), self._day(kind, figure))

    def _invoiced(self, invoice: Invoice, written: Notice | None) -> Notice | None:
        """Return what the attached invoice says. The mail may know that it needs no paying."""
        if invoice.payment is Payment.CREDITED or _says("part", self.telling):
            return written
        kind = _INVOICED.get(invoice.payment)
        if written and not (invoice.is_settled or (kind and written.kind is Kind.BILL)):
            kind = written.kind
        if kind is None:
            return None
        written = written or Notice(kind)
        due_on = None if kind is Kind.RECEIPT else invoice.due_on or written.due_on
        return replace(written, kind=kind, amount=invoice.price, due_on=due_on)

    def _with_clues(self, notice: Notice, figure: _Figure | None) -> Notice:
        reading, sentences = self.assessment.reading, self._near(figure)
        near, whole, subject = _words(sentences), _words(self.stated), reading.subject.words
        total = notice.money
        main = [each for each in sentences if not _is_small_item(each, total)]
        anywhere = (Trait.IN_FULL, Trait.RECURRING, Trait.RENEWAL, Trait.CARD_STATEMENT)
        quoted = read_particulars("", f"invoice {self.invoice.number}") if self.invoice else None
        return replace(
            notice,
            traits=frozenset(t.value for t in Trait if has(t, whole if t in anywhere else near)),
            services=found_in("services", subject) or found_in("services", _words(main)),
            months=found_in("months", subject) or found_in("months", near),
            words=frozenset(telling_words(near)[:_MOST_WORDS]),
            names=frozenset(telling_words([*subject, *_in_capitals(sentences)])[:_MOST_WORDS]),
            bills=quoted.bills if quoted else frozenset(),
            is_unproven=bool(reading.facts & {Fact.UNPROVEN, Fact.FREE_MAIL}),
        )

    def _kind(self) -> Kind | None:
        telling = self.telling
        paid = [each for each in telling if _says_paid(each)]
        if self._is_about_the_payment(paid) if paid else self._is_a_plain_receipt():
            figures = (each for each in self._current() if not has("loan", each.around))
            is_part = any(has("part", each.around) for each in figures)
            is_short = is_part or self._is_more_owed(paid)
            return None if is_short and not _says("in_full", self.stated) else Kind.RECEIPT
        if paid and _says("part", telling) and not (self.ask and self.ask.due_on):
            return None
        is_taken = any(map(_is_taken, telling))
        if self.ask and (_says("owed", telling) or not is_taken):
            return Kind.BILL
        if self.sort in _NOT_ABOUT_A_CHARGE:
            is_a_price = _says("new_price", telling) and _says("recurring", telling)
            return Kind.AUTOMATIC if is_a_price else None
        is_routine = self.sort in (AUTOMATIC_PAYMENT, Group.BILLS, Group.RENEWALS)
        if is_taken or (is_routine and any(map(_is_taken, self.stated))):
            return Kind.AUTOMATIC
        if (is_routine or paid) and _says("owed", telling):
            return Kind.BILL
        is_a_price = _says("new_price", telling) or _says("renewal", telling)
        return Kind.AUTOMATIC if is_a_price or self.sort == AUTOMATIC_PAYMENT else None

    def _is_about_the_payment(self, paid: list[Sentence]) -> bool:
        """Return False for a bill that thanks for the last payment, or a mail that mentions one."""
        first = paid[0]
        if first.position == 0 or (_says("in_full", self.stated) and not self.ask):
            return True
        is_chat = self.sort == Group.PEOPLE and not has("paid", _without_the_verb(first))
        is_coming = any(_is_taken(each.sentence) for each in self._current())
        is_owed = self._is_more_owed(paid) and not _says("part", self.telling)
        if is_chat or is_coming or is_owed or self.sort in _NOT_ABOUT_A_CHARGE:
            return False
        if (
            self.ask
            and not has("next", self.ask.sentence.words)
            and (self.ask.due_on or self.ask.amount not in first.text)
        ):
            return False
        return first.position < _OPENING or self.sort in (Group.RECEIPTS, Group.BILLS)

    def _is_a_plain_receipt(self) -> bool:
        """Return True if the judge takes it for a receipt, and nothing in it is still to come."""
        is_told = any(map(_says_paid, self.stated)) and self.sort in (Group.BILLS, Group.MONEY)
        is_coming = any(_is_taken(each.sentence) and each.sentence.days for each in self._current())
        is_open = self.ask or is_coming or self._is_more_owed([])
        is_priced = _says("new_price", self.telling)
        return (self.sort == Group.RECEIPTS or is_told) and not (is_open or is_priced)

    def _is_more_owed(self, paid: list[Sentence]) -> bool:
        """Return True if a sum is called due, other than one that is also called paid."""
        settled = {each.text for sentence in paid for each in sentence.sums}
        return any(has("owed", f.around) and f.text not in settled for f in self._current())

    def _current(self) -> list[_Figure]:
        stated = (each for each in self.figures if each.sentence in self.stated)
        return [each for each in stated if not has("next", each.lead)]

    def _charged(self, kind: Kind) -> _Figure | None:
        """Return the sum that was paid or is to be: the judge's for a bill, or the best named."""
        asked = self.ask.amount if self.ask and kind is Kind.BILL else ""
        phrase = {Kind.RECEIPT: "paid", Kind.AUTOMATIC: "automatic", Kind.BILL: "owed"}[kind]

        def weight(figure: _Figure) -> int:
            is_other = figure.is_earlier or (kind is Kind.RECEIPT and has("next", figure.lead))
            is_by_how_much = figure.lead[-2:-1] in (["by"], ["um"], ["на"]) and not asked
            is_new = kind is Kind.AUTOMATIC and has("new_price", figure.sentence.words)
            named = 2 * (has(phrase, figure.around) or is_new) + has("total", figure.lead)
            is_not_it = figure.is_aside or is_other or (is_by_how_much and is_new)
            return 10 * (figure.text == asked) + named - 4 * is_not_it

        figures = self.figures
        if kind is Kind.AUTOMATIC and self._is_a_tariff():
            figures = [each for each in figures if _is_the_readers_own(each.sentence)]
        best = max(figures, key=weight, default=None)
        return best if best and (weight(best) >= 0 or kind is Kind.BILL) else None

    def _is_a_tariff(self) -> bool:
        """Return True for a list of changed fees, most of which the reader may never pay."""
        changed = {each.sentence for each in self.figures if each.is_earlier}
        return len({each.sums[-1].text for each in changed if each.sums[1:]}) >= _FEWEST_FEES

    def _stated_before(self, figure: _Figure) -> str:
        new = read_money(figure.text)
        for other in self.figures:
            if other.sentence is not figure.sentence and _is_another_price(other, figure):
                continue
            old = read_money(other.text)
            is_near = abs(other.sentence.position - figure.sentence.position) <= _NEIGHBOURS
            if new and old and is_near and other.is_earlier and self._is_a_price(other):
                is_alike = max(new.cents, old.cents) <= _MOST_TIMES * min(new.cents, old.cents)
                if is_alike and old.currency == new.currency and other is not figure:
                    return other.text
        return ""

    def _is_a_price(self, figure: _Figure) -> bool:
        """Return False for a limit, a rate of interest, or one of a tariff's many fees."""
        words = _words([self.said[0], figure.sentence])
        is_named = any(has(name, words) for name in ("recurring", "renewal", "paying", "price"))
        is_short = len(self.figures) <= _FEW_SUMS
        is_other = figure.is_aside or has("limit", figure.sentence.words)
        return not is_other and (is_named or is_short or bool(found_in("services", words)))

    def _day(self, kind: Kind, figure: _Figure) -> date | None:
        if kind is Kind.BILL and self.ask and self.ask.due_on:
            return self.ask.due_on
        phrase = "owed" if kind is Kind.BILL else "automatic"
        dating = [each for each in self.stated if has(phrase, each.words)]
        sentences = [figure.sentence, *dating, *self.telling]
        return next((day.mention.day for each in sentences for day in each.days), None)

    def _near(self, figure: _Figure | None) -> list[Sentence]:
        """Return the sum's sentence, the opening, and the lines just above the sum."""
        said = self.said
        at = said.index(figure.sentence) if figure else 0
        return list(dict.fromkeys([*said[at : at + 1], *said[:_OPENING], *said[:at][-3:]]))


def _says(name: str, sentences: list[Sentence]) -> bool:
    return any(has(name, each.words) for each in sentences)


def _says_paid(sentence: Sentence) -> bool:
    """Return True if a clause tells of a payment that was made, and not of the one before."""
    clauses = (list(run) for _, run in groupby(sentence.words, lambda word: word in (",", ";")))
    is_of_the_last = has("earlier", sentence.words) and not has("in_full", sentence.words)
    return not is_of_the_last and any(has("paid", c) and not has("unreal", c) for c in clauses)


def _without_the_verb(sentence: Sentence) -> list[str]:
    """Return the words less a bare "paid", which a friend may say of anything."""
    return [word for word in sentence.words if not has("paid", [word])]


def _is_small_item(sentence: Sentence, total: Money | None) -> bool:
    """Return True for a line such as "Meter rent £2", which does not say what a bill is for."""
    sums = [money.cents for each in sentence.sums if (money := read_money(each.text))]
    return bool(total and sums and 2 * max(sums) < total.cents)


def _is_another_price(earlier: _Figure, figure: _Figure) -> bool:
    """Return True if an earlier sum has a new one of its own, as in "from £2.50 to £5"."""
    sums = {each.text for each in earlier.sentence.sums}
    return has("from_to", earlier.sentence.words) and figure.text not in sums


def _is_the_readers_own(sentence: Sentence) -> bool:
    """Return True for "your plan", "your premium" or "we will take", and not "a paper bill"."""
    words = sentence.words
    is_regular = has("recurring", words) or has("renewal", words) or found_in("services", words)
    return _is_taken(sentence) or bool(is_regular and has("yours", words))


def _is_taken(sentence: Sentence) -> bool:
    is_denied = "negation" in sentence.concept_names and "no_action" not in sentence.concept_names
    return has("automatic", sentence.words) and not (is_denied or _says_paid(sentence))


def _figures(said: list[Sentence]) -> Iterator[_Figure]:
    for above, sentence in zip([None, *said], said, strict=False):
        is_label = above and above.position and not above.sums
        label = above.words if above and is_label and len(above.words) <= _LONGEST_LABEL else []
        starts = [0, *(each.word + 1 for each in sentence.sums)]
        ends = [*(each.word for each in sentence.sums[1:]), len(sentence.words)]
        for amount, start, end in zip(sentence.sums, starts, ends, strict=False):
            lead = [*(label if amount.word == 0 else []), *sentence.words[start : amount.word + 1]]
            after = sentence.words[amount.word + 1 : end][:4]
            yield _Figure(amount.text, sentence, lead, lead + after)


def _words(sentences: list[Sentence]) -> list[str]:
    return [word for each in sentences for word in (*each.words, ";")]


def _in_capitals(sentences: list[Sentence]) -> list[str]:
    """Return the capitalised words. A sentence's first counts only in a row of a table."""
    found = []
    for sentence in sentences:
        if "greeting" not in sentence.concept_names:
            is_row = sentence.sums and sentence.text[-1] not in ".!?"
            words = re.findall(r"[^\W\d]+", sentence.text)[0 if is_row else 1 :]
            undated = " ".join(sentence.words)  # The "Sunday" of a date names nothing.
            words = [word for word in words if fold_in_place(word) in undated]
            found += [word for word in words if not word.islower() and word != word.upper()]
    return plain_words(" , ".join(found))
