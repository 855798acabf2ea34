"""A search, ticks and a choice about typed words outlast the next action."""

from playwright.sync_api import expect

from assistant_site.core.web.paging import PAGE_SIZE
from tasks_app.actions import add_task
from tasks_app.models import Task
from tests.support.browsing import press, says
from tests.support.memory import note


def test_ticking_a_search_result_keeps_the_search(page, nadia):
    for text in ("Water ferns", "Repot ferns"):
        add_task(user=nadia, text=text)
    page.goto("/search/")
    page.get_by_role("searchbox").fill("ferns")
    press(page, "Done: Water ferns")
    says(page, "Completed")
    expect(page.get_by_role("searchbox")).to_have_value("ferns")
    expect(page.get_by_role("link", name="Repot ferns")).to_be_visible()


def test_adding_a_memory_keeps_the_search(page, nadia):
    note(nadia, "Tom hates olives")
    page.goto("/memory/")
    page.get_by_role("searchbox").fill("olives")
    expect(page.locator("mark")).to_have_text("olives")
    page.get_by_label("Something to remember").fill("Sam mends boilers")
    press(page, "Remember")
    says(page, "boilers")
    expect(page.locator("mark")).to_have_text("olives")


def test_ticks_last_through_pages_and_filters_and_are_all_acted_on(page, nadia):
    for number in range(PAGE_SIZE + 1):
        add_task(user=nadia, text=f"Job {number:02}")
    page.goto("/tasks/?select=1")
    page.get_by_label("Job 00").check()
    page.get_by_role("link", name="Next").click()
    page.get_by_label(f"Job {PAGE_SIZE}").check()
    page.get_by_text("Filters").click()
    page.get_by_label("Words").fill("07")
    press(page, "Filter")
    page.get_by_label("Job 07").check()
    expect(page.get_by_text("Ticked: 3")).to_be_visible()
    press(page, "Done")
    says(page, "Completed")
    expect(page.get_by_text("Ticked:")).to_be_hidden()
    done = Task.objects.filter(status="done").values_list("text", flat=True)
    assert set(done) == {"Job 00", "Job 07", f"Job {PAGE_SIZE}"}


def test_words_stay_text_through_another_action_and_a_reload(page, nadia):
    add_task(user=nadia, text="Ferns")
    page.goto("/")
    page.get_by_label("Add a task").fill("play ruby tuesday")
    page.locator(".chip", has_text="Tue").click()
    expect(page.get_by_text("“tuesday” stays text")).to_be_visible()
    press(page, "Done: Ferns")
    says(page, "Completed")
    expect(page.get_by_text("“tuesday” stays text")).to_be_visible()
    page.reload()
    press(page, "Add")
    says(page, "Added “play ruby tuesday”")
    assert Task.objects.get(status="open").due_on is None
