from playwright.sync_api import expect

from assistant_site.transfer import jobs
from assistant_site.transfer.importing import uploads
from tasks_app.models import Task
from tests.support.transfer import SAMPLES


def test_a_file_is_dropped_followed_confirmed_and_undone(page, monkeypatch):
    monkeypatch.setattr(uploads, "_SMALL_BYTES", 0)
    page.goto("/import/")
    page.get_by_label("Drop files here").set_input_files(SAMPLES / "Home [123].csv")
    page.get_by_role("button", name="See what is in it").click()
    expect(page.get_by_role("progressbar", name="Being read")).to_be_visible()
    jobs.run_import()

    expect(page.get_by_text("Next date guessed")).to_have_count(2)
    page.get_by_role("button", name="Import these").click()
    expect(page.get_by_role("progressbar", name="Being imported")).to_be_visible()
    jobs.run_import()
    assert Task.objects.count() == 4

    page.get_by_role("button", name="Undo the tasks and series").click()
    expect(page.get_by_role("heading", name="taken out again")).to_be_visible()
    assert not Task.objects.exists()
