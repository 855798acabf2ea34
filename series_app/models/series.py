"""A series, those who take turns at it, and the occurrences that record each of its dates."""

from collections.abc import Collection, Iterable
from datetime import date
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.dates import MONTHS
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from assistant_site.core.models import Recorded, SearchField, User
from assistant_site.core.text.clipping import one_line
from assistant_site.core.text.date_words import FIRST_DAY, LAST_DAY
from series_app import rrule
from series_app.detection import Key, SeriesFacts, State, contradiction, first_day
from series_app.duty import Turns
from series_app.explanations import FAULTS, REASONS
from series_app.rule_words import describe_error, describe_rule
from series_app.schedule import Entry, Ledger, Reason
from tasks_app.models import LONGEST_TEXT, Plan, Task, validate_day

MOST_LEAD_DAYS = 365
MOST_SUBTASKS = 50
STATES = {
    State.ACTIVE.value: pgettext_lazy("series", "Active"),
    State.PAUSED.value: pgettext_lazy("series", "Paused"),
    State.ENDED.value: pgettext_lazy("series", "Ended"),
}
TURNS = {
    Turns.NONE.value: _("No turns"),
    Turns.IN_ORDER.value: _("In order"),
    Turns.LEAST.value: _("Whoever has done it least"),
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


def validate_subtasks(text: str) -> None:
    lines = _lines(text)
    if len(lines) > MOST_SUBTASKS or any(len(line) > LONGEST_TEXT for line in lines):
        raise ValidationError(
            _("Use at most %(count)d subtasks, of at most %(length)d characters each."),
            params={"count": MOST_SUBTASKS, "length": LONGEST_TEXT},
        )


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
    subtasks = models.TextField(
        _("subtasks"),
        blank=True,
        validators=[validate_subtasks],
        help_text=_("One on each line. Every task gets them afresh."),
    )
    turns = models.CharField(_("turns"), max_length=5, blank=True, choices=TURNS)
    rule = models.CharField(_("rule"), max_length=rrule.MAX_TEXT_LENGTH)
    start_on = models.DateField(_("start date"), validators=[validate_day])
    from_completion = models.BooleanField(
        _("count from completion"),
        default=False,
        help_text=_("The next date is one interval after the task is done."),
    )
    last_done_on = models.DateField(
        _("last done"), null=True, blank=True, validators=[validate_day]
    )
    season_from = models.PositiveSmallIntegerField(
        _("season from"), null=True, blank=True, choices=MONTHS
    )
    season_to = models.PositiveSmallIntegerField(
        _("season to"), null=True, blank=True, choices=MONTHS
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
    paused_until = models.DateField(_("paused until"), null=True, blank=True, editable=False)
    pause_is_kept = models.BooleanField(default=False, editable=False)  # Today has mentioned it.
    owed = models.JSONField(default=list, blank=True, editable=False, validators=[validate_days])
    rule_from = models.DateField(null=True, blank=True, editable=False)
    import_key = models.CharField(max_length=64, blank=True, editable=False)
    created_at = models.DateTimeField(_("created"), default=timezone.now, editable=False)
    search_text = SearchField(sources=("name", "text", "notes", "tags"))

    wording = (*Plan.wording, "subtasks")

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
            rule = self.facts().read_rule()
        except rrule.RuleError:
            return self.rule
        return describe_rule(rule, from_completion=self.from_completion)

    @property
    def subtask_texts(self) -> list[str]:
        return _lines(self.subtasks)

    @property
    def season(self) -> tuple[int, ...]:
        """The months of its season, from first to last; none if it runs all year."""
        if not (self.season_from and self.season_to):
            return ()
        length = (self.season_to - self.season_from) % 12 + 1
        months = tuple((self.season_from + step - 1) % 12 + 1 for step in range(length))
        return months if length < 12 else ()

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
            season=self.season,
            cursor=self.cursor,
            moved_from=self.moved_from,
            deferred_until=self.deferred_until,
            paused_on=self.paused_on,
            paused_until=self.paused_until,
            owed=tuple(map(date.fromisoformat, self.owed)),
            rule_from=self.rule_from,
            task_closed_on=self.last_done_on,
        )

    def place(self, facts: SeriesFacts) -> None:
        """Take the state and the next date that `schedule.py` has decided."""
        self.state, self.cursor = facts.state.value, facts.cursor
        self.moved_from, self.deferred_until = facts.moved_from, facts.deferred_until
        self.paused_on, self.rule_from = facts.paused_on, facts.rule_from
        self.owed = [day.isoformat() for day in facts.owed]
        self.paused_until = facts.paused_until
        if facts.state is not State.PAUSED:
            self.paused_until, self.pause_is_kept = None, False

    def clean(self) -> None:
        """Check the schedule first, so that a form can preview it whatever else is wrong."""
        if self.rule and self.start_on and FIRST_DAY <= self.start_on <= LAST_DAY:
            self._clean_schedule()  # Otherwise a field has said what is wrong.
        super().clean()
        if self.name and not one_line(self.name).strip():
            raise ValidationError({"name": _("Say what is to be done.")})
        self.name, self.text = one_line(self.name), one_line(self.text).strip()
        self.lead_days = self.lead_days or 0
        self.subtasks = "\n".join(self.subtask_texts)
        if self.turns and self.assignee_id:
            raise ValidationError({"assignee": _("A series with turns has no assignee.")})

    def check_takers(self, members: Collection[User]) -> None:
        """Raise ValidationError unless these members can take turns at it."""
        if len(set(members)) < 2:
            raise ValidationError({"takers": _("Choose at least two members.")})
        for member in members:
            if not self.is_visible_to(member.pk):
                message = _("First put it on a list that %(name)s shares.") % {"name": member}
                raise ValidationError({"takers": message})

    def _clean_schedule(self) -> None:
        try:
            rrule.validate(self.rule, self.start_on)
        except rrule.RuleError as error:
            raise ValidationError({"rule": describe_error(error)}) from error
        self.rule = "".join(self.rule.upper().split()).removeprefix("RRULE:").strip(";")
        rule = self.facts().read_rule()
        if bool(self.season_from) != bool(self.season_to):
            raise ValidationError({"season_to": _("Give both months of the season, or neither.")})
        if first_day(self.facts(), rule) is None:
            raise ValidationError({"season_to": _("The rule has no date in that season.")})
        stored = Series.objects.filter(pk=self.pk).values_list("cursor", flat=True).first()
        if self.cursor == stored:
            return
        if not self._state.adding:  # A date that is set by hand ends any deferral.
            self.moved_from = self.deferred_until = None
        fault = contradiction(self.facts(), rule) if self.state == State.ACTIVE else None
        if fault:
            raise ValidationError({"cursor": FAULTS[fault]})


class Taker(Recorded):
    """A member who takes turns at a series. `joined_on` is set if the turns had already begun."""

    series = models.ForeignKey(
        Series, models.CASCADE, related_name="takers", verbose_name=_("series")
    )
    member = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="+", verbose_name=_("member")
    )
    position = models.PositiveSmallIntegerField(default=0)
    joined_on = models.DateField(_("joined"), null=True, blank=True)

    class Meta:
        verbose_name = _("member who takes turns")
        verbose_name_plural = _("members who take turns")
        ordering = ("position", "pk")
        constraints = [models.UniqueConstraint(fields=["series", "member"], name="taker_once")]

    def __str__(self) -> str:
        return str(self.member)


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


def _lines(text: str) -> list[str]:
    return [line for line in (one_line(line).strip() for line in text.splitlines()) if line]
