import pytest
from playwright.sync_api import expect

from assistant_site.core.web.paging import PAGE_SIZE
from tasks_app import actions
from tasks_app.models import Task
from tests.support.browsing import press, says


@pytest.fixture
def home(transactional_db, nadia, tom):
    actions.add_list(user=nadia, name="Holiday plans")
    return actions.add_list(user=nadia, name="Home", members=[tom]).subject


def test_names_are_completed_by_key_and_by_touch(page_of, nadia, tom, home):
    page = page_of(nadia, has_touch=True)
    page.goto("/tasks/")
    box, offered = page.get_by_label("Add a task"), page.locator("#names").get_by_role("option")
    box.press_sequentially("bins #ho")
    expect(offered).to_have_text(["#Holiday-plans", "#Home"])
    box.press("ArrowDown")
    box.press("Enter")
    expect(box).to_have_value("bins #Home ")
    box.press_sequentially("+t")
    offered.filter(has_text="+tom").tap()
    expect(box).to_be_focused()
    box.press("Enter")
    says(page, "Added “bins” to Home, for tom")
    box.press_sequentially("tent #hol")
    expect(offered).to_have_count(1)
    box.press("Tab")
    expect(box).to_have_value("tent #Holiday-plans ")


def test_the_question_about_a_misspelt_list_is_answered_in_one_tap(page, home):
    page.goto("/")
    page.keyboard.type("nbins #hmoe\n")
    press(page, "Add to Home")
    says(page, "Added “bins”")
    expect(page.get_by_label("Add a task")).to_have_value("")
    assert Task.objects.get().task_list == home


def test_select_works_across_pages_without_scripts(page_of, nadia):
    for number in range(PAGE_SIZE + 1):
        actions.add_task(user=nadia, text=f"Job {number:02}")
    page = page_of(nadia, java_script_enabled=False)
    page.goto("/tasks/?select=1")
    page.get_by_label("Job 00").check()
    expect(page.get_by_role("link", name="Next")).to_have_count(0)
    press(page, "Next")
    expect(page.get_by_text("Ticked: 1")).to_be_visible()
    page.get_by_label(f"Job {PAGE_SIZE}").check()
    press(page, "Done")
    says(page, "Completed 2 tasks")
