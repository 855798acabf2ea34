"""The shape that a model's answer must have. One that is out of shape is refused whole."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from mail_app.judge import Mark

MAX_LINE_LENGTH = 160
MAX_GROUP_LENGTH = 60
_DATE = "[0-9]{4}-[0-9]{2}-[0-9]{2}"


class OutOfShape(Exception):
    """Says what was wrong, without repeating the model's words, which may quote a mail."""


@dataclass(frozen=True)
class Answer:
    mark: Mark
    group: str
    summary: str
    why: str
    due_on: date | None


def answer_schema(ids: Sequence[int]) -> dict[str, Any]:
    """Bounded throughout, since a small model otherwise invents entries until it is cut off."""
    entry = _object(
        {
            "id": {"type": "integer", "enum": list(ids)},
            "mark": {"type": "string", "enum": [mark.value for mark in Mark]},
            "group": {"type": "string", "maxLength": MAX_GROUP_LENGTH},
            "summary": {"type": "string", "maxLength": MAX_LINE_LENGTH},
            "why": {"type": "string", "maxLength": MAX_LINE_LENGTH},
            "due-date": {"type": "string", "pattern": f"^({_DATE})?$"},
        }
    )
    return _object(
        {"mails": {"type": "array", "items": entry, "minItems": len(ids), "maxItems": len(ids)}}
    )


def read_answer(text: str, ids: Sequence[int]) -> dict[int, Answer]:
    """An answer for each of the mails that were asked about, and for no other."""
    answers: dict[int, Answer] = {}
    for entry in _entries(text):
        mail_id = entry.get("id")
        if type(mail_id) is not int or mail_id not in ids:
            raise OutOfShape("It names a mail that was not asked about.")
        if mail_id in answers:
            raise OutOfShape(f"It names mail {mail_id} twice.")
        answers[mail_id] = Answer(
            mark=_mark(entry),
            group=_line(entry, "group", MAX_GROUP_LENGTH),
            summary=_line(entry, "summary", MAX_LINE_LENGTH),
            why=_line(entry, "why", MAX_LINE_LENGTH),
            due_on=_due_date(entry),
        )
    if missing := [mail_id for mail_id in ids if mail_id not in answers]:
        raise OutOfShape(f"It leaves out mail {missing[0]}.")
    return answers


def _object(properties: dict[str, Any]) -> dict[str, Any]:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def _entries(text: str) -> list[dict[str, Any]]:
    try:
        whole = json.loads(text)
    except (ValueError, RecursionError):
        raise OutOfShape("It is not JSON.") from None
    entries = whole.get("mails") if isinstance(whole, dict) else None
    if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
        raise OutOfShape("It has no list of mails.")
    return entries


def _mark(entry: dict[str, Any]) -> Mark:
    if entry.get("mark") not in list(Mark):
        raise OutOfShape(f"Mail {entry['id']} has none of the three marks.")
    return Mark(entry["mark"])


def _line(entry: dict[str, Any], field: str, max_length: int) -> str:
    value = entry.get(field)
    if not isinstance(value, str | None):
        raise OutOfShape(f"The {field} of mail {entry['id']} is not text.")
    line = "".join(filter(str.isprintable, " ".join((value or "").split())))
    return line if len(line) <= max_length else line[: max_length - 1] + "…"


def _due_date(entry: dict[str, Any]) -> date | None:
    value = entry.get("due-date")
    if value in (None, ""):
        return None
    try:
        if isinstance(value, str) and re.fullmatch(_DATE, value):
            return date.fromisoformat(value)
    except ValueError:
        pass
    raise OutOfShape(f"The due date of mail {entry['id']} is not a real YYYY-MM-DD.")
