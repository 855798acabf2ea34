from collections.abc import Callable
from typing import Any

from django.contrib import admin
from django.core.exceptions import ValidationError
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from assistant_site.core.admin import OwnedAdmin, ReadOnlyAdmin
from assistant_site.core.files.admin import FileAdmin
from assistant_site.core.history import Outcome, recording
from assistant_site.core.models import User
from assistant_site.core.web.forms import OwnedForm
from memory_app import actions, queries
from memory_app.actions.editing import EDITABLE, pass_on
from memory_app.dated.models import DateAnswer
from memory_app.dated.queries import visible_answers
from memory_app.files import memory_files
from memory_app.models import ACTIVE, Kind, Memory, MemoryFile, Options, Original, Proposal
from memory_app.selection import project_named

_MOST_HITS = 500


class MemoryAdminForm(OwnedForm[Memory]):
    def _post_clean(self) -> None:
        super()._post_clean()  # type: ignore[misc]
        if not self.errors and {"replaced_by", "task_list"}.intersection(self.changed_data):
            try:
                self.instance.check_successor()
            except ValidationError as error:
                self.add_error(None, error)


@admin.register(Memory)
class MemoryAdmin(OwnedAdmin[Memory]):
    form = MemoryAdminForm
    list_display = ("opening", "kind", "category", "project", "in_recall", "updated_at")
    list_filter = ("kind", "category", "project", "archived", "updated_at")
    shows_dependent_rows = False  # They are its rows in the index.
    search_fields = ("text",)
    ordering = ("-pk",)
    autocomplete_fields = ("replaced_by",)
    readonly_fields = ("created_at", "updated_at", "recall_count", "relevance", "recalled_at")
    actions = ("archive", "restore", "promote")
    fieldsets = (
        (None, {"fields": ("text", "kind", "category")}),
        (_("Where it belongs"), {"fields": ("task_list", "project", "tags", "source")}),
        (_("Out of recall"), {"fields": ("archived", "replaced_by")}),
        (_("Record"), {"fields": readonly_fields, "classes": ("collapse",)}),
    )

    def visible(self, user: User) -> QuerySet[Memory]:
        return queries.visible_memories(user)

    def get_fieldsets(self, request: HttpRequest, obj: Memory | None = None) -> Any:
        """Leave a note's list, successor and record of recalls to its writer."""
        if obj and obj.owner_id != request.user.pk:
            return ((None, {"fields": (*EDITABLE, "archived")}),)
        return self.fieldsets

    def has_delete_permission(self, request: HttpRequest, obj: Memory | None = None) -> bool:
        is_own = obj is None or obj.owner_id == request.user.pk
        return is_own and super().has_delete_permission(request, obj)

    def store(self, user: User, row: Memory, form: Any) -> None:
        row.project = project_named(user, row.project)
        if not set(EDITABLE).isdisjoint(form.changed_data):
            row.updated_at = timezone.now()
        if form.initial.get("task_list") and "task_list" in form.changed_data:
            actions.unshare_note(user=user, memory_id=row.pk)
        super().store(user, row, form)
        if row.replaced_by and "replaced_by" in form.changed_data:
            pass_on(user=user, giver=row, heir=row.replaced_by)

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Memory], search_term: str
    ) -> tuple[QuerySet[Memory], bool]:
        """Return what recall finds, and any other memory that holds the words."""
        if not search_term:
            return queryset, False
        hits = queries.search(self.person(request), search_term, limit=_MOST_HITS, typing=True)
        recalled = Q(pk__in=[hit.memory.pk for hit in hits])
        return queryset.filter(recalled | queries.containing(search_term)), False

    @admin.display(description=_("text"))
    def opening(self, memory: Memory) -> str:
        return str(memory)

    @admin.display(description=_("in recall"), boolean=True)
    def in_recall(self, memory: Memory) -> bool:
        return memory.is_active

    @admin.action(description=_("Archive the selected memories"))
    def archive(self, request: HttpRequest, memories: QuerySet[Memory]) -> None:
        self._each(request, actions.archive_memory, memories.filter(archived=False))

    @admin.action(description=_("Put the selected memories back in recall"))
    def restore(self, request: HttpRequest, memories: QuerySet[Memory]) -> None:
        self._each(request, actions.restore_memory, memories.exclude(ACTIVE))

    @admin.action(description=_("Keep the selected episodes as notes"))
    def promote(self, request: HttpRequest, memories: QuerySet[Memory]) -> None:
        self._each(request, actions.promote_episode, memories.filter(ACTIVE, kind=Kind.EPISODE))

    def _each(
        self, request: HttpRequest, action: Callable[..., Outcome[Memory]], rows: QuerySet[Memory]
    ) -> None:
        user = self.person(request)
        with recording(user) as log:
            changed = [action(user=user, memory_id=pk) for pk in rows.values_list("pk", flat=True)]
            log.say(_("Memories changed: %(count)d"), count=len(changed))
        self.offer_undo(request, log.outcome(None))


@admin.register(MemoryFile)
class MemoryFileAdmin(FileAdmin):
    held = memory_files


@admin.register(Original)
class OriginalAdmin(ReadOnlyAdmin[Original]):
    list_display = ("__str__", "memory")
    fields = ("memory",)

    def visible(self, user: User) -> QuerySet[Original]:
        return Original.objects.filter(memory__owner=user).select_related("memory")


@admin.register(DateAnswer)
class DateAnswerAdmin(ReadOnlyAdmin[DateAnswer]):
    list_display = fields = ("day", "memory", "is_declined")

    def visible(self, user: User) -> QuerySet[DateAnswer]:
        return visible_answers(user).select_related("memory")


@admin.register(Proposal)
class ProposalAdmin(ReadOnlyAdmin[Proposal]):
    list_display = ("text", "category", "state", "written_by", "created_at")
    list_filter = ("state", "category")
    search_fields = ("text",)
    fields = ("text", "category", "project", "episodes", "state", "written_by", "created_at")

    def visible(self, user: User) -> QuerySet[Proposal]:
        return queries.visible_proposals(user)

    @admin.display(description=_("sources"))
    def episodes(self, proposal: Proposal) -> str:
        return "\n".join(map(str, proposal.sources))


@admin.register(Options)
class OptionsAdmin(ReadOnlyAdmin[Options]):
    list_display = ("owner", "by_meaning", "model_host", "consolidated_at")
    fields = (*list_display, "consolidation_error", "embedding_error")

    def visible(self, user: User) -> QuerySet[Options]:
        return Options.objects.filter(owner=user)
