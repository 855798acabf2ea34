from django.urls import reverse
from playwright.sync_api import expect

from tests.support.api import Program


def test_a_token_is_made_used_and_revoked(page):
    page.goto(reverse("tokens"))
    page.get_by_label("Name").fill("Kitchen tablet")
    page.get_by_label("Read and suggest").check()
    page.get_by_role("button", name="Make a token").click()
    secret = page.get_by_label("The token for “Kitchen tablet”")
    expect(secret).to_be_focused()
    program = Program(secret.input_value())
    assert program.post("/tasks", text="Buy milk")["result"]["status"] == "candidate"

    page.reload()
    expect(secret).to_have_count(0)
    expect(page.locator(".row")).to_contain_text("last used")

    page.get_by_text("Revoke", exact=True).click()
    page.get_by_role("button", name="Revoke “Kitchen tablet” for good").click()
    expect(page.get_by_text("No tokens yet.")).to_be_visible()
    assert program.send("GET", "/tasks").status_code == 401


def test_the_reference_reads_on_a_phone_and_loads_nothing_from_elsewhere(
    page_of, nadia, live_server
):
    page, loaded = page_of(nadia, viewport={"width": 360, "height": 700}), []
    page.on("request", lambda request: loaded.append(request.url))
    page.goto(reverse("api:reference"))
    row = page.locator(".row", has_text="POST /capture")
    row.get_by_text("Fields").click()

    expect(row).to_contain_text("dry_run")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    row.get_by_role("link", name="CapturedOut").click()
    expect(page.locator("#CapturedOut")).to_be_in_viewport()
    assert all(url.startswith(live_server.url) for url in loaded)
