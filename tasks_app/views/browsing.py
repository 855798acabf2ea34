"""The Tasks page, and what it does to several tasks at once."""

from django.http import HttpResponse
from django.utils.translation import gettext, gettext_lazy
from django.views.decorators.http import require_POST, require_safe

from assistant_site.core.errors import Missing, Refused
from assistant_site.core.queries import find
from assistant_site.core.web import Request, paged, render_page, respond
from tasks_app import actions, queries, sharing
from tasks_app.forms import DayForm, FilterForm
from tasks_app.queries import Narrowing, View
from tasks_app.rows import as_rows

_CANDIDATES_SHOWN = 5
_TABS = {
    View.OPEN: gettext_lazy("Open"),
    View.CANDIDATE: gettext_lazy("Unconfirmed"),
    View.HIDDEN: gettext_lazy("Hidden"),
    View.DONE: gettext_lazy("Done"),
    View.DROPPED: gettext_lazy("Dropped"),
    View.ALL: gettext_lazy("All"),
}


@require_safe
def index(request: Request) -> HttpResponse:
    user, form = request.user, FilterForm(request.GET)
    form.full_clean()  # A part of the address that makes no sense is left out.
    asked = form.cleaned_data
    view = View(asked.get("view") or View.OPEN)
    lists = {each.pk: each for each in sharing.visible_lists(user)}
    list_id = asked.get("list")
    by = Narrowing(list_id if list_id in lists else None, asked.get("tag", ""), asked.get("q", ""))
    page = paged(request, queries.narrowed(queries.in_view(user, view), by))
    context = {
        "tabs": _TABS,
        "view": view,
        "by": by,
        "is_narrowed": by != Narrowing(),
        "page": page,
        "rows": as_rows(user, page),
        "lists": lists.values(),
        "list_is_gone": list_id != by.list_id,
        "selecting": "select" in request.GET and view not in (View.DONE, View.DROPPED),
    }
    if view is View.OPEN and page.number == 1:
        candidates = queries.narrowed(queries.in_view(user, View.CANDIDATE), by)
        context["candidates"] = as_rows(user, candidates[:_CANDIDATES_SHOWN])
    return render_page(request, "tasks/index.html", context)


@require_POST
def finish_selected(request: Request) -> HttpResponse:
    return respond(request, actions.finish_tasks(user=request.user, task_ids=_selected(request)))


@require_POST
def drop_selected(request: Request) -> HttpResponse:
    return respond(request, actions.drop_tasks(user=request.user, task_ids=_selected(request)))


@require_POST
def move_selected(request: Request) -> HttpResponse:
    user, chosen = request.user, request.POST.get("list")
    task_list = find(sharing.visible_lists(user), _as_id(chosen)) if chosen else None
    outcome = actions.move_tasks(user=user, task_ids=_selected(request), task_list=task_list)
    return respond(request, outcome)


@require_POST
def reschedule_selected(request: Request) -> HttpResponse:
    user, due_on = request.user, DayForm(request.POST).chosen(request.user.today())
    outcome = actions.reschedule_tasks(user=user, task_ids=_selected(request), due_on=due_on)
    return respond(request, outcome)


@require_POST
def reschedule_late(request: Request) -> HttpResponse:
    due_on = DayForm(request.POST).chosen(request.user.today())
    return respond(request, actions.reschedule_late_tasks(user=request.user, due_on=due_on))


def _selected(request: Request) -> set[int]:
    if not (ticked := request.POST.getlist("task")):
        raise Refused(gettext("Tick some tasks first."))
    return set(map(_as_id, ticked))


def _as_id(text: str) -> int:
    try:
        return int(text)
    except ValueError:
        raise Missing from None
