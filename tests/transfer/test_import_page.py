import gzip
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils import timezone

from assistant_site.transfer import forms, jobs
from assistant_site.transfer.formats import archives
from assistant_site.transfer.importing import uploads
from assistant_site.transfer.models import Upload
from mail_app.models import Mail
from memory_app.models import Memory
from series_app.models import Series
from tasks_app.models import Task
from tests.support.mail import bill
from tests.support.pages import HTMX, toast
from tests.support.server import wait_for
from tests.support.transfer import SAMPLES, mbox, write_zip

TODOIST = SAMPLES / "Home [123].csv"


def drop(client, *paths, **fields):
    files = [SimpleUploadedFile(path.name, path.read_bytes()) for path in paths]
    return client.post(reverse("transfer:import"), {"file": files, **fields}, follow=True)


def press(client, action):
    return client.post(reverse(f"transfer:{action}", args=[Upload.objects.first().pk]), follow=True)


@pytest.fixture
def large(monkeypatch):
    monkeypatch.setattr(uploads, "_SMALL_BYTES", 0)


def test_the_preview_shows_guesses_and_doubts_and_stores_nothing_until_confirmed(as_nadia):
    preview = drop(as_nadia, TODOIST).text
    assert "Next date guessed" in preview
    assert "whenever the moon is full" in preview
    assert not Task.objects.exists()
    assert "Undo the tasks and series" in press(as_nadia, "confirm").text
    assert Task.objects.filter(task_list__name="Home").count() == 4
    assert not Upload.objects.get().shelf.exists()
    assert "Already handled" in toast(press(as_nadia, "confirm"))


def test_the_preview_pages_every_row_and_shows_which_are_done(as_nadia, tmp_path):
    lines = [f"Sort box {number}." for number in range(30)] + ["x Sweep the attic"]
    (tmp_path / "todo.txt").write_text("\n".join(lines))
    first = drop(as_nadia, tmp_path / "todo.txt").text
    second = as_nadia.get(Upload.objects.get().get_absolute_url(), {"page": 2}).text
    assert all((line in first) != (line in second) for line in lines[:30])
    assert 'rel="next"' in first
    assert 'closed">Sweep the attic' in second
    assert "<span>Done</span>" in second


def test_an_imported_repeat_asks_as_far_ahead_as_it_was_shown(as_nadia):
    drop(as_nadia, SAMPLES.parent / "transfer_reports" / "repeat-lead-lost-a.todo.txt")
    press(as_nadia, "confirm")
    assert Series.objects.get().lead_days == 31


def test_cancelling_keeps_nothing(as_nadia):
    drop(as_nadia, TODOIST)
    shelf = Upload.objects.get().shelf
    press(as_nadia, "cancel")
    assert (shelf.exists(), Upload.objects.count(), Task.objects.count()) == (False, 0, 0)


def test_an_upload_is_its_owners_alone(as_nadia, as_tom):
    drop(as_nadia, TODOIST)
    assert as_tom.get(Upload.objects.get().get_absolute_url()).status_code == 404
    assert [press(as_tom, action).status_code for action in ("confirm", "cancel")] == [404, 404]
    assert TODOIST.name not in as_tom.get(reverse("transfer:import")).text


def test_the_page_says_that_the_text_of_mail_is_kept(as_nadia, tmp_path):
    (tmp_path / "bill.eml").write_bytes(bill())
    assert "its text is kept" in as_nadia.get(reverse("transfer:import")).text
    assert "its text is kept" in drop(as_nadia, tmp_path / "bill.eml", mail_folder="Junk").text
    press(as_nadia, "confirm")
    assert Mail.objects.get().is_junk


def test_a_note_uploaded_again_updates_itself_and_stays_text(as_nadia, tmp_path):
    for text in ("Serviced in May", "Serviced <script>in June</script>"):
        (tmp_path / "boiler.md").write_text(text)
        assert "<script>in" not in drop(as_nadia, tmp_path / "boiler.md").text
        press(as_nadia, "confirm")
    assert Memory.objects.get(replaced_by=None).text == text


def test_a_file_can_be_read_as_a_chosen_format(as_nadia, tmp_path):
    (tmp_path / "list.txt").write_text("Sweep\nDust\n")
    drop(as_nadia, tmp_path / "list.txt", format_name="todo.txt")
    press(as_nadia, "confirm")
    assert Task.objects.count() == 2


def test_an_unreadable_file_is_answered_with_the_cause(as_nadia, tmp_path):
    (tmp_path / "a.csv").write_text("colour,size\nred,2")
    assert "No column is named like" in drop(as_nadia, tmp_path / "a.csv").text


def test_too_much_is_refused_at_once(as_nadia, monkeypatch, tmp_path):
    monkeypatch.setattr(forms, "MOST_UPLOAD_BYTES", 500)
    monkeypatch.setattr(archives, "MOST_BYTES", 5_000)
    assert "more than 200 MB" in drop(as_nadia, TODOIST).text
    assert (
        "more than 1 GB" in drop(as_nadia, write_zip(tmp_path / "a.zip", {"a": "a" * 9_000})).text
    )
    assert not Upload.objects.exists()


def test_a_gzip_whose_last_member_is_small_is_still_left_to_the_worker(as_nadia, tmp_path):
    (path := tmp_path / "mail.gz").write_bytes(
        gzip.compress(mbox(*[bill()] * 1_000)) + gzip.compress(mbox(bill()))
    )
    assert "<progress" in drop(as_nadia, path).text


def test_a_large_import_is_left_to_the_worker_and_the_page_follows_it(as_nadia, large):
    assert "<progress" in drop(as_nadia, TODOIST).text
    url, poll = Upload.objects.get().get_absolute_url(), HTMX | {"HX-Target": "progress"}
    assert as_nadia.get(url, headers=poll).text.startswith('<div id="progress"')
    jobs.run_import()
    assert as_nadia.get(url, headers=poll)["HX-Retarget"] == "#main"
    press(as_nadia, "confirm")
    assert jobs.import_is_due()
    assert not Task.objects.exists()
    jobs.run_import()
    assert (Task.objects.count(), jobs.import_is_due()) == (4, False)


@pytest.mark.parametrize(("deaths", "state"), [(1, "done"), (5, "failed")])
def test_the_import_of_a_dead_worker_is_taken_up_again_but_not_for_ever(
    as_nadia, large, monkeypatch, time_machine, deaths, state
):
    def die(upload):
        raise SystemExit

    drop(as_nadia, TODOIST)
    jobs.run_import()
    press(as_nadia, "confirm")
    with monkeypatch.context() as patch:
        patch.setattr(uploads, "_carry_out", die)
        for _ in range(deaths):
            with pytest.raises(SystemExit):
                jobs.run_import()
            assert not jobs.import_is_due()
            time_machine.move_to(timezone.now() + timedelta(minutes=1))
    jobs.run_import()
    assert Upload.objects.get().state == state


def test_an_upload_that_is_never_confirmed_is_cleared_away(as_nadia, time_machine):
    drop(as_nadia, TODOIST)
    shelf = Upload.objects.get().shelf
    time_machine.move_to(timezone.now() + timedelta(days=3))
    assert jobs.import_is_due()
    jobs.run_import()
    assert (shelf.exists(), Upload.objects.count()) == (False, 0)


def test_a_running_server_hands_a_large_upload_to_its_worker(server):
    nadia = server.logged_in()
    lines = "".join(f"(B) Sort the box marked {number} +attic\n" for number in range(3_000))
    url = nadia.submit("/import/", files={"file": ("todo.txt", lines.encode())}).headers["Location"]
    wait_for(lambda: "Import these" in nadia.get(url).text, "the preview")
    nadia.submit(f"{url}confirm/")
    wait_for(lambda: "Undo the tasks" in nadia.get(url).text, "the import")
    assert "Sort the box marked" in nadia.get("/").text
