from datetime import timedelta

import pytest
from django.urls import reverse
from pytest_django.asserts import assertContains, assertNotContains

from assistant_site.api.queries import counts, listed_tasks
from assistant_site.core.errors import Missing
from tasks_app import actions
from tasks_app.models import Source, Task
from tests.support.api import Program
from tests.support.pages import everything, run, toast, undo_last


@pytest.fixture
def shop(nadia):
    return actions.add_list(user=nadia, name="Shopping", is_checklist=True).subject


@pytest.fixture
def add(nadia, shop):
    return lambda text, **more: (
        actions.add_task(user=nadia, text=text, task_list=shop, **more).subject
    )


@pytest.fixture
def type_in(as_nadia, shop):
    return lambda text: toast(as_nadia.post(reverse("today:add"), {"text": text, "list": shop.pk}))


def test_undated_items_stay_off_today_and_out_of_its_counts(as_nadia, nadia, add):
    add("Milk")
    add("Cake", due_on=nadia.today())
    actions.add_task(user=nadia, text="Ferns")
    assertContains(page := as_nadia.get("/"), "Cake")
    assertNotContains(page, "Milk")
    assert counts(nadia).tasks == 2
    assert "Milk" not in run("tasks", "say") + run("tasks", "list")


def test_a_checklist_keeps_the_order_in_which_it_was_written(as_nadia, nadia, shop, add):
    items = [add("Milk"), add("Eggs", weight=3), add("Cake", due_on=nadia.today())]
    assert [row.task for row in as_nadia.get(shop.get_absolute_url()).context["rows"]] == items
    assert list(listed_tasks(nadia, "needs-you", list_name="shopping")) == items


@pytest.mark.parametrize(
    ("there", "typed"), [("Milk", "MILK"), ("Мёд", "мед"), ("Oat  milk", "oat milk.")]
)
def test_adding_what_is_there_says_so_and_changes_nothing(add, type_in, there, typed):
    item = add(there)
    before = everything()
    assert type_in(typed) == f"“{item.text}” is already on Shopping"
    assert "already on Shopping" in run("add", f"{typed} #shopping")
    assert everything() == before


def test_a_ticked_item_comes_back_without_its_old_date_and_undo_ticks_it(nadia, add, type_in):
    milk = add("Milk", due_on=nadia.today() - timedelta(9))
    actions.finish_task(user=nadia, task_id=milk.pk)
    before = everything(recorded_only=True)
    assert type_in("milk") == "“Milk” is back on Shopping"
    assert Task.objects.values_list("status", "due_on", "closed_by").get() == ("open", None, None)
    undo_last(nadia)
    assert everything(recorded_only=True) == before


def test_what_a_repeated_line_adds_is_kept(nadia, add, type_in):
    add("Cake", tags=["bakery"], notes="Lemon")
    type_in("cake today !! @party")
    cake = add("Cake", notes="Candles too")
    assert (cake.due_on, cake.weight, sorted(cake.tags)) == (nadia.today(), 2, ["bakery", "party"])
    assert cake.notes == "Lemon\n\nCandles too"
    assert add("Cake", due_on=nadia.today() + timedelta(30)) != cake


def test_a_pasted_list_names_what_was_there(add, type_in):
    add("Milk")
    assert type_in("eggs\nmilk\noat milk\nEggs") == "Added 2 lines. Already there: Milk, eggs"


def test_a_suggestion_or_a_series_leaves_an_item_as_it_is(nadia, add):
    milk = add("Milk")
    assert add("milk", candidate=True, weight=3).weight == 0
    assert add("Milk", source=Source.SERIES) != milk


def test_a_program_is_told_that_the_item_is_there(nadia, add):
    milk = add("Milk")
    answer = Program.of(nadia).post("/tasks", text="milk", list="shopping")
    assert answer["message"] == "“Milk” is already on Shopping"
    assert Task.objects.get() == milk


def test_an_ordinary_list_takes_the_same_text_twice(nadia, shop, add):
    shop.is_checklist = False
    shop.save()
    assert add("Milk") != add("Milk")


def test_a_stranger_cannot_find_out_what_is_on_it(tom, shop, add):
    add("Milk")
    with pytest.raises(Missing):
        actions.add_task(user=tom, text="Milk", task_list=shop)
