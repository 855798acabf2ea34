"""Find the sums in a line of an invoice, where the currency is often stated only once."""

import re
from collections import Counter
from decimal import Decimal
from typing import NamedTuple

# In folded text. The longer signs come first.
_CURRENCIES = {
    "BRL": r"r\$|brl|reais",
    "AUD": r"au?\$|aud",
    "CAD": r"ca?\$|cad",
    "NZD": r"nz\$|nzd",
    "MXN": r"mx\$|mxn",
    "USD": r"(?:us)?\$|usd|美元",
    "EUR": r"€|eur|euros?|евро|欧元",
    "GBP": r"£|gbp",
    "RUB": r"₽|rub|руб(?:л[а-я]{1,2})?\.?|р\.",
    "CNY": r"[¥元]|cny|rmb",
    "INR": r"₹|inr|rs\.?",
    **{code: code.lower() for code in ("CHF", "SEK", "NOK", "DKK", "PLN", "CZK", "JPY", "ZAR")},
}
_SIGN = rf"(?:(?<![a-zа-я])|(?=[$€£]))(?:{'|'.join(_CURRENCIES.values())})(?![a-zа-я])"
_ANY_SIGN = re.compile(_SIGN)
_SUM = re.compile(
    rf"(?P<minus>(?<![\w-])[-−])?(?:(?P<before>{_SIGN}) ?(?P<minus_too>[-−])?)?"
    r"(?<![\d/])(?<!\d[.,-])"
    r"(?P<whole>[1-9]\d{0,2}(?:(?:,\d\d){1,2},\d{3}|(?:[ ,.']\d{3}){1,3})|\d{1,9})"
    r"(?:[.,](?P<cents>\d\d?|-))?(?![.,/-]?\d| ?%)"
    rf"(?: ?(?P<after>{_SIGN})(?!\d))?(?P<credit> ?cr\b| in credit)?",
    re.ASCII,
)


class Price(NamedTuple):
    amount: Decimal
    currency: str
    start: int
    end: int


def prices_in(folded: str) -> list[Price]:
    """Return the numbers that have cents or a currency, from left to right."""
    prices = []
    for found in _SUM.finditer(folded):
        sign, cents = found["before"] or found["after"], found["cents"] or ""
        if sign or len(cents) == 2:
            amount = Decimal(f"{re.sub(r'[^0-9]', '', found['whole'])}.{cents.strip('-'):0<2}")
            is_credit = found["minus"] or found["minus_too"] or found["credit"]
            prices.append(Price(-amount if is_credit else amount, _code(sign), *found.span()))
    return prices


def usual_currency(folded: str) -> str:
    """Return the code of the currency that a text names most often, or ""."""
    named = Counter(map(_code, _ANY_SIGN.findall(folded)))
    return max(named, key=named.__getitem__, default="")


def _code(sign: str | None) -> str:
    codes = (code for code, signs in _CURRENCIES.items() if re.fullmatch(signs, sign or ""))
    return next(codes, "")
