"""The pages for mail accounts: adding and editing them, signing in, and a model's consent."""

import json
from dataclasses import asdict
from typing import Any

from django.conf import settings
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from assistant_site.core import llm
from assistant_site.core.errors import Refused
from assistant_site.core.queries import find
from assistant_site.core.secrets import seal, unseal
from assistant_site.core.web import Request, go_back, posted, render_form, render_page, respond
from mail_app import actions, queries
from mail_app.forms import AccountForm
from mail_app.judge.llm_batches import next_question
from mail_app.labels import destination_words, problem_words, source_words
from mail_app.models import Account
from mail_app.sources.imap.login import MailboxError, Problem
from mail_app.sources.oauth import SignIn

_SIGN_IN = "mail_sign_in"  # In the session: an account's id, and the sign-in begun for it.


@require_safe
def accounts(request: Request) -> HttpResponse:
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
def edit_account(request: Request, account_id: int | None = None) -> HttpResponse:
    form = AccountForm(posted(request), instance=_account(request, account_id), user=request.user)
    context: dict[str, Any] = {}
    if form.is_valid():
        password, uses_model = form.cleaned_data["password"], form.cleaned_data.get("uses_model")
        if "test" not in request.POST:
            outcome = actions.save_account(
                user=request.user, account=form.instance, password=password, uses_model=uses_model
            )
            if outcome.subject.needs_sign_in:
                return respond(request, outcome, reverse("mail:sign_in", args=[outcome.subject.pk]))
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
    title = gettext("Edit account") if account_id else gettext("Add an account")
    return render_form(
        request, "mail/_account_form.html", form, title=title, back="mail:accounts", **context
    )


@require_POST
def remove_account(request: Request, account_id: int) -> HttpResponse:
    outcome = actions.remove_account(user=request.user, account_id=account_id)
    return respond(request, outcome, reverse("mail:accounts"))


@require_POST
def consent(request: Request, account_id: int | None = None) -> HttpResponse:
    allowed = request.POST.get("allowed") == "yes"
    outcome = actions.set_consent(user=request.user, account_id=account_id, allowed=allowed)
    return respond(request, outcome)


@require_safe
def question(request: Request, account_id: int | None = None) -> HttpResponse:
    """Show what a language model would be sent, without sending it."""
    account = _account(request, account_id)
    context: dict[str, Any] = {"source": source_words(account)}
    try:
        context["question"] = next_question(request.user, account)
    except MailboxError as error:
        context["failure"] = problem_words(error.problem, error.detail)
    return render_page(request, "mail/question.html", context)


@require_POST
def wipe_texts(request: Request) -> HttpResponse:
    return respond(request, actions.wipe_texts(user=request.user))


@require_http_methods(["GET", "POST"])
def sign_in(request: Request, account_id: int) -> HttpResponse:
    """Show the code and the link of the sign-in in hand. A POST begins a new one."""
    user = request.user
    account = find(queries.visible_accounts(user).exclude(app_id=""), account_id)
    redirect_uri = _redirect_uri(request)
    if request.method == "POST":
        begun = actions.begin_sign_in(user=user, account_id=account_id, redirect_uri=redirect_uri)
        request.session[_SIGN_IN] = [account_id, seal(json.dumps(asdict(begun)))]
        return go_back(request, request.path)
    context = {
        "account": account,
        "sign_in": _sign_in_in_hand(request, account_id),
        "redirect_uri": redirect_uri,
        "leads_back": _can_lead_back(request),
    }
    return render_page(request, "mail/sign_in.html", context)


@require_safe
def signed_in(request: Request) -> HttpResponse:
    """Microsoft's link leads back here. Since a GET stores nothing, a button finishes."""
    account_id, _sealed = request.session.get(_SIGN_IN, (None, ""))
    return render_page(request, "mail/signed_in.html", {"account": _account(request, account_id)})


@require_POST
def finish_sign_in(request: Request, account_id: int) -> HttpResponse:
    begun = _sign_in_in_hand(request, account_id)
    if begun is None:
        raise Refused(problem_words(Problem.SIGN_IN))
    outcome = actions.finish_sign_in(
        user=request.user,
        account_id=account_id,
        sign_in=begun,
        returned_to=request.POST.get("returned_to"),
    )
    del request.session[_SIGN_IN]
    return respond(request, outcome, reverse("mail:accounts"))


def _sign_in_in_hand(request: Request, account_id: int) -> SignIn | None:
    begun_for, sealed = request.session.get(_SIGN_IN, (None, ""))
    if begun_for != account_id:
        return None
    begun = SignIn(**json.loads(unseal(sealed)))
    return None if begun.has_expired else begun


def _redirect_uri(request: Request) -> str:
    path = reverse("mail:signed_in")
    if _can_lead_back(request):
        return request.build_absolute_uri(path)
    return f"http://localhost{path}"


def _can_lead_back(request: Request) -> bool:
    """Return True if Microsoft's link may end on this site. It takes only https and localhost."""
    return request.is_secure() or request.get_host().partition(":")[0] == "localhost"


def _account(request: Request, account_id: int | None) -> Account | None:
    return None if account_id is None else find(queries.visible_accounts(request.user), account_id)
