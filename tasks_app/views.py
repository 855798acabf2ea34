"""The Tasks page, the page of one task, and the buttons for one task or several."""

from urllib.parse import urlsplit

from django.http import HttpResponse, QueryDict
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from assistant_site.core.errors import Missing, Refused
from assistant_site.core.queries import find
from assistant_site.core.web import (
    Request,
    go_back,
    paged,
    posted,
    render_form,
    render_page,
    respond,
)
from assistant_site.core.web.responses import return_url
from tasks_app import actions, outlines, queries, sharing
from tasks_app.forms import DayForm, FilterForm, TaskForm
from tasks_app.live import live_tasks_page
from tasks_app.queries import Narrowing, View, as_rows

_CANDIDATES_SHOWN = 5
_SUBTASKS_PER_PAGE = 100
_SHOWN_BESIDE = 12
_TABS = {
    View.OPEN: gettext_lazy("Open"),
    View.CANDIDATE: gettext_lazy("Unconfirmed"),
    View.HIDDEN: gettext_lazy("Hidden"),
    View.DONE: gettext_lazy("Done"),
    View.DROPPED: gettext_lazy("Dropped"),
    View.ALL: gettext_lazy("All"),
}


@require_safe
@live_tasks_page
def index(request: Request) -> HttpResponse:
    user, form = request.user, FilterForm(request.GET)
    form.full_clean()  # A part of the address that makes no sense is left out.
    asked = form.cleaned_data
    view = View(asked.get("view") or View.OPEN)
    lists = sharing.lists_by_id(user)
    list_id = asked.get("list")
    by = Narrowing(list_id if list_id in lists else None, asked.get("tag", ""), asked.get("q", ""))
    tasks = queries.narrowed(queries.in_view(user, view), by)
    selecting = "select" in request.GET and view not in (View.DONE, View.DROPPED)
    nests = view is View.OPEN and not (selecting or by.words or by.tag)
    page = paged(request, outlines.outermost(tasks) if nests else tasks)
    candidates = []
    if view is View.OPEN and page.number == 1 and not selecting:
        suggested = queries.narrowed(queries.in_view(user, View.CANDIDATE), by)
        candidates = list(suggested[:_CANDIDATES_SHOWN])
    both, ticked = as_rows(user, page.items + candidates), asked.get("ticked", set())
    rows = both[: len(page)]
    context = {
        "tabs": _TABS,
        "view": view,
        "by": by,
        "is_narrowed": by != Narrowing(),
        "page": page,
        "rows": outlines.with_subtasks(user, rows, tasks) if nests else rows,
        "candidates": both[len(page) :],
        "lists": lists.values(),
        "list": lists.get(by.list_id or 0),
        "ticked": ticked,
        "ticked_elsewhere": sorted(ticked - {task.pk for task in page}),
        "list_is_gone": list_id != by.list_id,
        "selecting": selecting,
    }
    return render_page(request, "tasks/index.html", context)


@require_safe
def detail(request: Request, task_id: int) -> HttpResponse:
    user = request.user
    task = find(queries.visible_tasks(user), task_id)
    row, *beside = as_rows(user, [task, *queries.beside(user, task)[:_SHOWN_BESIDE]])
    context = {"task": task, "row": row, "beside": beside}
    if row.subtask_statuses:
        tasks = queries.visible_tasks(user)
        page = paged(request, tasks.filter(parent=task).order_by("pk"), _SUBTASKS_PER_PAGE)
        subtasks = outlines.with_subtasks(user, as_rows(user, page), tasks.filter(closed_at=None))
        context.update(subtasks=subtasks, page=page)
    return render_page(request, "tasks/detail.html", context)


@require_http_methods(["GET", "POST"])
def edit(request: Request, task_id: int) -> HttpResponse:
    """Show or save the form. Its Today, Tomorrow and Next week buttons also set the due date."""
    user = request.user
    task = find(queries.visible_tasks(user), task_id)
    typed = posted(request)
    if typed and "when" in typed:
        typed = typed.copy()
        typed["due_on"] = DayForm(typed).chosen(user.today()).isoformat()
    form = TaskForm(typed, instance=task, user=user, auto_id=f"task-{task_id}-%s")
    if form.is_valid():
        if "when" in form.data and form.changed_data == ["due_on"]:
            return reschedule(request, task_id)
        return respond(request, actions.edit_task(user=user, task_id=task_id, **form.cleaned_data))
    return render_form(
        request,
        "tasks/_form.html",
        form,
        title=_("Edit task"),
        back="tasks:index",
        task=task,
        form_id=f"task-{task_id}-form",
    )


@require_POST
def finish(request: Request, task_id: int) -> HttpResponse:
    return respond(request, actions.finish_task(user=request.user, task_id=task_id))


@require_POST
def drop(request: Request, task_id: int) -> HttpResponse:
    return respond(request, actions.drop_task(user=request.user, task_id=task_id))


@require_POST
def confirm(request: Request, task_id: int) -> HttpResponse:
    return respond(request, actions.confirm_task(user=request.user, task_id=task_id))


@require_POST
def reopen(request: Request, task_id: int) -> HttpResponse:
    return respond(request, actions.reopen_task(user=request.user, task_id=task_id))


@require_POST
def detach(request: Request, task_id: int) -> HttpResponse:
    return respond(request, actions.detach_task(user=request.user, task_id=task_id))


@require_POST
def delete(request: Request, task_id: int) -> HttpResponse:
    outcome = actions.delete_tasks(user=request.user, task_ids=[task_id])
    task_list = outcome.subject[0].task_list
    return respond(
        request, outcome, task_list.get_absolute_url() if task_list else reverse("tasks:index")
    )


@require_POST
def reschedule(request: Request, task_id: int) -> HttpResponse:
    user, due_on = request.user, DayForm(request.POST).chosen(request.user.today())
    return respond(request, actions.reschedule_tasks(user=user, task_ids=[task_id], due_on=due_on))


@require_POST
def keep_selected(request: Request) -> HttpResponse:
    """Turn to a page of Select, with the ticks in its address. Only a page without scripts asks."""
    query = QueryDict(urlsplit(return_url(request)).query, mutable=True)
    query["page"] = request.POST.get("page", "1")
    query["ticked"] = ",".join(request.POST.getlist("task"))
    return go_back(request, reverse("tasks:index", query=query))


@require_POST
def finish_selected(request: Request) -> HttpResponse:
    return respond(request, actions.finish_tasks(user=request.user, task_ids=_ticked_ids(request)))


@require_POST
def drop_selected(request: Request) -> HttpResponse:
    return respond(request, actions.drop_tasks(user=request.user, task_ids=_ticked_ids(request)))


@require_POST
def move_selected(request: Request) -> HttpResponse:
    user, chosen = request.user, request.POST.get("list")
    task_list = find(sharing.visible_lists(user), _as_id(chosen)) if chosen else None
    outcome = actions.move_tasks(user=user, task_ids=_ticked_ids(request), task_list=task_list)
    return respond(request, outcome)


@require_POST
def reschedule_selected(request: Request) -> HttpResponse:
    user, due_on = request.user, DayForm(request.POST).chosen(request.user.today())
    outcome = actions.reschedule_tasks(user=user, task_ids=_ticked_ids(request), due_on=due_on)
    return respond(request, outcome)


@require_POST
def reschedule_late(request: Request) -> HttpResponse:
    due_on = DayForm(request.POST).chosen(request.user.today())
    return respond(request, actions.reschedule_late_tasks(user=request.user, due_on=due_on))


def _ticked_ids(request: Request) -> set[int]:
    ticked = request.POST.getlist("task")
    if not ticked:
        raise Refused(_("Tick some tasks first."))
    return set(map(_as_id, ticked))


def _as_id(text: str) -> int:
    try:
        return int(text)
    except ValueError:
        raise Missing from None
