"""Where mail comes from, and where its text may go."""

from typing import Any

from django.conf import settings
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from assistant_site.core import llm
from assistant_site.core.errors import Refused
from assistant_site.core.queries import find
from assistant_site.core.web import Request, posted, render_form, render_page, respond
from mail_app import actions, queries
from mail_app.forms import AccountForm
from mail_app.imap.login import MailboxError
from mail_app.judging.questions import next_question
from mail_app.models import Account
from mail_app.wording import destination_words, problem_words, source_words


@require_safe
def index(request: Request) -> HttpResponse:
    user, model = request.user, settings.LANGUAGE_MODEL
    context = {
        "accounts": queries.visible_accounts(user).prefetch_related("cursors"),
        "kept": queries.visible_texts(user).count(),
        "destination": model and destination_words(llm.destination(model)),
        "consented": list(queries.current_consents(user).values_list("account", flat=True)),
    }
    fragments = {"accounts": "mail/_accounts.html"}
    return render_page(request, "mail/accounts.html", context, fragments=fragments)


@require_http_methods(["GET", "POST"])
def edit(request: Request, account_id: int | None = None) -> HttpResponse:
    form = AccountForm(posted(request), instance=_account(request, account_id), user=request.user)
    context: dict[str, Any] = {}
    if form.is_valid():
        password, uses_model = form.cleaned_data["password"], form.cleaned_data.get("uses_model")
        if "test" not in request.POST:
            outcome = actions.save_account(
                user=request.user, account=form.instance, password=password, uses_model=uses_model
            )
            return respond(request, outcome, reverse("mail:accounts"))
        try:
            context["result"] = actions.try_account(
                account=form.instance, password=password
            ).message
        except Refused as error:
            context["failure"] = str(error)
        form.offer_folders()
    if "test" in request.POST and request.htmx:  # Only this part, so the typed password stays.
        return render(request, "mail/_account_test.html", {**context, "form": form, "alone": True})
    title = _("Edit account") if account_id else _("Add an account")
    return render_form(
        request, "mail/_account_form.html", form, title=title, back="mail:accounts", **context
    )


@require_POST
def remove(request: Request, account_id: int) -> HttpResponse:
    outcome = actions.remove_account(user=request.user, account_id=account_id)
    return respond(request, outcome, reverse("mail:accounts"))


@require_POST
def check(request: Request) -> HttpResponse:
    return respond(request, actions.check_soon(user=request.user))


@require_POST
def consent(request: Request, account_id: int | None = None) -> HttpResponse:
    allowed = request.POST.get("allowed") == "yes"
    outcome = actions.set_consent(user=request.user, account_id=account_id, allowed=allowed)
    return respond(request, outcome)


@require_safe
def question(request: Request, account_id: int | None = None) -> HttpResponse:
    """What a language model would be sent. Looking at it sends nothing."""
    account = _account(request, account_id)
    context: dict[str, Any] = {"source": source_words(account)}
    try:
        context["question"] = next_question(request.user, account)
    except MailboxError as error:
        context["failure"] = problem_words(error.problem, error.detail)
    return render_page(request, "mail/question.html", context)


@require_POST
def wipe(request: Request) -> HttpResponse:
    return respond(request, actions.wipe_texts(user=request.user))


def _account(request: Request, account_id: int | None) -> Account | None:
    return None if account_id is None else find(queries.visible_accounts(request.user), account_id)
