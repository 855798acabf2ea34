"""One task: its page, its form and its buttons."""

from django.http import HttpResponse
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from assistant_site.core.queries import find
from assistant_site.core.web import Request, paged, posted, render_form, render_page, respond
from tasks_app import actions, queries
from tasks_app.forms import DayForm, TaskForm
from tasks_app.rows import as_rows

_SUBTASKS_PER_PAGE = 100


@require_safe
def detail(request: Request, task_id: int) -> HttpResponse:
    user = request.user
    task = find(queries.visible_tasks(user), task_id)
    subtasks = queries.visible_tasks(user).filter(parent=task).order_by("pk")
    page = paged(request, subtasks, _SUBTASKS_PER_PAGE)
    context = {
        "task": task,
        "row": queries.row_of(user, task),
        "subtasks": as_rows(user, page),
        "subtask_count": subtasks.count(),
        "page": page,
    }
    return render_page(request, "tasks/detail.html", context)


@require_http_methods(["GET", "POST"])
def edit(request: Request, task_id: int) -> HttpResponse:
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
    return respond(request, outcome, reverse("tasks:index"))


@require_POST
def reschedule(request: Request, task_id: int) -> HttpResponse:
    user, due_on = request.user, DayForm(request.POST).chosen(request.user.today())
    return respond(request, actions.reschedule_tasks(user=user, task_ids=[task_id], due_on=due_on))
