"""Where one series stands: its next date, what it owes, and whom it asks."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property
from itertools import islice

from assistant_site.core.models import User
from assistant_site.core.text.date_words import FIRST_DAY, LAST_DAY
from series_app import detection, lapsing, rrule, schedule
from series_app.detection import Key, SeriesFacts, State
from series_app.duty import Duty
from series_app.models import Occurrence, Series
from series_app.schedule import DAY, Course, Ledger, Reason
from tasks_app.models import Weight
from tasks_app.models.plan import derived_uid

PREVIEW_DATES = 5


@dataclass(frozen=True)
class Standing:
    """Where a series stands: its state, its next date and the dates that are already taken.

    `facts` may be ahead of `series`, as in a preview or an action that has yet to save. `taken`
    holds at least the ledger's entries from the next date on. `duty` is empty unless the series
    has turns or is named in an absence.
    """

    series: Series
    facts: SeriesFacts
    taken: Ledger
    duty: Duty = field(default_factory=Duty)

    @cached_property
    def course(self) -> Course | None:
        """None if the stored rule cannot be read, which detection reports."""
        try:
            return Course(self.facts, self.facts.read_rule(), self.taken)
        except rrule.RuleError:
            return None

    @cached_property
    def next_on(self) -> date | None:
        """The date that the series asks about next, if it is active."""
        return self.course.next_on if self.course and self.facts.state is State.ACTIVE else None

    @cached_property
    def key(self) -> Key | None:
        """The key that can be answered now, whether or not it is due."""
        if not (self.course and self.next_on) or self.taken.has(self.next_on):
            return None
        if detection.contradiction(self.facts, self.course.rule):
            return None
        return Key(self.facts.id, self.next_on)

    @property
    def date_uid(self) -> str:
        """The UID by which phones know its next date, deferred or not, and later its task."""
        own = derived_uid("series", self.series.pk, self.series.created_at)
        return f"{own}-{self.facts.moved_from or self.next_on}"

    @property
    def date_phone_text(self) -> str:
        """What a phone has added to its next date, such as an alarm."""
        text = self.series.phone_text
        return text if f"UID:{self.date_uid}" in text else ""

    @property
    def state(self) -> State:
        """The stored state, or ENDED if closing its task left the series with no further date."""
        counting = self.facts.state is State.ACTIVE and self.facts.from_completion and self.course
        ran_out = counting and not self.facts.waits_for_task and self.next_on is None
        return State.ENDED if ran_out else self.facts.state

    @property
    def can_lapse(self) -> bool:
        """True for an everyday chore, whose missed dates need not each be made up for."""
        series = self.series
        words = " ".join([series.name, series.text, *series.tags])
        is_important = series.weight >= Weight.IMPORTANT
        return self.course is not None and lapsing.can_lapse(
            self.course.rule, words, is_important=is_important
        )

    def asks(self, user: User, day: date | None = None) -> bool:
        """Return True if it asks this person about that day, or else about its next date."""
        today = user.today()
        return self.duty.asks(user.pk, max(day or self.next_on or today, today))

    def is_up_to(self, user: User) -> bool:
        """Return True if it asks this person, and its next date is not someone else's turn."""
        return self.holder(user.today()) in {None, user.pk} and self.asks(user)

    def holder(self, today: date) -> int | None:
        """Return the id of the member who has its next date by turns or by a handover."""
        return self.duty.holder(max(self.next_on or today, today))

    @cached_property
    def next_dates(self) -> list[date]:
        """The first few dates. Counted from completion, each task is taken as done on its day."""
        days = list(islice(self.coming(FIRST_DAY, LAST_DAY), PREVIEW_DATES))
        if not (self.course and days and self.facts.from_completion):
            return days
        rule, most = self.course.rule, PREVIEW_DATES
        if rule.count:
            answers = Occurrence.objects.filter(series=self.series.pk, reason=Reason.ANSWERED)
            most = min(most, rule.count - answers.count())
        while len(days) < most:
            day = rrule.next_after_completion(rule, days[-1])
            if day is None:
                break
            days.append(day)
        return days

    def coming(self, since: date, through: date) -> Iterator[date]:
        """Yield the dates that it will ask about. Counted from completion, only one is known."""
        if self.course and self.key and self.key.day <= through:
            yield from self.course.pending(since, through)

    def dates_for(self, user: User, since: date, through: date) -> list[date]:
        """Return the dates that it will ask this person about, those after a pause included."""
        until = self.facts.paused_until
        if self.facts.state is State.PAUSED and until:
            days = self.as_of(until).coming(max(since, until), through)
        else:
            days = self.coming(since, through)
        if not self.duty.people:
            return list(days)
        return [day for day in days if self.asks(user, day)]

    def count_overdue(self, today: date) -> int:
        """Count the past dates that are owed. Those that fall in a pause are not."""
        course, facts = self.course, self.facts
        if not (course and course.next_on) or facts.state is State.ENDED:
            return 0
        through = today - DAY
        if facts.state is State.PAUSED:
            through = min(through, course.last_owed_in_pause or through)
        return 1 + course.count_after_next(through) if course.next_on <= through else 0

    def on(self, course: Course) -> "Standing":
        """Return where the same series would stand on another course."""
        return replace(self, facts=course.facts, taken=course.taken)

    def as_of(self, today: date, *, away_through: date = LAST_DAY) -> "Standing":
        """Apply what needs no answer: the end of a pause, and the skips of an absence.

        Reading applies them afresh, and the next action on the series writes those that are past.
        Until then an absence can be changed or cancelled without touching any series.
        """
        if not (self.facts.paused_until or self.duty.trips) or self.course is None:
            return self
        course = schedule.after_pause_running_out(self.course, today)
        return self.on(schedule.after_absence(course, self.duty.skipped_days(), away_through))
