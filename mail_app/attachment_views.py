"""Open a mail's attachment, or keep some with its task."""

from io import BytesIO

from django.contrib import messages
from django.http import HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect
from django.views.decorators.http import require_POST, require_safe

from assistant_site.core.errors import Missing, Refused
from assistant_site.core.files.serving import untrusted_file
from assistant_site.core.queries import find
from assistant_site.core.web import Request, respond
from mail_app import actions
from mail_app.queries import visible_mails
from mail_app.sources.attachments import read_attachments


@require_safe
def open_attachment(request: Request, mail_id: int, position: int) -> HttpResponseBase:
    mail = find(visible_mails(request.user), mail_id)
    try:
        [file] = read_attachments(mail, [position])
    except Missing:
        raise
    except Refused as error:
        messages.warning(request, str(error))
        return redirect(mail)
    return untrusted_file(BytesIO(file.content), file.name)


@require_POST
def keep_with_task(request: Request, mail_id: int) -> HttpResponse:
    try:
        positions = list(map(int, request.POST.getlist("attachment")))
    except ValueError:
        raise Missing from None
    outcome = actions.keep_with_task(user=request.user, mail_id=mail_id, positions=positions)
    return respond(request, outcome)
