"""Say who stands behind a sender's address and name, so that mails can be compared."""

import re
from itertools import accumulate

from assistant_site.core.text.folding import fold
from mail_app.authentication import site
from mail_app.judge.origin import is_free_mail

LONGEST_KEY = 254

_SHORTEST_PART_OF_A_DOMAIN = 6  # Shorter names begin unrelated domains: Anna, annapolis.example.
_AS_IN_DOMAINS = str.maketrans(
    dict(zip("абвгдезийклмнопрстуфхцыэ", "abvgdeziyklmnoprstufhcye", strict=True))
    | {"ж": "zh", "ч": "ch", "ш": "sh", "щ": "sch", "ю": "yu", "я": "ya", "ь": "", "ъ": ""}
)


def site_key(address: str) -> str:
    """Return the domain that the sender owns, or on free mail the whole address."""
    domain = address.rpartition("@")[2].lower()
    return address.lower() if is_free_mail(domain) else site(domain)


def name_key(name: str) -> str:
    """Return a shown name without its case, accents, spaces and punctuation."""
    return "".join(_words(name))


def is_name_of(name: str, sender_site: str) -> bool:
    """Return True if the name spells the domain, as an organisation's does.

    Many people share a personal name or "Support", and each may write from anywhere.
    """
    if "@" in sender_site:
        return False
    label, whole = name_key(sender_site.partition(".")[0]), name_key(name)
    begins_it = len(whole) >= _SHORTEST_PART_OF_A_DOMAIN and label.startswith(whole)
    return begins_it or label in accumulate(_words(name))


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", fold(name).translate(_AS_IN_DOMAINS))
