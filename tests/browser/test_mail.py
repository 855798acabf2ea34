from playwright.sync_api import expect

from mail_app import jobs
from mail_app.models import Account
from tasks_app.models import Task
from tests.support import mail_servers
from tests.support.mail import bill, in_days, judged, offer


def test_an_account_is_tested_saved_and_checked_without_typing_anything_twice(page):
    with mail_servers.pymap() as server:
        server.deliver(bill(), folder="Bills")
        page.goto("/mail/")
        page.get_by_role("link", name="Add an account").click()
        page.get_by_label("User name").fill("anna")
        page.get_by_label("Password").fill(mail_servers.PASSWORD)
        page.get_by_text("Server and name").click()
        page.get_by_label("IMAP server").fill("127.0.0.1")
        page.get_by_label("Port").fill(str(server.port))
        page.get_by_role("button", name="Test connection").click()
        expect(page.locator("#connection")).to_contain_text("no password was sent")
        page.get_by_label("Encryption").select_option("none")
        page.get_by_role("button", name="Test connection").click()
        page.get_by_label("Bills").check()
        assert not Account.objects.exists()
        page.get_by_role("button", name="Save").click()
        expect(page.locator("#accounts")).to_contain_text("Checking…")
        jobs.fetch()
        jobs.judge()
        expect(page.locator("#accounts")).to_contain_text("Checked")
        page.get_by_role("link", name="All mail").click()
        page.get_by_role("link", name="Your water bill").click()
        expect(page.locator(".plain-text")).to_contain_text("£118.42")


def test_a_mail_is_corrected_in_place_and_its_candidate_confirmed(page, nadia):
    mail, _other = judged(nadia, offer(), offer("Summer sale"))
    page.goto("/mail/")
    row = page.locator(f"#mail-{mail.pk}")
    row.press("e")
    expect(row.get_by_role("button", name="Matters")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator(".notice")).to_contain_text("1 other mail from news@greenfingers.example")
    row.locator("summary").click()
    row.get_by_role("link", name="Group or date").click()
    row.get_by_label("Due date").fill(str(in_days(3)))
    row.get_by_role("button", name="Save").click()
    row.get_by_role("button", name="Confirm").click()
    expect(row).to_contain_text("Handled")
    assert (Task.objects.get().status, Task.objects.get().due_on) == ("open", in_days(3))


def test_a_join_is_split_and_a_scams_task_dropped_from_today(page, nadia):
    _first, reminder = judged(nadia, bill("Invoice 88213"), bill("Reminder: invoice 88213"))
    page.goto(reminder.get_absolute_url())
    expect(page.locator("#joined")).to_contain_text("Joined by bill number")
    page.get_by_role("button", name="Split this mail off").click()
    expect(page.locator("#joined")).not_to_contain_text("Joined by")
    page.get_by_role("button", name="Confirm").click()
    expect(page.locator("#toast")).to_contain_text("Confirmed")
    page.get_by_text("Wrong mark?").click()
    page.get_by_role("button", name="Scam warning").click()
    expect(page.locator("#toast")).to_contain_text("Its task is unchanged")
    page.goto("/")
    page.get_by_role("button", name="Drop the task").click()
    expect(page.locator("#toast")).to_contain_text("Dropped")
    assert sorted(Task.objects.values_list("status", flat=True)) == ["candidate", "dropped"]
