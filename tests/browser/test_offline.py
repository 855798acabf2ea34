"""Without a signal, ticks and lines wait in the outbox, and the pages last opened still load."""

from datetime import timedelta

import pytest
from playwright.sync_api import expect

from assistant_site.core.models import HistoryEntry
from tasks_app import actions
from tasks_app.models import Task
from tests.support.browsing import log_in, press, says, stored_in
from tests.support.network import Link, no_signal

ITEMS = ["Milk", "Eggs", "Bread", "Tea"]


@pytest.fixture
def shopping(transactional_db, nadia, tom):
    """The address of a shared list of the ITEMS."""
    shared = actions.add_list(user=nadia, name="Shopping", members=[tom]).subject
    for text in ITEMS:
        actions.add_task(user=nadia, text=text, task_list=shared)
    return shared.get_absolute_url()


def left():
    return list(Task.objects.filter(status="open").order_by("pk").values_list("text", flat=True))


def add(page, line):
    page.get_by_label("Add to Shopping").fill(line)
    page.keyboard.press("Enter")


def heads(page, words):
    expect(page.locator(".offline")).to_contain_text(words)


def await_copy(page, words):
    """Wait until the copy that is kept of the page holds these words."""
    holds = "async (words) => (await (await caches.match(location.href))?.text())?.includes(words)"
    for _turn in range(400):
        if page.evaluate(holds, words):
            return
        page.wait_for_timeout(50)
    raise AssertionError(f"no copy with {words} was kept")


def test_a_shop_with_no_signal(page_of, nadia, shopping):
    page = page_of(nadia, service_workers="allow")
    page.goto("/")
    await_copy(page, "Shopping")
    page.goto(shopping)
    add(page, "Salt")
    await_copy(page, "Done: Salt")

    entries = HistoryEntry.objects.count()
    with no_signal(page):
        for text in ITEMS[:3]:
            press(page, f"Done: {text}")
        add(page, "Jam")
        heads(page, "Offline · 4 changes will be sent")
        page.goto("/settings/")
        page.get_by_role("link", name="Today").click()
        heads(page, "Offline · 4 changes will be sent · as of")
        page.goto(shopping)
        page.reload()
        expect(page.locator(".ticked .row-title")).to_have_count(3)
        expect(page.locator(".unsent")).to_contain_text("Jam")
        expect(page.get_by_role("link", name="Salt")).to_be_visible()

    says(page, "Added “Jam”")
    expect(page.locator(".offline, .unsent")).to_have_count(0)
    assert left() == ["Tea", "Salt", "Jam"]
    assert HistoryEntry.objects.count() == entries + 4

    actions.add_task(user=nadia, text="Rice", task_list=Task.objects.first().task_list)
    assert "Rice" in page.reload().text()
    page.goto("/settings/")
    press(page, "Log out")
    page.wait_for_url("**/login/")
    with no_signal(page):
        page.goto(shopping)
        expect(page.get_by_text("This page needs a connection.")).to_be_visible()


def test_a_tick_and_a_line_whose_answers_were_lost_can_be_taken_back(page, shopping):
    page.goto(shopping)
    link = Link(page, "**/done/")
    press(page, "Done: Milk")
    link.lose_answer()
    heads(page, "1 change will be sent")
    press(page, "Done: Milk")
    expect(page.locator(".ticked")).to_have_count(0)
    link.mend()
    says(page, "Undone: Completed “Milk”")

    link = Link(page, "**/add/")
    add(page, "Jam")
    link.lose_answer()
    press(page, "Change")
    page.get_by_label("Add to Shopping").press("End")
    page.keyboard.type(" and honey\n")
    link.mend()
    says(page, "Added “Jam and honey”")
    assert left() == [*ITEMS, "Jam and honey"]


def test_a_line_outlasts_every_way_in_which_a_link_fails_and_is_added_once(page, shopping):
    page.clock.install()
    page.goto(shopping)
    link = Link(page, "**/add/")
    add(page, "Jam")
    link.await_request()
    page.clock.run_for(6000)
    heads(page, "Offline · 1 change will be sent")  # The link hangs.
    link.answer(status=502)
    for fail in (lambda: link.answer(body="<h1>Free Wi-Fi</h1>"), link.lose_answer):
        page.clock.run_for(3000)
        fail()
    link.mend()
    page.reload()
    says(page, "Added “Jam”")
    assert left() == [*ITEMS, "Jam"]
    assert "Jam" not in stored_in(page)


def test_lines_that_an_earlier_release_left_in_a_draft_are_sent_once(page, shopping):
    page.goto("/")
    slot = f"forenoon:{page.locator('#browser').get_attribute('data-owner')}:old:/add/"
    lines = [
        {"path": "/add/", "content": [["text", text]], "entered": {"text": [text]}, "once": text}
        for text in ("Jam", "Oil")
    ]
    draft = {"key": "/add/", "slot": slot, "fields": {}, "base": {}, "lines": lines}
    keep = "(draft) => localStorage[draft.slot] = JSON.stringify({...draft, storedAt: Date.now()})"
    page.evaluate(keep, draft)
    page.reload()
    says(page, "Added “Oil”")
    assert left() == [*ITEMS, "Jam", "Oil"]
    assert "Jam" not in stored_in(page)


def test_two_tabs_send_yesterdays_changes_once_and_say_what_was_overtaken(
    page, nadia, tom, shopping
):
    page.clock.install()
    tab = page.context.new_page()
    for each in (page, tab):
        each.goto(shopping)
    page.context.set_offline(True)
    for text in ("Milk", "Eggs", "Tea", "Tea"):
        press(page, f"Done: {text}")
    add(tab, "Cake tomorrow")
    heads(page, "3 changes will be sent")
    actions.finish_task(user=tom, task_id=Task.objects.get(text="Milk").pk)
    actions.delete_tasks(user=nadia, task_ids=[Task.objects.get(text="Eggs").pk])
    page.clock.fast_forward(timedelta(days=2) // timedelta(milliseconds=1))
    page.context.set_offline(False)
    for each in (page, tab):
        expect(each.get_by_role("link", name="Cake")).to_be_visible()
        expect(each.locator(".unsent li")).to_contain_text(["Already done by", "not here"])
    assert left() == ["Bread", "Tea", "Cake"]
    assert Task.objects.get(text="Cake").due_on == nadia.today() - timedelta(days=1)
    page.get_by_role("listitem").get_by_role("button", name="Dismiss").first.click()
    expect(tab.locator(".unsent li")).to_contain_text(["Done: Eggs"])


@pytest.mark.parametrize(
    ("item", "answer"), [("Milk", "Already done by tom"), ("Tea", "Completed")]
)
def test_an_answer_goes_to_the_tab_that_asked(page, tom, shopping, item, answer):
    page.goto(shopping)
    link = Link(page, "**/done/")
    press(page, f"Done: {item}")
    actions.finish_task(user=tom, task_id=Task.objects.get(text="Milk").pk)
    with link.slow_answer():
        assert answer not in page.context.request.get("/").text()  # As another tab does.
    expect(page.get_by_text(answer).first).to_be_visible()


def test_the_tab_that_made_a_change_sends_it_and_shows_what_became_of_it(page, tom, shopping):
    page.goto(shopping)
    press(page, "Done: Bread")
    says(page, "Completed “Bread”")
    page.route("**/done/", lambda route: route.abort())
    for text in ("Milk", "Tea"):
        press(page, f"Done: {text}")
    heads(page, "2 changes will be sent")
    expect(page.get_by_role("button", name="Undo")).to_have_count(0)
    actions.finish_task(user=tom, task_id=Task.objects.get(text="Milk").pk)

    tab = page.context.new_page()  # It has a connection, and would send them as it loads.
    tab.goto("/history/")
    page.unroute("**/done/")
    says(page, "Completed “Tea”")
    expect(page.locator(".unsent")).to_contain_text("Already done by tom")
    expect(tab.locator(".toast, .unsent")).to_have_count(0)
    tab.goto("/")
    expect(tab.locator(".unsent")).to_contain_text("Already done by tom")


@pytest.mark.parametrize("is_the_same", [True, False])
def test_after_a_new_login_only_the_same_member_sends_what_waits(
    page, nadia, tom, shopping, is_the_same
):
    page.goto(shopping)
    page.context.route("**/add/", lambda route: route.abort())
    add(page, "Kite")
    heads(page, "1 change will be sent")
    page.goto("/settings/tokens/")  # A page that does not read itself again.
    page.context.clear_cookies(name="forenoon_session")
    tab = page.context.new_page()
    tab.goto("/settings/")
    with tab.expect_event("load"):
        log_in(tab, nadia if is_the_same else tom)
    if is_the_same:
        tab.once("dialog", lambda question: question.dismiss())
        press(tab, "Log out")
    tab.close()
    with page.expect_event("load"):
        page.context.unroute("**/add/")
    if is_the_same:
        says(page, "Added “Kite”")
    page.goto(shopping)
    expect(page.get_by_text("Kite")).to_have_count(int(is_the_same))
    assert ("Kite" in left()) == is_the_same
