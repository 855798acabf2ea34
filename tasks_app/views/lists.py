"""Lists, and who they are shared with."""

from django.http import HttpResponse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from assistant_site.core.queries import find
from assistant_site.core.web import Request, posted, render_form, render_page, respond
from tasks_app import actions, queries, sharing
from tasks_app.forms import ListForm


@require_safe
def index(request: Request) -> HttpResponse:
    lists = sharing.visible_lists(request.user)
    context = {
        "lists": lists.prefetch_related("memberships__member"),
        "tags": queries.tags_in_use(request.user),
    }
    return render_page(request, "tasks/lists.html", context)


@require_http_methods(["GET", "POST"])
def add(request: Request) -> HttpResponse:
    form = ListForm(posted(request), user=request.user)
    if form.is_valid():
        return respond(request, actions.add_list(user=request.user, **form.cleaned_data))
    return render_form(
        request, "tasks/_list_form.html", form, title=_("New list"), back="tasks:lists"
    )


@require_http_methods(["GET", "POST"])
def edit(request: Request, list_id: int) -> HttpResponse:
    user = request.user
    form = ListForm(posted(request), instance=find(sharing.own_lists(user), list_id), user=user)
    if form.is_valid():
        return respond(request, actions.edit_list(user=user, list_id=list_id, **form.cleaned_data))
    return render_form(
        request, "tasks/_list_form.html", form, title=_("Edit list"), back="tasks:lists"
    )


@require_POST
def delete(request: Request, list_id: int) -> HttpResponse:
    return respond(request, actions.delete_list(user=request.user, list_id=list_id))
