import io
from datetime import UTC, datetime
from itertools import islice

import pytest

from mail_app import actions
from mail_app.models import KeptText, Mail
from mail_app.sources import storage
from mail_app.sources.files import FiledMail, read_mails
from mail_app.sources.storage import import_mails
from mail_app.sources.texts import NoText, read_message
from tests.support.mail import again, bill, imported, judged, letter, offer
from tests.support.outside import reference
from tests.support.pages import everything, run_json


def test_importing_again_adds_nothing(nadia):
    assert imported(nadia, bill(), offer(), offer()) == storage.ImportedMails(added=2, unchanged=1)
    before = everything()
    report = imported(nadia, bill().replace(b"\n", b"\r\n"), b"X-Seen-By: relay\n" + offer())
    assert report == storage.ImportedMails(unchanged=2)
    assert everything() == before


def test_two_people_can_each_have_the_same_mail(nadia, tom):
    assert imported(nadia, bill()).added == imported(tom, bill()).added == 1


def test_a_dry_run_counts_the_same_and_stores_nothing(nadia):
    imported(nadia, bill())
    before = everything()
    report = imported(nadia, bill(), offer(), offer(), dry_run=True)
    assert report == storage.ImportedMails(added=1, unchanged=2)
    assert everything() == before


def test_mails_without_message_id_or_subject_are_told_apart_by_their_text(nadia):
    mails = [letter(text=text, Subject=None, Message_ID=None) for text in ("One", "Two")]
    assert imported(nadia, *mails).added == 2


def test_an_odd_message_id_date_or_charset_stops_nothing(nadia):
    mails = [
        b"Message-ID: <[abc]>\n" + letter("One", Message_ID=None),
        b"Message-ID: <open@mail.example\n" + letter("Two", Message_ID=None),
        b"Date: Thu, 23 May 2002 04:05:34 -1900\n" + letter("Odd zone", Date=None),
        letter("Three").replace(b"utf-8", b"unknown-8bit"),
        letter("Four", "a\0b").replace(b"utf-8", b"iso-8859-8-i"),
    ]
    assert [mail.mark != "" for mail in judged(nadia, *mails)] == [True] * 5


def test_a_mail_that_a_library_fails_on_is_kept_and_shown_as_unreadable(nadia, client, monkeypatch):
    monkeypatch.setattr("mail_app.message.read_html", lambda html: [][0])
    broken, _whole = judged(nadia, letter("Broken", "<html>Hi."), letter())
    client.force_login(nadia)
    assert "malformed and unreadable" in client.get(broken.get_absolute_url()).text


def test_a_missing_or_future_date_does_not_lift_a_mail_to_the_top(nadia):
    arrived = datetime(2020, 5, 1, tzinfo=UTC)
    raws = [letter("None", Date=None), letter("Future", Date="Fri, 1 Jan 2100 00:00:00 +0000")]
    import_mails(user=nadia, mails=[FiledMail(raw, 9, "", filed_at=arrived) for raw in raws])
    imported(nadia, letter("No time at all", Date=None), letter("Today"))
    assert [mail.subject for mail in Mail.objects.all()][::3] == ["Today", "No time at all"]
    assert Mail.objects.filter(sent_at=arrived).count() == 2


def test_every_skip_is_listed_and_the_rest_is_stored(nadia, monkeypatch):
    parse = storage.parse
    monkeypatch.setattr(storage, "parse", lambda raw, **known: parse(b"Odd" not in raw and raw))
    files = {"a.eml": letter("Odd"), "b.txt": b"A note.", "c.eml": bill()}
    mails = (mail for name, raw in files.items() for mail in read_mails(io.BytesIO(raw), name))
    report = import_mails(user=nadia, mails=mails)
    assert report.added == 1
    assert [where for where, _why in report.skipped] == ["a.eml", "b.txt"]


def test_an_interrupted_import_resumes(nadia, monkeypatch):
    monkeypatch.setattr(storage, "_MAILS_PER_TRANSACTION", 2)
    raws = [letter(f"Mail {number}") for number in range(5)]

    def three_and_no_more():
        yield from (FiledMail(raw, len(raw), "") for raw in raws[:3])
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        import_mails(user=nadia, mails=three_and_no_more())
    assert imported(nadia, *raws) == storage.ImportedMails(added=3, unchanged=2)
    assert KeptText.objects.count() == 5


def test_the_folder_that_an_import_is_given_can_say_junk(nadia):
    (mail,) = judged(nadia, offer(), folder="Spam")
    assert (mail.folder, mail.is_junk) == ("Spam", True)


def test_the_text_is_kept_whole_until_it_is_wiped(nadia, tom):
    (mail,), (toms,) = judged(nadia, letter(text="Жук. " * 20_000)), judged(tom, bill())
    assert read_message(mail).text.count("Жук.") == 20_000
    actions.wipe_texts(user=nadia)
    with pytest.raises(NoText, match="wiped"):
        read_message(mail)
    assert again(mail).summary == mail.summary
    assert "£118.42" in read_message(toms).text


def test_a_text_beyond_the_limit_is_remarked_on_by_the_import_and_the_page(
    nadia, as_nadia, tmp_path
):
    path = tmp_path / "long.eml"
    path.write_bytes(letter(text="All is well.\n" * 100_000))
    (remark,) = run_json("import", path)["remarks"]
    assert "over 1 MiB" in remark["what"]
    assert "longer than the text below" in as_nadia.get(Mail.objects.get().get_absolute_url()).text


def test_importing_again_completes_a_text_that_was_cut_and_adds_nothing(nadia):
    raw = letter(text="All is well.\n" * 9000)
    imported(nadia, raw)
    whole = KeptText.objects.get().text
    KeptText.objects.update(text=whole[: 64 * 1024])
    assert imported(nadia, raw) == storage.ImportedMails(unchanged=1)
    assert KeptText.objects.get().text == whole


def test_a_mail_that_is_too_large_or_too_deep_is_judged_on_its_headers(nadia, as_nadia):
    deep = b"From: a@b.example\nSubject: Deep\n" + b"Content-Type: message/rfc822\n\n" * 60
    large = FiledMail(bill(), 26 * 1024 * 1024, "")
    import_mails(user=nadia, mails=[large, FiledMail(deep, len(deep), "")])
    run_json("mail", "judge")
    assert ["headers" in mail.why for mail in Mail.objects.all()] == [True, True]
    assert "only its headers" in as_nadia.get(Mail.objects.first().get_absolute_url()).text


def test_real_mail_is_judged_and_can_be_searched(nadia):
    for name in ("ham", "spam"):
        with reference(f"mail/corpus/{name}.mbox.gz").open("rb") as stream:
            first = islice(read_mails(stream, name), 250)
            assert not import_mails(user=nadia, mails=first).skipped
    assert run_json("mail", "judge") == {"judged": 500, "waiting": 0}
    assert all(mail["mark"] and mail["why"] for mail in run_json("mail", "list"))
    assert 0 < len(run_json("mail", "list", "mortgages")) < 100
