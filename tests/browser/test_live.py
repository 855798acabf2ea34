"""Today answers at once, and shows others' changes without disturbing what is being done."""

import pytest
from playwright.sync_api import expect

from tasks_app import actions
from tests.support.browsing import press, says


@pytest.fixture
def home(page, nadia, tom):
    page.clock.install()
    return actions.add_list(user=tom, name="Home", members=[nadia]).subject


def test_anothers_task_appears_and_leaves_typing_focus_menus_and_undo_alone(page, nadia, tom, home):
    def tom_adds(text):
        actions.add_task(user=tom, text=text, task_list=home, due_on=nadia.today())
        page.clock.run_for(3000)

    for text in ("Ferns", "Tax"):
        actions.add_task(user=nadia, text=text, due_on=nadia.today())
    page.goto("/")
    press(page, "Done: Ferns")
    says(page, "Completed")
    page.keyboard.type("nring bank")
    for _letter in "bank":
        page.keyboard.press("ArrowLeft")
    tom_adds("Milk")
    expect(page.locator("#now")).to_contain_text("Milk")
    page.keyboard.type("the ")
    expect(page.get_by_label("Add a task")).to_have_value("ring the bank")

    page.get_by_role("link", name="Tax").focus()
    tom_adds("Eggs")
    expect(page.get_by_role("link", name="Home 2")).to_be_visible()
    expect(page.get_by_role("link", name="Tax")).to_be_focused()

    page.get_by_text("Due today", exact=True).first.click()
    expect(page.get_by_text("Score")).to_be_visible()
    tom_adds("Bread")
    expect(page.get_by_text("Score")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.locator("#now")).to_contain_text("Bread")
    press(page, "Undo")
    says(page, "Undone: Completed “Ferns”")


def test_on_a_phone_the_round_button_brings_out_the_box(page_of, nadia):
    page = page_of(nadia, viewport={"width": 390, "height": 844})
    page.goto("/")
    page.locator(".add").click()
    page.keyboard.type("milk")
    press(page, "Add")
    says(page, "Added “milk”")
