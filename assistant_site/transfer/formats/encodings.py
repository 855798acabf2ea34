"""Turn a file's bytes into text, however it was saved, or say why that cannot be done."""

import re
from contextlib import suppress
from typing import NamedTuple

from django.utils.translation import gettext as _

from assistant_site.transfer.formats.entries import Unreadable

# A short file may read equally well in several. The earlier one is then taken.
_LEGACY_ENCODINGS = {
    "cp1252": "Windows-1252",
    "cp1251": "Windows-1251",
    "koi8_r": "KOI8-R",
    "cp866": "CP866",
}
_ENCODINGS = [*_LEGACY_ENCODINGS, "utf_16", "utf_32", "utf_16_le", "utf_16_be"]
_SAMPLE_CHARACTERS = 64 * 1024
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
    return Decoded(text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n"), guessed)


def unfenced(text: str) -> str:
    """Return the text without the code fence that comes along when it is copied from a chat."""
    fenced = _FENCED.fullmatch(text.strip()) if text.startswith("```") else None
    return fenced[1] if fenced and "\n```" not in fenced[1] else text


def _decode(data: bytes) -> Decoded:
    from charset_normalizer import from_bytes

    # UTF-8 is never left to a guess, which takes a short list of "☐" and "☑" for CP866.
    with suppress(UnicodeDecodeError):
        text = data.decode()
        if _is_text(text):
            return Decoded(text)
    best = min(
        from_bytes(data, cp_isolation=_ENCODINGS, preemptive_behaviour=False),
        key=lambda match: (match.chaos, -match.coherence, _ENCODINGS.index(match.encoding)),
        default=None,
    )
    if best is None or not _is_text(str(best)):
        raise Unreadable(
            _("This is not a text file, or its encoding cannot be told. Save it as UTF-8.")
        )
    return Decoded(str(best), _LEGACY_ENCODINGS.get(best.encoding, ""))


def _is_text(text: str) -> bool:
    sample = text[:_SAMPLE_CHARACTERS]
    return len(_CONTROL_CHARACTER.findall(sample)) <= 2 + len(sample) // 50
