"""Base classes for the admin, which show a member only their own data and record what they do."""

import re
from collections.abc import Sequence
from contextlib import nullcontext
from functools import partialmethod
from typing import Any, TypeVar, cast

from django.contrib import admin, messages
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.contrib.admin.views.main import SEARCH_VAR
from django.core.exceptions import BadRequest
from django.db import models
from django.db.models import Model, QuerySet
from django.forms import ModelForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.text import smart_split
from django.utils.translation import gettext_lazy as _
from django.utils.translation import gettext_noop

from assistant_site.core.errors import Refused
from assistant_site.core.history import Outcome, recording
from assistant_site.core.models import Recorded, User
from assistant_site.core.queries import household, matching
from assistant_site.core.text.folding import MOST_WORDS
from assistant_site.core.transactions import exclusive
from assistant_site.core.web.forms import DateInput, OwnedForm, TimeInput

ModelT = TypeVar("ModelT", bound=Model)
RecordedT = TypeVar("RecordedT", bound=Recorded)

_ID = re.compile(r"[0-9]{1,18}")
_LONGEST_SEARCH = 1000

# Django's Russian puts a model's name into these in the wrong grammatical case, so our catalogue
# translates them afresh. Only makemessages reads this list.
_RETRANSLATED_MESSAGES = (
    gettext_noop("Add %s"),
    gettext_noop("Add %(name)s"),
    gettext_noop("Change %s"),
    gettext_noop("View %s"),
    gettext_noop("Select %s to change"),
    gettext_noop("Select %s to view"),
)


class _ScopedAdmin(admin.ModelAdmin[ModelT]):
    """Takes its rows, choices and filters from `visible`, in place of Django's permissions."""

    list_per_page = 50
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER

    def visible(self, user: User) -> QuerySet[ModelT]:
        """Return the rows that this person may see, by the app's one query for them."""
        raise NotImplementedError

    def person(self, request: HttpRequest) -> User:
        return cast("User", request.user)

    def get_queryset(self, request: HttpRequest) -> QuerySet[ModelT]:
        rows, ordering = self.visible(self.person(request)), self.get_ordering(request)
        return rows.order_by(*ordering) if ordering else rows

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        """Check the filters and ticked ids, which Django would hand to the database as they are."""
        ticked = request.POST.getlist(ACTION_CHECKBOX_NAME)
        filters = request.GET.copy()
        filters.pop(SEARCH_VAR, None)  # Django checks this one.
        if "%00" in filters.urlencode() or not all(map(_ID.fullmatch, ticked)):
            raise BadRequest("A filter or a selection is mangled.")
        try:
            return super().changelist_view(request, extra_context)
        except Refused as error:
            messages.warning(request, str(error))
            return redirect(request.get_full_path())

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[ModelT], search_term: str
    ) -> tuple[QuerySet[ModelT], bool]:
        if list(self.search_fields) == ["search_text"]:
            return queryset.filter(matching(search_term)), False
        # Each word adds a condition, and a database takes only so many, of only such a length.
        words = list(smart_split(search_term[:_LONGEST_SEARCH]))[:MOST_WORDS]
        return super().get_search_results(request, queryset, " ".join(words))

    def get_list_filter(self, request: HttpRequest) -> list[Any]:
        """Limit each filter on a foreign key to visible rows. Django would list everybody's."""
        links = {field.name for field in self.opts.fields if field.is_relation}
        return [
            (name, admin.RelatedOnlyFieldListFilter) if name in links else name
            for name in self.list_filter
        ]

    def has_module_permission(self, request: HttpRequest) -> bool:
        return request.user.is_active

    def has_view_permission(self, request: HttpRequest, obj: ModelT | None = None) -> bool:
        return request.user.is_active

    def history_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return redirect("today:history")


class ReadOnlyAdmin(_ScopedAdmin[ModelT]):
    """For a table that only actions may write."""

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: ModelT | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: ModelT | None = None) -> bool:
        return False


class OwnedAdmin(_ScopedAdmin[RecordedT]):
    """For a table that people type into. Its form is an OwnedForm, and `store` writes it."""

    form: type[OwnedForm[Any]] = OwnedForm
    shows_dependent_rows = True  # On the page that confirms a deletion.
    formfield_overrides = {
        models.DateField: {"widget": DateInput},
        models.TimeField: {"widget": TimeInput},
    }

    def store(self, user: User, row: RecordedT, form: ModelForm[RecordedT]) -> None:
        """Write a validated row. Actions that this calls join the one history entry."""
        with recording(user) as log:
            log.save(row)

    def remove(self, user: User, rows: Sequence[RecordedT]) -> None:
        with recording(user) as log:
            log.delete(rows)

    def offer_undo(self, request: HttpRequest, outcome: Outcome[object]) -> None:
        """Report an admin action's outcome, with its Undo."""
        request.META["undoable"] = outcome.entry
        self.message_user(request, outcome.message, messages.SUCCESS)

    def change_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        """Let no other write fall between reading the row and saving it."""
        with exclusive() if request.method == "POST" else nullcontext():
            return super().change_view(request, *args, **kwargs)

    def save_model(self, request: HttpRequest, obj: RecordedT, form: Any, change: bool) -> None:
        with recording(self.person(request)) as log:
            self.store(self.person(request), obj, form)
            words = _("Changed “%(name)s”") if change else _("Added “%(name)s”")
            log.say(words, name=str(obj))
        request.META["undoable"] = log.outcome(obj).entry

    def delete_model(self, request: HttpRequest, obj: RecordedT) -> None:
        self.delete_queryset(request, self.get_queryset(request).filter(pk=obj.pk))

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[RecordedT]) -> None:
        with recording(self.person(request)) as log:
            rows = list(queryset)
            log.say(_("Deleted “%(name)s”"), name=", ".join(map(str, rows[:10])))
            self.remove(self.person(request), rows)
        request.META["undoable"] = log.outcome(None).entry

    def message_user(self, request: HttpRequest, message: Any, *args: Any, **kwargs: Any) -> None:
        entry = request.META.pop("undoable", None)
        if entry:
            kwargs["extra_tags"] = str(entry.pk)
        super().message_user(request, message, *args, **kwargs)

    def get_form(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        form = super().get_form(request, *args, **kwargs)
        form.__init__ = partialmethod(form.__init__, user=self.person(request))  # type: ignore[assignment,method-assign]
        return form

    def formfield_for_foreignkey(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        target = db_field.related_model
        if target is User:
            choices: QuerySet[Any] = household()
        else:
            choices = self.admin_site.get_model_admin(target).get_queryset(request)
        return super().formfield_for_foreignkey(
            db_field, request, **{"queryset": choices, **kwargs}
        )

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Only the chosen rows need permission: derived ones go with what they came from."""
        listed, counts, _forbidden, protected = super().get_deleted_objects(objs, request)
        if not self.shows_dependent_rows:
            listed = [row for row in listed if not isinstance(row, list)]
            counts = {str(self.opts.verbose_name_plural): len(listed)}
        allowed = all(self.has_delete_permission(request, row) for row in objs)
        return listed, counts, set() if allowed else {self.opts.verbose_name}, protected

    def has_add_permission(self, request: HttpRequest) -> bool:
        return request.user.is_active

    def has_change_permission(self, request: HttpRequest, obj: RecordedT | None = None) -> bool:
        return request.user.is_active

    def has_delete_permission(self, request: HttpRequest, obj: RecordedT | None = None) -> bool:
        return request.user.is_active

    def _leave_to_history(self, *args: Any, **kwargs: Any) -> Any:
        """Log nothing: Django's log would keep the names of rows that are no longer shared."""

    log_addition = log_change = log_deletions = _leave_to_history
