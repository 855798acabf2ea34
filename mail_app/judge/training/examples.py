"""Read labelled mail and sentences. `tests/data/mail/README.md` describes their three formats."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime
from email.utils import format_datetime, parseaddr
from html import escape
from pathlib import Path
from typing import NamedTuple

from mail_app.folders import is_junk
from mail_app.judge.verdict import Mark
from mail_app.message import Message, parse

LURE = "lure"
_MARKS = {"matters": Mark.MATTERS, "neither": Mark.NEITHER, "scam": Mark.SCAM}
_DAY = re.compile(r"\{\{(.+?)=(\d{4}-\d\d-\d\d)(?: (\d\d?:\d\d))?\}\}")
_ASK = re.compile(r"<<(\w+): ?(.+?)>>(?!>)")
_SUM = re.compile(r"\$\$(.+?)\$\$(?!\$)")
_LINK = re.compile(r"\[([^\]\n]*)\]\((https?://[^)\s]+)\)")
_BOUNDARY = "part-of-an-example"
_ATTACHMENT = "Content-Type: application/octet-stream\nContent-Disposition: attachment"
_SENDERS = (
    "From: Jo Park <jo@park.example>",
    "From: Birch Ltd <info@birch.example>",
    "From: Sam Lee <sam.lee@gmail.example>",
    "From: Rowan <hello@rowan.example>\nBulk: yes",
    "From: Alder Support <service@alder.example>",
)
_SUBJECTS, _LONGEST_SUBJECT = ("", "Hello", "Message"), 60


class Ask(NamedTuple):
    action: str
    text: str


@dataclass(frozen=True)
class Example:
    """A mail and its labels. `asks` is None where only the mark and the due date are known."""

    batch: str
    mark: Mark
    kind: str
    headers: dict[str, str]
    text: str
    is_html: bool = False
    calendar: str = ""
    files: tuple[str, ...] = ()
    junk: bool = False
    language: str = "en"
    date_order: str = "dmy"
    asks: tuple[Ask, ...] | None = None
    days: frozenset[date] = frozenset()
    sums: frozenset[str] = frozenset()

    @property
    def is_lone_sentence(self) -> bool:
        return self.kind == "sentence"

    def message(self) -> Message:
        subtype = "html" if self.is_html else "plain"
        parts = [f"Content-Type: text/{subtype}; charset=utf-8\n\n{self.text}"]
        if self.calendar:
            parts.append(f"Content-Type: text/calendar; charset=utf-8\n\n{self.calendar}")
        parts += [f'{_ATTACHMENT}; filename="{name}"\n\n-' for name in self.files]
        lines = [f"{name}: {value}" for name, value in self.headers.items()]
        lines += [f"Content-Type: multipart/mixed; boundary={_BOUNDARY}", ""]
        lines += [f"--{_BOUNDARY}\n{part}" for part in parts]
        return parse("\n".join([*lines, f"--{_BOUNDARY}--"]).encode())


def read_folder(folder: Path) -> list[Example]:
    """Return the mails of a folder. Files such as `bills-1.txt` and `bills-2.txt` are one batch."""
    return [example for path in sorted(folder.iterdir()) for example in read_file(path)]


def read_file(path: Path) -> Iterator[Example]:
    batch = re.sub(r"-\d+$", "", path.stem)
    if path.suffix == ".txt":
        for block in re.split(r"(?m)^=== (?=\w+ \|)", path.read_text("utf-8"))[1:]:
            yield _marked_up(batch, block)
    elif path.suffix == ".lines":
        yield from _lone_sentences(batch, path.read_text("utf-8"))
    elif path.suffix == ".jsonl":
        for line in filter(None, path.read_text("utf-8").split("\n")):
            if "mark" in json.loads(line):
                yield _from_json(batch, line)


def authentication_results(outcome: str, sender: str) -> str:
    domain = parseaddr(sender)[1].rpartition("@")[2] or sender.rpartition("@")[2].strip("> ")
    return f"mx.home.example; spf={outcome} smtp.mailfrom={domain}; dmarc={outcome}"


def as_html(text: str) -> str:
    linked = _LINK.sub(r'<a href="\2">\1</a>', escape(text, quote=False))
    linked = re.sub(r'(?<![">])https?://[^\s<]+', r'<a href="\g<0>">\g<0></a>', linked)
    return "".join(f"<p>{part.replace(chr(10), '<br>')}</p>" for part in linked.split("\n\n"))


def as_plain_text(text: str) -> str:
    return _LINK.sub(r"\1 <\2>", text)


def unmarked(text: str) -> str:
    return _SUM.sub(r"\1", _DAY.sub(r"\1", _ASK.sub(r"\2", text)))


def _marked_up(batch: str, block: str) -> Example:
    head, _, body = block.partition("\n\n")
    first, *lines = head.split("\n")
    mark, language, date_order, kind = (part.strip() for part in first.split("|"))
    given = {name.lower(): value.strip() for name, _, value in (x.partition(":") for x in lines)}
    sent_at = datetime.fromisoformat(given["date"][:10]).replace(hour=9, tzinfo=UTC)
    headers = {
        "Authentication-Results": authentication_results(given.get("auth", "pass"), given["from"]),
        "From": given["from"],
        "To": given["to"],
        "Subject": unmarked(given["subject"]),
        "Date": format_datetime(sent_at),
    }
    if "reply-to" in given:
        headers["Reply-To"] = given["reply-to"]
    if given.get("bulk") == "yes":
        headers["List-Unsubscribe"] = "<mailto:leave@lists.example>"
    if given.get("reply") == "yes":
        headers["In-Reply-To"] = "<earlier@home.example>"
    labelled = f"{given['subject']}\n{body}"
    return Example(
        batch=batch,
        mark=_MARKS[mark],
        kind=kind,
        headers=headers,
        text=unmarked(body.strip()),
        files=tuple(name.strip() for name in given.get("files", "").split(",") if name),
        language=language,
        date_order=date_order,
        asks=tuple(
            Ask(action, _LINK.sub(r"\1", unmarked(text))) for action, text in _ASK.findall(labelled)
        ),
        days=frozenset(date.fromisoformat(day) for _, day, _ in _DAY.findall(labelled)),
        sums=frozenset(_SUM.findall(labelled)),
    )


def _from_json(batch: str, line: str) -> Example:
    row = json.loads(line)
    fields = ("from", "reply_to", "to", "subject", "date")
    headers = {name.replace("_", "-").title(): row[name] for name in fields if row.get(name)}
    others = {k: v for k, v in row["headers"].items() if not k.lower().startswith("content-")}
    return Example(
        batch=batch,
        mark=Mark(row["mark"]),
        kind=row["kind"],
        headers=others | headers,
        text=row.get("text") or row.get("html") or "",
        is_html=not row.get("text"),
        calendar=row.get("ics") or "",
        junk=is_junk(row["folder"]),
        language=row.get("lang", "en"),
        date_order=row.get("date_order", "dmy"),
        days=frozenset([date.fromisoformat(row["due"])] if row["due"] else []),
    )


def _lone_sentences(batch: str, lines: str) -> Iterator[Example]:
    """Yield each sentence as a mail of its own, from each kind of sender in turn."""
    for number, line in enumerate(filter(None, lines.split("\n"))):
        action, language, text = line.split(" | ", 2)
        mark = {"none": "neither", LURE: "scam"}.get(action, "matters")
        text = text if action == "none" else f"<<{action}: {text}>>"
        order = "mdy" if language == "en" and _is_month_first(text) else "dmy"
        head = f"{mark} | {language} | {order} | sentence\n{_SENDERS[number % len(_SENDERS)]}"
        if number % 7 == 0 and len(text) < _LONGEST_SUBJECT:
            subject, text = text, ""
        else:
            subject = _SUBJECTS[number % len(_SUBJECTS)]
        head += f"\nTo: Ann <ann@home.example>\nSubject: {subject}\nDate: 2026-03-02"
        yield _marked_up(batch, f"{head}\n\n{text}")


def _is_month_first(text: str) -> bool:
    return any(re.match(rf"0?{int(day[5:7])}/", words) for words, day, _ in _DAY.findall(text))
