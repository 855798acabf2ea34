"""Turn a file's bytes into text, however it was saved, or say why that cannot be done.

The rules are Forenoon's own, since a statistical detector needs more text than a short list has.
"""

import codecs
import re
from typing import NamedTuple

from django.utils.translation import gettext as _

from assistant_site.transfer.formats.entries import Unreadable

# UTF-32 first: its little-endian mark begins with that of UTF-16.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_WESTERN = "Windows-1252"
_CYRILLIC = (
    "Windows-1251",
    "KOI8-R",
    "CP866",
)  # Of two that read equally well, the first is taken.
_CYRILLIC_WORD = re.compile(r"[А-ЯЁЄІЇ]?[а-яёєії]+|[А-ЯЁЄІЇ]+")
_COMMONEST_CYRILLIC = "оеаинтсрвлкмдпу"
_SAMPLE_SIZE = 64 * 1024
_BEYOND_ASCII = re.compile(rb"[\x80-\xff]+")
_STRAY_BYTE = re.compile("[\udc80-\udcff]")
_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_FOLD_IN_A_CHARACTER = re.compile(rb"(?<=[\x80-\xff])\r?\n[ \t](?=[\x80-\xbf])")
_FENCED = re.compile(r"```\w*\n(.*\n)```", re.DOTALL)


class Decoded(NamedTuple):
    text: str
    guessed_encoding: str = ""  # Empty for Unicode.


def decode(data: bytes) -> Decoded:
    """Return the text, with Unix line ends and no byte-order mark."""
    if data.startswith(b"BEGIN:"):  # iCalendar may fold a line in the middle of a character.
        data = _FOLD_IN_A_CHARACTER.sub(b"", data)
    text, guessed = _decode(data)
    sample = text[:_SAMPLE_SIZE]
    if len(_CONTROL_CHARACTER.findall(sample)) > 2 + len(sample) // 50:
        raise _unreadable()
    return Decoded(text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n"), guessed)


def unfenced(text: str) -> str:
    """Return the text without the code fence that comes along when it is copied from a chat."""
    fenced = _FENCED.fullmatch(text.strip()) if text.startswith("```") else None
    return fenced[1] if fenced and "\n```" not in fenced[1] else text


def _decode(data: bytes) -> Decoded:
    wide = _wide_encoding(data)
    if wide:
        return Decoded(data.decode(wide, "replace"))
    try:
        return Decoded(data.decode())
    except UnicodeDecodeError as error:
        sample = data[max(0, error.start - _SAMPLE_SIZE) : error.start + _SAMPLE_SIZE]
    if data.startswith(codecs.BOM_UTF8) or _is_mostly_utf8(sample):
        return Decoded(_STRAY_BYTE.sub(_as_western, data.decode(errors="surrogateescape")))
    encoding = _legacy_encoding(sample)
    return Decoded(data.decode(encoding, "replace"), encoding)


def _wide_encoding(data: bytes) -> str | None:
    """Return the encoding if it is UTF-16 or UTF-32."""
    for mark, encoding in _MARKS.items():
        if data.startswith(mark):
            return encoding
    # Unmarked UTF-16 shows in spaces, digits and Latin letters, whose other byte is zero.
    start = data[:2000]
    even, odd = start[::2].count(0), start[1::2].count(0)
    if max(even, odd) > max(1, len(start) // 20, 10 * min(even, odd)):
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def _is_mostly_utf8(sample: bytes) -> bool:
    """Return True for UTF-8 to which an old program has added a few bytes of its own."""
    text = sample.decode(errors="surrogateescape")
    beyond_ascii = len(text) - len(text.encode("ascii", "ignore"))
    return len(_STRAY_BYTE.findall(text)) * 4 <= beyond_ascii


def _as_western(stray: re.Match[str]) -> str:
    return stray[0].encode(errors="surrogateescape").decode(_WESTERN, "replace")


def _legacy_encoding(sample: bytes) -> str:
    """Tell it by shape: Western accents stand among ASCII letters, and Cyrillic fills words."""
    runs = _BEYOND_ASCII.findall(sample)
    words = [run for run in runs if len(run) > 2]
    length = sum(map(len, words))
    if 2 * length <= sum(map(len, runs)):
        return _WESTERN
    readings = {encoding: _cyrillic_letters(words, encoding) for encoding in _CYRILLIC}
    fits = {
        encoding: sum(map(letters.count, _COMMONEST_CYRILLIC))
        for encoding, letters in readings.items()
        if len(letters) >= 0.7 * length
    }
    if not fits:
        raise _unreadable()
    return max(fits, key=fits.__getitem__)


def _cyrillic_letters(words: list[bytes], encoding: str) -> str:
    """Return, in lower case, the letters of those words that read as Cyrillic ones."""
    read = (word.decode(encoding, "replace").strip("«»…") for word in words)
    return "".join(filter(_CYRILLIC_WORD.fullmatch, read)).lower()


def _unreadable() -> Unreadable:
    return Unreadable(
        _("This is not a text file, or its encoding cannot be told. Save it as UTF-8.")
    )
