"""Decide whether mails from one sender ask for the same thing, so that one task serves them all.

That takes positive evidence, and nothing that tells them apart. In doubt they stay separate, since
a second suggestion costs a click and a hidden bill costs more. So sums and codes, which can only
keep mails apart, are read generously, and a bill's number, which can join them, is read strictly.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from enum import StrEnum
from functools import cached_property
from typing import Self
from zlib import crc32

from assistant_site.core.text.folding import fold
from mail_app.sums import cents_in, read_money, sign_of

_MOST_OF_A_KIND = 100  # With more, a mail is a statement or a catalogue, and is never joined.
_REACH = 60  # The characters on either side of a number in which a word may explain it.

# Every pattern reads folded text: lower case, without accents, and with "№" spelt "no".
_LETTER = "[a-zа-я]"
_NUMBERS_CLOSE_TOGETHER = re.compile(rf"\d+(?:\D{{1,{2 * _REACH}}}\d+){{0,1000}}")
_WEB_ADDRESS = re.compile(r"https?://\S+")

_SIGNED = (
    "gbp|pounds?|eur|euros?|евро|欧元|usd|dollars?|美元|rub|руб(?:л[а-я]{1,3})?|р"
    "|cny|rmb|jpy|元|块|円|inr|rs"
)
# These are stored by name, so that Canadian dollars differ from Australian.
_NAMED = "chf|cad|aud|nzd|sek|nok|dkk|pln|czk|huf|brl|uah|kr|zl|kc|ft|грн|тыс|万|원"
_CURRENCY = rf"[$¢-¥₠-₿฿]|(?<!{_LETTER})(?:{_SIGNED}|{_NAMED})(?!{_LETTER})"
_FIGURE = r"\d(?:\d|[,.'](?=\d)| (?=\d{3}(?!\d))){0,18}"
_TOTAL = (
    r"amount(?: due)?|total(?: due)?|balance(?: due)?|sum|pay|comes to|betrag|summe"
    r"|сумм[аыу]|итого|к оплате|金额|合计|应缴|montant|importe|importo|bedrag"
)
_PRICES = (
    re.compile(rf"(?P<currency>{_CURRENCY})\.?\s{{0,2}}(?P<figure>{_FIGURE})"),
    re.compile(rf"(?<![\d.,])(?P<figure>{_FIGURE})(?:[.,]-)? ?(?P<currency>{_CURRENCY})(?!\d)"),
)
_BARE_SUMS = (
    re.compile(r"(?<![\d.,])(?<!\d )(\d{1,3}(?:[,.' ]?\d{3}){0,3}[.,]\d\d)(?![.,]?\d|\.\s?\d)"),
    re.compile(rf"(?:{_TOTAL})(?: of| is|为)?[\s:]{{0,4}}({_FIGURE})"),
)

# These two come first, so that "customer reference" and "лицевой счёт" are not read from their
# second word.
_ACCOUNT = (
    r"account|acct|a/c|customer|client|member(?:ship)?|policy|contract|tenant|tenancy|meter"
    r"|student|pupil|patient|subscriber|mandate|billing"
    r"|(?:kunden|konto|vertrags|mitglieds|zahler|mandats)[a-z]{0,14}"
    r"|(?:лицев|расчетн|банковск|личн|корр|ваш)[а-я.]{0,16} счет[а-я]{0,2}|[лрк]/с(?:чет)?"
    r"|(?:номер|на|со|пополните|баланс) счета?|договор[а-я]{0,2}|абонент[а-я]{0,2}"
)
_PART = r"payment|instal{1,2}ment|part|(?:previous|last) (?:invoice|bill)|rate|платеж"
_BILL = (
    r"invoice|inv|bill|rechnung(?:snummer|snr|s-nr|s-nummer)?"
    r"|счет(?:-фактур[аеуы]|[ау])?|квитанци[яию]|facture|factura|fattura|faktura|factuur|fatura"
)
_REFERENCE = (
    r"reference|ref|booking|reservation|order|case|claim|ticket|notice|reminder"
    r"|referenz|aktenzeichen|(?:buchung|bestell|auftrag|vorgang|beleg|mahnung)[a-z]{0,8}"
    r"|заказ[ау]?|брон[а-я]{1,8}|заявк[аеиу]|постановлени[еюя]"
)
_BETWEEN = (
    r"[\s:#.\-]{0,6}(?:(?:number|nummer|num|no|nr|n°|id|reference|ref|code|is|lautet"
    r"|номер|на оплату|是|为)[\s:#.\-]{0,6}){0,3}"
)
_CODE = (
    r"(?=[a-zа-я/_-]{0,20}\d)[a-zа-я\d]{1,40}(?:[-/._][a-zа-я\d]{1,20}){0,6}"
    r"(?: \d{3,6}(?![\d.,]?\d)){0,4}"
)
_QUOTED = re.compile(
    rf"(?:(?<!{_LETTER})(?:(?P<account>{_ACCOUNT})|(?P<part>{_PART})"
    rf"|(?P<bill>{_BILL})|{_REFERENCE})"
    r"|(?P<account_zh>(?:账|帐|户|卡|客户编|用户编|合同编?)号码?|[账帐]户)|(?P<part_zh>第)"
    r"|(?P<bill_zh>(?:[账帐]单|发票|缴费单)编?号码?|請求書?番号)"
    r"|(?:单|编|参考)号|[账帐]单|发票|订单)"
    rf"{_BETWEEN}(?P<code>{_CODE})"
)
_DAY = r"\d\d?[-/.]\d\d?[-/.](?:20)?\d\d|20[2-3]\d[-/.]\d\d?[-/.]\d\d?"
_PERIOD = re.compile(
    rf"{_DAY}|(?:[a-zа-я]{{0,9}}\d{{0,2}}[-/.])?20[2-3]\d(?:[-/.](?:20)?\d\d?|0[1-9]|1[0-2])?"
)
_NUMBER = re.compile(r"\d+(?:[-/.,:]\d+)*")

_REMINDS = (
    r"reminder|overdue|past due|(?:final|second) notice|[a-z]{0,9}erinnerung|mahnung|uberfallig"
    r"|напомина[а-я]+|просроч[а-я]+|提醒|催缴|逾期|rappel|relance|recordatorio|sollecito"
    r"|promemoria|[a-z]{0,9}herinnering|aanmaning|lembrete|przypomnienie|paminnelse"
)
_REMINDER = re.compile(_REMINDS)
_ADDED_TO_A_SUBJECT = re.compile(
    r"\b(?:re|fwd?|aw|wg|sv|отв|回复|答复|转发) ?:"
    rf"|(?:(?:payment|friendly|final|second|letzte|повторное) |温馨)?(?:{_REMINDS})"
)
_OVERDUE = (
    *("overdue", "past due", "arrears", "unpaid", "late payment", "eviction"),
    *("final notice", "final demand", "final reminder", "second notice", "second reminder"),
    *("not been paid", "not yet been paid", "not received your", "not yet received your"),
    *("haven't received your", "still outstanding", "remains outstanding", "still owe"),
    *("missed payment", "rent is late", "payment is late", "behind with", "behind on"),
    *("uberfallig", "mahnung", "zahlungserinnerung", "ruckstand", "in verzug", "zahlungsverzug"),
    *("просроч", "задолженност", "не оплачен"),
    *("逾期", "欠费", "拖欠", "催缴", "滞纳"),
    *("impaye", "vencido", "vencida", "scadut", "achterstand"),
)
# Unlike the others, this reads the text as written, for its capitals: "for Mia", "Leo's".
_NAME = re.compile(
    r"\b(?:for|für|для|за|pour|para|voor|[Cc]hild:|[Pp]upil:|[Ss]tudent:|[Pp]atient:)"
    r"\s([A-ZÀ-ÞА-ЯЁ]\w{1,30})|\b([A-ZÀ-Þ]\w{1,30})['’]s\b"
)
_NO_NAME = re.compile(r"it|s?he|t?here|[tw]hat|let|today|your?|the|sie|ihre?n?|ва[сш]\w?")
_MESSAGE_ID = re.compile(r"<[^<>\s]+>")

# A reminder moves the day a little. Next month's bill, for the same amount, moves it more.
MOST_DAYS_APART = 21
MOST_JOINED = 20  # Each mail is compared with all that a task has, so that must stay bounded.


@dataclass(frozen=True)
class Particulars:
    """What a mail quotes. Its numbers are kept as checksums, since they need only be compared."""

    sums: frozenset[str]  # Such as "62.00 £".
    bills: frozenset[str]  # The numbers of bills, each of which names one request.
    references: frozenset[str]  # A booking's number or a bare "Ref", which several may share.
    codes: frozenset[str]  # Those two, and what proves nothing: a period, "7", an instalment.
    accounts: frozenset[str]
    numbers: frozenset[str]  # Every long number, and any number in the subject.
    replies_to: frozenset[str]  # Message-IDs.
    names: frozenset[str] = frozenset()  # Whom or what it is for: a child, a pet, a month.

    def as_record(self) -> dict[str, list[str]]:
        return {name: sorted(values) for name, values in vars(self).items()}

    @classmethod
    def from_record(cls, record: dict[str, list[str]]) -> Self:
        return cls(**{name: frozenset(values) for name, values in record.items()})


class JoinReason(StrEnum):
    """The evidence on which mails are joined, strongest first."""

    BILL = "bill"
    THREAD = "thread"
    REFERENCE = "reference"
    SUBJECT = "subject"
    CHANGE = "change"  # It moves, repeats or calls off what the other asks.


@dataclass(frozen=True)
class MailRequest:
    """What one mail asks for."""

    subject: str
    message_id: str
    sent_at: datetime
    due_on: date
    quoted: Particulars
    amount: str = ""  # Which of its sums it asks for, where the judge has said.

    @cached_property
    def reminds(self) -> bool:
        return is_reminder(self.subject)

    @cached_property
    def topic(self) -> str:
        return topic_of(self.subject)

    @cached_property
    def is_about_its_bill(self) -> bool:
        """Return True if the subject shows that the bill's number is not only quoted in passing."""
        in_subject = read_particulars(self.subject, "")
        names_it = bool(in_subject and in_subject.bills)
        return names_it or self.reminds or says_overdue(self.subject, "")


def read_particulars(subject: str, text: str, thread: str = "") -> Particulars | None:
    """Return what a mail quotes, or None if that is too much to compare.

    `thread` is its References and In-Reply-To headers.
    """
    names = {fold(after or owner) for after, owner in _NAME.findall(f"{subject} ;\n{text}")}
    subject = fold(subject)
    whole = f"{subject} ;\n{fold(_around_numbers(_WEB_ADDRESS.sub(' ', text)))}"
    numbers = {each for each in _NUMBER.findall(whole) if len(each) >= 4}
    if len(numbers) > _MOST_OF_A_KIND:
        return None
    numbers = {each for each in numbers if not _PERIOD.fullmatch(each)}
    quoted = _read_codes(whole) | {"numbers": numbers.union(_NUMBER.findall(subject))}
    kinds = {name: frozenset(map(checksum, values)) for name, values in quoted.items()}
    kinds["names"] = frozenset(checksum(name) for name in names if not _NO_NAME.fullmatch(name))
    kinds["sums"] = frozenset(_read_sums(whole))
    kinds["replies_to"] = frozenset(message_ids(thread))
    if any(len(values) > _MOST_OF_A_KIND for values in kinds.values()):
        return None
    return Particulars(**kinds)


def checksum(number: str) -> str:
    return f"{crc32(number.encode()):08x}"


def differ(ours: frozenset[str], theirs: frozenset[str]) -> bool:
    """Return True if each set has something that the other lacks."""
    return bool(ours - theirs and theirs - ours)


def topic_of(subject: str) -> str:
    """Return the subject's words, without those that a reply or a reminder adds."""
    return " ".join(re.findall(r"\w+", _ADDED_TO_A_SUBJECT.sub(" ", fold(subject))))


def is_reminder(subject: str) -> bool:
    return bool(_REMINDER.search(fold(subject)))


def says_overdue(subject: str, text: str) -> bool:
    """Return True if a mail speaks of something that is already late."""
    whole = fold(f"{subject}\n{text}")
    return any(words in whole for words in _OVERDUE)


def message_ids(headers: str) -> list[str]:
    return _MESSAGE_ID.findall(headers)


def first_in_thread(message_id: str, thread: str) -> str:
    """Return the Message-ID of the mail that began this one's thread, which may be its own."""
    found = _MESSAGE_ID.search(thread)
    return found[0] if found else message_id


def choose_task(
    request: MailRequest, tasks: Mapping[int, Sequence[MailRequest]]
) -> tuple[int, JoinReason] | None:
    """Return the id of the task to join, and why. `tasks` gives all the mails of each.

    A request that fits two tasks equally well joins neither.
    """
    links = {task_id: link_to_all(request, members) for task_id, members in tasks.items()}
    for link in JoinReason:
        fitting = [task_id for task_id, found in links.items() if found is link]
        if fitting:
            return (fitting[0], link) if len(fitting) == 1 else None
    return None


def link_to_all(request: MailRequest, members: Sequence[MailRequest]) -> JoinReason | None:
    """Return the best evidence that ties a request to a task's mails, if it fits them all."""
    if len(members) >= MOST_JOINED:
        return None
    pairs = [sorted([member, request], key=_turn) for member in members]
    if any(_conflict(earlier, later) for earlier, later in pairs):
        return None
    links = {_link(earlier, later) for earlier, later in pairs}
    if len(members) > 1:
        links.discard(JoinReason.SUBJECT)  # A second such reminder may be about a second child.
    return next((link for link in JoinReason if link in links), None)


def _around_numbers(text: str) -> str:
    """Return the stretches of a text that are near a number. The rest would only cost time."""
    spans = (found.span() for found in _NUMBERS_CLOSE_TOGETHER.finditer(text))
    return " ;\n".join(text[max(start - _REACH, 0) : end + _REACH] for start, end in spans)


def _read_sums(text: str) -> set[str]:
    """Return the sums. One without a currency counts if no sum with one has the same value."""
    priced = {
        (_value(found["figure"]), _symbol(found["currency"]))
        for pattern in _PRICES
        for found in pattern.finditer(text)
    }
    bare = {_value(figure) for pattern in _BARE_SUMS for figure in pattern.findall(text)}
    bare -= {value for value, _currency in priced}
    return bare | {f"{value} {currency}" for value, currency in priced}


def _value(figure: str) -> str:
    """Write "1,250", "1 250,0" and "1.250,00" all as "1250.00"."""
    whole, cents = divmod(cents_in(figure), 100)
    return f"{whole}.{cents:02}"


def _symbol(currency: str) -> str:
    return currency if re.fullmatch(_NAMED, currency) else sign_of(currency)


def _read_codes(text: str) -> dict[str, set[str]]:
    """Return the numbers that follow a known word, under the names of their fields."""
    bills, references, doubtful, accounts = set(), set(), set(), set()
    for found in _QUOTED.finditer(text):
        code = re.sub(r"^inv[-/_]?| ", "", found["code"])
        is_sum = any(each.match(text, found.start("code")) for each in (*_PRICES, _BARE_SUMS[0]))
        is_short = sum(map(str.isdigit, code)) < 3
        if found["account"] or found["account_zh"]:
            accounts.add(code)
        elif found["part"] or found["part_zh"] or is_sum or is_short or _PERIOD.fullmatch(code):
            doubtful.add(code)
        elif found["bill"] or found["bill_zh"]:
            bills.add(code)
        else:
            references.add(code)
    return {
        "bills": bills - accounts,
        "references": references - bills - accounts,
        "codes": (bills | references | doubtful) - accounts,
        "accounts": accounts,
    }


def _turn(request: MailRequest) -> tuple[datetime, bool]:
    return request.sent_at, request.reminds


def _conflict(earlier: MailRequest, later: MailRequest) -> bool:
    ours, theirs = earlier.quoted, later.quoted
    return (
        _sums_differ(earlier, later)
        or _are_unequal(ours.bills, theirs.bills)
        or _are_unequal(ours.references, theirs.references)
        or differ(ours.codes, theirs.codes)
        or differ(ours.accounts, theirs.accounts)
        or (differ(ours.names, theirs.names) and not ours.bills & theirs.bills)
    )


def _sums_differ(earlier: MailRequest, later: MailRequest) -> bool:
    """Return True if the sums differ. A reminder may leave out how the total was made up."""
    ours, theirs = earlier.quoted.sums, later.quoted.sums
    if not _are_unequal(ours, theirs) or _asks_the_same_in_time(earlier, later):
        return False
    total = max(ours, key=lambda each: (Decimal(each.split()[0]), each))
    return not (earlier.sent_at < later.sent_at and theirs < ours and total in theirs)


def _asks_the_same_in_time(earlier: MailRequest, later: MailRequest) -> bool:
    """Return True for a bill that is repeated before it is late, when a fee is only a threat."""
    ours, theirs = read_money(earlier.amount), read_money(later.amount)
    is_same_bill = earlier.quoted.bills & later.quoted.bills or (
        later.reminds and earlier.quoted.sums < later.quoted.sums
    )
    is_in_time = later.sent_at.date() <= later.due_on == earlier.due_on
    return bool(is_same_bill and is_in_time and ours and theirs and ours.equals(theirs))


def _link(earlier: MailRequest, later: MailRequest) -> JoinReason | None:
    """Return the evidence that ties two requests which do not differ."""
    ours, theirs = earlier.quoted, later.quoted
    if abs((later.due_on - earlier.due_on).days) > MOST_DAYS_APART:
        return None
    same_day = earlier.due_on == later.due_on
    same_sum = bool(ours.sums and theirs.sums)
    same_topic = bool(earlier.topic) and earlier.topic == later.topic
    is_reply = earlier.message_id in theirs.replies_to or later.message_id in ours.replies_to
    if ours.bills & theirs.bills:
        # Next month's request may well begin "Thank you for paying invoice 8001".
        is_same = same_day or same_topic or is_reply or later.is_about_its_bill
        return JoinReason.BILL if is_same else None
    if differ(ours.numbers, theirs.numbers):
        return None  # These may be references, under a word that is not known here.
    if is_reply and (later.reminds or (same_topic and (same_day or same_sum))):
        return JoinReason.THREAD
    chases_payment = same_sum and later.reminds and not earlier.reminds
    repeats = same_day and (later.reminds or same_topic)
    same_reference = (ours.bills | ours.references) & (theirs.bills | theirs.references)
    if same_reference and (chases_payment or repeats):
        return JoinReason.REFERENCE
    return JoinReason.SUBJECT if chases_payment and same_topic else None


def _are_unequal(ours: frozenset[str], theirs: frozenset[str]) -> bool:
    return bool(ours and theirs) and ours != theirs
