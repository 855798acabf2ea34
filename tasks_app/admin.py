from typing import Any

from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from assistant_site.core.admin import OwnedAdmin, ReadOnlyAdmin
from assistant_site.core.models import User
from tasks_app import actions, queries, sharing
from tasks_app.forms import ListForm, PlanForm
from tasks_app.models import Membership, Task, TaskList


@admin.register(Task)
class TaskAdmin(OwnedAdmin[Task]):
    form = PlanForm
    list_display = ("text", "status", "due_on", "weight", "task_list", "assignee")
    list_filter = ("status", "due_on", "weight", "task_list", "source")
    list_select_related = ("task_list", "assignee")
    search_fields = ("search_text",)
    ordering = ("-pk",)
    readonly_fields = ("source", "created_at", "closed_at")
    actions = ("finish", "drop")
    fieldsets = (
        (None, {"fields": ("text", "status", "weight", "notes")}),
        (_("When"), {"fields": ("due_on", "due_time", "hidden_until")}),
        (_("Where it belongs"), {"fields": ("task_list", "assignee", "tags", "parent")}),
        (_("Record"), {"fields": readonly_fields, "classes": ("collapse",)}),
    )

    def visible(self, user: User) -> QuerySet[Task]:
        return queries.visible_tasks(user)

    def get_form(self, request: HttpRequest, obj: Task | None = None, *args: Any, **kw: Any) -> Any:
        """Years of closed tasks would bury the choice of a parent."""
        form = super().get_form(request, obj, *args, **kw)
        if parent := form.base_fields.get("parent"):
            current = Q(pk=obj.parent_id if obj else None)
            parent.queryset = parent.queryset.filter(Q(closed_at=None) | current)
        return form

    def store(self, user: User, row: Task, form: Any) -> None:
        actions.store_task(user=user, task=row)

    @admin.action(description=_("Mark the selected tasks done"))
    def finish(self, request: HttpRequest, tasks: QuerySet[Task]) -> None:
        ids = [task.pk for task in tasks]
        self.offer_undo(request, actions.finish_tasks(user=self.person(request), task_ids=ids))

    @admin.action(description=_("Drop the selected tasks"))
    def drop(self, request: HttpRequest, tasks: QuerySet[Task]) -> None:
        ids = [task.pk for task in tasks]
        self.offer_undo(request, actions.drop_tasks(user=self.person(request), task_ids=ids))


@admin.register(TaskList)
class TaskListAdmin(OwnedAdmin[TaskList]):
    """A member sees a list that is shared with them; only its owner changes it."""

    form = ListForm
    list_display = ("name", "owner")
    list_filter = ("owner",)
    search_fields = ("name",)

    def visible(self, user: User) -> QuerySet[TaskList]:
        return sharing.visible_lists(user)

    def get_fields(self, request: HttpRequest, obj: TaskList | None = None) -> list[Any]:
        return (
            ["name", "members"] if self.has_change_permission(request, obj) else ["name", "owner"]
        )

    def store(self, user: User, row: TaskList, form: Any) -> None:
        super().store(user, row, form)
        actions.share_list(user=user, list_id=row.pk, members=form.cleaned_data["members"])

    def has_change_permission(self, request: HttpRequest, obj: TaskList | None = None) -> bool:
        return obj is None or obj.owner_id == request.user.pk

    has_delete_permission = has_change_permission


@admin.register(Membership)
class MembershipAdmin(ReadOnlyAdmin[Membership]):
    list_display = ("task_list", "member")
    list_filter = ("task_list", "member")
    search_fields = ("task_list__name", "member__username")

    def visible(self, user: User) -> QuerySet[Membership]:
        return sharing.visible_memberships(user)
