"""The form of a series, for the pages and the admin, and the forms behind a warning's buttons."""

from contextlib import suppress
from functools import cached_property
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from assistant_site.core.web.forms import ButtonsForm, DateInput, TimeInput
from series_app import queries, rrule
from series_app.detection import Key
from series_app.explanations import skipped_words
from series_app.models import Series
from series_app.queries import Standing
from series_app.repeat_fields import RepeatFields, choices_for, repeat_from
from series_app.rule_words import describe_error
from tasks_app.forms import PlanForm

SCHEDULE_FIELDS = ("start_on", "from_completion", "rule", *RepeatFields.base_fields)


class _ScheduleForm(RepeatFields, PlanForm[Series]):
    """The start and the rule. `cleaned_data["rule"]` is RRULE text, typed or made from choices."""

    rule = forms.CharField(
        label=_("RRULE text"),
        required=False,
        widget=forms.TextInput({"placeholder": "FREQ=MONTHLY;BYDAY=2TU", "spellcheck": "false"}),
        help_text=_("For a rule that the choices cannot make. It replaces them."),
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance._state.adding:
            self.initial["start_on"] = self.initial.get("start_on") or self.user.today()
            return
        with suppress(rrule.RuleError):  # A faulty rule is shown as text, to be put right.
            rule = rrule.parse(self.instance.rule, self.instance.start_on)
            choices = choices_for(rule, from_completion=self.instance.from_completion)
            if choices:
                self.initial.update(choices, rule="")

    @cached_property
    def preview(self) -> Standing | None:
        """Where the series would stand if it were saved; None while its schedule has an error."""
        if not self.is_bound:
            return PreviewForm(self._as_shown(), instance=self._stored(), user=self.user).preview
        if self.errors.keys() & {*SCHEDULE_FIELDS, "cursor"} or not self.cleaned_data.get("rule"):
            return None
        return queries.standing_if_saved(self.user, self.instance, self._standing)

    @property
    def skipped_by_saving(self) -> str:
        """Name the dates that saving the form as it stands would skip."""
        if not (self.preview and self._standing):
            return ""
        return skipped_words(self.preview.taken.not_in(self._standing.taken))

    @cached_property
    def _standing(self) -> Standing | None:
        return queries.standing_of(self.user, self.instance.pk) if self.instance.pk else None

    @property
    def schedule_fields(self) -> str:
        return ",".join(SCHEDULE_FIELDS)

    def clean(self) -> dict[str, Any]:
        values = super().clean()
        if values.get("rule") or self.errors.keys() & set(SCHEDULE_FIELDS):
            return values
        if not values["frequency"]:
            raise forms.ValidationError({"frequency": _("Say how often it repeats.")})
        if self.instance._state.adding or set(self.changed_data) & set(SCHEDULE_FIELDS):
            return {**values, **self._made_schedule(values)}
        return {**values, "rule": self.instance.rule}

    def _made_schedule(self, values: dict[str, Any]) -> dict[str, Any]:
        """Return the rule and the start. A newly typed start moves to the rule's coming day."""
        start = values["start_on"]
        text = repeat_from(values).text(start)
        try:
            if self.instance._state.adding or "start_on" in self.changed_data:
                start = rrule.start_for(rrule.parse(text, start))
            rrule.validate(text, start)
        except rrule.RuleError as error:
            if error.part == "UNTIL":
                message = _("This comes before the first date.")
                raise forms.ValidationError({"until": message}) from error
            field = "start_on" if error.part == "DTSTART" else "frequency"
            raise forms.ValidationError({field: describe_error(error)}) from error
        return {"rule": text, "start_on": start}

    def _as_shown(self) -> dict[str, Any]:
        return {name: self[name].value() for name in SCHEDULE_FIELDS}

    def _stored(self) -> Series | None:
        """Return a fresh copy of the series, because validating a form changes its instance."""
        return Series.objects.get(pk=self.instance.pk) if self.instance.pk else None


class SeriesForm(_ScheduleForm):
    class Meta:
        model = Series
        fields = (
            *("name", "start_on", "from_completion", "rule", "lead_days"),
            *("text", "due_time", "weight", "task_list", "assignee", "tags", "notes"),
        )
        widgets = {
            "name": forms.TextInput({"autofocus": True}),
            "start_on": DateInput,
            "due_time": TimeInput,
            "notes": forms.Textarea({"rows": 3}),
        }

    @property
    def series_values(self) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in self.Meta.fields}


class PreviewForm(_ScheduleForm):
    """The schedule alone, as it is being typed."""

    class Meta:
        model = Series
        fields = ("start_on", "from_completion", "rule")


class AnswerForm(ButtonsForm):
    catch_up = forms.BooleanField(required=False)
    until = forms.DateField(required=False)


class GenerateAllForm(ButtonsForm):
    keys = forms.CharField()

    def clean_keys(self) -> list[Key]:
        try:
            return [Key.parse(text) for text in self.cleaned_data["keys"].split(",")]
        except ValueError:
            raise forms.ValidationError(_("That names no date of a series.")) from None
