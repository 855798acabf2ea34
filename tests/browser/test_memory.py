from playwright.sync_api import expect

from memory_app.models import Memory
from tests.support.memory import episode, found, note
from tests.support.server import wait_for


def copied(page):
    return wait_for(lambda: page.evaluate("navigator.clipboard.readText()"), "the clipboard")


def recalls():
    return list(Memory.objects.order_by("pk").values_list("recall_count", flat=True))


def test_typing_on_today_records_nothing_until_a_hit_is_copied_or_opened(page, nadia):
    note(nadia, "Boiler engineer: Sam, 07700 900412")
    note(nadia, "Tom hates olives")
    page.context.grant_permissions(["clipboard-read"])
    page.goto("/")
    panel = page.locator("#memory")
    panel.get_by_role("searchbox").fill("boil")
    expect(panel.locator("mark")).to_have_text("Boiler")
    expect(panel.get_by_role("searchbox")).to_be_focused()
    panel.get_by_text("Why?").click()
    expect(panel).to_contain_text("boil is in 1 memory")
    assert recalls() == [0, 0]
    with page.expect_response("**/copied/*"):
        panel.get_by_role("button", name="Copy").click()
    assert copied(page) == "Boiler engineer: Sam, 07700 900412"
    panel.get_by_role("button", name="Boiler engineer").click()
    page.get_by_text("Why it matched").click()
    expect(page.get_by_text("Frequency: recalled 2 times")).to_be_visible()
    assert recalls() == [2, 0]


def test_enter_adds_a_line_and_a_checkbox_ticks_by_keyboard(page, nadia):
    note(nadia, "Boiler\n- [ ] Bleed")
    page.goto("/memory/")
    page.get_by_label("Something to remember").fill("Wifi: *a*_#<b>")
    page.keyboard.press("Enter")
    expect(page.get_by_role("link", name="Wifi: *a*_#<b>")).to_be_visible()
    page.get_by_role("link", name="Boiler").click()
    box = page.get_by_role("checkbox", name="Bleed")
    box.press("Space")
    expect(box).to_be_checked()
    expect(box).to_be_focused()


def test_a_note_added_on_today_can_replace_an_older_one(page, nadia):
    note(nadia, "Wifi password is tulip")
    page.goto("/")
    page.get_by_role("link", name="Add a memory").click()
    page.get_by_label("Something to remember").fill("Wifi password is heron")
    page.get_by_role("button", name="Remember").click()
    page.get_by_role("button", name="Replace the older note").click()
    expect(page.locator("#predecessors")).to_contain_text("tulip")
    assert found(nadia, "wifi") == ["Wifi password is heron"]


def test_a_search_survives_a_reload_and_is_copied_for_a_prompt(page, nadia):
    note(nadia, "Boiler engineer: Sam")
    note(nadia, "Tom hates olives")
    page.context.grant_permissions(["clipboard-read"])
    page.goto("/memory/")
    page.get_by_role("searchbox").fill("bolier")
    page.get_by_role("link", name="Did you mean “boiler”?").click()
    expect(page.locator("mark")).to_have_text("Boiler")
    page.get_by_role("searchbox").fill("olives")
    expect(page.locator("mark")).to_have_text("olives")
    page.reload()
    page.get_by_role("button", name="Copy for a prompt").click()
    page.locator("#memory-block").get_by_role("button", name="Copy", exact=True).click()
    assert copied(page).endswith("## Facts\n- Tom hates olives")


def test_a_proposal_is_edited_accepted_and_taken_back(page, nadia):
    episode(nadia, "library shuts at one")
    page.goto("/memory/proposals/")
    page.get_by_role("button", name="Propose notes now").click()
    page.get_by_role("link", name="Edit").click()
    page.get_by_label("Text").fill("The library closes at 13:00")
    page.get_by_role("button", name="Accept").click()
    expect(page.get_by_text("No proposal is waiting.")).to_be_visible()
    assert found(nadia, "library") == ["The library closes at 13:00"]
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_role("button", name="Reject")).to_be_visible()
    assert found(nadia, "library") == ["library shuts at one"]
