"""Columns that work alike on SQLite and PostgreSQL, with no second table to keep in step."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.db import models
from django.db.models.lookups import Contains
from django.utils.translation import gettext as _

from assistant_site.core.text.clipping import printable
from assistant_site.core.text.folding import fold

MOST_TAGS = 50
LONGEST_TAG = 100


def clean_tags(tags: str | Iterable[str]) -> list[str]:
    """Return lower-case words, each once. In a list, a tag of several words gets hyphens."""
    if isinstance(tags, str):
        tags = re.split(r"[\s,]+", tags)
    words = ("-".join(printable(tag).lower().replace(",", " ").split()) for tag in tags)
    return list(dict.fromkeys(filter(None, (word.lstrip("@#") for word in words))))


class _TagsInput(forms.CharField):
    def prepare_value(self, value: Any) -> Any:
        return " ".join(value) if isinstance(value, list) else value

    def to_python(self, value: Any) -> Any:
        return clean_tags(super().to_python(value) or "")


class TagsField(models.Field[Sequence[str], list[str]]):
    """A list of tags, stored as " one two " so that `tags__has="one"` is a plain LIKE."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **{"blank": True, "default": list, **kwargs})

    def get_internal_type(self) -> str:
        return "TextField"

    def from_db_value(self, value: str | None, *context: Any) -> list[str]:
        return (value or "").split()

    def to_python(self, value: Any) -> list[str]:
        return clean_tags(value or "")

    def get_prep_value(self, value: Any) -> str:
        tags = self.to_python(value)
        return f" {' '.join(tags)} " if tags else ""

    def validate(self, value: Any, model_instance: models.Model | None) -> None:
        if len(value) > MOST_TAGS or any(len(tag) > LONGEST_TAG for tag in value):
            raise ValidationError(
                _("Use at most %(count)d tags, of at most %(length)d characters each."),
                params={"count": MOST_TAGS, "length": LONGEST_TAG},
            )

    def formfield(self, *args: Any, **kwargs: Any) -> Any:
        return super().formfield(
            **{"form_class": _TagsInput, "show_hidden_initial": False, **kwargs}
        )


@TagsField.register_lookup
class _HasTag(Contains):
    lookup_name = "has"
    prepare_rhs = True

    def get_rhs_op(self, connection: Any, rhs: str) -> str:
        return str(connection.operators["contains"] % rhs)


class SearchField(models.TextField[str, str]):
    """Other fields of the row, folded for `queries.matching`.

    It is refilled by every full `save` and `bulk_create`, but not by `QuerySet.update`.
    """

    def __init__(self, *, sources: Sequence[str], **kwargs: Any) -> None:
        self.sources = tuple(sources)
        super().__init__(**{"editable": False, "blank": True, "default": "", **kwargs})

    def deconstruct(self) -> Any:
        name, path, args, kwargs = super().deconstruct()
        return name, path, args, {**kwargs, "sources": self.sources}

    def pre_save(self, model_instance: models.Model, add: bool) -> str:
        values = (getattr(model_instance, source) for source in self.sources)
        text = fold(" ".join(" ".join(v) if isinstance(v, list) else v for v in values))
        setattr(model_instance, self.attname, text)
        return text
