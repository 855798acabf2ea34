import pytest
from playwright.sync_api import expect

from tasks_app import actions
from tasks_app.models import Task
from tests.support.network import Link


def test_a_task_is_edited_in_place_and_a_mistake_keeps_what_was_typed(page, nadia):
    task = actions.add_task(user=nadia, text="Ferns").subject
    page.goto("/tasks/")
    page.get_by_role("link", name="Edit").click()
    expect(page.get_by_label("Text")).to_be_focused()
    page.get_by_label("Text").fill("Water the ferns")
    page.get_by_label("Time").fill("10:00")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("A time needs a date.")).to_be_visible()
    expect(page.get_by_label("Time")).to_be_focused()
    expect(page.get_by_label("Text")).to_have_value("Water the ferns")
    page.get_by_label("Due date").fill("2031-03-04")
    page.get_by_role("button", name="Save").click()
    expect(page.locator(f"#task-{task.pk}")).to_contain_text("4 March 2031")
    expect(page.locator(f"#task-{task.pk}")).to_be_focused()
    assert page.url.endswith("/tasks/")


def test_focus_goes_to_the_next_row_and_comes_back_with_undo(page, nadia):
    first, second = (actions.add_task(user=nadia, text=text).subject for text in ("One", "Two"))
    page.goto("/")
    page.keyboard.type("jx")
    expect(page.locator(f"#task-{second.pk}")).to_be_focused()
    expect(page.get_by_role("status")).to_contain_text("Completed “One”")
    page.keyboard.press("u")
    expect(page.locator(f"#task-{first.pk}")).to_be_focused()
    assert Task.objects.filter(status="open").count() == 2


def test_being_logged_out_leads_to_a_whole_login_page(page, nadia):
    actions.add_task(user=nadia, text="Ferns")
    page.goto("/tasks/")
    page.context.clear_cookies(name="forenoon_session")
    page.get_by_role("button", name="Done: Ferns").click()
    page.wait_for_url("**/login/?next=/tasks/")
    assert Task.objects.get().status == "open"


def test_an_open_form_keeps_what_was_typed_while_another_row_is_acted_on(page, nadia):
    ferns, _ = (actions.add_task(user=nadia, text=text).subject for text in ("Ferns", "Bins"))
    page.goto("/")
    page.locator(f"#task-{ferns.pk}").get_by_role("link", name="Edit").click()
    page.get_by_label("Notes").fill("Rain water only")
    page.get_by_role("button", name="Done: Bins").click()
    expect(page.get_by_role("status")).to_contain_text("Completed “Bins”")
    expect(page.get_by_label("Notes")).to_have_value("Rain water only")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("status")).to_contain_text("Saved “Ferns”")
    expect(page.get_by_label("Notes")).to_have_count(0)
    assert Task.objects.get(pk=ferns.pk).notes == "Rain water only"


def test_a_key_completes_only_the_row_it_is_pressed_on_and_only_once(page, nadia):
    parent = actions.add_task(user=nadia, text="Move house").subject
    first, second = (actions.add_task(user=nadia, text=t, parent=parent).subject for t in "AB")
    page.goto(parent.get_absolute_url())
    page.locator(f"#task-{second.pk}").focus()
    page.keyboard.down("x")
    expect(page.get_by_role("status")).to_contain_text("Completed “B”")
    page.locator(f"#task-{first.pk}").focus()
    page.keyboard.down("x")  # Still held.
    page.keyboard.up("x")
    page.locator(f"#task-{second.pk}").focus()
    page.keyboard.type("xu")
    expect(page.get_by_role("status")).to_contain_text("Undone: Completed “B”")
    assert Task.objects.filter(status="open").count() == 3


@pytest.mark.parametrize("form", ["/tasks/{}/edit/", "/admin/tasks_app/task/{}/change/"])
def test_an_impossible_date_is_pointed_out_and_erases_nothing(page, nadia, form):
    task = actions.add_task(user=nadia, text="Rent", due_on=nadia.today()).subject
    page.goto(form.format(task.pk))
    page.get_by_label("Due date").press_sequentially("02302031")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_label("Due date")).to_be_focused()
    assert Task.objects.get().due_on == nadia.today()


def test_a_text_that_is_too_long_is_refused_rather_than_cut(page, nadia):
    task = actions.add_task(user=nadia, text="Rent").subject
    page.goto(f"/tasks/{task.pk}/edit/")
    page.get_by_label("Text").fill("x" * 1001)
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("at most 1000 characters")).to_be_visible()
    expect(page.get_by_label("Text")).to_have_value("x" * 1001)


def test_a_quick_day_saves_what_else_was_typed_and_enter_picks_no_day(page, nadia):
    actions.add_task(user=nadia, text="Ferns")
    page.goto("/tasks/")
    page.get_by_role("link", name="Edit").click()
    page.get_by_label("Text").fill("Water the ferns")
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_contain_text("Saved “Water the ferns”")
    assert Task.objects.get().due_on is None
    page.get_by_role("link", name="Edit").click()
    page.get_by_role("button", name="Tomorrow").click()
    expect(page.get_by_role("status")).to_contain_text("Moved “Water the ferns” to")
    page.get_by_role("link", name="Edit").click()
    page.get_by_label("Notes").fill("Rain water only")
    page.get_by_role("button", name="Today").click()
    expect(page.get_by_label("Notes")).to_have_count(0)
    assert Task.objects.values_list("notes", "due_on").get() == ("Rain water only", nadia.today())


def test_presses_made_while_an_answer_is_awaited_each_count_once(page, nadia):
    for text in "ABCD":
        actions.add_task(user=nadia, text=text)
    page.clock.set_fixed_time(0)  # After some seconds the link would count as down.
    page.goto("/")
    link = Link(page, "**/done/")
    for text in "AABCB":
        page.get_by_role("button", name=f"Done: {text}").click()
    link.mend()
    expect(page.get_by_role("status")).to_contain_text("Completed “C”")
    assert Task.objects.get(status="open").text == "D"


def test_a_double_click_leaves_alone_the_row_that_moves_up(page, nadia):
    for text in "ABC":
        actions.add_task(user=nadia, text=text)
    page.goto("/")
    page.get_by_role("button", name="Done: A").click()
    expect(page.get_by_role("status")).to_contain_text("Completed “A”")
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    page.get_by_role("button", name="Done: C").click()
    expect(page.get_by_role("status")).to_contain_text("Completed “C”")
    assert Task.objects.filter(status="open", text="B").exists()


def test_the_next_line_can_be_typed_while_the_last_is_being_added(page, nadia):
    page.goto("/")
    link = Link(page, "**/add/")
    page.keyboard.type("nmilk\neg")
    link.mend()
    expect(page.get_by_role("status")).to_contain_text("Added “milk”")
    page.keyboard.type("gs")
    expect(page.get_by_label("Add a task")).to_have_value("eggs")


def test_enter_in_the_date_for_several_tasks_moves_them_and_finishes_none(page, nadia):
    actions.add_task(user=nadia, text="Ferns")
    page.goto("/tasks/?select=1")
    page.get_by_label("Ferns").check()
    page.locator("#selected").get_by_text("Reschedule").click()
    page.get_by_label("Date", exact=True).fill("2031-03-04")
    page.get_by_label("Date", exact=True).press("Enter")
    expect(page.get_by_role("status")).to_contain_text("Moved “Ferns” to 4 March")
    assert Task.objects.get().status == "open"
