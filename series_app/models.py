"""The Series model, and Occurrence, which records what became of each of its dates."""

from collections.abc import Iterable
from datetime import date
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from assistant_site.core.models import Recorded, SearchField
from assistant_site.core.text.clipping import one_line
from assistant_site.core.text.date_words import FIRST_DAY, LAST_DAY
from series_app import rrule
from series_app.detection import Key, SeriesFacts, State, contradiction
from series_app.explanations import FAULTS, REASONS
from series_app.rule_words import describe_error, describe_rule
from series_app.schedule import Entry, Ledger, Reason
from tasks_app.models import LONGEST_TEXT, Plan, Task, validate_day

MOST_LEAD_DAYS = 365
STATES = {
    State.ACTIVE.value: pgettext_lazy("series", "Active"),
    State.PAUSED.value: pgettext_lazy("series", "Paused"),
    State.ENDED.value: pgettext_lazy("series", "Ended"),
}
ENTRY_COLUMNS = ("due_on", "reason", "moved_from", "first_on", "count")


def validate_days(value: Any) -> None:
    try:
        days = [date.fromisoformat(text) for text in value]
    except (TypeError, ValueError):
        days = None
    if days is None or value != [day.isoformat() for day in sorted(set(days))]:
        raise ValidationError(_("Give a list of dates, in order."))
    for day in days:
        validate_day(day)


class Series(Plan):
    """Something that recurs. The fields of Plan, `text` and `due_time` are given to its tasks."""

    name = models.CharField(_("name"), max_length=LONGEST_TEXT)
    text = models.CharField(
        _("task text"),
        max_length=LONGEST_TEXT,
        blank=True,
        help_text=_("Leave empty to use the name."),
    )
    due_time = models.TimeField(_("time"), null=True, blank=True)
    rule = models.CharField(_("rule"), max_length=rrule.MAX_TEXT_LENGTH)
    start_on = models.DateField(_("start date"), validators=[validate_day])
    from_completion = models.BooleanField(
        _("count from completion"),
        default=False,
        help_text=_("The next date is one interval after the task is done."),
    )
    lead_days = models.PositiveSmallIntegerField(
        _("lead days"),
        default=0,
        blank=True,
        validators=[MaxValueValidator(MOST_LEAD_DAYS)],
        help_text=_("Ask this many days ahead."),
    )
    state = models.CharField(_("state"), max_length=6, choices=STATES, default=State.ACTIVE.value)
    cursor = models.DateField(
        _("next date"),
        null=True,
        blank=True,
        validators=[validate_day],
        help_text=_("Answers and changes to the rule move this by themselves."),
    )
    moved_from = models.DateField(_("moved from"), null=True, blank=True, editable=False)
    deferred_until = models.DateField(_("deferred until"), null=True, blank=True, editable=False)
    paused_on = models.DateField(_("paused on"), null=True, blank=True, editable=False)
    owed = models.JSONField(default=list, blank=True, editable=False, validators=[validate_days])
    rule_from = models.DateField(null=True, blank=True, editable=False)
    import_key = models.CharField(max_length=64, blank=True, editable=False)
    created_at = models.DateTimeField(_("created"), default=timezone.now, editable=False)
    search_text = SearchField(sources=("name", "text", "notes", "tags"))

    class Meta:
        verbose_name = _("series")
        verbose_name_plural = pgettext_lazy("plural", "series")
        indexes = [models.Index(fields=["owner", "import_key"], name="series_by_import_key")]
        constraints = [
            models.CheckConstraint(condition=Q(weight__lte=3), name="series_weight_0_to_3"),
            models.CheckConstraint(condition=Q(state__in=list(STATES)), name="series_known_state"),
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("series:detail", args=[self.pk])

    @property
    def rule_words(self) -> str:
        """The rule in words, or its text if that cannot be read."""
        try:
            rule = rrule.parse(self.rule, self.start_on)
        except rrule.RuleError:
            return self.rule
        return describe_rule(rule, from_completion=self.from_completion)

    def facts(self) -> SeriesFacts:
        """Return the series for the pure modules. `queries.standings` adds its latest task."""
        return SeriesFacts(
            id=self.pk,
            name=self.name,
            rule=self.rule,
            start_on=self.start_on,
            state=State(self.state),
            lead_days=self.lead_days,
            from_completion=self.from_completion,
            cursor=self.cursor,
            moved_from=self.moved_from,
            deferred_until=self.deferred_until,
            paused_on=self.paused_on,
            owed=tuple(map(date.fromisoformat, self.owed)),
            rule_from=self.rule_from,
        )

    def place(self, facts: SeriesFacts) -> None:
        """Take the state and the next date that `schedule.py` has decided."""
        self.state, self.cursor = facts.state.value, facts.cursor
        self.moved_from, self.deferred_until = facts.moved_from, facts.deferred_until
        self.paused_on, self.rule_from = facts.paused_on, facts.rule_from
        self.owed = [day.isoformat() for day in facts.owed]

    def clean(self) -> None:
        """Check the schedule first, so that a form can preview it whatever else is wrong."""
        if self.rule and self.start_on and FIRST_DAY <= self.start_on <= LAST_DAY:
            self._clean_schedule()  # Otherwise a field has said what is wrong.
        super().clean()
        if self.name and not one_line(self.name).strip():
            raise ValidationError({"name": _("Say what is to be done.")})
        self.name, self.text = one_line(self.name), one_line(self.text).strip()
        self.lead_days = self.lead_days or 0

    def _clean_schedule(self) -> None:
        try:
            rule = rrule.validate(self.rule, self.start_on)
        except rrule.RuleError as error:
            raise ValidationError({"rule": describe_error(error)}) from error
        self.rule = "".join(self.rule.upper().split()).removeprefix("RRULE:").strip(";")
        stored = Series.objects.filter(pk=self.pk).values_list("cursor", flat=True).first()
        if self.cursor == stored:
            return
        if not self._state.adding:  # A date that is set by hand ends any deferral.
            self.moved_from = self.deferred_until = None
        fault = contradiction(self.facts(), rule) if self.state == State.ACTIVE else None
        if fault:
            raise ValidationError({"cursor": FAULTS[fault]})


class OccurrenceStatus(models.TextChoices):
    GENERATED = "generated", pgettext_lazy("date of a series", "Generated")
    SKIPPED = "skipped", pgettext_lazy("date of a series", "Skipped")


class Occurrence(Recorded):
    """A date that was generated or skipped. With `first_on`, a run of `count` skipped dates."""

    series = models.ForeignKey(
        Series, models.CASCADE, related_name="occurrences", verbose_name=_("series")
    )
    due_on = models.DateField(_("date"))
    status = models.CharField(_("status"), max_length=9, choices=OccurrenceStatus)
    reason = models.CharField(
        _("why it was skipped"),
        max_length=9,
        blank=True,
        choices={reason.value: words for reason, words in REASONS.items()},
    )
    moved_from = models.DateField(_("moved from"), null=True, blank=True)
    first_on = models.DateField(_("first date"), null=True, blank=True)
    count = models.PositiveIntegerField(_("number of dates"), default=1)
    task = models.OneToOneField(
        Task, models.SET_NULL, null=True, blank=True, related_name="+", verbose_name=_("task")
    )
    answered_by = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="+",
        verbose_name=_("answered by"),
    )
    answered_at = models.DateTimeField(_("answered"), default=timezone.now)

    class Meta:
        verbose_name = _("occurrence")
        verbose_name_plural = _("occurrences")
        constraints = [
            models.UniqueConstraint(fields=["series", "due_on"], name="occurrence_key_once"),
            models.CheckConstraint(
                condition=Q(status=OccurrenceStatus.GENERATED)
                | Q(status=OccurrenceStatus.SKIPPED, task=None),
                name="occurrence_skipped_has_no_task",
            ),
        ]

    def __str__(self) -> str:
        return str(self.key)

    @property
    def key(self) -> Key:
        return Key(self.series_id, self.due_on)


def ledger_of(rows: Iterable[Iterable[Any]]) -> Ledger:
    """Return the ledger of occurrences that are given as the values of ENTRY_COLUMNS."""
    return Ledger(tuple(Entry(day, Reason(reason), *rest) for day, reason, *rest in rows))
