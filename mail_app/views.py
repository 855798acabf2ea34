"""The mail pages: the lists, one mail and its buttons, lessons, groups and batches."""

from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.db.models import Max, QuerySet
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from assistant_site.core.queries import by_ids, find
from assistant_site.core.web import (
    Request,
    go_back,
    paged,
    posted,
    render_form,
    render_page,
    respond,
    return_url,
)
from assistant_site.core.web.live import live
from assistant_site.core.web.paging import Page
from mail_app import actions, queries, search
from mail_app.forms import CorrectionForm, GroupForm
from mail_app.marking import marked_pieces
from mail_app.models import MARKS, Group, Mail
from mail_app.offers.requests import FurtherRequest, choices_of
from mail_app.offers.standing import offers_as_rows, standing_offers
from mail_app.queries import Shown
from mail_app.sources.texts import NoText, read_message
from memory_app.queries import related
from tasks_app.live import todays_history

_TABS = {
    Shown.ALL: _("All"),
    Shown.NEEDS_YOU: _("Needs you"),
    Shown.MATTERS: MARKS["matters"],
    Shown.SCAMS: MARKS["scam warning"],
    Shown.NEITHER: MARKS["neither"],
}
_RARE_TABS = {Shown.BACKLOG: _("Earlier mail to review"), Shown.WAITING: _("Waiting")}


@require_safe
@live(todays_history, queries.mailbox_state)
def index(request: Request) -> HttpResponse:
    user, shown, group = request.user, _shown(request), _group(request)
    words = request.GET.get("q", "").strip()
    tabs = _TABS | {each: label for each, label in _RARE_TABS.items() if each == shown}
    if shown == Shown.NEEDS_YOU and queries.folded_mails(user).exists():
        tabs[Shown.BACKLOG] = _RARE_TABS[Shown.BACKLOG]
    offers, stood_for = offers_as_rows(user)
    context = {
        **_listing(request, _listed(request, stood_for), shown, group, words),
        "shown": shown,
        "tabs": tabs,
        "words": words,
        "as_prefixes": " ".join(f"{word.rstrip('*')}*" for word in words.split()),
        "group": group,
        "groups": queries.current_groups(user),
        "waiting": queries.listed_mails(user, Shown.WAITING).count(),
        "accounts": list(queries.visible_accounts(user)),
        "offers": offers,
        "rejudging": queries.latest_rejudging(user),
    }
    return render_page(request, "mail/index.html", context)


@require_POST
def handle_all(request: Request) -> HttpResponse:
    """Handle the mails that the page listed, and none that has come since."""
    _offers, stood_for = offers_as_rows(request.user)
    mails = _listed(request, stood_for).filter(pk__lte=_number(request.POST.get("newest", "")))
    return respond(request, actions.handle_all(user=request.user, mails=mails))


@require_safe
def detail(request: Request, mail_id: int) -> HttpResponse:
    mail = find(queries.visible_mails(request.user), mail_id)
    choices = choices_of(mail)
    offers = standing_offers(request.user, mail=mail)
    context: dict[str, Any] = {
        "mail": mail,
        "times_written": queries.times_written(mail),
        "choices": choices,
        "moved": next((each.request for each in choices if each.moved_from), None),
        "marked": [],
        "can_add": len(choices) > 1 and not all(each.task for each in choices),
        "offers": [each for each in offers if not isinstance(each, FurtherRequest)],
        "rejudging": queries.latest_rejudging(request.user, mail),
        "related": related(request.user, f"{mail.subject}\n{mail.summary}"),
    }
    try:
        message = read_message(mail)
    except NoText as error:
        context["no_text"] = str(error)
    else:
        context["message"] = message
        pieces = marked_pieces(message.text, (each.quote for each in mail.asked))
        context["pieces"] = pieces
        context["marked"] = [" ".join(piece.split()) for piece, is_marked in pieces if is_marked]
        context["links"] = [(link, _real_host(link.target)) for link in message.links]
    return render_page(request, "mail/detail.html", context)


@require_safe
def reason(request: Request, mail_id: int) -> HttpResponse:
    """Show what a row's mark opens: the mail's summary, and the ways to correct it."""
    mail = find(queries.visible_mails(request.user), mail_id)
    context = {"mail": mail, "here": return_url(request, "mail:index"), "takes_focus": True}
    return render(request, "mail/_reason.html", context)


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
        corrections = form.corrections()
        if not corrections:
            return go_back(request)
        return respond(request, actions.correct_mail(user=user, mail_id=mail_id, **corrections))
    return render_form(
        request,
        "mail/_correction_form.html",
        form,
        title=gettext("Correct “%(name)s”") % {"name": mail},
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
def add_requests(request: Request, mail_id: int) -> HttpResponse:
    keys = request.POST.getlist("request")
    return respond(request, actions.add_requests(user=request.user, mail_id=mail_id, keys=keys))


@require_POST
def remember(request: Request, mail_id: int) -> HttpResponse:
    return respond(request, actions.remember_mail(user=request.user, mail_id=mail_id))


@require_POST
def judge_again(request: Request, mail_id: int) -> HttpResponse:
    mails = queries.visible_mails(request.user)
    return respond(request, actions.judge_again(mails=mails.filter(pk=find(mails, mail_id).pk)))


@require_POST
def split(request: Request, mail_id: int) -> HttpResponse:
    return respond(request, actions.split_mail(user=request.user, mail_id=mail_id))


@require_POST
def take_offer(request: Request, offer_id: int) -> HttpResponse:
    return respond(request, actions.take_offer(user=request.user, offer_id=offer_id))


@require_POST
def decline_offer(request: Request, offer_id: int) -> HttpResponse:
    return respond(request, actions.decline_offer(user=request.user, offer_id=offer_id))


@require_safe
def lessons(request: Request) -> HttpResponse:
    page = paged(request, queries.visible_lessons(request.user))
    return render_page(request, "mail/lessons.html", {"page": page})


@require_POST
def undo_lesson(request: Request, lesson_id: int) -> HttpResponse:
    return respond(request, actions.undo_lesson(user=request.user, lesson_id=lesson_id))


@require_POST
def apply_lesson(request: Request, lesson_id: int) -> HttpResponse:
    return respond(request, actions.judge_sender_again(user=request.user, lesson_id=lesson_id))


@require_safe
def groups(request: Request) -> HttpResponse:
    page = paged(request, queries.counted_groups(request.user))
    return render_page(request, "mail/groups.html", {"page": page})


@require_http_methods(["GET", "POST"])
def edit_group(request: Request, group_id: int) -> HttpResponse:
    user = request.user
    group = find(queries.current_groups(user), group_id)
    form = GroupForm(posted(request), instance=group, user=user)
    if not form.is_valid():
        title = gettext("Rename or merge")
        return render_form(request, "mail/_group_form.html", form, title=title, back="mail:groups")
    into = form.cleaned_data["into"]
    if into:
        return respond(request, actions.merge_group(user=user, group_id=group_id, into_id=into.pk))
    return respond(request, actions.rename_group(user=user, group_id=group_id, label=group.label))


@require_safe
def batches(request: Request) -> HttpResponse:
    context = {
        "page": paged(request, queries.visible_batches(request.user)),
        "waiting": queries.visible_mails(request.user).filter(judge_at__isnull=False).count(),
        "model": settings.LANGUAGE_MODEL and settings.LANGUAGE_MODEL.name,
        "accounts": queries.visible_accounts(request.user),
    }
    return render_page(request, "mail/batches.html", context)


@require_POST
def check_accounts(request: Request) -> HttpResponse:
    return respond(request, actions.check_soon(user=request.user))


def _listed(request: Request, stood_for: set[int]) -> QuerySet[Mail]:
    """Return the mails of the chosen tab.

    As on Today, an offer is asked in place of its mail, and Needs you leaves out the backlog.
    """
    user, shown = request.user, _shown(request)
    mails = queries.listed_mails(user, shown, group=_group(request), words=request.GET.get("q", ""))
    if shown in (Shown.NEEDS_YOU, Shown.BACKLOG):
        mails = mails.exclude(pk__in=stood_for)
    return mails.exclude(pk__in=queries.folded_mails(user)) if shown == Shown.NEEDS_YOU else mails


def _listing(
    request: Request, mails: QuerySet[Mail], shown: Shown, group: Group | None, words: str
) -> dict[str, Any]:
    """Return the page, how many mails a search found, and the newest of those under review."""
    user = request.user
    if shown == Shown.NEEDS_YOU:
        ids = queries.ids_in_todays_order(user, mails)
        page, found = _page_of(request, ids), len(ids) if words else None
        return {"page": page, "found": found, "newest_id": max(ids, default=None)}
    page, found = paged(request, mails), None
    if words and page.number == 1 and not page.has_next:
        found = len(page)
    elif words:
        found = search.count(user, words) if shown == Shown.ALL and not group else mails.count()
    newest_id = mails.aggregate(id=Max("pk"))["id"] if shown == Shown.BACKLOG else None
    return {"page": page, "found": found, "newest_id": newest_id}


def _page_of(request: Request, mail_ids: list[int]) -> Page[Mail]:
    ids = paged(request, mail_ids)
    return Page(by_ids(queries.visible_mails(request.user), ids.items), ids.number, ids.has_next)


def _shown(request: Request) -> Shown:
    return next((each for each in Shown if each == request.GET.get("show")), Shown.ALL)


def _group(request: Request) -> Group | None:
    group_id = _number(request.GET.get("group", ""))
    return find(queries.visible_groups(request.user), group_id).current if group_id else None


def _number(text: str) -> int:
    return int(text) if text.isdecimal() and len(text) < 19 else 0


def _real_host(target: str) -> str:
    """Return the host as a browser reads it: past any "name@", and in Punycode."""
    with suppress(ValueError):
        return (urlsplit(target.replace("\\", "/")).hostname or "").encode("idna").decode()
    return ""
