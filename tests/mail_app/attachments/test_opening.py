import pytest

from assistant_site.core.files import store
from mail_app import actions
from mail_app.judge.batches import judge_all
from mail_app.models import KeptFile, Mail
from mail_app.sources.fetching import check_account
from tasks_app.models import Membership, Task, TaskList
from tests.support.mail import again, imported, in_days, judged
from tests.support.pages import run, toast, undo_last
from tests.support.pdfs import carrying, drawn, pdf

INVOICE = pdf(f"Invoice 4417\nDue date | {in_days(12)}\nTotal | £240.00")
FILES = {"notes.txt": b"Thank you", "4417.pdf": INVOICE}


def fetched(user, server, raw):
    server.deliver(raw)
    check_account(server.add_to(user))
    judge_all(user)
    return Mail.objects.get()


def opened(client, mail, position):
    return client.get(f"/mail/{mail.pk}/attachments/{position}/")


def test_a_fetched_attachment_opens_from_its_server_and_is_not_stored(nadia, as_nadia, server):
    large = FILES | {"photo.jpg": bytes(400_000)}  # More than the first request of a fetch takes.
    mail = fetched(nadia, server, carrying(dict(reversed(large.items()))))
    page = as_nadia.get(mail.get_absolute_url()).text
    assert f"/mail/{mail.pk}/attachments/1/" in page
    assert "From the PDF" in page
    response = opened(as_nadia, mail, 1)
    assert (response["Content-Type"], response.getvalue()) == ("application/pdf", INVOICE)
    assert mail.due_on == in_days(12)
    assert not KeptFile.objects.exists()


def test_a_page_is_only_ever_a_download_and_only_for_the_owner(nadia, as_nadia, tom, client_of):
    page = b"<html><script>alert(1)</script>"
    [mail] = judged(nadia, carrying({"page.html": page}))
    response = opened(as_nadia, mail, 0)
    assert response.getvalue() == page
    assert response["Content-Disposition"].startswith("attachment")
    assert "sandbox" in response["Content-Security-Policy"]
    assert opened(client_of(tom), mail, 0).status_code == 404
    assert opened(as_nadia, mail, 1).status_code == 404


def test_an_attachment_that_is_gone_says_so_and_confirms_nothing(nadia, as_nadia, pymap):
    mail = fetched(nadia, pymap, carrying(FILES))
    pymap.empty()
    response = as_nadia.get(f"/mail/{mail.pk}/attachments/1/", follow=True)
    assert "no longer on the server" in toast(response)
    as_nadia.post(f"/mail/{mail.pk}/keep/", {"attachment": 1})
    assert (again(mail.task).status, again(mail.task).notes) == ("candidate", "")


def test_the_page_says_why_a_pdf_was_not_read(nadia, as_nadia):
    files = {"a.pdf": pdf("Secret", password="x"), "b.pdf": drawn(b"0 0 9 9 re f"), "c.pdf": b"?"}
    [mail] = judged(nadia, carrying(files))
    page = as_nadia.get(mail.get_absolute_url()).text
    assert page.index("is encrypted") < page.index("is scanned") < page.index("is damaged")


def test_wiping_imported_text_erases_its_files_for_good(nadia):
    imported(nadia, carrying(FILES), dry_run=True)
    assert not KeptFile.objects.exists()
    imported(nadia, carrying(FILES))
    paths = [store.path_of(file.digest) for file in KeptFile.objects.all()]
    actions.wipe_texts(user=nadia)
    imported(nadia, carrying(FILES))
    assert [path.exists() for path in paths] == [False, False]
    assert not KeptFile.objects.exists()


def test_importing_again_brings_the_files_that_an_earlier_release_left_out(nadia):
    imported(nadia, carrying(FILES))
    KeptFile.objects.all().delete()
    imported(nadia, carrying(FILES))
    imported(nadia, carrying(FILES))
    assert list(KeptFile.objects.values_list("name", flat=True)) == list(FILES)


def test_kept_attachments_survive_an_export(nadia, tom, client_of, tmp_path):
    judged(nadia, carrying(FILES))
    run("export", "--user", "nadia", str(tmp_path / "all.zip"))
    actions.wipe_texts(user=nadia)
    run("import", "--user", "tom", str(tmp_path / "all.zip"))
    assert opened(client_of(tom), Mail.objects.get(owner=tom), 1).getvalue() == INVOICE


def test_whoever_shares_the_list_gets_the_bill_that_was_kept(nadia, as_nadia, tom, client_of):
    [mail] = judged(nadia, carrying(FILES, "Bill [pay](https://elsewhere.example)"))
    for _press in range(2):
        as_nadia.post(f"/mail/{mail.pk}/keep/", {"attachment": 1})
    home = TaskList.objects.create(owner=nadia, name="Home")
    Membership.objects.create(task_list=home, member=tom)
    Task.objects.update(task_list=home)
    task = again(mail.task)
    [file] = task.files.all()
    page = client_of(tom).get(task.get_absolute_url()).text
    assert (task.status, task.notes.count("Total £240.00")) == ("open", 1)
    assert "Total £240.00" in page
    assert ">pay</a>" not in page
    assert client_of(tom).get(file.get_absolute_url()).getvalue() == INVOICE


def test_one_undo_takes_back_the_confirmation_the_excerpt_and_the_file(nadia):
    [mail] = judged(nadia, carrying(FILES))
    actions.keep_with_task(user=nadia, mail_id=mail.pk, positions=[1])
    undo_last(nadia)
    task = again(mail.task)
    assert (task.status, task.notes, task.files.count()) == ("candidate", "", 0)


@pytest.mark.parametrize("position", ["x", "-1", "9" * 30])
def test_keeping_an_attachment_that_is_not_there_changes_nothing(nadia, as_nadia, position):
    [mail] = judged(nadia, carrying(FILES))
    assert as_nadia.post(f"/mail/{mail.pk}/keep/", {"attachment": position}).status_code == 404
    assert again(mail.task).status == "candidate"
