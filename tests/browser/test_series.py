from datetime import timedelta

import pytest
from playwright.sync_api import expect

from series_app.models import Occurrence, Series
from tasks_app.models import Task
from tests.support.series import add


def test_a_chore_is_two_keys_and_the_focus_stays_on_its_row(page, nadia):
    add(nadia, name="Bins"), add(nadia, name="Ferns")
    page.goto("/series/")
    page.keyboard.press("j")
    page.keyboard.press("1")
    expect(page.locator(".row:focus")).to_contain_text("Now a task")
    page.keyboard.press("x")
    expect(page.locator(".row:focus")).to_contain_text("Ferns")
    assert Task.objects.get(text="Bins").status == "done"


def test_a_closed_warning_stays_away_through_other_answers_and_is_back_on_reload(page, nadia):
    add(nadia, name="Bins"), add(nadia, name="Ferns")
    page.goto("/series/")
    due = page.locator("#series")
    due.get_by_role("link", name="Close").first.click()
    expect(due).not_to_contain_text("Bins")
    due.locator(".row").press("2")
    expect(due.get_by_role("button", name="Tomorrow")).to_be_focused()
    due.get_by_role("button", name="In a week").click()
    expect(due).to_contain_text("1 closed until your next visit")
    page.reload()
    expect(due).to_contain_text("Bins")
    assert Series.objects.get(name="Ferns").cursor == nadia.today() + timedelta(7)
    assert [row.reason for row in Occurrence.objects.all()] == ["deferred"] * 6


@pytest.mark.parametrize("url", ["/series/new/", "/admin/series_app/series/add/"])
def test_the_form_shows_what_applies_and_says_the_rule_as_it_is_chosen(page, url):
    page.goto(url)
    page.locator("#id_name").fill("Book club")
    expect(page.locator("#id_falls_on")).to_be_hidden()
    page.locator("#id_frequency").select_option("MONTHLY")
    page.locator("#id_falls_on").select_option("weekday")
    page.locator("#id_nth").select_option("-1")
    expect(page.locator("#id_weekdays")).to_be_hidden()
    expect(page.locator("#rule-preview")).to_contain_text("Every month on the last Monday")
    expect(page.locator("#rule-preview time")).to_have_count(5)
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_text("Added the series")).to_be_visible()
    assert Series.objects.get().rule == "FREQ=MONTHLY;BYDAY=-1MO"
