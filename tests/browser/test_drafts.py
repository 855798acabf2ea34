"""What is typed into a form stays in the browser until it is saved or discarded."""

from datetime import timedelta

import pytest
from playwright.sync_api import expect

from tasks_app import actions
from tasks_app.models import Task
from tests.support.browsing import edit, log_in, press, says, stored_in
from tests.support.memory import note

RESTORED = "Your unsaved draft is back."
NOTES = "Rain water only"


@pytest.fixture
def ferns(page, nadia):
    return actions.add_task(user=nadia, text="Ferns").subject


def plan_a_surprise(page):
    """Type a line and await its preview, which would lead to the login page if it came later."""
    page.get_by_label("Add a task").fill("buy Tom a kite tomorrow")
    expect(page.locator(".quick-note .chip")).to_be_visible()


def test_a_form_survives_adding_escape_reload_and_back_until_it_is_saved(page, ferns):
    page.goto("/tasks/")
    notes = edit(page, ferns)
    notes.fill(NOTES)
    page.get_by_label("Add a task").fill("Bins")
    page.keyboard.press("Enter")
    says(page, "Added “Bins”")
    expect(notes).to_have_value(NOTES)
    notes.press("Escape")
    expect(notes).to_have_count(0)
    press(page.locator(f"#task-{ferns.pk}"), "Draft kept")
    expect(notes).to_have_value(NOTES)
    notes.fill(f"{NOTES}, weekly")
    page.reload()
    expect(notes).to_have_value(f"{NOTES}, weekly")
    page.get_by_role("link", name="Series").click()
    page.go_back()
    expect(page.get_by_text(RESTORED)).to_be_visible()
    press(page, "Save")
    says(page, "Saved “Ferns”")
    expect(notes).to_have_count(0)
    assert Task.objects.get(pk=ferns.pk).notes == f"{NOTES}, weekly"
    assert NOTES not in stored_in(page)


def test_discard_and_cancel_end_a_draft(page, ferns):
    page.goto("/tasks/")
    notes = edit(page, ferns)
    notes.fill(NOTES)
    page.reload()
    press(page, "Discard draft")
    expect(notes).to_have_value("")
    assert NOTES not in stored_in(page)
    notes.fill(NOTES)
    page.get_by_role("link", name="Cancel").click()
    expect(notes).to_have_count(0)
    assert NOTES not in stored_in(page)


@pytest.mark.parametrize(
    ("address", "field", "typed", "button"),
    [
        ("/series/new/", "#id_name", "Book club", "Save"),
        ("/memory/", "#new-memory-text", "Sam mends boilers", "Remember"),
        ("/", "#capture", "ring Sam", "Add"),
        ("/settings/", "#id_first_name", "Nadezhda", "Save"),
        ("/settings/tokens/", "#id_name", "Kitchen tablet", "Make a token"),
        ("/admin/tasks_app/task/add/", "#id_text", "Sweep the yard", "Save"),
    ],
)
def test_a_draft_outlives_its_tab_and_ends_with_saving(page, address, field, typed, button):
    page.goto(address)
    page.locator(field).fill(typed)
    tab = page.context.new_page()
    page.close()
    tab.goto(address)
    expect(tab.locator(field)).to_have_value(typed)
    press(tab, button)
    expect(tab.locator(".success, #secret")).to_be_visible()
    tab.goto(address)
    expect(tab.get_by_text(RESTORED)).to_have_count(0)
    assert typed not in stored_in(tab)


def test_the_forms_for_memories_stay_open_through_other_actions(page, nadia, ferns):
    page.goto("/")
    page.get_by_role("link", name="Add a memory").click()
    page.get_by_label("Something to remember").fill("Sam mends boilers")
    press(page, "Done: Ferns")
    says(page, "Completed")
    expect(page.get_by_label("Something to remember")).to_have_value("Sam mends boilers")
    page.goto(note(nadia, "Tom hates olives").get_absolute_url())
    page.get_by_role("link", name="Edit").click()
    page.get_by_label("Text").fill("Tom hates green olives")
    page.reload()
    expect(page.get_by_label("Text")).to_have_value("Tom hates green olives")


def test_a_form_stays_on_the_page_when_its_row_leaves_it(page, ferns):
    page.goto("/tasks/")
    notes = edit(page, ferns)
    notes.fill(NOTES)
    page.get_by_text("Filters").click()
    page.get_by_label("Words").fill("bins")
    press(page, "Filter")
    expect(page.get_by_text("No task here matches.")).to_be_visible()
    expect(notes).to_have_value(NOTES)
    press(page, "Save")
    says(page, "Saved “Ferns”")
    expect(page.get_by_label("Words")).to_have_value("bins")


def test_a_form_is_typed_in_through_the_refresh_at_midnight(page, nadia, ferns):
    page.clock.install()
    page.goto("/")
    notes = edit(page, ferns)
    notes.fill("Rain only")
    for _letter in "only":
        page.keyboard.press("ArrowLeft")
    actions.add_task(user=nadia, text="Bins")
    page.clock.fast_forward(timedelta(days=1, minutes=1) // timedelta(milliseconds=1))
    expect(page.locator("#tasks")).to_contain_text("Bins")
    page.keyboard.type("water ")
    expect(notes).to_have_value(NOTES)


def test_a_draft_outlives_the_login(page, nadia, ferns):
    page.goto("/tasks/")
    edit(page, ferns).fill(NOTES)
    page.context.clear_cookies(name="forenoon_session")
    press(page, "Save")
    log_in(page, nadia)
    expect(page.get_by_label("Notes")).to_have_value(NOTES)


def test_a_draft_is_not_shown_to_the_next_member(page, tom):
    page.goto("/")
    plan_a_surprise(page)
    page.context.clear_cookies(name="forenoon_session")
    page.reload()
    log_in(page, tom)
    expect(page.get_by_label("Add a task")).to_have_value("")
    assert "kite" in stored_in(page)


def test_a_tab_left_open_drops_its_drafts_from_the_next_members_page(page, tom):
    page.goto("/tasks/")
    page.route("**/tasks/", lambda route: route.abort())  # A refresh would go to the login.
    plan_a_surprise(page)
    page.context.clear_cookies(name="forenoon_session")
    tab = page.context.new_page()
    tab.goto("/")
    log_in(tab, tom)
    expect(tab.get_by_label("Add a task")).to_be_visible()
    page.get_by_text("Filters").click()
    with page.expect_event("load"):
        press(page, "Filter")
    expect(page.get_by_label("Add a task")).to_have_value("")


def test_logging_out_clears_the_drafts_of_every_tab(page):
    page.goto("/")
    plan_a_surprise(page)
    assert "kite" in stored_in(page)
    tab = page.context.new_page()
    tab.goto("/settings/")
    with page.expect_event("load"):
        press(tab, "Log out")
    assert "kite" not in stored_in(page)


def test_a_draft_holds_no_password_or_secret_address(page):
    page.goto("/mail/")
    page.get_by_role("link", name="Add an account").click()
    page.get_by_label("User name").fill("anna")
    page.get_by_label("Password").fill("hush-hush")
    page.goto("/settings/digest/")
    page.get_by_label("Address").fill("ntfys://ntfy.example/hush-hush")
    page.get_by_label("Time").fill("06:15")
    assert [words in stored_in(page) for words in ("anna", "06:15", "hush")] == [True, True, False]


def test_a_draft_leaves_alone_what_someone_else_changed_in_other_fields(page, nadia, ferns):
    page.goto("/tasks/")
    edit(page, ferns).fill(NOTES)
    actions.edit_task(user=nadia, task_id=ferns.pk, text="Palms")
    page.reload()
    expect(page.get_by_label("Notes")).to_have_value(NOTES)
    press(page, "Save")
    says(page, "Saved “Palms”")
    assert Task.objects.values_list("text", "notes").get() == ("Palms", NOTES)


def test_a_draft_shows_a_later_change_to_its_field_and_loses_neither_text(page, nadia, ferns):
    page.goto("/tasks/")
    edit(page, ferns).fill(NOTES)
    actions.edit_task(user=nadia, task_id=ferns.pk, notes="Tap water is fine")
    page.reload()
    expect(page.locator(".draft-note")).to_contain_text("Notes — Tap water is fine")
    press(page, "Save")
    expect(page.get_by_text("This changed while you were editing")).to_be_visible()
    assert Task.objects.get().notes == "Tap water is fine"
    press(page, "Save")
    says(page, "Saved")
    assert Task.objects.get().notes.splitlines() == [NOTES, "Tap water is fine"]


def test_two_tabs_keep_their_own_drafts_of_one_form(page):
    page.goto("/")
    page.get_by_label("Add a task").fill("milk")
    tab = page.context.new_page()
    tab.goto("/")
    tab.get_by_label("Add a task").fill("eggs")
    for each, typed in ((page, "milk"), (tab, "eggs"), (page, "milk")):
        each.reload()
        expect(each.get_by_label("Add a task")).to_have_value(typed)
    press(tab, "Add")
    says(tab, "Added “eggs”")
    expect(tab.get_by_label("Add a task")).to_have_value("")
    page.reload()
    expect(page.get_by_label("Add a task")).to_have_value("milk")


@pytest.mark.parametrize(
    "breakage",
    [
        "Storage.prototype.setItem = () => { throw new DOMException('', 'QuotaExceededError') }",
        "Object.defineProperty(window, 'localStorage', {get() { throw new DOMException('') }})",
    ],
    ids=["full", "blocked"],
)
def test_without_storage_a_draft_lasts_as_long_as_the_page(page, ferns, breakage):
    page.add_init_script(breakage)
    page.goto("/tasks/")
    notes = edit(page, ferns)
    notes.fill(NOTES)
    notes.press("Escape")
    press(page, "Draft kept")
    expect(notes).to_have_value(NOTES)
    press(page, "Save")
    says(page, "Saved “Ferns”")


@pytest.mark.parametrize(
    ("address", "field", "button"),
    [("/", "#capture", "Add"), ("/series/new/", "#id_name", "Save")],
)
def test_a_draft_that_another_tab_saves_leaves_the_first_tab_too(page, address, field, button):
    page.goto(address)
    page.locator(field).fill("Book club")
    tab = page.context.new_page()
    tab.goto(address)
    expect(tab.locator(field)).to_have_value("Book club")
    press(tab, button)
    says(tab, "Book club")
    expect(page.locator(field)).to_have_value("")
    page.reload()
    assert "Book club" not in stored_in(page)


def test_a_form_that_comes_back_by_itself_does_not_take_the_keys(page, ferns):
    page.goto("/tasks/")
    notes = edit(page, ferns)
    notes.fill(NOTES)
    page.reload()
    expect(notes).to_have_value(NOTES)
    page.keyboard.press("n")
    expect(page.get_by_label("Add a task")).to_be_focused()
