"""On a slow or broken link, what is saved is what is on the screen, once and in order."""

import pytest
from playwright.sync_api import expect

from memory_app.models import Memory
from tasks_app import actions
from tasks_app.models import Task, TaskList
from tests.support.browsing import edit, press, says
from tests.support.network import Link

FAILED = "Couldn’t confirm that."
LINES = ["milk", "eggs", "bread"]
losses = pytest.mark.parametrize("lose", [Link.lose_request, Link.lose_answer])


def texts(rows):
    return list(rows.order_by("pk").values_list("text", flat=True))


@losses
def test_retry_saves_what_was_typed_after_the_failure(page, nadia, lose):
    ferns = actions.add_task(user=nadia, text="Ferns").subject
    page.goto("/tasks/")
    link = Link(page, "**/edit/")
    notes = edit(page, ferns)
    notes.fill("Rain water")
    press(page, "Save")
    lose(link)
    says(page, FAILED)
    notes.fill("Rain water, weekly")
    link.mend()
    press(page, "Retry")
    says(page, "Saved “Ferns”")
    assert Task.objects.get().notes == "Rain water, weekly"


def test_what_is_typed_during_a_slow_save_stays_to_be_saved(page, nadia):
    ferns = actions.add_task(user=nadia, text="Ferns").subject
    page.goto("/tasks/")
    link = Link(page, "**/edit/")
    notes = edit(page, ferns)
    notes.fill("Rain water")
    press(page, "Tomorrow")
    link.await_request()
    notes.fill("Rain water, week")
    link.mend()
    expect(page.get_by_text("What you typed after saving is not saved yet.")).to_be_visible()
    page.keyboard.type("ly")
    press(page, "Save")
    expect(notes).to_have_count(0)
    ferns.refresh_from_db()
    assert (ferns.notes, (ferns.due_on - nadia.today()).days) == ("Rain water, weekly", 1)


def test_a_name_that_is_finished_during_a_slow_save_makes_one_list(page):
    page.goto("/tasks/lists/")
    page.get_by_role("main").get_by_role("link", name="New list").click()
    link = Link(page, page.url)
    page.get_by_label("Name").press_sequentially("Garden\n")
    link.await_request()
    page.keyboard.type(" shed\n")
    link.mend()
    expect(page.get_by_role("link", name="Garden shed")).to_be_visible()
    assert TaskList.objects.get().name == "Garden shed"


@pytest.mark.parametrize("box", ["Add a task", "Add a subtask"])
def test_lines_typed_on_a_slow_link_are_added_in_order_though_one_fails(page, nadia, box):
    parent = actions.add_task(user=nadia, text="Shop").subject
    page.goto("/" if box == "Add a task" else parent.get_absolute_url())
    link = Link(page, "**" + page.locator("form.quick[method=post]").get_attribute("action"))
    page.keyboard.type("nmilk\neggs\nbread\nte")
    link.deliver()
    link.lose_answer()
    page.keyboard.type("a")
    expect(page.locator(".unsent li")).to_contain_text(["eggs", "bread"])
    link.mend()
    says(page, "Added “bread”")
    assert texts(Task.objects.exclude(pk=parent.pk)) == LINES
    expect(page.get_by_label(box)).to_have_value("tea")


def test_a_line_that_is_refused_waits_with_its_reason_while_the_others_are_added(page):
    page.goto("/")
    link = Link(page, "**/add/")
    box = page.get_by_label("Add a task")
    box.fill("x" * 1001)
    page.keyboard.type("\neggs\n")
    link.mend()
    says(page, "Added “eggs”")
    expect(page.locator(".unsent")).to_contain_text("1000")
    press(page, "Change")
    expect(box).to_have_value("x" * 1001)


def test_memories_entered_on_a_slow_link_are_each_kept(page):
    page.goto("/")
    page.get_by_role("link", name="Add a memory").click()
    page.locator("#memory").get_by_text("Details").click()
    link = Link(page, "**/memory/*/")
    facts = ["Wifi password is tulip", "Wifi password is heron", "Tom hates olives"]
    for fact, button in zip(facts, ["Remember", "Remember", "Jot as an episode"], strict=True):
        page.get_by_label("Something to remember").press_sequentially(fact)
        press(page, button)
    link.mend()
    says(page, "olives")
    assert texts(Memory.objects) == facts
    assert Memory.objects.get(kind="episode").text == "Tom hates olives"


@losses
def test_retry_in_select_acts_on_the_present_ticks(page, nadia, lose):
    for text in LINES:
        actions.add_task(user=nadia, text=text)
    page.goto("/tasks/?select=1")
    link = Link(page, "**" + page.get_by_role("button", name="Done").get_attribute("formaction"))
    page.get_by_label("All", exact=True).check()
    press(page, "Done")
    lose(link)
    says(page, FAILED)
    page.get_by_label("eggs").uncheck()
    link.mend()
    press(page, "Retry")
    says(page, "Completed")
    assert texts(Task.objects.filter(status="open")) == ["eggs"]


def test_retry_sends_every_press_that_failed_though_the_outbox_went_first(page, nadia):
    tasks = [actions.add_task(user=nadia, text=text, candidate=True).subject for text in LINES]
    actions.confirm_task(user=nadia, task_id=tasks[2].pk)
    page.goto("/")
    page.context.set_offline(True)
    press(page, "Done: bread")
    for task in tasks[:2]:
        page.locator(f"[formaction='/tasks/{task.pk}/confirm/']").click()
        says(page, FAILED)
    page.context.set_offline(False)
    expect(page.get_by_role("button", name="Done: bread")).to_have_count(0)
    press(page, "Retry")
    says(page, "Confirmed “eggs”")
    assert texts(Task.objects.filter(status="open")) == ["milk", "eggs"]


def test_a_form_opens_though_the_page_was_replaced_while_it_was_on_the_way(page, nadia):
    milk, _eggs = (actions.add_task(user=nadia, text=text).subject for text in LINES[:2])
    page.goto("/")
    link = Link(page, "**/edit/*", method="GET")
    page.locator(f"#task-{milk.pk}").get_by_role("link", name="Edit").click()
    press(page, "Done: eggs")
    says(page, "Completed")
    link.mend()
    expect(page.get_by_label("Text")).to_have_value("milk")
