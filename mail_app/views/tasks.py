"""The buttons that concern a mail's task: splitting a join, and answering an offer."""

from django.http import HttpResponse
from django.views.decorators.http import require_POST

from assistant_site.core.web import Request, respond
from mail_app import actions


@require_POST
def split(request: Request, mail_id: int) -> HttpResponse:
    return respond(request, actions.split_mail(user=request.user, mail_id=mail_id))


@require_POST
def change(request: Request, mail_id: int) -> HttpResponse:
    seen = request.POST.get("change", "")
    return respond(request, actions.change_task(user=request.user, mail_id=mail_id, change=seen))


@require_POST
def keep(request: Request, mail_id: int) -> HttpResponse:
    return respond(request, actions.keep_task(user=request.user, mail_id=mail_id))
