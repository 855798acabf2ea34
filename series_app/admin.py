"""The admin for series and their occurrences."""

from collections.abc import Callable
from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from assistant_site.core.admin import ReadOnlyAdmin
from assistant_site.core.history import Outcome
from assistant_site.core.models import User
from series_app import actions, queries
from series_app.forms import SeriesForm
from series_app.models import Occurrence, Series
from tasks_app.admin import PlanAdmin


@admin.register(Series)
class SeriesAdmin(PlanAdmin[Series]):
    form = SeriesForm
    list_display = ("name", "rule_in_words", "start_on", "state", "task_list", "assignee")
    list_filter = ("state", "from_completion", "weight")
    search_fields = ("search_text",)
    ordering = ("-pk",)
    readonly_fields = ("moved_from", "deferred_until", "paused_on", "created_at")
    actions = ("pause", "resume", "end")
    fieldsets = (
        (None, {"fields": ("name", "state")}),
        (
            _("Repeat"),
            {
                "fields": (
                    *("start_on", "interval", "frequency", "from_completion", "weekdays"),
                    *("month", "falls_on", "month_day", "nth", "weekday", "until", "count"),
                    *("rule", "lead_days"),
                ),
                "classes": ("schedule",),
            },
        ),
        (
            _("Its tasks"),
            {"fields": ("text", "due_time", "weight", "task_list", "assignee", "tags", "notes")},
        ),
        (_("Record"), {"fields": ("cursor", *readonly_fields), "classes": ("collapse",)}),
    )

    def visible(self, user: User) -> QuerySet[Series]:
        return queries.visible_series(user)

    def save_model(self, request: HttpRequest, obj: Series, form: Any, change: bool) -> None:
        """Save through the action, whose message says what the next date now is."""
        self.offer_undo(request, actions.store_series(user=self.person(request), series=obj))

    @admin.display(description=_("rule"))
    def rule_in_words(self, series: Series) -> str:
        return series.rule_words

    @admin.action(description=_("Pause the selected series"))
    def pause(self, request: HttpRequest, selected: QuerySet[Series]) -> None:
        self._apply(actions.pause_series, request, selected)

    @admin.action(description=_("Resume the selected series"))
    def resume(self, request: HttpRequest, selected: QuerySet[Series]) -> None:
        self._apply(actions.resume_series, request, selected)

    @admin.action(description=_("End the selected series"))
    def end(self, request: HttpRequest, selected: QuerySet[Series]) -> None:
        self._apply(actions.end_series, request, selected)

    def _apply(
        self,
        action: Callable[..., Outcome[Series]],
        request: HttpRequest,
        selected: QuerySet[Series],
    ) -> None:
        ids = list(selected.values_list("pk", flat=True))
        outcome = actions.change_several(user=self.person(request), series_ids=ids, action=action)
        self.offer_undo(request, outcome)


@admin.register(Occurrence)
class OccurrenceAdmin(ReadOnlyAdmin[Occurrence]):
    """The task is left out: it may have moved to a list that the reader does not share."""

    list_display = ("series", "due_on", "status", "reason", "count", "answered_by", "answered_at")
    fields = (*list_display, "first_on", "moved_from")
    list_filter = ("status", "due_on", "series")
    list_select_related = ("series", "answered_by")
    search_fields = ("series__search_text",)
    ordering = ("-due_on", "-pk")

    def visible(self, user: User) -> QuerySet[Occurrence]:
        return queries.visible_occurrences(user)
