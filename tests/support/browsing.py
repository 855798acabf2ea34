"""Steps that the browser tests share."""

from playwright.sync_api import expect


def says(page, words):
    expect(page.get_by_role("status")).to_contain_text(words)


def press(place, name):
    place.get_by_role("button", name=name, exact=True).click()


def edit(page, task):
    """Open a task's form in its row, and return the field for its notes."""
    page.locator(f"#task-{task.pk}").get_by_role("link", name="Edit").click()
    expect(page.get_by_label("Text")).to_be_focused()
    return page.get_by_label("Notes")


def stored_in(page):
    """Return all that the site has put into the browser's storage, as one text."""
    return page.evaluate("JSON.stringify([{...localStorage}, {...sessionStorage}])")
