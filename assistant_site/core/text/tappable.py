"""Find what can be tapped in plain text: web, mail and street addresses, phone numbers and tags."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import quote

_MAP = "https://www.openstreetmap.org/search?query="
_NAME = r"[A-ZÀ-ÞА-ЯЁ][\w'’-]{1,30}"
_STREET = (
    rf"\d{{1,5}}[a-zA-Z]?,? (?:{_NAME} ){{1,3}}"
    r"(?:Street|St|Road|Rd|Lane|Avenue|Ave|Drive|Close|Crescent|Terrace|Square|Gardens|Boulevard)\b"
    rf"(?:(?:, {_NAME}(?: {_NAME})?){{1,2}}?,? (?:[A-Z]{{1,2}}\d[A-Z\d]? \d[A-Z]{{2}}|\d{{5}})\b)?"
    rf"|{_NAME}(?:straße|strasse|str\.|gasse|allee|weg) \d{{1,4}}[a-z]?\b(?:, \d{{4,5}} {_NAME})?"
    rf"|(?:ул\.|улица|пр-т|проспект|пер\.) ?{_NAME}(?: {_NAME})?,? (?:д\. ?)?\d{{1,4}}[а-я]?\b"
)
_CANDIDATE = re.compile(
    r"(?<![^\s(\[«“\"',;:<])(?:"
    r"(?P<web>(?i:https?://|www\.)[^\s<>\"«»“”]{2,2000})"
    r"|(?P<mail>\w[\w.+-]{0,63}@(?:[\w-]{1,63}\.){1,6}[^\W\d_]{2,24}\b)"
    rf"|(?P<street>{_STREET})"
    r"|(?P<phone>[+(]?\d(?:[ \xa0.()-]{0,2}\d){6,30})(?![\w/@-]|[.,:]\d)"
    r"|(?<![^\s(])#(?P<tag>\w[\w/-]{0,99})(?=[.,;:!?)]*(?:\s|$))"
    r")"
)
# With a country code, a trunk prefix, or in the groups of North America and Russia.
_PHONE = re.compile(r"\+[1-9].*|\(?0\d.*|(?:[18][ .-]?)?\(?\d{3}[ .)-]+\d{3}[ .-]\d\d[ -]?\d\d")
_DATE = re.compile(r"\d\d?[.-]\d\d?[.-]\d{2}(?:\d{2})?\b")
_NO_PHONE_AFTER = re.compile(
    r"(?i)\b(?:account|acct|iban|isbn|policy|ref|reference|serial|order|meter|code|pin|password"
    r"|сч[её]т|полис|код|пароль)(?: (?:no|number|is))*\W*$"
)
_NO_TAG_AFTER = re.compile(r"(?i)\b(?:pass(?:word|code)?|pin|code|key|пароль|код)(?: is)?\W*$")
_COLOUR_OR_NUMBER = re.compile(r"(?i)[\d/_-]+[a-z]?|(?=[a-f]*\d|(.)\1\1)[\da-f]{3,8}|[a-f]{6}")
_WORDS_IN_HEX = {"decade", "facade"}
_MIXED = re.compile(r"(?=.*[A-Z]).*\d[^\W\d]")


class Tappable(NamedTuple):
    """A stretch of text, with the address that it opens or else the tag that it is."""

    start: int
    end: int
    href: str = ""
    tag: str = ""


def tappable(text: str) -> Iterator[Tappable]:
    for found in _CANDIDATE.finditer(text):
        start, end = found.span()
        words, before = found[0], text[max(0, start - 30) : start]
        match found.lastgroup:
            case "web":
                words = _without_punctuation(words)
                scheme = "https://" if words.lower().startswith("www.") else ""
                yield Tappable(start, start + len(words), scheme + words)
            case "mail":
                yield Tappable(start, end, f"mailto:{words}")
            case "street":
                yield Tappable(start, end, _MAP + quote(words))
            case "phone" if _is_phone(words) and not _NO_PHONE_AFTER.search(before):
                start += words.startswith("(") and ")" not in words
                yield Tappable(start, end, "tel:" + re.sub(r"(?<=.)\(0\)|[^\d+]", "", words))
            case "tag" if _is_tag(found["tag"]) and not _NO_TAG_AFTER.search(before):
                yield Tappable(start, end, tag=found["tag"].lower())


def _without_punctuation(address: str) -> str:
    """Return a web address without the end of the sentence or the bracket around it."""
    address = address.rstrip(".,;:!?'’*]")
    if address.count(")") > address.count("("):
        return address.removesuffix(")").rstrip(".,;:!?")
    return address


def _is_phone(words: str) -> bool:
    digits = sum(character.isdigit() for character in words)
    return 9 <= digits <= 15 and bool(_PHONE.fullmatch(words)) and not _DATE.match(words)


def _is_tag(word: str) -> bool:
    """Return False for a colour, a number or a likely password."""
    return word in _WORDS_IN_HEX or not (_COLOUR_OR_NUMBER.fullmatch(word) or _MIXED.match(word))
