"""The first account is made through a link that only whoever started the server has seen."""

import hashlib
import secrets
from http import HTTPStatus

from django.contrib.auth.decorators import login_not_required
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from assistant_site.accounts.forms import NewMemberForm
from assistant_site.accounts.logins import log_in
from assistant_site.accounts.models import SetupLink
from assistant_site.core.models import User
from assistant_site.core.web import Request, posted


def invitation(origin: str) -> str:
    """Return what to print while there is no account. Its new link replaces any earlier one."""
    if User.objects.exists():
        return ""
    token = secrets.token_urlsafe(24)
    with transaction.atomic():
        SetupLink.objects.all().delete()
        SetupLink.objects.create(token_hash=_hashed(token))
    link = origin + reverse("setup", args=[token])
    return f"\nOpen this link to make the first account. It works once.\n\n    {link}\n"


@login_not_required
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def setup(request: Request, token: str) -> HttpResponse:
    if not _link(token).exists() or User.objects.exists():
        return _spent_link(request)
    form = NewMemberForm(posted(request), initial={"language": request.LANGUAGE_CODE})
    if not form.is_valid():
        return render(request, "accounts/setup.html", {"form": form})
    member = create(token=token, form=form)
    if member is None:
        return _spent_link(request)
    log_in(request, member)
    return redirect("today:index")


@transaction.atomic
def create(*, token: str, form: NewMemberForm) -> User | None:
    """Make the account. Of several requests with one link, only the one that deletes it does."""
    deleted, _ = _link(token).delete()
    if not deleted or User.objects.exists():
        return None
    return form.add_member().subject


def _spent_link(request: Request) -> HttpResponse:
    if request.user.is_authenticated:
        return redirect("today:index")
    return render(request, "accounts/spent_link.html", status=HTTPStatus.NOT_FOUND)


def _link(token: str) -> QuerySet[SetupLink]:
    return SetupLink.objects.filter(token_hash=_hashed(token))


def _hashed(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
