"""Whole mornings, across every domain."""

import re
from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone
from playwright.sync_api import expect

from mail_app.models import Lesson
from memory_app.actions import add_memory
from series_app.actions import add_series
from series_app.models import Series
from tasks_app.actions import add_task
from tasks_app.models import Task
from tests.support.browsing import press, says
from tests.support.crawl import demo_household
from tests.support.mail import bill, in_days, judged, offer
from tests.support.server import PASSWORD, wait_for


def test_a_newcomer_signs_up_and_uses_every_section(empty_site, new_page, tmp_path):
    site = empty_site.start()
    page = new_page(base_url=site.url, timezone_id="Asia/Tokyo")
    page.goto(wait_for(lambda: re.search(r"http://\S+/setup/\S+", site.log), "the link")[0])
    expect(page.get_by_label("Time zone")).to_have_value("Asia/Tokyo")
    page.get_by_label("Username").fill("ida")
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password confirmation").fill(PASSWORD)
    page.keyboard.press("Enter")
    expect(page.get_by_text("No tasks yet.")).to_be_visible()

    page.goto("/admin/series_app/series/add/")
    page.get_by_label("Name").fill("Water the ferns")
    page.locator("[name=_save]").click()
    page.goto("/")
    series = page.locator("#series")
    series.get_by_role("link", name="Close").click()
    expect(series).not_to_contain_text("Water the ferns")
    page.reload()
    series.get_by_text("Defer").click()
    series.get_by_role("button", name="Tomorrow").click()
    expect(series).to_contain_text("Nothing due.")
    press(page, "Undo")
    press(series, "Ignore")
    expect(series).to_contain_text("Nothing due.")
    press(page, "Undo")
    press(series, "Generate")
    expect(series).to_contain_text("Now a task")
    press(series, "Done: Water the ferns")
    says(page, "Completed “Water the ferns”")
    press(page, "Undo")
    expect(page.locator("#tasks")).to_contain_text("Water the ferns")

    page.get_by_label("Add a task").fill("remember: the boiler engineer is Sam")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Add a task")).to_have_value("")
    page.get_by_label("Search memory").fill("boil")
    expect(page.locator("#memory mark")).to_have_text("boiler")

    (mail := tmp_path / "bill.eml").write_bytes(bill())
    site.run("import", mail)
    wait_for(lambda: site.json("mail", "list")[0]["mark"], "the worker to judge")
    page.goto("/mail/")
    for mark in ("Neither", "Matters"):
        page.locator(".reason > summary").click()
        press(page, mark)
        expect(page.locator(".reason > summary")).to_contain_text(mark)
    page.goto("/")
    press(page.locator("#mail"), "Confirm")
    expect(page.locator("#tasks")).to_contain_text("Brightwater")
    assert [(task["status"], task["due"]) for task in site.json("tasks", "list")][1:] == [
        ("open", in_days(10).isoformat())
    ]


def test_a_mornings_work_by_keyboard_alone(page, nadia):
    late = add_task(user=nadia, text="Pay the tax", due_on=nadia.today() - timedelta(1)).subject
    for name in ("Bins", "Ferns", "Filter", "Meter"):
        add_series(user=nadia, name=name, rule="FREQ=WEEKLY")
    add_memory(user=nadia, text="The boiler engineer is Sam")
    judged(nadia, bill())
    focused, keys = page.locator(":focus"), page.keyboard

    def move_to(words):
        keys.type("k" * 12)
        for _row in range(12):
            if words in focused.inner_text():
                return
            keys.press("j")
        pytest.fail(f"no row says {words}")

    page.goto("/")
    keys.type("?")
    expect(page.get_by_role("dialog")).to_be_visible()
    keys.press("Escape")
    keys.type("nring the bank tomorrow\n")
    says(page, "Added “ring the bank”")
    expect(focused).to_have_id("capture")
    keys.press("Escape")
    keys.type("jx")
    says(page, "Completed “Pay the tax”")
    expect(focused).to_contain_text("ring the bank")
    keys.type("u")
    expect(focused).to_have_id(f"task-{late.pk}")
    keys.type("e")
    expect(page.get_by_label("Text")).to_be_focused()
    keys.press("End")
    keys.type(" now\n")
    expect(focused).to_contain_text("Pay the tax now")

    move_to("Bins")
    keys.type("2\n")
    expect(focused).to_contain_text("Ferns")
    keys.type("3")
    expect(focused).to_contain_text("Filter")
    keys.type("4")
    expect(focused).to_contain_text("Meter")
    keys.type("1")
    expect(focused).to_contain_text("Now a task")
    keys.type("x")
    says(page, "Completed “Meter”")
    move_to("Brightwater")
    keys.type("x")
    says(page, "Confirmed")
    keys.type("/boiler")
    expect(page.locator("#memory mark")).to_be_visible()
    keys.press("Escape")
    keys.type("k\n")
    page.wait_for_url(re.compile(r"/memory/\d+/"))
    assert Series.objects.exclude(cursor=None).count() == 3
    assert Task.objects.filter(status="open").count() == 3


def test_keys_can_be_switched_off(page, nadia):
    add_task(user=nadia, text="Ferns")
    page.goto("/settings/")
    page.get_by_label("Keyboard shortcuts").uncheck()
    press(page, "Save")
    expect(page.locator(".toast.success")).to_be_visible()
    page.goto("/")
    page.keyboard.type("jx")
    assert page.evaluate("document.activeElement.tagName") == "BODY"


def test_one_click_turns_a_reading_back_into_text_and_other_actions_keep_it(page, nadia):
    add_task(user=nadia, text="Ferns")
    page.goto("/")
    page.get_by_label("Add a task").fill("play ruby tuesday !!")
    press(page, "Done: Ferns")
    says(page, "Completed")
    page.locator(".chip", has_text="Tue").click()
    expect(page.get_by_text("“tuesday” stays text")).to_be_visible()
    press(page, "Add")
    says(page, "Added “play ruby tuesday”")
    assert Task.objects.values_list("due_on", "weight").get(status="open") == (None, 2)


def test_every_section_works_without_javascript(page_of, nadia):
    add_series(user=nadia, name="Bins", rule="FREQ=WEEKLY")
    judged(nadia, offer())
    page = page_of(nadia, java_script_enabled=False)
    page.goto("/")
    page.get_by_label("Add a task").fill("Ferns")
    press(page, "Add")
    press(page, "Done: Ferns")
    press(page, "Undo")
    press(page, "Generate")
    page.locator("#tasks").get_by_role("link", name="Edit").first.click()
    page.get_by_label("Text").fill("Bins out")
    press(page, "Save")
    expect(page.locator("#tasks")).to_contain_text("Bins out")
    page.goto("/mail/")
    page.locator(".reason > summary").click()
    page.get_by_role("link", name="Why?").click()
    page.get_by_text("Wrong mark?").click()
    press(page, "Matters")
    says(page, "Undo")
    assert (Task.objects.filter(status="open").count(), Lesson.objects.count()) == (2, 1)


def test_a_today_left_open_overnight_shows_the_new_day(page, nadia):
    add_task(user=nadia, text="Ferns", due_on=nadia.today())
    page.clock.install()
    page.goto("/")
    expect(page.locator("#tasks")).to_contain_text("Due today")
    tomorrow = timezone.localtime(timezone=nadia.zone).replace(hour=23, minute=59) + timedelta(
        hours=9
    )
    with time_machine.travel(tomorrow):
        page.clock.set_system_time(tomorrow)
        page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
        expect(page.locator("#tasks")).to_contain_text("1 day late")


@time_machine.travel("2026-12-29 21:00Z")  # The demo's words, and so its height, go by the day.
def test_the_demos_today_fits_a_laptop_and_begins_each_section_in_a_phones_first_screen(page_of):
    page = page_of(demo_household())
    page.goto("/")
    for section in page.locator("main section").all():
        assert section.evaluate("each => each.getBoundingClientRect().bottom") <= 800
    page.set_viewport_size({"width": 390, "height": 844})
    bar = page.get_by_role("navigation", name="Sections").bounding_box()["y"]
    for section in ("#tasks", "#series", "#mail"):
        title = page.locator(f"{section} .row-title").first.bounding_box()
        assert title["y"] + title["height"] / 2 < bar, section
    page.get_by_role("navigation", name="Lists").get_by_role("link", name="Shopping").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Shopping")
