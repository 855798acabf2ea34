"""What the routes have in common: scopes, and the parts of their bodies and query strings."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.core.exceptions import ValidationError
from django.http import HttpRequest
from django.utils.translation import gettext as _
from ninja.security import HttpBearer
from pydantic import BaseModel, ConfigDict, Field

from assistant_site.api import actions
from assistant_site.api.callers import Caller
from assistant_site.api.models import Scope
from assistant_site.api.values import Clock, Limit, Minutes, Offset, Text, Weight, Words
from assistant_site.core.text.clipping import one_line

_CACHE_BUSTER = "_"  # jQuery and some dashboards add it to every address.


class Token(HttpBearer):
    """A route's `auth`: the scope that it needs. A route that names none needs "full"."""

    def __init__(self, scope: Scope) -> None:
        super().__init__()
        self.scope = scope

    def authenticate(self, request: HttpRequest, token: str) -> Caller:
        caller: Caller = request.caller  # type: ignore[attr-defined]
        caller.require(self.scope)
        return caller


READ, SUGGEST, FULL = map(Token, Scope)


class Input(BaseModel):
    """A misspelt field is an error, since passing over it would lose what was meant."""

    model_config = ConfigDict(extra="forbid", use_enum_values=True)

    def given(self) -> dict[str, Any]:
        return self.model_dump(exclude_unset=True)


class Window(BaseModel):
    limit: Limit = 50
    offset: Offset = 0


class PlanIn(Input):
    """The fields that a task and a series share."""

    notes: Text | None = Field(default=None, description="Markdown.")
    due_time: Clock | None = None
    remind_before: Minutes | None = Field(
        default=None, description="In minutes; -1 for no reminder, null for each person's setting."
    )
    weight: Weight = 0
    task_list: Words | None = Field(
        default=None, alias="list", description="A name. Made if it is new."
    )
    tags: list[Words] = Field(default=[], max_length=1000)
    assignee: Words | None = Field(
        default=None, description="A user name, from those who share the list."
    )

    def for_action(self, caller: Caller) -> dict[str, Any]:
        """Return the given fields, with rows in the place of names. This may make a list."""
        fields = actions.with_rows(caller, self.given())
        if "notes" in fields:
            fields["notes"] = self.notes or ""
        return fields


def only_known_parameters(view: Callable[..., Any]) -> Callable[..., Any]:
    """Refuse unknown query parameters. ninja ignores them, so a misspelt filter would list all."""

    @wraps(view)
    def checked(request: HttpRequest, **arguments: Any) -> Any:
        # Only a GET takes parameters, and it has no body, so its models are its query string.
        known = [
            field.alias or name
            for model in arguments.values()
            if request.method == "GET" and isinstance(model, BaseModel)
            for name, field in type(model).model_fields.items()
        ]
        for name in request.GET:
            if name not in (*known, _CACHE_BUSTER):
                words = _("There is no such parameter. This route takes: %(names)s.")
                message = words % {"names": ", ".join(known)}
                none = _("This route takes no parameters in its address.")
                raise ValidationError({one_line(name, 100): message if known else none})
        return view(request, **arguments)

    return checked


def no_default(schema: dict[str, Any]) -> None:
    """Describe no default for a field that keeps its stored value if it is left out."""
    schema.pop("default", None)
