"""Steps that the browser tests share."""

from playwright.sync_api import expect

from tests.support.server import PASSWORD


def says(page, words):
    expect(page.get_by_role("status")).to_contain_text(words)


def press(place, name):
    place.get_by_role("button", name=name, exact=True).click()


def log_in(page, user):
    user.set_password(PASSWORD)
    user.save()
    page.get_by_label("Username").fill(user.username)
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Log in")


def edit(page, task):
    """Open a task's form in its row, and return the field for its notes."""
    page.locator(f"#task-{task.pk}").get_by_role("link", name="Edit").click()
    expect(page.get_by_label("Text")).to_be_focused()
    return page.get_by_label("Notes")


def stored_in(page):
    """Return all that the site has put into the browser's storage, as one text."""
    return page.evaluate("JSON.stringify([{...localStorage}, {...sessionStorage}])")
