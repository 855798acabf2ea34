"""One mail: reading it, and what can be done about it."""

from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from django.http import HttpResponse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from assistant_site.core.queries import find
from assistant_site.core.web import Request, go_back, posted, render_form, render_page, respond
from mail_app import actions, queries
from mail_app.forms import CorrectionForm
from mail_app.texts import NoText, read_message
from memory_app.queries import related


@require_safe
def detail(request: Request, mail_id: int) -> HttpResponse:
    mail = find(queries.visible_mails(request.user), mail_id)
    context: dict[str, Any] = {
        "mail": mail,
        "offer": queries.latest_offer(request.user, mail),
        "related": related(request.user, f"{mail.subject}\n{mail.summary}"),
    }
    try:
        message = read_message(mail)
    except NoText as error:
        context["no_text"] = str(error)
    else:
        context["message"], context["text"] = message, message.text
        context["links"] = [(link, _real_host(link.target)) for link in message.links]
    return render_page(request, "mail/detail.html", context)


@require_POST
def mark(request: Request, mail_id: int) -> HttpResponse:
    chosen = request.POST.get("mark", "")
    return respond(request, actions.correct_mail(user=request.user, mail_id=mail_id, mark=chosen))


@require_http_methods(["GET", "POST"])
def correct(request: Request, mail_id: int) -> HttpResponse:
    user = request.user
    mail = find(queries.visible_mails(user), mail_id)
    form = CorrectionForm(posted(request), instance=mail, user=user)
    if form.is_valid():
        if not (corrections := form.corrections()):
            return go_back(request)
        return respond(request, actions.correct_mail(user=user, mail_id=mail_id, **corrections))
    return render_form(
        request,
        "mail/_correction_form.html",
        form,
        title=_("Correct “%(name)s”") % {"name": mail},
        back=mail.get_absolute_url(),
        groups=queries.current_groups(user),
    )


@require_POST
def handle(request: Request, mail_id: int) -> HttpResponse:
    return respond(request, actions.handle_mail(user=request.user, mail_id=mail_id))


@require_POST
def make_task(request: Request, mail_id: int) -> HttpResponse:
    return respond(request, actions.make_task(user=request.user, mail_id=mail_id))


@require_POST
def remember(request: Request, mail_id: int) -> HttpResponse:
    return respond(request, actions.remember_mail(user=request.user, mail_id=mail_id))


@require_POST
def judge_again(request: Request, mail_id: int) -> HttpResponse:
    mails = queries.visible_mails(request.user)
    return respond(request, actions.judge_again(mails=mails.filter(pk=find(mails, mail_id).pk)))


def _real_host(target: str) -> str:
    """As a browser reads it: past any "name@", and with look-alike letters spelled out."""
    with suppress(ValueError):
        return (urlsplit(target.replace("\\", "/")).hostname or "").encode("idna").decode()
    return ""
