"""Find sums of money as they are written around the world, and read them. Imports no Django.

In prose a sum must name its currency. An invoice often names that only once, so there cents are
enough. Either way, `cents_in` reads the figure and one table knows the currencies.
"""

import re
from collections import Counter
from decimal import Decimal
from typing import NamedTuple

from assistant_site.core.text.folding import fold


class _Currency(NamedTuple):
    """How a currency is named in folded text. Those that share a `sign` compare as one."""

    sign: str
    printed: str
    spoken: str = "(?!)"  # Names that would be mistaken on an invoice: pounds are also a weight.


# The longer signs come first.
_CURRENCIES = {
    "BRL": _Currency("R$", r"r\$|brl|reais"),
    "AUD": _Currency("$", r"au?\$|aud"),
    "CAD": _Currency("$", r"ca?\$|cad"),
    "NZD": _Currency("$", r"nz\$|nzd"),
    "MXN": _Currency("$", r"mx\$|mxn", "pesos?"),
    "USD": _Currency("$", r"(?:us)?\$|usd|美元", r"\w+\$|sgd|dollars?|bucks"),
    "EUR": _Currency("€", r"€|eur|euros?|евро|欧元"),
    "GBP": _Currency("£", r"£|gbp", "pounds?|quid"),
    "RUB": _Currency("₽", r"₽|rub|руб(?:л[а-я]{1,2})?\.?|р\.", "р(?:убл[а-я]+)?"),
    "CNY": _Currency("¥", r"[¥元]|cny|rmb", "块"),
    "JPY": _Currency("¥", "jpy", "円"),
    "INR": _Currency("₹", r"₹|inr|rs\.?"),
    **{
        code: _Currency(code.lower(), code.lower())
        for code in ("CHF", "SEK", "NOK", "DKK", "PLN", "CZK", "ZAR")
    },
}
_MOST_DIGITS = 12
_FIGURE = re.compile(r"\d(?:[\d\s,.'’]*\d)?")
_TIMES = re.compile(r"(?P<ten_thousand>万)|тыс\w*")

# These read text as it was written. The judge's weights must be rebuilt after a change to them.
_BEFORE = (
    r"(?:[£€₽¥￥₹]|(?:US|CA|AU|NZ|HK|NT|MX|[ACSR])?\$"
    r"|\b(?:USD|EUR|GBP|CHF|CAD|AUD|NZD|INR|RMB|MXN|ZAR|SGD|Rs\.?|R(?= ?\d+[ ,.]\d\d)))"
)
_AFTER = (
    r"(?:[€₽元万块$]|(?:тыс(?:яч[иу]?)?|руб(?:лей|ля|ль)?|евро|Euro|EUR|USD|GBP|CHF|RUB|MXN"
    r"|euros?|dollars|pounds|quid|bucks|pesos|reais|kr|zł)\b|р\.)"
)
_IN_PROSE = re.compile(
    r"(?=[\dA-Z$£€₽¥￥₹])"  # Most places are then passed over at once.
    rf"(?:{_BEFORE} ?\d(?:[\d,.'’]{{0,14}}\d)?"
    rf"|(?<![\d.,])\d{{1,3}}(?:[ ,.'’]?\d{{2,3}}){{0,3}}(?:[.,]\d\d?)? ?{_AFTER}(?!\d))"
)
_DIGIT = re.compile("[0-9]")

# These read folded text.
_PRINTED = "|".join(each.printed for each in _CURRENCIES.values())
_SIGN = rf"(?:(?<![a-zа-я])|(?=[$€£]))(?:{_PRINTED})(?![a-zа-я])"
_ON_AN_INVOICE = re.compile(
    rf"(?P<minus>(?<![\w-])[-−])?(?:(?P<before>{_SIGN}) ?(?P<minus_too>[-−])?)?"
    r"(?<![\d/])(?<!\d[.,-])"
    r"(?P<figure>(?:[1-9]\d{0,2}(?:(?:,\d\d){1,2},\d{3}|(?:[ ,.']\d{3}){1,3})|\d{1,9})"
    r"(?:[.,](?P<cents>\d\d?|-))?)(?![.,/-]?\d| ?%)"
    rf"(?: ?(?P<after>{_SIGN})(?!\d))?(?P<credit> ?cr\b| in credit)?",
    re.ASCII,
)


class Money(NamedTuple):
    """A sum that can be compared. `currency` is what `sign_of` gives."""

    cents: int
    currency: str

    def equals(self, other: "Money") -> bool:
        """Return True for the same sum. One without a currency may be in any."""
        is_comparable = self.currency == other.currency or not (self.currency and other.currency)
        return self.cents == other.cents and is_comparable


class Price(NamedTuple):
    """A sum on an invoice, and where it stands. `currency` is an ISO 4217 code, or ""."""

    amount: Decimal
    currency: str
    start: int
    end: int


def cents_in(figure: str) -> int:
    """Return 125000 for "1,250", "1 250,0" and "1.250,00" alike."""
    *groups, last = re.findall(r"\d+", figure)
    if groups and len(last) <= 2:
        return int("".join(groups)) * 100 + int(last.ljust(2, "0"))
    return int("".join([*groups, last])) * 100


def sign_of(name: str) -> str:
    """Return "£" for the folded "gbp" or "pounds". An unknown currency's name is its sign."""
    known = _CURRENCIES.values()
    signs = (each.sign for each in known if re.fullmatch(f"{each.printed}|{each.spoken}", name))
    return next(signs, name)


def find_amounts(text: str) -> list[re.Match[str]]:
    """Return the sums in prose, in the sender's own spelling."""
    return list(_IN_PROSE.finditer(text)) if _DIGIT.search(text) else []


def read_money(amount: str) -> Money | None:
    """Return the value of "£1,234.56", "1.234,56 €" or "1 234 ₽", or None if it has no figure."""
    figure = _FIGURE.search(amount)
    if figure is None or sum(map(str.isdigit, figure[0])) > _MOST_DIGITS:
        return None
    unit, cents = fold(amount.replace(figure[0], "")), cents_in(figure[0])
    if times := _TIMES.search(unit):
        cents *= 10_000 if times["ten_thousand"] else 1000
    return Money(cents, sign_of(_TIMES.sub("", unit).strip(" .,-")))


def digits_before_the_point(amount: str) -> int:
    """Return how large a sum is: 0 for nothing, 2 for £86.40, 4 for 1.250,00 €."""
    return len(str(cents_in(amount) // 100).lstrip("0"))


def sums_in(text: str) -> list[Money]:
    """Return the sums in a task's text, where "86.40" needs no currency to be one."""
    amounts = [found[0] for found in find_amounts(text)]
    bare = re.findall(r"(?<![\d.,:])\d+[.,]\d\d(?![.,]?\d)", text)
    return list(filter(None, map(read_money, amounts or bare)))


def with_amount(text: str, amount: str) -> str:
    """Return a task's text with this sum in place of the one that it had, or else at its end."""
    found = find_amounts(text)
    if len(found) == 1:
        return text[: found[0].start()] + amount + text[found[0].end() :]
    return f"{text} {amount}".strip()


def prices_in(folded: str) -> list[Price]:
    """Return the numbers in a line of an invoice that have cents or a currency, left to right."""
    prices = []
    for found in _ON_AN_INVOICE.finditer(folded):
        sign = found["before"] or found["after"] or ""
        if sign or len(found["cents"] or "") == 2:
            amount = Decimal(cents_in(found["figure"])).scaleb(-2)
            is_credit = found["minus"] or found["minus_too"] or found["credit"]
            prices.append(Price(-amount if is_credit else amount, _code(sign), *found.span()))
    return prices


def usual_currency(folded: str) -> str:
    """Return the code of the currency that an invoice names most often, or ""."""
    named = Counter(map(_code, re.findall(_SIGN, folded)))
    return max(named, key=named.__getitem__, default="")


def _code(sign: str) -> str:
    codes = (code for code, each in _CURRENCIES.items() if re.fullmatch(each.printed, sign))
    return next(codes, "")
