"""A mail's columns that are derived from others, or that hold more than one value."""

from collections.abc import Callable, Mapping
from datetime import date, time
from typing import Any

from django.core.exceptions import ValidationError
from django.db import models
from django.utils.translation import gettext as _

from assistant_site.core.text.clipping import one_line
from assistant_site.core.text.date_words import FIRST_DAY, LAST_DAY
from mail_app.conversations.news import News
from mail_app.judge import Request

_LONGEST_TITLE, _LONGEST_QUOTE, _LONGEST_AMOUNT = 160, 300, 40


class KeyField(models.CharField[str, str]):
    """What a function makes of another column. Every full `save` and `bulk_create` refills it."""

    def __init__(self, *, source: str, key: Callable[[str], str], **kwargs: Any) -> None:
        self.source, self.key = source, key
        super().__init__(**{"editable": False, "blank": True, "default": "", **kwargs})

    def deconstruct(self) -> Any:
        name, path, args, kwargs = super().deconstruct()
        return name, path, args, {**kwargs, "source": self.source, "key": self.key}

    def pre_save(self, model_instance: models.Model, add: bool) -> str:
        value = self.key(getattr(model_instance, self.source))[: self.max_length]
        setattr(model_instance, self.attname, value)
        return value


def request_record(request: Request) -> dict[str, str | None]:
    day, at = request.due_on, request.due_time
    return {
        "title": one_line(request.title, _LONGEST_TITLE),
        "quote": one_line(request.quote, _LONGEST_QUOTE),
        "due_on": day.isoformat() if day and FIRST_DAY <= day <= LAST_DAY else None,
        "due_time": None if at is None else at.isoformat(),
        "amount": one_line(request.amount, _LONGEST_AMOUNT),
        **({"action": one_line(request.action, _LONGEST_AMOUNT)} if request.action else {}),
        **(
            {"attachment": one_line(request.attachment, _LONGEST_QUOTE)}
            if request.attachment
            else {}
        ),
    }


def read_request(record: Mapping[str, Any]) -> Request:
    day, at = record["due_on"], record["due_time"]
    return Request(
        title=record["title"],
        quote=record["quote"],
        due_on=date.fromisoformat(day) if day else None,
        due_time=time.fromisoformat(at).replace(tzinfo=None) if at else None,
        amount=record["amount"],
        attachment=record.get("attachment", ""),
        action=record.get("action", ""),
    )


def validate_requests(records: Any) -> None:
    """Refuse whatever `request_record` would not have written."""
    try:
        is_valid = records == [request_record(read_request(record)) for record in records]
    except (KeyError, TypeError, ValueError, AttributeError):
        is_valid = False
    if not is_valid:
        raise ValidationError(_("This value cannot be stored."))


def validate_news(record: Any) -> None:
    try:
        News.from_record(record)
    except (KeyError, TypeError, ValueError, AttributeError, OverflowError):
        raise ValidationError(_("This value cannot be stored.")) from None
