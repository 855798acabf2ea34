"""Choosing files on a task's page, with the action queue and without JavaScript."""

from playwright.sync_api import expect

from tasks_app.actions import add_task
from tests.support.files import BILL, PHOTO

CHOSEN = [
    {"name": "bill.pdf", "mimeType": "application/pdf", "buffer": BILL},
    {"name": "meter.png", "mimeType": "image/png", "buffer": PHOTO},
]


def test_files_are_sent_when_chosen_and_retry_keeps_them(page, nadia):
    page.goto(add_task(user=nadia, text="Pay the water bill").subject.get_absolute_url())
    page.route("**/files/", lambda route: route.abort(), times=1)
    page.get_by_label("Add files or photos").set_input_files(CHOSEN)
    page.get_by_role("button", name="Retry").click()
    expect(page.locator("#files img")).to_have_js_property("naturalWidth", 168)
    page.get_by_role("button", name="Remove bill.pdf").click()
    expect(page.locator("#files a")).to_have_text(["meter.png"])


def test_files_are_added_without_javascript(page_of, nadia):
    page = page_of(nadia, java_script_enabled=False)
    page.goto(add_task(user=nadia, text="Pay the water bill").subject.get_absolute_url())
    page.locator("#files noscript [type=file]").set_input_files(CHOSEN)
    page.locator("#files form button").click()
    expect(page.locator("#files a")).to_have_text(["bill.pdf", "meter.png"])
