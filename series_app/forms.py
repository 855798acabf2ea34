"""The form of a series, for the pages and the admin, and the forms behind a warning's buttons."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from typing import Any, cast

from django import forms
from django.utils.dates import MONTHS
from django.utils.translation import gettext_lazy as _

from assistant_site.core.models import User
from assistant_site.core.web.forms import ButtonsForm, DateInput, TimeInput
from series_app import queries, rrule
from series_app.detection import Key
from series_app.explanations import skipped_words
from series_app.models import Series, Taker
from series_app.repeat_fields import RepeatFields, choices_for, repeat_from
from series_app.rule_words import describe_error
from series_app.standing import Standing
from tasks_app import sharing
from tasks_app.forms import PlanForm

_RULE_FIELDS = ("start_on", "from_completion", "rule", *RepeatFields.base_fields)
_TIMING_FIELDS = ("last_done_on", "season_from", "season_to")
SCHEDULE_FIELDS = (*_RULE_FIELDS, *_TIMING_FIELDS)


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
        for name in ("season_from", "season_to"):
            self.fields[name].widget.choices = [("", _("All year")), *MONTHS.items()]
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
        return queries.standing_to_change(self.user, self.instance.pk) if self.instance.pk else None

    @property
    def schedule_fields(self) -> str:
        return ",".join(SCHEDULE_FIELDS)

    def clean(self) -> dict[str, Any]:
        values = super().clean()
        if not values.get("from_completion"):  # The page hides it.
            values["last_done_on"] = self.instance.last_done_on
        queries.check_last_done(self.user, values.get("last_done_on"), self._standing)
        if values.get("rule") or self.errors.keys() & set(SCHEDULE_FIELDS):
            return values
        if not values["frequency"]:
            raise forms.ValidationError({"frequency": _("Say how often it repeats.")})
        if self.instance._state.adding or set(self.changed_data) & set(_RULE_FIELDS):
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
    takers = forms.ModelMultipleChoiceField(
        User.objects.none(), label=_("Among"), required=False, widget=forms.CheckboxSelectMultiple
    )
    first_taker = forms.ModelChoiceField(
        User.objects.none(),
        label=_("Beginning with"),
        required=False,
        empty_label=None,
        help_text=_("After that, the turn follows from who has done it."),
    )

    class Meta:
        model = Series
        fields = (
            *("name", "start_on", "from_completion", "rule", *_TIMING_FIELDS, "lead_days"),
            *("subtasks", "turns"),
            *("text", "due_time", "remind_before"),
            *("weight", "task_list", "assignee", "tags", "notes"),
        )
        widgets = {
            "name": forms.TextInput({"autofocus": True}),
            "start_on": DateInput,
            "last_done_on": DateInput,
            "due_time": TimeInput,
            "subtasks": forms.Textarea({"rows": 3}),
            "notes": forms.Textarea({"rows": 3}),
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        stored = Taker.objects.filter(series=self.instance.pk or 0)
        disabled = User.objects.filter(pk__in=stored.values("member"), is_active=False)
        members = sharing.possible_assignees(self.user) | disabled
        for field in (self.fields["takers"], self.fields["first_taker"]):
            cast("forms.ModelChoiceField[User]", field).queryset = members
        self._order = list(stored.filter(member__in=members).values_list("member", flat=True))
        self.initial.update(takers=self._order or self._likely_takers(members))
        if members:
            self.initial.update(first_taker=[*self._order, self.user.pk][0])

    def _likely_takers(self, members: Iterable[User]) -> list[int]:
        """Return those who are ticked before anyone has chosen: all who share the series' list."""
        task_list = self.instance.task_list
        return [member.pk for member in (sharing.people_on(task_list) if task_list else members)]

    @property
    def has_limits(self) -> bool:
        """True if the season, the end or the lead days are set or wrong, and must be shown."""
        names = ("season_from", "season_to", "until", "count", "lead_days")
        fields = (self[name] for name in names)
        return any(field.errors or field.value() not in {None, "", 0, "0"} for field in fields)

    @property
    def series_values(self) -> dict[str, Any]:
        values = {name: self.cleaned_data[name] for name in self.Meta.fields}
        return {**values, "takers": self.takers_in_order}

    @property
    def takers_in_order(self) -> list[User]:
        """The chosen members in their stored order, then newcomers, from the one who begins."""
        places = {pk: place for place, pk in enumerate(self._order)}
        chosen = self.cleaned_data.get("takers", ())
        takers = sorted(chosen, key=lambda member: places.get(member.pk, len(places)))
        first = self.cleaned_data.get("first_taker")
        start = takers.index(first) if first in takers else 0
        return takers[start:] + takers[:start]

    def _post_clean(self) -> None:
        """Check the takers last, when the series has its list and its owner."""
        if self.cleaned_data.get("turns"):  # The page hides the assignee.
            self.cleaned_data["assignee"] = self.instance.assignee = None
        super()._post_clean()
        if self.instance.turns and not self.has_error("takers"):
            try:
                self.instance.check_takers(self.takers_in_order)
            except forms.ValidationError as error:
                self.add_error(None, error)


class PreviewForm(_ScheduleForm):
    """The schedule alone, as it is being typed."""

    class Meta:
        model = Series
        fields = ("start_on", "from_completion", "rule", *_TIMING_FIELDS)


class AnswerForm(ButtonsForm):
    catch_up = forms.BooleanField(required=False)
    until = forms.DateField(required=False)


class LastDoneForm(ButtonsForm):
    day = forms.DateField()


class GenerateAllForm(ButtonsForm):
    keys = forms.CharField()

    def clean_keys(self) -> list[Key]:
        try:
            return [Key.parse(text) for text in self.cleaned_data["keys"].split(",")]
        except ValueError:
            raise forms.ValidationError(_("That names no date of a series.")) from None
