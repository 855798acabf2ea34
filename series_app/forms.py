"""A rule as a handful of plain choices, and back again.

The form of a series, for the pages and the admin alike.

What the buttons of a warning send.
"""

from collections.abc import Mapping
from contextlib import suppress
from datetime import date
from functools import cached_property
from typing import Any

from django import forms
from django.utils.dates import MONTHS, WEEKDAYS, WEEKDAYS_ABBR
from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from assistant_site.core.web.forms import ButtonsForm, DateInput, TimeInput
from series_app import queries, rrule
from series_app.detection import Key
from series_app.explanations import skipped_words
from series_app.models import Series
from series_app.queries import Standing
from series_app.rrule import MAX_NUMBER, WORKING_DAYS, Frequency, Repeat, Rule, parse
from series_app.rule_words import describe_error
from tasks_app.forms import PlanForm
from tasks_app.models import validate_day

_UNITS = {
    Frequency.DAILY.value: pgettext_lazy("repeat in", "days"),
    Frequency.WEEKLY.value: pgettext_lazy("repeat in", "weeks"),
    Frequency.MONTHLY.value: pgettext_lazy("repeat in", "months"),
    Frequency.YEARLY.value: pgettext_lazy("repeat in", "years"),
}
_GIVEN_DAY, _LAST_DAY, _NTH_WEEKDAY, _WORKING_DAY = "day", "last", "weekday", "working"
_FALLS_ON = {
    "": _("The same day as the start"),
    _GIVEN_DAY: _("A day of the month"),
    _LAST_DAY: _("The last day of the month"),
    _NTH_WEEKDAY: _("A day of the week"),
}
_NTHS = {
    1: pgettext_lazy("weekday of the month", "First"),
    2: pgettext_lazy("weekday of the month", "Second"),
    3: pgettext_lazy("weekday of the month", "Third"),
    4: pgettext_lazy("weekday of the month", "Fourth"),
    5: pgettext_lazy("weekday of the month", "Fifth"),
    -1: pgettext_lazy("weekday of the month", "Last"),
}


def _number(label: Any, most: int, **options: Any) -> forms.IntegerField:
    return forms.IntegerField(label=label, required=False, min_value=1, max_value=most, **options)


def _choice(label: Any, choices: Mapping[Any, Any], **options: Any) -> forms.ChoiceField:
    return forms.ChoiceField(label=label, choices=choices, required=False, **options)


class RepeatFields(forms.Form):
    """None is required, since RRULE text may stand in for them all."""

    interval = _number(_("Every"), MAX_NUMBER, initial=1)
    frequency = _choice(_("Unit"), _UNITS, initial=Frequency.WEEKLY.value)
    weekdays = forms.TypedMultipleChoiceField(
        label=_("On these days"),
        choices=WEEKDAYS_ABBR,
        coerce=int,
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text=_("With none ticked, the same day as the start."),
    )
    falls_on = _choice(_("Falls on"), _FALLS_ON)
    month_day = _number(_("Day of the month"), 31)
    nth = _choice(_("Which one"), _NTHS)
    weekday = _choice(_("Day of the week"), {**WEEKDAYS, _WORKING_DAY: _("Monday to Friday")})
    month = _choice(_("Month"), {"": _("As the start"), **MONTHS})
    until = forms.DateField(
        label=_("Ends on"), required=False, widget=DateInput, validators=[validate_day]
    )
    count = _number(_("Or after this many times"), MAX_NUMBER)


def repeat_from(values: Mapping[str, Any]) -> Repeat:
    """Choices that do not apply, and that the page therefore hides, count for nothing."""
    if values.get("until") and values.get("count"):
        raise forms.ValidationError({"count": _("Give an end date or a count, not both.")})
    frequency, from_completion = (
        Frequency(values["frequency"]),
        values.get("from_completion", False),
    )
    return Repeat(
        frequency,
        interval=values.get("interval") or 1,
        until=values.get("until"),
        count=values.get("count"),
        from_completion=from_completion,
        **({} if from_completion else _days_from(values, frequency)),
    )


def choices_for(rule: Rule, *, from_completion: bool) -> dict[str, Any] | None:
    """The choices that make this rule, or None if it takes RRULE text."""
    repeat = Repeat.of(rule, from_completion=from_completion)
    if repeat is None:
        return None
    values = {
        "frequency": repeat.frequency.value,
        "interval": repeat.interval,
        "until": repeat.until,
        "count": repeat.count,
        "from_completion": from_completion,
        **_day_choices(repeat, rule.start),
    }
    made = parse(repeat_from(values).text(rule.start), rule.start)
    return values if Repeat.of(made, from_completion=from_completion) == repeat else None


def _days_from(values: Mapping[str, Any], frequency: Frequency) -> dict[str, Any]:
    if frequency is Frequency.DAILY:
        return {}
    if frequency is Frequency.WEEKLY:
        weekdays, start = tuple(values.get("weekdays", ())), values.get("start_on")
        return {"weekdays": () if start and weekdays == (start.weekday(),) else weekdays}
    days: dict[str, Any] = {"month": int(values["month"]) if values.get("month") else None}
    falls_on = values.get("falls_on")
    if falls_on == _NTH_WEEKDAY:
        weekday = values.get("weekday") or 0
        days["weekdays"] = WORKING_DAYS if weekday == _WORKING_DAY else (int(weekday),)
        days["nths"] = (int(values.get("nth") or 1),)
    elif falls_on == _LAST_DAY:
        days["month_days"] = (-1,)
    elif falls_on == _GIVEN_DAY:
        if not values.get("month_day"):
            raise forms.ValidationError({"month_day": _("Say which day, from 1 to 31.")})
        days["month_days"] = (values["month_day"],)
    return days


def _day_choices(repeat: Repeat, start: date) -> dict[str, Any]:
    """Weekdays are always ticked, so that one more adds to them. The rest may follow the start."""
    if repeat.frequency in {Frequency.DAILY, Frequency.WEEKLY}:
        return {"weekdays": list(repeat.weekdays)}
    values: dict[str, Any] = {"month": "" if repeat.month == start.month else repeat.month}
    if repeat.nths and repeat.nths[0] in _NTHS:
        weekday = _WORKING_DAY if repeat.weekdays == WORKING_DAYS else repeat.weekdays[0]
        values.update(falls_on=_NTH_WEEKDAY, nth=repeat.nths[0], weekday=weekday)
    elif repeat.month_days == (-1,):
        values.update(falls_on=_LAST_DAY)
    elif repeat.month_days and repeat.month_days[0] not in (start.day, *range(-31, 0)):
        values.update(falls_on=_GIVEN_DAY, month_day=repeat.month_days[0])
    return values


SCHEDULE_FIELDS = ("start_on", "from_completion", "rule", *RepeatFields.base_fields)


class _ScheduleForm(RepeatFields, PlanForm[Series]):
    """Leaves RRULE text in `cleaned_data["rule"]`: as it was typed, or made from the choices."""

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
            if choices := choices_for(rule, from_completion=self.instance.from_completion):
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
        """A start that was just typed gives way to the rule's coming day. A stored one stays."""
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
        """A copy, because validating a form changes its instance."""
        return Series.objects.get(pk=self.instance.pk) if self.instance.pk else None


class PreviewForm(_ScheduleForm):
    """The schedule alone, as it is being typed."""

    class Meta:
        model = Series
        fields = ("start_on", "from_completion", "rule")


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


class AnswerForm(ButtonsForm):
    catch_up = forms.BooleanField(required=False)
    until = forms.DateField(required=False)


class GenerateAllForm(ButtonsForm):
    keys = forms.CharField()

    def clean_keys(self) -> list[Key]:
        try:
            return [Key.parse(text) for text in self.cleaned_data["keys"].split(",")]
        except ValueError:
            raise forms.ValidationError(gettext("That names no date of a series.")) from None
