"""Three of a warning's buttons. The fourth, Close, is a link back to the same page."""

from django.http import HttpResponse
from django.views.decorators.http import require_POST

from assistant_site.core.web import Request, respond, return_url
from series_app import actions
from series_app.detection import Key
from series_app.forms import AnswerForm, GenerateAllForm
from series_app.rows import GENERATED, with_key


@require_POST
def generate(request: Request, key: Key) -> HttpResponse:
    catch_up = AnswerForm(request.POST).sent()["catch_up"]
    outcome = actions.generate_occurrence(user=request.user, key=key, catch_up=catch_up)
    return respond(request, outcome, to=with_key(return_url(request), GENERATED, key))


@require_POST
def generate_all(request: Request) -> HttpResponse:
    keys = GenerateAllForm(request.POST).sent()["keys"]
    return respond(request, actions.generate_all(user=request.user, keys=keys))


@require_POST
def defer(request: Request, key: Key) -> HttpResponse:
    until = AnswerForm(request.POST).sent()["until"]
    return respond(request, actions.defer_occurrence(user=request.user, key=key, until=until))


@require_POST
def ignore(request: Request, key: Key) -> HttpResponse:
    catch_up = AnswerForm(request.POST).sent()["catch_up"]
    return respond(
        request, actions.ignore_occurrence(user=request.user, key=key, catch_up=catch_up)
    )
