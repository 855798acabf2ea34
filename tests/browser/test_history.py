from playwright.sync_api import expect

from assistant_site.core.models import HistoryEntry
from memory_app.actions import add_memory
from tasks_app.actions import add_task


def test_the_toast_offers_redo_after_an_undo(page, nadia):
    add_task(user=nadia, text="Ferns")
    page.goto("/tasks/")
    toast = page.locator("#toast")
    page.get_by_role("button", name="Done: Ferns").click()
    toast.get_by_role("button", name="Undo").click()
    toast.get_by_role("button", name="Redo").click()
    expect(toast).to_contain_text("Redone: Completed “Ferns”")
    expect(page.get_by_role("link", name="Ferns")).to_have_count(0)


def test_a_memory_is_erased_right_after_it_is_deleted(page, nadia):
    page.goto(add_memory(user=nadia, text="The safe opens with 4417").subject.get_absolute_url())
    page.locator("#memory-more summary").click()
    page.get_by_role("button", name="Delete").click()
    page.locator("#toast").get_by_role("link", name="Erase for good").click()
    page.get_by_label("I understand").check()
    page.get_by_role("button", name="Erase for good").click()
    expect(page.locator("#toast")).to_contain_text("Erased for good")
    assert not HistoryEntry.objects.exists()
