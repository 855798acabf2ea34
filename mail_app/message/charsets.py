"""Decode bytes whose stated charset may be missing, unknown or wrong. Nothing here raises."""

import codecs
import re
from functools import lru_cache

# Names that Python lacks, and narrow charsets whose senders really use the wider one.
_ALIASES = {
    "iso-8859-8-i": "iso8859-8",
    "iso-8859-8-e": "iso8859-8",
    "iso-8859-6-i": "iso8859-6",
    "windows-874": "cp874",
    "windows-31j": "cp932",
    "x-sjis": "cp932",
    "win-1251": "cp1251",
    "cp-850": "cp850",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "x-gbk": "gb18030",
    "gb2312_charset": "gb18030",
    "big5": "cp950",
    "chinesebig5": "cp950",
    "shift_jis": "cp932",
    "euc-kr": "cp949",
    "ks_c_5601-1987": "cp949",
    "iso-2022-jp": "iso2022_jp_ext",
    "x-mac-cyrillic": "mac_cyrillic",
}
# Mailers state these by default, whatever they send, so valid UTF-8 outranks them.
_DEFAULTS = frozenset({"ascii", "iso8859-1", "cp1252"})
# Python codecs that are not charsets; punycode also takes quadratic time.
_NOT_CHARSETS = frozenset({"punycode", "idna", "unicode-escape", "raw-unicode-escape", "undefined"})
# Controls, lone surrogates, invisible padding, and the marks that reverse how a name is shown.
_UNSHOWABLE = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\xad\u034f\u200b\u202a-\u202e\u2060\u2066-\u2069"
    r"\ud800-\udfff\ufeff\ufffe\uffff]"
)
_CONTROLS = dict.fromkeys(code for code in range(128) if _UNSHOWABLE.match(chr(code)))
# Up to this share of bad bytes is damage to a text; more means that the charset is wrong.
_DAMAGE_SHARE = 0.2


def decode(data: bytes, charset: str | None = None) -> str:
    """Try the stated charset, then UTF-8, then Windows-1252."""
    stated = _codec((charset or "")[:40])
    for codec in (stated, "utf-8") if stated else ("utf-8",):
        try:
            return data.decode(codec)
        except ValueError:
            continue
    damaged = data.decode(stated or "utf-8", "replace")
    beyond_ascii = len(damaged) - len(damaged.encode("ascii", "ignore"))
    if damaged.count("\ufffd") <= max(1, beyond_ascii * _DAMAGE_SHARE) < beyond_ascii:
        return damaged
    return data.decode("cp1252", "replace")


def clean(text: str) -> str:
    """Make text safe for a database and a terminal: of the controls, tabs and line ends stay."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text.translate(_CONTROLS) if text.isascii() else _UNSHOWABLE.sub("", text)


def one_line(text: str) -> str:
    return " ".join((text if text.isascii() and text.isprintable() else clean(text)).split())


@lru_cache(maxsize=256)
def _codec(charset: str) -> str | None:
    name = charset.strip("\"' ").lower()
    try:
        codec = codecs.lookup(_ALIASES.get(name, name)).name
        b"a".decode(codec, "replace")  # Refuses codecs such as zlib, which give no text.
    except (LookupError, ValueError):
        return None
    return None if codec in _DEFAULTS | _NOT_CHARSETS else codec
