"""The routers as one API, how it writes JSON and reports bad input, and its URLconf."""

import json
from typing import Any, NoReturn

from django.core.exceptions import ValidationError
from django.core.serializers.json import DjangoJSONEncoder
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern
from django.utils.translation import gettext as _
from ninja import NinjaAPI, errors
from ninja.renderers import BaseRenderer

from assistant_site.api.problems import Code, refusal
from assistant_site.api.v1 import away, files, history, lists, mail, memory, series, tasks, today
from assistant_site.api.v1.inputs import FULL, only_known_parameters
from assistant_site.core.text.clipping import one_line

_MOST_ERRORS = 20


class _Renderer(BaseRenderer):
    media_type = "application/json"

    def render(self, request: HttpRequest, data: Any, *, response_status: int) -> str:
        return json.dumps(data, cls=DjangoJSONEncoder, ensure_ascii=False)


api = NinjaAPI(title="Forenoon", version="1", auth=FULL, renderer=_Renderer(), openapi_url=None)
api.add_decorator(only_known_parameters)
for module in (today, tasks, lists, series, away, memory, files, mail, history):
    api.add_router("", module.router)


@api.exception_handler(Exception)
def _pass_on(request: HttpRequest, error: Exception) -> NoReturn:
    """Leave the error to `token_required`, which gives all of them one shape."""
    raise error


@api.exception_handler(errors.HttpError)
def _malformed(request: HttpRequest, error: errors.HttpError) -> HttpResponse:
    words = _("The body is not JSON in UTF-8: %(reason)s") % {"reason": error.__cause__}
    return refusal(Code.MALFORMED, words)


@api.exception_handler(errors.ValidationError)
def _invalid(request: HttpRequest, error: errors.ValidationError) -> NoReturn:
    fields: dict[str, list[str]] = {}
    for each in error.errors[:_MOST_ERRORS]:
        source, *place = each["loc"]
        place = place[1:] if source == "body" else place  # The first is the view's own name for it.
        message = each["msg"].removeprefix("Value error, ").removesuffix(".") + "."
        fields.setdefault(one_line(".".join(map(str, place)), 100) or source, []).append(message)
    raise ValidationError(fields)


urlpatterns = [
    route for route in api.urls[0] if isinstance(route, URLPattern) and route.name != "api-root"
]
