"""The admin for series, their occurrences and turns, and absences."""

from collections.abc import Callable
from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from assistant_site.core.admin import OwnedAdmin, ReadOnlyAdmin
from assistant_site.core.history import Outcome
from assistant_site.core.models import User
from series_app import actions, people, queries
from series_app.away.actions import set_absence
from series_app.forms import SeriesForm
from series_app.models import Absence, Arrangement, Occurrence, Series, Taker
from tasks_app.admin import PlanAdmin


@admin.register(Series)
class SeriesAdmin(PlanAdmin[Series]):
    form = SeriesForm
    list_display = ("name", "rule_in_words", "start_on", "state", "task_list", "assignee")
    list_filter = ("state", "from_completion", "weight")
    search_fields = ("search_text",)
    ordering = ("-pk",)
    readonly_fields = ("moved_from", "deferred_until", "paused_on", "paused_until", "created_at")
    actions = ("pause", "resume", "end")
    fieldsets = (
        (None, {"fields": ("name", "state")}),
        (
            _("Repeat"),
            {
                "fields": (
                    *("start_on", "interval", "frequency", "from_completion", "weekdays"),
                    *("month", "falls_on", "month_day", "nth", "weekday", "until", "count"),
                    *("rule", "last_done_on", "season_from", "season_to", "lead_days"),
                ),
                "classes": ("schedule",),
            },
        ),
        (
            _("Its tasks"),
            {
                "fields": (
                    "text",
                    "due_time",
                    "remind_before",
                    "weight",
                    "task_list",
                    "assignee",
                    "tags",
                    "notes",
                    "subtasks",
                )
            },
        ),
        (_("Turns"), {"fields": ("turns", "takers", "first_taker")}),
        (_("Record"), {"fields": ("cursor", *readonly_fields), "classes": ("collapse",)}),
    )

    def visible(self, user: User) -> QuerySet[Series]:
        return queries.visible_series(user)

    def save_model(self, request: HttpRequest, obj: Series, form: Any, change: bool) -> None:
        """Save through the action, whose message says what the next date now is."""
        user, takers = self.person(request), form.takers_in_order
        self.offer_undo(request, actions.store_series(user=user, series=obj, takers=takers))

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


@admin.register(Taker)
class TakerAdmin(ReadOnlyAdmin[Taker]):
    """They are chosen in the form of their series."""

    list_display = fields = ("series", "member", "joined_on")
    list_select_related = ("series", "member")
    search_fields = ("series__search_text",)

    def visible(self, user: User) -> QuerySet[Taker]:
        return queries.visible_takers(user)


@admin.register(Absence)
class AbsenceAdmin(OwnedAdmin[Absence]):
    """Each series gets the suggested choice, which the Away page can change."""

    list_display = fields = ("first_on", "last_on")

    def visible(self, user: User) -> QuerySet[Absence]:
        return people.own_absences(user)

    def store(self, user: User, row: Absence, form: Any) -> None:
        saved = set_absence(
            user=user, first_on=row.first_on, last_on=row.last_on, absence_id=row.pk
        )
        row.pk = saved.subject.pk


@admin.register(Arrangement)
class ArrangementAdmin(ReadOnlyAdmin[Arrangement]):
    list_display = fields = ("absence", "series", "choice", "cover")
    list_select_related = ("absence", "series", "cover")
    search_fields = ("series__search_text",)

    def visible(self, user: User) -> QuerySet[Arrangement]:
        return queries.visible_arrangements(user)
