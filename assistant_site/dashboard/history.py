"""The History pages: what was done and by whom, with Undo, Redo and Erase."""

from django import forms
from django.apps import apps
from django.http import HttpResponse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from assistant_site.core.errors import Missing
from assistant_site.core.history import descriptions, erasure
from assistant_site.core.history.changes import RowKey, existing_rows, wording_columns
from assistant_site.core.models import Owned
from assistant_site.core.queries import find
from assistant_site.core.web import Request, paged, posted, render_form, render_page, respond
from assistant_site.dashboard.actions import erase_entry, redo_entry, undo_entry
from assistant_site.dashboard.queries import visible_history

_PEOPLE = ("actor", "undone_by", "redone_by")
_MOST_NAMED = 25


class EraseForm(forms.Form):
    understood = forms.BooleanField(
        label=gettext_lazy("I understand that this cannot be undone"),
        error_messages={"required": gettext_lazy("Tick this to erase. Nothing was erased.")},
    )


@require_safe
def index(request: Request) -> HttpResponse:
    page = paged(request, visible_history(request.user).select_related(*_PEOPLE))
    touches = descriptions.first_touches(request.user, page.items)
    context = {
        "page": page,
        "entries": [
            (entry, touches[entry.pk], entry.row_count - len(touches[entry.pk])) for entry in page
        ],
        "kept_days": erasure.KEPT_DAYS,
    }
    return render_page(request, "dashboard/history.html", context)


@require_safe
def detail(request: Request, entry_id: int) -> HttpResponse:
    user = request.user
    entry = find(visible_history(user).select_related(*_PEOPLE), entry_id)
    changes = descriptions.held_changes(entry)
    page = paged(request, changes)
    own = [
        change.key
        for change, _is_undone in page
        if change.owner_id == user.pk and wording_columns(change.model)
    ]
    rows = existing_rows(own)
    context = {
        "entry": entry,
        "page": page,
        "touches": descriptions.touches(user, page.items),
        "has_deleted": len(rows) < len(own),
        "rewordable": {
            key for key, row in rows.items() if isinstance(row, Owned) and row.owner_id == user.pk
        },
    }
    return render_page(request, "dashboard/entry.html", context)


@require_POST
def undo(request: Request, entry_id: int) -> HttpResponse:
    return respond(request, undo_entry(user=request.user, entry_id=entry_id))


@require_POST
def redo(request: Request, entry_id: int) -> HttpResponse:
    return respond(request, redo_entry(user=request.user, entry_id=entry_id))


@require_http_methods(["GET", "POST"])
def erase(request: Request, entry_id: int) -> HttpResponse:
    """Ask, and then erase the deleted rows that an entry touched."""
    user, form = request.user, EraseForm(posted(request))
    if form.is_valid():
        return respond(request, erase_entry(user=user, entry_id=entry_id))
    changes = erasure.erasable(user, find(visible_history(user), entry_id))
    return render_form(
        request,
        "dashboard/_erase.html",
        form,
        title=_("Erase for good"),
        back="today:history",
        names=[change.name or change.model._meta.verbose_name for change in changes[:_MOST_NAMED]],
        more=len(changes[_MOST_NAMED:]),
    )


@require_http_methods(["GET", "POST"])
def erase_row(request: Request, label: str, row_id: int) -> HttpResponse:
    """Ask, and then erase the old wording of a row that still exists."""
    user, form, model = request.user, EraseForm(posted(request)), _owned_model(label)
    row = find(model._base_manager.filter(owner=user), row_id)
    if form.is_valid():
        return respond(request, erasure.erase_old_wording(user=user, key=RowKey(model, row_id)))
    title = _("Erase old wording")
    return render_form(
        request, "dashboard/_erase.html", form, title=title, back="today:history", row=row
    )


def _owned_model(label: str) -> type[Owned]:
    for model in apps.get_models():
        if model._meta.label_lower == label and issubclass(model, Owned):
            return model
    raise Missing
