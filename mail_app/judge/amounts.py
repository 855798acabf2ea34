"""Find sums of money as they are written around the world, in the sender's own spelling."""

import re

_CURRENCY = (
    r"(?:[£€₽¥￥₹]|(?:US|CA|AU|NZ|HK|NT|MX|[ACSR])?\$"
    r"|\b(?:USD|EUR|GBP|CHF|CAD|AUD|NZD|INR|RMB|MXN|ZAR|SGD|Rs\.?|R(?= ?\d+[ ,.]\d\d)))"
)
_UNIT = (
    r"(?:[€₽元万块$]|(?:тыс(?:яч[иу]?)?|руб(?:лей|ля|ль)?|евро|Euro|EUR|USD|GBP|CHF|RUB|MXN"
    r"|euros?|dollars|pounds|quid|bucks|pesos|reais|kr|zł)\b|р\.)"
)
_NUMBER = r"\d{1,3}(?:[ ,.'’]?\d{2,3}){0,3}(?:[.,]\d\d?)?"
_AMOUNT = re.compile(
    r"(?=[\dA-Z$£€₽¥￥₹])"  # Most places are then passed over at once.
    rf"(?:{_CURRENCY} ?\d(?:[\d,.'’]{{0,14}}\d)?|(?<![\d.,]){_NUMBER} ?{_UNIT}(?!\d))"
)
_DIGIT = re.compile("[0-9]")


def find_amounts(text: str) -> list[re.Match[str]]:
    return list(_AMOUNT.finditer(text)) if _DIGIT.search(text) else []


def digits_before_the_point(amount: str) -> int:
    """Return how large a sum is: 0 for nothing, 2 for £86.40, 4 for 1.250,00 €."""
    whole = re.sub(r"[.,]\d\d?(?!\d)\D*$", "", amount)
    return len(re.sub(r"\D", "", whole).lstrip("0"))
