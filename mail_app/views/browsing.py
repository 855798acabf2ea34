"""Lists of mail: by mark, by group and by words."""

from django.db.models import Max, QuerySet
from django.http import HttpResponse
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST, require_safe

from assistant_site.core.queries import find
from assistant_site.core.web import Request, paged, render_page, respond
from mail_app import actions, queries
from mail_app.models import MARKS, Group, Mail
from mail_app.queries import Shown

_TABS = {
    Shown.ALL: _("All"),
    Shown.NEEDS_YOU: _("Needs you"),
    Shown.MATTERS: MARKS["matters"],
    Shown.SCAMS: MARKS["scam warning"],
    Shown.NEITHER: MARKS["neither"],
}
_RARE_TABS = {Shown.BACKLOG: _("Earlier mail to review"), Shown.WAITING: _("Waiting")}


@require_safe
def index(request: Request) -> HttpResponse:
    user, shown, mails = request.user, _shown(request), _listed(request)
    is_review = shown in (Shown.NEEDS_YOU, Shown.BACKLOG)
    context = {
        "page": paged(request, mails),
        "shown": shown,
        "tabs": _TABS | {each: label for each, label in _RARE_TABS.items() if each == shown},
        "words": request.GET.get("q", ""),
        "group": _group(request),
        "groups": queries.current_groups(user),
        "newest_id": mails.aggregate(id=Max("pk"))["id"] if is_review else None,
        "waiting": queries.listed_mails(user, Shown.WAITING).count(),
        "has_accounts": queries.visible_accounts(user).exists(),
        "task_offers": queries.task_offers(user),
        "offer": queries.latest_offer(user),
    }
    return render_page(request, "mail/index.html", context)


@require_POST
def handle_all(request: Request) -> HttpResponse:
    """Only what the page listed: a mail that has come since then was not seen."""
    mails = _listed(request).filter(pk__lte=_number(request.POST.get("newest", "")))
    return respond(request, actions.handle_all(user=request.user, mails=mails))


def _listed(request: Request) -> QuerySet[Mail]:
    return queries.listed_mails(
        request.user, _shown(request), group=_group(request), words=request.GET.get("q", "")
    )


def _shown(request: Request) -> Shown:
    return next((each for each in Shown if each == request.GET.get("show")), Shown.ALL)


def _group(request: Request) -> Group | None:
    group_id = _number(request.GET.get("group", ""))
    return find(queries.visible_groups(request.user), group_id).current if group_id else None


def _number(text: str) -> int:
    return int(text) if text.isdecimal() and len(text) < 19 else 0
