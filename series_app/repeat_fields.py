"""The form fields that say how a series repeats, and their conversion to a rule and back."""

from collections.abc import Mapping
from datetime import date
from typing import Any

from django import forms
from django.utils.dates import MONTHS, WEEKDAYS, WEEKDAYS_ABBR
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from assistant_site.core.web.forms import DateInput
from series_app.rrule import MAX_NUMBER, WORKING_DAYS, Frequency, Repeat, Rule, parse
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
    """The plain choices for a rule. None is required, since RRULE text can replace them all."""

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
    """Return the repeat that the choices make. Those that the page hides are ignored."""
    if values.get("until") and values.get("count"):
        raise forms.ValidationError({"count": _("Give an end date or a count, not both.")})
    frequency = Frequency(values["frequency"])
    from_completion = values.get("from_completion", False)
    return Repeat(
        frequency,
        interval=values.get("interval") or 1,
        until=values.get("until"),
        count=values.get("count"),
        from_completion=from_completion,
        **({} if from_completion else _days_from(values, frequency)),
    )


def choices_for(rule: Rule, *, from_completion: bool) -> dict[str, Any] | None:
    """Return the choices that make this rule, or None if only RRULE text can."""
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
    """Return the choices for the days. Weekdays are always ticked; others may follow the start."""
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
