"""The forms for a task, a list, the filter of the Tasks page and the choice of a day."""

from datetime import date, timedelta
from functools import partial
from typing import Any, TypeVar

from django import forms
from django.db.models import BigIntegerField
from django.utils.translation import gettext_lazy as _

from assistant_site.core.models import User
from assistant_site.core.queries import household
from assistant_site.core.web.forms import ButtonsForm, DateInput, OwnedForm, TimeInput
from tasks_app import queries, sharing
from tasks_app.models import Plan, Task, TaskList, validate_day
from tasks_app.models.lists import least_used_colour
from tasks_app.reminding import NO_REMINDER, lead_choices, missing_channel_words

AnyPlan = TypeVar("AnyPlan", bound=Plan)


class PlanForm(OwnedForm[AnyPlan]):
    """The base of the task and series forms. Offers only the lists and people allowed."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not self.instance.assignee_can_see():
            self.initial["assignee"] = self.instance.assignee = None
        lists, people = self.fields.get("task_list"), self.fields.get("assignee")
        if isinstance(lists, forms.ModelChoiceField):
            lists.empty_label, lists.queryset = _("No list"), sharing.visible_lists(self.user)
            lists.label_from_instance = partial(TaskList.label_for, viewer=self.user)  # type: ignore[method-assign]
        if isinstance(people, forms.ModelChoiceField):
            present = User.objects.filter(pk=self.instance.assignee_id or 0)  # Even if disabled.
            people.empty_label = _("Anyone")
            people.queryset = sharing.possible_assignees(self.user) | present
        if "remind_before" in self.fields:
            leads = lead_choices(NO_REMINDER, self.instance.remind_before)
            self.fields["remind_before"].widget = forms.Select(
                choices=[("", _("As in Settings")), *leads]
            )
            self.fields["remind_before"].help_text = missing_channel_words(self.user)

    @property
    def can_assign(self) -> bool:
        return sharing.visible_memberships(self.user).exists()

    def _post_clean(self) -> None:
        """Settle the owner first, since the model's validation asks who can see the row."""
        if "task_list" in self.cleaned_data:
            self.instance.task_list = self.cleaned_data["task_list"]
            try:
                self.instance.settle_owner(mover_id=self.user.pk)
            except forms.ValidationError as error:
                self.add_error(None, error)
        super()._post_clean()  # type: ignore[misc]


class TaskForm(PlanForm[Task]):
    class Meta:
        model = Task
        fields = (
            *("text", "due_on", "due_time", "remind_before", "hidden_until"),
            *("weight", "task_list", "assignee", "tags", "notes"),
        )
        widgets = {
            "text": forms.TextInput({"autofocus": True}),
            "due_on": DateInput,
            "due_time": TimeInput,
            "hidden_until": DateInput,
            "notes": forms.Textarea({"rows": 3}),
        }


class ListForm(OwnedForm[TaskList]):
    members = forms.MultipleChoiceField(
        required=False,
        widget=forms.CheckboxSelectMultiple,
        label=_("Shared with"),
        help_text=_(
            "They can see, edit and answer its tasks and series, and nothing else of yours."
        ),
    )

    class Meta:
        model = TaskList
        fields = ("name", "colour", "is_checklist")
        widgets = {"colour": forms.RadioSelect}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if "colour" in self.fields:  # The admin shows another's list with no fields.
            self.fields["colour"].required = False
        if self.instance._state.adding:
            colour = least_used_colour(sharing.colours_in_use(self.user))
            self.initial["colour"] = self.instance.colour = colour
        shares = self.instance.memberships.all() if self.instance.pk else []
        self.initial["members"] = [share.member_id for share in shares]
        people = household() | User.objects.filter(pk__in=self.initial["members"])
        self.others = {str(one.pk): one for one in people.exclude(pk=self.user.pk)}
        self.fields["members"].choices = [  # type: ignore[attr-defined]
            (key, str(one) if one.is_active else _("%(name)s (disabled)") % {"name": one})
            for key, one in self.others.items()
        ]

    def clean_colour(self) -> str:
        return str(self.cleaned_data["colour"] or self.instance.colour)

    def clean_members(self) -> list[User]:
        return [self.others[chosen] for chosen in self.cleaned_data["members"]]


class FilterForm(forms.Form):
    """The query string of the Tasks page."""

    view = forms.ChoiceField(choices=[(view, view) for view in queries.View], required=False)
    q = forms.CharField(required=False)
    list = forms.IntegerField(required=False, min_value=1, max_value=BigIntegerField.MAX_BIGINT)
    tag = forms.CharField(required=False)
    ticked = forms.RegexField(r"^[0-9]{1,18}(,[0-9]{1,18})*$", required=False)

    def clean_ticked(self) -> set[int]:
        return {int(task_id) for task_id in self.cleaned_data["ticked"].split(",") if task_id}


class DayForm(ButtonsForm):
    """A button that names a day, or else a typed date."""

    when = forms.ChoiceField(
        choices=[(name, name) for name in ("today", "tomorrow", "next_week")], required=False
    )
    day = forms.DateField(required=False, validators=[validate_day])

    def chosen(self, today: date) -> date:
        """Return the day that was picked. Raise ValidationError if there is none."""
        sent = self.sent()
        days_ahead = {"today": 0, "tomorrow": 1, "next_week": 7 - today.weekday()}
        if sent["when"]:
            return today + timedelta(days_ahead[sent["when"]])
        day: date | None = sent["day"]
        if day is None:
            raise forms.ValidationError(_("Pick a date first."))
        return day
