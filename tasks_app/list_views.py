"""The page of all lists, the page of one, and the forms that change a list."""

from django.db.models import prefetch_related_objects
from django.http import HttpResponse
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from assistant_site.core.queries import find
from assistant_site.core.web import Request, paged, posted, render_form, render_page, respond
from tasks_app import actions, outlines, queries, sharing
from tasks_app.forms import ListForm
from tasks_app.live import live_tasks_page
from tasks_app.queries import as_rows

_TASKS_PER_PAGE = 50
_ITEMS_PER_PAGE = 200
_MOST_LATE_FOR_OTHERS = 10


@require_safe
@live_tasks_page
def lists(request: Request) -> HttpResponse:
    counted = queries.lists_with_counts(request.user)
    prefetch_related_objects([each for each, _count in counted], "memberships__member")
    context = {
        "lists": [(each, count, sharing.people_on(each)) for each, count in counted],
        "tags": queries.tags_in_use(request.user),
    }
    return render_page(request, "tasks/lists.html", context)


@require_safe
@live_tasks_page
def one_list(request: Request, list_id: int) -> HttpResponse:
    user = request.user
    task_list = find(sharing.visible_lists(user).prefetch_related("memberships__member"), list_id)
    tasks = queries.on_list(user, task_list)
    late = as_rows(user, outlines.late_for_others(user, tasks)[:_MOST_LATE_FOR_OTHERS])
    rest = tasks.exclude(pk__in=[row.task.pk for row in late])
    size = _ITEMS_PER_PAGE if task_list.is_checklist else _TASKS_PER_PAGE
    page = paged(request, outlines.outermost(rest), size)
    context = {
        "list": task_list,
        "people": sharing.people_on(task_list),
        "page": page,
        "rows": outlines.with_subtasks(user, as_rows(user, page), rest),
        "late": late,
        "deeds": outlines.deeds(user, task_list),
    }
    return render_page(request, "tasks/list.html", context)


@require_http_methods(["GET", "POST"])
def add_list(request: Request) -> HttpResponse:
    form = ListForm(posted(request), user=request.user)
    if form.is_valid():
        outcome = actions.add_list(user=request.user, **form.cleaned_data)
        return respond(request, outcome, outcome.subject.get_absolute_url())
    return render_form(
        request, "tasks/_list_form.html", form, title=_("New list"), back="tasks:lists"
    )


@require_http_methods(["GET", "POST"])
def edit_list(request: Request, list_id: int) -> HttpResponse:
    user = request.user
    form = ListForm(posted(request), instance=find(sharing.own_lists(user), list_id), user=user)
    if form.is_valid():
        return respond(request, actions.edit_list(user=user, list_id=list_id, **form.cleaned_data))
    return render_form(
        request, "tasks/_list_form.html", form, title=_("Edit list"), back="tasks:lists"
    )


@require_POST
def delete_list(request: Request, list_id: int) -> HttpResponse:
    outcome = actions.delete_list(user=request.user, list_id=list_id)
    return respond(request, outcome, reverse("tasks:lists"))
