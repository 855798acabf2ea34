import random
from collections import Counter
from datetime import timedelta

import pytest

from series_app import actions, queries
from series_app.away.actions import set_absence
from series_app.duty import Doing, Duty, Trip, Turns
from series_app.models import Series
from tasks_app.actions import drop_task, share_list
from tests.support.pages import undo_last
from tests.support.series import (
    add,
    away,
    day,
    due_text,
    finish,
    generate,
    ignore,
    is_away,
    page_of,
    submit,
)

pytestmark = pytest.mark.usefixtures("clock")


def holder(user, series):
    standing = queries.standing_of(user, series.pk)
    return standing.duty.holder(standing.next_on)


def test_the_form_sets_turns_and_each_row_says_whose(nadia, tom, sam, flat, client_of):
    as_nadia = client_of(nadia)
    [form] = page_of(as_nadia, "/series/new/").find_class("schedule")
    typed = {"name": "Bins", "turns": "order", "takers": [nadia.pk, tom.pk], "first_taker": tom.pk}
    assert "a list that tom shares" in submit(as_nadia, form, **typed).text
    submit(as_nadia, form, **typed, task_list=flat.pk)
    assert "Your turn, then nadia" in due_text(client_of(tom))
    assert "tom’s turn, then you" in due_text(as_nadia)
    assert "tom’s turn, then nadia" in due_text(client_of(sam))
    assert "series is due" not in as_nadia.get("/").text
    assert generate(nadia, Series.objects.get()).assignee == tom


def test_choosing_turns_is_enough_to_include_everyone_on_the_list(nadia, tom, sam, flat, client_of):
    series, as_nadia = add(nadia, task_list=flat), client_of(nadia)
    for turns, takers in (("", set()), ("order", {nadia, tom, sam})):
        [form] = page_of(as_nadia, f"/series/{series.pk}/edit/").find_class("schedule")
        submit(as_nadia, form, turns=turns, takers=list(form.fields["takers"]))
        assert {taker.member for taker in series.takers.all()} == takers


@pytest.mark.parametrize("count", [2, 3])
def test_editing_a_series_keeps_a_disabled_members_place(nadia, tom, sam, flat, client_of, count):
    takers = [tom, nadia, sam][:count]
    series = add(nadia, task_list=flat, turns="order", takers=takers)
    tom.is_active = False
    tom.save()
    as_nadia = client_of(nadia)
    [form] = page_of(as_nadia, f"/series/{series.pk}/edit/").find_class("schedule")
    submit(as_nadia, form, name="Recycling", takers=list(form.fields["takers"]))
    series.refresh_from_db()
    assert series.name == "Recycling"
    assert [taker.member for taker in series.takers.all()] == takers
    assert generate(nadia, series).assignee == nadia


def test_stepping_in_leaves_the_turn_with_whoever_had_it(nadia, tom, sam, flat):
    series = add(nadia, task_list=flat, turns="order", takers=[nadia, tom, sam])
    finish(tom, series)
    assert [generate(sam, series).assignee for _ in range(3)] == [nadia, sam, tom]


def test_whoever_has_done_it_least_catches_up_but_a_newcomer_owes_nothing(
    nadia, tom, sam, flat, clock
):
    series = add(nadia, start="2026-02-20", task_list=flat, turns="least", takers=[nadia, tom])
    for _ in range(3):
        actions.finish_occurrence(
            user=nadia, key=queries.standing_of(nadia, series.pk).key, catch_up=False
        )
    assert [generate(nadia, series).assignee for _ in range(4)] == [tom, tom, tom, nadia]
    ignore(nadia, series, catch_up=True)
    actions.edit_series(user=nadia, series_id=series.pk, takers=[nadia, tom, sam])
    assert [generate(nadia, series).assignee for _ in range(2)] == [sam, tom]


def test_someone_who_is_away_is_passed_over_and_not_asked(nadia, tom, flat, client_of):
    add(nadia, task_list=flat, turns="order", takers=[nadia, tom])
    away(nadia, "2026-03-04", "2026-03-10")
    assert "Bins" not in due_text(client_of(nadia))
    assert "Your turn Generate" in due_text(client_of(tom))


@pytest.mark.parametrize("turns", [Turns.IN_ORDER, Turns.LEAST])
@pytest.mark.parametrize("seed", range(20))
def test_between_absences_nobody_gets_two_turns_ahead(turns, seed):
    chance, first = random.Random(seed), day("2026-01-01")
    members = range(1, chance.randint(3, 6))
    starts = {member: first + timedelta(chance.randrange(40)) for member in members}
    trips = tuple(Trip(m, on, on + timedelta(chance.randrange(15))) for m, on in starts.items())
    duty = Duty(people=frozenset(members), turns=turns, takers=dict.fromkeys(members), trips=trips)
    done_since_all_came_back = Counter(dict.fromkeys(members, 0))
    for today in (first + timedelta(offset) for offset in range(80)):
        member = duty.holder(today)
        assert member in (duty.at_home(today) or {None})
        if member and chance.random() < 0.8:
            duty = duty.after(Doing(today, member))
            done_since_all_came_back[member] += all(today > trip.last_on for trip in trips)
    counts = done_since_all_came_back.values()
    assert max(counts) - min(counts) <= (1 if turns is Turns.IN_ORDER else 2)


@pytest.mark.parametrize("turns", ["order", "least"])
@pytest.mark.parametrize("seed", range(2))
def test_turns_stay_fair_through_skips_undo_absence_and_leaving(nadia, tom, sam, flat, turns, seed):
    chance, everyone = random.Random(seed), [nadia, tom, sam]
    series = add(nadia, task_list=flat, turns=turns, takers=everyone)
    first_on = nadia.today() + timedelta(chance.randint(3, 8))
    set_absence(user=tom, first_on=first_on, last_on=first_on + timedelta(4))
    doers, waited = {member.pk: member for member in everyone}, Counter()
    for step in range(30):
        if step == 20:
            share_list(user=nadia, list_id=flat.pk, members=[tom])
            del doers[sam.pk]
        whose, move = holder(nadia, series), chance.random()
        due_on = queries.standing_of(nadia, series.pk).next_on
        assert not is_away(doers[whose], due_on)
        if move < 0.15:
            finish(nadia, series)
            undo_last(nadia)
            assert holder(nadia, series) == whose
        elif move < 0.35:
            if move < 0.25:
                ignore(nadia, series)
            else:
                drop_task(user=nadia, task_id=generate(nadia, series).pk)
            assert queries.standing_of(nadia, series.pk).duty.holder(due_on) == whose
        else:
            finish(doers[whose], series)
            waited.update(pk for pk, member in doers.items() if not is_away(member, due_on))
            waited[whose] = 0
            assert max(waited[pk] for pk in doers) <= (2 if turns == "order" else 3)
