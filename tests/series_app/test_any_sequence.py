"""Two people do anything, in any order, to two series on a list that they share."""

from contextlib import suppress
from datetime import timedelta
from itertools import cycle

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
from tests.support.series import add, day, key_of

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
