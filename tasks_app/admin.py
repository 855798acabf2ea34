"""The admin for tasks, lists and shares."""

from collections.abc import Sequence
from typing import Any

from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from assistant_site.core.admin import OwnedAdmin, ReadOnlyAdmin
from assistant_site.core.files.admin import FileAdmin
from assistant_site.core.models import User
from assistant_site.core.web.forms import OwnedForm
from tasks_app import actions, queries, sharing
from tasks_app.files import task_files
from tasks_app.forms import AnyPlan, ListForm, PlanForm
from tasks_app.models import Membership, Plan, Task, TaskFile, TaskList

_MOST_PARENTS_OFFERED = 2_000


class ListFilter(admin.RelatedOnlyFieldListFilter):
    """Filters by list, and says whose each one is."""

    def field_choices(self, field: Any, request: HttpRequest, model_admin: Any) -> list[Any]:
        user = model_admin.person(request)
        return [(each.pk, each.label_for(user)) for each in sharing.visible_lists(user)]


class PlanAdmin(OwnedAdmin[AnyPlan]):
    """Shows the list and the assignee of a task or series as the pages do."""

    list_select_related = ("owner", "task_list", "assignee")

    def get_changelist_instance(self, request: HttpRequest) -> Any:
        listing = super().get_changelist_instance(request)
        sharing.prepare_to_show(list(listing.result_list))
        return listing

    def get_list_display(self, request: HttpRequest) -> list[Any]:
        @admin.display(description=_("list"), ordering="task_list")
        def task_list(plan: Plan) -> str | None:
            return plan.list_label(self.person(request)) or None

        return [task_list if name == "task_list" else name for name in self.list_display]

    def get_list_filter(self, request: HttpRequest) -> list[Any]:
        return [*super().get_list_filter(request), ("task_list", ListFilter)]


@admin.register(Task)
class TaskAdmin(PlanAdmin[Task]):
    form: type[OwnedForm[Any]] = PlanForm
    list_display = ("text", "status", "due_on", "weight", "task_list", "assignee")
    list_filter = ("status", "due_on", "weight", "source")
    search_fields = ("search_text",)
    ordering = ("-pk",)
    readonly_fields = ("source", "created_at", "closed_at", "closed_by")
    actions = ("finish", "drop")
    fieldsets = (
        (None, {"fields": ("text", "status", "weight", "notes")}),
        (_("When"), {"fields": ("due_on", "due_time", "remind_before", "hidden_until")}),
        (_("Where it belongs"), {"fields": ("task_list", "assignee", "tags", "parent")}),
        (_("Record"), {"fields": readonly_fields, "classes": ("collapse",)}),
    )

    def visible(self, user: User) -> QuerySet[Task]:
        return queries.visible_tasks(user)

    def get_form(self, request: HttpRequest, obj: Task | None = None, *args: Any, **kw: Any) -> Any:
        """Offer only the latest unclosed tasks as a parent, since years of them would bury it."""
        form = super().get_form(request, obj, *args, **kw)
        parent = form.base_fields.get("parent")
        if parent:
            current = Q(pk=obj.parent_id if obj else None)
            parent.queryset = parent.queryset.filter(Q(closed_at=None) | current)
            latest = parent.queryset.order_by("-pk").values("pk")[:_MOST_PARENTS_OFFERED]
            parent.queryset = parent.queryset.filter(Q(pk__in=latest) | current)
        return form

    def store(self, user: User, row: Task, form: Any) -> None:
        actions.store_task(user=user, task=row)

    def remove(self, user: User, rows: Sequence[Task]) -> None:
        actions.delete_tasks(user=user, task_ids=[row.pk for row in rows])

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        queries.check_count(objs.count() if isinstance(objs, QuerySet) else len(objs))
        return super().get_deleted_objects(objs, request)

    @admin.action(description=_("Mark the selected tasks done"))
    def finish(self, request: HttpRequest, tasks: QuerySet[Task]) -> None:
        ids = list(tasks.values_list("pk", flat=True))
        self.offer_undo(request, actions.finish_tasks(user=self.person(request), task_ids=ids))

    @admin.action(description=_("Drop the selected tasks"))
    def drop(self, request: HttpRequest, tasks: QuerySet[Task]) -> None:
        ids = list(tasks.values_list("pk", flat=True))
        self.offer_undo(request, actions.drop_tasks(user=self.person(request), task_ids=ids))


@admin.register(TaskList)
class TaskListAdmin(OwnedAdmin[TaskList]):
    """A member sees a list that is shared with them; only its owner changes it."""

    form = ListForm
    shows_dependent_rows = False  # Most are the indexed words of its notes.
    list_display = ("name", "owner", "colour", "is_checklist")
    list_filter = ("owner",)
    search_fields = ("name",)

    def visible(self, user: User) -> QuerySet[TaskList]:
        return sharing.visible_lists(user)

    def get_fields(self, request: HttpRequest, obj: TaskList | None = None) -> list[Any]:
        people = "members" if self.has_change_permission(request, obj) else "owner"
        return ["name", "colour", "is_checklist", people]

    def store(self, user: User, row: TaskList, form: Any) -> None:
        super().store(user, row, form)
        actions.share_list(user=user, list_id=row.pk, members=form.cleaned_data["members"])

    def has_change_permission(self, request: HttpRequest, obj: TaskList | None = None) -> bool:
        return obj is None or obj.owner_id == request.user.pk

    has_delete_permission = has_change_permission


@admin.register(Membership)
class MembershipAdmin(ReadOnlyAdmin[Membership]):
    list_display = ("task_list", "task_list__owner", "member")
    list_filter = (("task_list", ListFilter), "member")
    search_fields = ("task_list__name", "member__username")

    def visible(self, user: User) -> QuerySet[Membership]:
        return sharing.visible_memberships(user)


@admin.register(TaskFile)
class TaskFileAdmin(FileAdmin):
    held = task_files
