"""Turn bytes into text, however the file was saved, or say why that cannot be done."""

import codecs
import re
from typing import NamedTuple

from django.utils.translation import gettext as _

from assistant_site.transfer.errors import Unreadable

# UTF-32 first: its little-endian mark begins with that of UTF-16.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_SAMPLE_BYTES = 64 * 1024
_NOT_TEXT = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_HIGH_RUN = re.compile(rb"[\x80-\xff]+")
_SPLIT_CHARACTER = re.compile(rb"(?<=[\x80-\xff])\r?\n[ \t](?=[\x80-\xbf])")
_STRAY_BYTE = re.compile("[\udc80-\udcff]")
_RUSSIAN_WORD = re.compile(r"[А-ЯЁ]?[а-яё]+|[А-ЯЁ]+")
_FENCED = re.compile(r"```\w*\n(.*\n)```", re.DOTALL)


class Decoded(NamedTuple):
    text: str
    guessed_encoding: str = ""


def decode(data: bytes) -> Decoded:
    """The text, with Unix line ends and no byte-order mark."""
    text, guessed = _decode(data)
    sample = text[:_SAMPLE_BYTES]
    if len(_NOT_TEXT.findall(sample)) > 2 + len(sample) // 50:
        raise Unreadable(_("This is not a text file."))
    return Decoded(text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n"), guessed)


def unfenced(text: str) -> str:
    """Without the code fence that comes along when a file is copied from a chat."""
    fenced = _FENCED.fullmatch(text.strip()) if text.startswith("```") else None
    return fenced[1] if fenced and "\n```" not in fenced[1] else text


def _decode(data: bytes) -> Decoded:
    if wide := _wide_encoding(data):
        return Decoded(data.decode(wide, "replace"))
    if data.startswith(b"BEGIN:"):  # iCalendar may fold a line in the middle of a character.
        data = _SPLIT_CHARACTER.sub(b"", data)
    try:
        return Decoded(data.decode())
    except UnicodeDecodeError as error:
        sample = data[max(0, error.start - _SAMPLE_BYTES) : error.start + _SAMPLE_BYTES]
    if _NOT_TEXT.search(sample[:64].decode("latin-1")):
        raise Unreadable(_("This is not a text file."))
    if data.startswith(codecs.BOM_UTF8) or _is_mostly_utf8(sample):
        return Decoded(_STRAY_BYTE.sub(_as_western, data.decode("utf-8", "surrogateescape")))
    encoding = _legacy_encoding(sample)
    return Decoded(data.decode(encoding, "replace"), encoding)


def _wide_encoding(data: bytes) -> str | None:
    for mark, encoding in _MARKS.items():
        if data.startswith(mark):
            return encoding
    # Unmarked UTF-16 shows in spaces, digits and Latin letters, whose other byte is zero.
    even, odd = data[0:2000:2].count(0), data[1:2000:2].count(0)
    if max(even, odd) > max(1, len(data[:2000]) // 20, 10 * min(even, odd)):
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def _is_mostly_utf8(sample: bytes) -> bool:
    text = sample.decode("utf-8", "surrogateescape")
    beyond_ascii = len(text) - len(text.encode("ascii", "ignore"))
    return len(_STRAY_BYTE.findall(text)) * 4 <= beyond_ascii


def _as_western(stray: re.Match[str]) -> str:
    return stray[0].encode("utf-8", "surrogateescape").decode("Windows-1252", "replace")


def _legacy_encoding(sample: bytes) -> str:
    """Western accents stand alone among ASCII letters; other scripts fill whole words."""
    runs = _HIGH_RUN.findall(sample)
    words = [run for run in runs if len(run) > 2]
    if sum(map(len, words)) * 2 <= sum(map(len, runs)):
        return "Windows-1252"
    for encoding in ("Windows-1251", "KOI8-R", "CP866"):
        if _reads_as_russian([word.decode(encoding, "replace").strip("«»…") for word in words]):
            return encoding
    raise Unreadable(_("Its encoding cannot be told. Save it as UTF-8 and try again."))


def _reads_as_russian(words: list[str]) -> bool:
    letters = "".join(word for word in words if _RUSSIAN_WORD.fullmatch(word))
    vowels = sum(letter in "аеёиоуыэюя" for letter in letters.lower())
    # KOI8-R and Windows-1251 swap each other's cases, and prose is mostly lower case.
    small = sum(letter.islower() for letter in letters)
    return (
        len(letters) >= 0.8 * sum(map(len, words))
        and 0.2 <= vowels / len(letters) <= 0.7
        and small * 2 >= len(letters)
    )
