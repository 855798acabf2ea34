"""Whether two mails from one sender ask for the same thing, so that one task serves both."""

import re
from dataclasses import dataclass
from datetime import date

from assistant_site.core.text.folding import fold, stem

# A reminder moves the day a little. Next month's bill, for the same amount, moves it more.
MOST_DAYS_APART = 21
_CURRENCY = r"(?:[£$€¥₽₹]|\b(?:eur|usd|gbp|chf|rub)\b|руб|元)"
_NUMBER = r"\d(?:[\d,.]|\s(?=\d{3}\b)){0,14}"
_AMOUNT = re.compile(rf"{_CURRENCY}\s?({_NUMBER})|({_NUMBER})\s?{_CURRENCY}")
_REFERENCE = re.compile(r"\b(?!20\d\d\b)\d{4,20}\b")
_WORD = re.compile(r"[a-zа-я]{4,40}|[一-鿿](?=[一-鿿])")
_REMINDS = re.compile(r"remind|overdue|final notice|erinnerung|mahnung|напомин|提醒")
_EMPTY_WORDS = {"your", "pleas", "from", "with", "this", "about", "ihr", "bitt", "ваш"}  # Stems.


@dataclass(frozen=True)
class Request:
    """What a mail asks for: its subject, and the judge's title for it, which has any amount."""

    subject: str
    title: str
    due_on: date


def is_same_request(earlier: Request, later: Request, *, is_pending: bool) -> bool:
    """`is_pending` says that the earlier one's task is not closed, so its day may still move."""
    days_apart = abs((later.due_on - earlier.due_on).days)
    if days_apart > (MOST_DAYS_APART if is_pending else 0):
        return False
    amounts = _agree(_amounts(earlier), _amounts(later))
    references = _agree(_references(earlier), _references(later))
    if references is not None:
        return references
    if amounts is False:
        return False
    reminds = bool(_REMINDS.search(fold(later.subject)))
    shares_words = bool(_words(earlier) & _words(later))
    if days_apart == 0:
        return bool(amounts) or reminds or shares_words
    return bool(amounts) and reminds


def _agree(ours: set[str], theirs: set[str]) -> bool | None:
    return bool(ours & theirs) if ours and theirs else None


def _amounts(request: Request) -> set[str]:
    found = _AMOUNT.findall(fold(f"{request.title} ; {request.subject}"))
    whole = (re.sub(r"[.,]00$", "", (before or after).rstrip(".,")) for before, after in found)
    return {re.sub(r"\D", "", amount) for amount in whole}


def _references(request: Request) -> set[str]:
    return set(_REFERENCE.findall(_AMOUNT.sub("", fold(request.subject))))


def _words(request: Request) -> set[str]:
    return {stem(word) for word in _WORD.findall(fold(request.subject))} - _EMPTY_WORDS
