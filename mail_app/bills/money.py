"""Turn a sum as its sender wrote it into one that can be compared."""

import re
from typing import NamedTuple

from assistant_site.core.text.folding import fold
from mail_app.judge.amounts import find_amounts

_MOST_DIGITS = 12
_FIGURE = re.compile(r"\d(?:[\d\s,.'’]*\d)?")
# The first that fits counts. Dollars and pesos share a sign, and so count as one currency.
_CURRENCIES = {
    "R$": r"r\$|brl|reais",
    "£": "£|gbp|pound|quid",
    "€": "€|eur|евро|欧元",
    "$": r"\$|usd|cad|aud|nzd|sgd|mxn|dollar|bucks|peso|美元",
    "₽": "₽|rub|р",
    "¥": "¥|元|块|rmb|cny",
    "₹": "₹|inr|rs",
}


class Money(NamedTuple):
    cents: int
    currency: str

    def equals(self, other: "Money") -> bool:
        """Return True for the same sum. One without a currency may be in any."""
        is_comparable = self.currency == other.currency or not (self.currency and other.currency)
        return self.cents == other.cents and is_comparable


def read_money(amount: str) -> Money | None:
    """Return the value of "£1,234.56", "1.234,56 €" or "1 234 ₽", or None if it has no figure."""
    figure = _FIGURE.search(amount)
    if figure is None or sum(map(str.isdigit, figure[0])) > _MOST_DIGITS:
        return None
    *groups, last = re.findall(r"\d+", figure[0])
    if groups and len(last) <= 2:
        cents = int("".join(groups)) * 100 + int(last.ljust(2, "0"))
    else:
        cents = int("".join([*groups, last])) * 100
    unit = fold(amount.replace(figure[0], "")).strip(" .,-")
    cents *= 10_000 if "万" in unit else 1000 if "тыс" in unit else 1
    signs = (sign for sign, names in _CURRENCIES.items() if re.search(names, unit))
    return Money(cents, next(signs, "" if re.search("万|тыс", unit) else unit[:3]))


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
