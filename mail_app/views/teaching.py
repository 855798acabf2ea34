"""What the judges were taught and what they did: lessons, groups and batches."""

from django.conf import settings
from django.http import HttpResponse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from assistant_site.core.queries import find
from assistant_site.core.web import Request, paged, posted, render_form, render_page, respond
from mail_app import actions, queries
from mail_app.forms import GroupForm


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
        title = _("Rename or merge")
        return render_form(request, "mail/_group_form.html", form, title=title, back="mail:groups")
    if into := form.cleaned_data["into"]:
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
