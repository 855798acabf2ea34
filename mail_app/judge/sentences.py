"""Cut a mail into the sentences that its sender wrote, leaving out quoted history."""

import re
import unicodedata

# Some forty printed pages. It bounds what one mail can cost.
MOST_CHARACTERS = 100_000
_LONGEST_SENTENCE = 500
# A line this long that stops mid-sentence was broken by a mail program, not by its writer.
_WRAPPED_LENGTH = 58
_LONGEST_LABEL = 40

_INVISIBLE = re.compile("[\u00ad\u034f\u200b-\u200f\u2060-\u2064\ufeff]")
_HISTORY = re.compile(
    r"\n(?:-{2,} ?(?:original message|ursprüngliche nachricht|исходное сообщение|原始邮件)"
    r"|(?:from|von|от|发件人) ?[:：].*\n(?:sent|gesendet|отправлено|发送时间) ?[:：])",
    re.IGNORECASE,
)
_ATTRIBUTION = re.compile(
    r"(?:wrote|writes|schrieb.{0,80}|escribió|a écrit"
    r"|escreveu|schreef.{0,80}|ha scritto|пишет|писал\S{0,3}|写道|>) ?[:：]$"
)
_FORWARDED_HEADER = re.compile(
    r"(?:from|to|cc|sent|von|an|от|кому): .*@|date: .*\d:\d\d", re.IGNORECASE
)
_FORWARD = re.compile(r"\W*(?:fwd?|wg|пересл|转发)\b", re.IGNORECASE)
_WEB_ADDRESS = re.compile(r"[<(\[]?https?://[!-~]*[\w/=>)\]]", re.ASCII)
_SENTENCE = re.compile(r"(?:[^.!?…。！？；]+|[.!?…](?![\"”»)]? ))*+[.!?…。！？；]?[\"”»)]?")
_ABBREVIATION = re.compile(
    r"(?:\b(?:mrs?|ms|dr|prof|st|no|nr|ref|approx|ca|bzw|rs|inkl|zzgl|incl|str|apt|med|vs"
    r"|ул|кв|каб|тел|им|sra?|dra|sig|mme|dhr|mevr|art"
    r"|mon|tues?|wed|thu|thurs?|fri|mo|di|mi|fr|sa|jan|feb|mar|apr|jun|jul|aug|sept?|oct|okt|nov|dec|dez"
    r"|janv|févr|avr|juil|déc"
    r"|(?<!['’])[^\W\d])|\b(?:am|zum|den|dem|bis|vom|ab|der|tag,|woch,) \d\d?)\.$",
    re.IGNORECASE,
)
_DAY_NUMBER = re.compile(r"(?<![\d:.,])\d\d?\.(?:\d\d?\.)?$")
_SHORT_DATE = re.compile(r"(?:zum|am|bis) \d\d?\.\d\d?\.$")
_MONTH_START = re.compile(r"(?:Jan|Feb|Mär|Apr|Mai|Ju[nl]|Aug|Sep|Okt|Nov|Dez)")


def split_sentences(text: str, subject: str) -> list[str]:
    """Return the sentences, list items and table rows of a text, less its web addresses."""
    lines = _own_lines(visible(text), is_forward=bool(_FORWARD.match(subject)))
    return [
        sentence[start : start + _LONGEST_SENTENCE]
        for passage in _unwrap(lines)
        for sentence in _sentences(passage)
        for start in range(0, len(sentence), _LONGEST_SENTENCE)
    ]


def visible(text: str) -> str:
    """Return the text without the characters that take no space, which can break up a word."""
    return text if text.isascii() else _INVISIBLE.sub("", unicodedata.normalize("NFC", text))


def _own_lines(text: str, *, is_forward: bool) -> list[str]:
    history = None if is_forward else _HISTORY.search("\n" + text)
    if history:
        text = text[: history.start()]
    lines, room = [], MOST_CHARACTERS
    for line in text.split("\n"):
        if line.startswith(">") and not is_forward:
            continue
        line = _WEB_ADDRESS.sub("", line) if "://" in line else line
        line = " ".join(line.lstrip("> ").split())[:room]
        if line.endswith((":", "：")) and _ATTRIBUTION.search(line[-100:]):
            continue
        if is_forward and _FORWARDED_HEADER.match(line):
            continue
        lines.append(line)
        room -= len(line)
        if room <= 0:
            break
    return lines


def _unwrap(lines: list[str]) -> list[str]:
    passages: list[str] = []
    previous = ""
    for line in lines:
        if line and previous and _continues(previous, line):
            passages[-1] += " " + line
        elif line:
            passages.append(line)
        previous = line
    return passages


def _continues(previous: str, line: str) -> bool:
    if line[0] in "-*•" or ": " in line[:24]:
        return line[0].islower()
    is_label = previous[-1] in ":：" and len(previous) <= _LONGEST_LABEL
    is_wrapped = _WRAPPED_LENGTH <= len(previous) <= 100 and previous[-1] not in ".!?"
    return is_label or is_wrapped or (line[0].islower() and previous[-1] != ",")


def _sentences(passage: str) -> list[str]:
    sentences: list[str] = []
    for piece in filter(None, map(str.strip, _SENTENCE.findall(passage))):
        if sentences and _stops_short(sentences[-1][-12:], piece):
            sentences[-1] += " " + piece
        else:
            sentences.append(piece)
    return [sentence for sentence in sentences if any(map(str.isalnum, sentence))]


def _stops_short(ending: str, following: str) -> bool:
    """Whether a full stop belongs to "Dr." or to the German "12. März", and ends nothing."""
    if not ending.endswith("."):
        return False
    if ending.endswith("руб.") or _DAY_NUMBER.search(ending):
        is_date = bool(_SHORT_DATE.search(ending))
        return is_date or following[0].islower() or bool(_MONTH_START.match(following))
    return bool(_ABBREVIATION.search(ending))
