"""People do anything, in any order, to their series, and no date is lost or doubled."""

import random
from collections import Counter
from contextlib import suppress
from datetime import datetime, time, timedelta
from itertools import cycle

import pytest
from dateutil.rrule import rrulestr
from django.core.exceptions import ValidationError
from django.db import transaction
from django.urls import reverse
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from assistant_site.core.errors import Refused
from series_app import actions, queries
from series_app.detection import NoteKind
from series_app.models import Occurrence, Series
from tasks_app.actions import add_list, finish_task
from tasks_app.models import Task
from tests.support.pages import everything, undo_last
from tests.support.series import add, day, generate, ignore, key_of

RULES = (
    "FREQ=DAILY",
    "FREQ=DAILY;INTERVAL=3",
    "FREQ=DAILY;COUNT=4",
    "FREQ=WEEKLY;BYDAY=MO,TH",
    "FREQ=WEEKLY;UNTIL=20260325",
    "FREQ=MONTHLY;BYMONTHDAY=-1",
)
ANSWERS = (actions.generate_occurrence, actions.defer_occurrence, actions.ignore_occurrence)
schedules = st.fixed_dictionaries(
    {
        "rule": st.sampled_from(RULES),
        "from_completion": st.booleans(),
        "lead_days": st.sampled_from([0, 5]),
    }
)
either = st.integers(0, 1)


class Household(RuleBasedStateMachine):
    def __init__(self, people, clients, task_list, clock):
        super().__init__()
        self.people, self.clients = people, clients
        self.task_list, self.clock = task_list, clock
        self.savepoint = transaction.savepoint()
        self.earlier_states, self.keys_seen = [], []
        self.answers = cycle(ANSWERS)
        clock("2026-03-04 09:00")

    def teardown(self):
        transaction.savepoint_rollback(self.savepoint)

    def attempt(self, action, who, **arguments):
        """An action is refused and changes nothing, or is done and can be undone."""
        before, outcome = everything(recorded_only=True), None
        with suppress(Refused, ValidationError):
            outcome = action(user=self.people[who], **arguments)
        if outcome and outcome.entry:
            self.earlier_states.append(before)
        else:
            assert everything(recorded_only=True) == before

    def answer(self, action, who, which, **arguments):
        if key := key_of(self.people[who], self.series[which]):
            self.keys_seen.append(key)
            self.attempt(action, who, key=key, **arguments)

    @initialize(first=schedules, second=schedules)
    def begin(self, first, second):
        self.series = [
            add(self.people[0], start="2026-03-01", task_list=self.task_list, **schedule)
            for schedule in (first, second)
        ]

    @rule(who=either, which=either, catch_up=st.booleans())
    def generate(self, who, which, catch_up):
        self.answer(actions.generate_occurrence, who, which, catch_up=catch_up)

    @rule(who=either, which=either, catch_up=st.booleans())
    def ignore(self, who, which, catch_up):
        self.answer(actions.ignore_occurrence, who, which, catch_up=catch_up)

    @rule(who=either, which=either, days=st.integers(-1, 9))
    def defer(self, who, which, days):
        until = self.people[who].today() + timedelta(days)
        self.answer(actions.defer_occurrence, who, which, until=until)

    @precondition(lambda self: self.keys_seen)
    @rule(who=either, data=st.data())
    def generate_from_an_old_tab(self, who, data):
        key = self.keys_seen[data.draw(st.integers(0, len(self.keys_seen) - 1))]
        self.attempt(actions.generate_occurrence, who, key=key)

    @rule(who=either, which=either)
    def close(self, who, which):
        before, key = everything(), key_of(self.people[who], self.series[which])
        page = self.clients[who].get(reverse("series:index"), {"closed": str(key)})
        assert page.status_code == 200
        assert everything() == before

    @rule(who=either, which=either)
    def pause(self, who, which):
        self.attempt(actions.pause_series, who, series_id=self.series[which].pk)

    @rule(who=either, which=either)
    def resume(self, who, which):
        self.attempt(actions.resume_series, who, series_id=self.series[which].pk)

    @rule(who=either, which=either, schedule=schedules, start=st.sampled_from(["01", "01", "09"]))
    def edit(self, who, which, schedule, start):
        changes = {**schedule, "start_on": day(f"2026-03-{start}")}
        self.attempt(actions.edit_series, who, series_id=self.series[which].pk, **changes)

    @rule(who=either)
    def finish(self, who):
        if task := Task.objects.filter(status="open").last():
            self.attempt(finish_task, who, task_id=task.pk)

    @precondition(lambda self: self.earlier_states)
    @rule(who=either)
    def undo(self, who):
        undo_last(self.people[who])
        assert everything(recorded_only=True) == self.earlier_states.pop()

    @rule(days=st.integers(1, 8))
    def wait(self, days):
        self.clock(f"{self.people[0].today() + timedelta(days)} 09:00")

    @invariant()
    def every_task_has_a_key_of_its_own(self):
        made = Occurrence.objects.exclude(task=None).values_list("series", "task__due_on")
        assert len(set(made)) == Task.objects.count()

    @invariant()
    def every_warning_can_be_answered_and_no_series_is_stuck(self):
        user = self.people[0]
        found = queries.detect_due(user)
        assert not found.diagnostics, Series.objects.values()
        assert NoteKind.TAKEN not in [note.kind for note in found.notes]
        for warning in found.warnings:
            with transaction.atomic():
                assert next(self.answers)(user=user, key=warning.key).entry
                transaction.set_rollback(True)


def test_no_sequence_of_actions_doubles_a_key_strands_a_warning_or_defeats_undo(
    clock, nadia, tom, as_nadia, as_tom
):
    home = add_list(user=nadia, name="Home", members=[tom]).subject
    run_state_machine_as_test(
        lambda: Household([nadia, tom], [as_nadia, as_tom], home, clock),
        settings=settings(
            max_examples=8,
            stateful_step_count=20,
            suppress_health_check=list(HealthCheck),
            phases=[Phase.generate],  # Shrinking a failure would take minutes.
        ),
    )


WEEKDAYS = [f"FREQ=WEEKLY;BYDAY={code}" for code in ("MO", "WE", "FR", "SU")]
MONTH_DAYS = [f"FREQ=MONTHLY;BYMONTHDAY={number}" for number in (1, 10, 20, -1)]
ANY_RULE = [*RULES, *WEEKDAYS, *MONTH_DAYS[1:], "FREQ=WEEKLY;INTERVAL=2;BYDAY=TU"]


def dates_by_dateutil(series, first, last):
    rule = rrulestr(series.rule, dtstart=datetime.combine(series.start_on, time()))
    ends = (datetime.combine(end, time()) for end in (first, last))
    return {moment.date() for moment in rule.between(*ends, inc=True)}


class Walk:
    """Random steps, and an oracle that knows only dateutil, the calendar and the stored rows."""

    def __init__(self, user, clock, seed, rules, *, keeps_its_unit=False):
        self.user, self.clock, self.rules = user, clock, rules
        self.chance, self.keeps_its_unit = random.Random(seed), keeps_its_unit
        self.series = add(user, self.chance.choice(rules), "2026-02-23")
        self.fallen = dates_by_dateutil(self.series, self.series.start_on, user.today())
        self.before_actions, self.steps = [], []

    def step(self):
        steps = [*["answer", "wait", "edit"] * 3, "pause", "resume", "resume", "undo"]
        if not self.keeps_its_unit:
            steps += ["defer", "defer", "finish", "end"]
        getattr(self, self.chance.choice(steps))()
        self.notice(self.user.today())

    def notice(self, since):
        """Add the dates that the stored rule has given since that day."""
        self.series.refresh_from_db()
        if self.series.state == "ended":
            return
        if not self.series.from_completion:
            self.fallen |= dates_by_dateutil(self.series, since, self.user.today())
        elif (key := key_of(self.user, self.series)) and key.day <= self.user.today():
            self.fallen.add(self.series.moved_from or key.day)

    def act(self, action, **arguments):
        self.steps.append((str(self.user.today()), action.__name__, arguments))
        unasked = Occurrence.objects.exclude(reason="")
        before = set(unasked.values_list("due_on", "reason"))
        with suppress(Refused, ValidationError):
            outcome = action(user=self.user, **arguments)
            if outcome.entry:
                self.before_actions.append((set(self.fallen), self.user.today()))
            if new := set(unasked.values_list("due_on", "reason")) - before:
                assert any(f"{on.day} {on:%B}" in outcome.message for on, _ in new), self.steps

    def answer(self):
        action = self.chance.choice([actions.generate_occurrence, actions.ignore_occurrence])
        if key := key_of(self.user, self.series):
            self.act(action, key=key, catch_up=self.chance.random() < 0.3)

    def defer(self):
        if key := key_of(self.user, self.series):
            until = self.user.today() + timedelta(self.chance.randint(1, 9))
            self.act(actions.defer_occurrence, key=key, until=until)

    def edit(self):
        changes = {"rule": self.chance.choice(self.rules)}
        if not self.keeps_its_unit:
            changes["from_completion"] = self.chance.random() < 0.2
            if self.chance.random() < 0.3:
                changes["start_on"] = self.user.today() + timedelta(self.chance.randint(-9, 9))
        self.act(actions.edit_series, series_id=self.series.pk, **changes)

    def pause(self):
        self.act(actions.pause_series, series_id=self.series.pk)

    def resume(self):
        self.act(actions.resume_series, series_id=self.series.pk)

    def end(self):
        self.act(actions.end_series, series_id=self.series.pk)

    def finish(self):
        if task := Task.objects.filter(status="open").last():
            self.act(finish_task, task_id=task.pk)

    def undo(self):
        if self.before_actions:
            self.steps.append("undo")
            undo_last(self.user)
            self.fallen, since = self.before_actions.pop()
            self.notice(since)

    def wait(self):
        since = self.user.today()
        self.clock(f"{since + timedelta(self.chance.randint(1, 12))} 09:00")
        self.notice(since)

    def rows_once_all_is_answered(self):
        """Resume, and answer whatever is owed. Return the rows, and then take all that back."""
        with transaction.atomic():
            if self.series.state == "paused":
                actions.resume_series(user=self.user, series_id=self.series.pk)
            found = queries.detect_due(self.user)
            assert not found.diagnostics, self.steps
            assert NoteKind.TAKEN not in [note.kind for note in found.notes], self.steps
            for task in Task.objects.filter(status="open") if self.series.from_completion else ():
                finish_task(user=self.user, task_id=task.pk)
            for catch_up in (True, True, False):  # A deferred date and a kept one may lie ahead.
                if key_of(self.user, self.series):
                    ignore(self.user, self.series, catch_up=catch_up)
            rows = list(Occurrence.objects.all())
            transaction.set_rollback(True)
        return rows


@pytest.mark.parametrize("seed", range(10))
def test_every_date_that_fell_is_accounted_for_exactly_once(nadia, clock, seed):
    walk = Walk(nadia, clock, seed, ANY_RULE)
    for _ in range(5):
        for _ in range(5):
            walk.step()
        rows = walk.rows_once_all_is_answered()
        times = Counter(one for row in rows for one in (row.due_on, row.moved_from) if one)
        assert not walk.fallen - times.keys(), walk.steps
        assert set(times.values()) <= {1}, walk.steps


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("rules", "period"),
    [
        (WEEKDAYS, lambda on: (on.toordinal() - 1) // 7),
        (MONTH_DAYS, lambda on: on.year * 12 + on.month),
    ],
    ids=["week", "month"],
)
def test_changing_the_day_leaves_one_date_in_each_period(nadia, clock, rules, period, seed):
    walk = Walk(nadia, clock, seed, rules, keeps_its_unit=True)
    generate(nadia, walk.series)
    for _ in range(25):
        walk.step()
    rows = walk.rows_once_all_is_answered()
    dates = [row.due_on for row in rows if row.reason not in {"replaced", "covered"}]
    periods = sorted(map(period, dates))
    assert periods == list(range(periods[0], periods[-1] + 1)), walk.steps
