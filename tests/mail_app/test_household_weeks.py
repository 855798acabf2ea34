"""What a household meets once several mails concern one matter, or an import is run again."""

import json
from datetime import date, time

import lxml.html
import pytest

from mail_app import actions, search
from mail_app.attachments.invoices import read_invoice
from mail_app.attachments.layout import Sheet
from mail_app.conversations.titles import without_day
from mail_app.judge.batches import judge_all
from mail_app.models import Charge, KeptText, Mail
from mail_app.queries import mails_needing
from mail_app.schemas import MailOut
from tasks_app.actions import confirm_task, edit_task
from tasks_app.models import Task
from tests.support.bills import billed, offers, receipt, sent, take, written
from tests.support.mail import again, imported, in_days, judged, letter
from tests.support.pages import run
from tests.support.pdfs import carrying, pdf

SCHOOL = "Heron Hill Primary <office@heronhill.example>"


def rows(client):
    """Return what each row of Today's mail shows before anything is opened."""
    section = lxml.html.fromstring(client.get("/").text).get_element_by_id("mail")
    for hidden in section.find_class("why"):
        hidden.drop_tree()
    return [" ".join(row.text_content().split()) for row in section.xpath(".//li[@id]")]


@pytest.fixture
def trip(nadia):
    text = (
        f"Dear parents,\n\nPlease return the consent form by {written(4)}. The coach leaves early."
        f"\n\nPlease pay £16.50 for the trip by {written(12)}."
    )
    (mail,) = judged(nadia, sent("Trip", text, sender=SCHOOL, ago=3))
    confirm_task(user=nadia, task_id=mail.task_id)
    return mail


def extension(old, new, ago):
    text = f"The deadline for the trip payment has moved from {written(old)} to {written(new)}."
    return sent("Re: Trip", text, sender=SCHOOL, ago=ago)


def days_of_tasks():
    return list(Task.objects.order_by("pk").values_list("status", "due_on"))


def test_news_of_a_second_request_moves_that_one_and_leaves_the_first(nadia, as_nadia, trip):
    (news,) = judged(nadia, extension(12, 16, ago=2))
    assert days_of_tasks() == [("open", in_days(4)), ("candidate", in_days(16))]
    assert "£16.50" in news.task.text
    assert offers(nadia) == []

    as_nadia.post(f"/mail/{news.pk}/judge/")
    judge_all(nadia)
    judged(nadia, extension(16, 19, ago=1))
    assert days_of_tasks() == [("open", in_days(4)), ("candidate", in_days(19))]


def test_a_second_request_that_was_added_is_only_offered_the_move(nadia, as_nadia, trip):
    take(as_nadia, *offers(nadia))
    judged(nadia, extension(12, 16, ago=2))
    assert days_of_tasks() == [("open", in_days(4)), ("open", in_days(12))]
    take(as_nadia, *offers(nadia))
    assert days_of_tasks() == [("open", in_days(4)), ("open", in_days(16))]


@pytest.mark.parametrize(
    ("title", "rest"),
    [
        (
            "Attend: Eye test on Wednesday 6 January at 11:20 (Opticians)",
            "Attend: Eye test (Opticians)",
        ),
        ("Ihr Termin am 06.01.2027 um 9:00 Uhr", "Ihr Termin"),
        ("Приём у врача 6 января в 9:00", "Приём у врача"),
        ("Cita del 6 de enero", "Cita"),
        ("Wednesday's visit", "Wednesday's visit"),
        ("Book for the trip on 21 January", "Book for the trip on 21 January"),
        ("6 January", "6 January"),
    ],
)
def test_only_the_old_day_leaves_a_title(title, rest):
    assert without_day(title, date(2027, 1, 6)) == rest


@pytest.mark.parametrize("is_confirmed", [False, True])
def test_a_moved_task_no_longer_names_its_old_day(nadia, as_nadia, is_confirmed):
    text = f"Your appointment is on {written(8)} at 11:20."
    (mail,) = judged(nadia, sent(f"Eye test on {written(8)}", text, ago=2))
    if is_confirmed:
        confirm_task(user=nadia, task_id=mail.task_id)
    judged(
        nadia, sent("Change", f"Your test has moved from {written(8)} to {written(10)} at 14:00.")
    )
    for offer in offers(nadia):
        take(as_nadia, offer)
    task = Task.objects.get()
    assert (task.text, task.due_time) == ("Attend: Eye test (City Water)", time(14))


def test_what_belongs_to_a_visit_is_not_offered_as_a_second_task(nadia):
    text = f"I can come out on {written(7)} at 8.30am. Someone will need to be in to let me in."
    (mail,) = judged(nadia, sent("Leaking valve", text))
    confirm_task(user=nadia, task_id=mail.task_id)
    assert offers(nadia) == []


def test_what_the_owner_asked_of_others_does_not_need_the_owner(nadia):
    text = f"Could you pay me the £40 by {written(5)}?"
    judged(
        nadia,
        letter("Tickets", text, sender="nadia@home.example", To="ana@x.example"),
        folder="Sent",
    )
    assert not mails_needing(nadia).exists()
    assert not Task.objects.exists()


def test_a_late_fee_is_not_taken_for_the_bill(nadia):
    text = f"Your bill for May is £34.99. Please pay by {written(9)} to avoid a late fee of £7.50."
    (mail,) = judged(nadia, sent("Your broadband bill", text))
    assert "£34.99" in mail.task.text
    assert MailOut.of(mail).charge.amount == "£34.99"


def test_a_paid_bill_is_one_row_with_its_receipt(nadia, as_nadia):
    _bill, paid = judged(nadia, billed(), receipt())
    actions.correct_mail(user=nadia, mail_id=paid.pk, mark="matters")
    (row,) = rows(as_nadia)
    assert row.startswith("Paid £86.40. Tick it?")
    take(as_nadia, *offers(nadia))
    assert rows(as_nadia) == []


def test_a_price_rise_is_read_on_today_and_a_list_of_fees_is_none(nadia, as_nadia):
    renewal = (
        f"Your policy renews automatically on {written(20)}. Your new premium is £372.00."
        " Last year you paid £248.00."
    )
    tariff = (
        f"We are changing our tariff from {written(60)}. Your monthly fee stays at £3.00. The fee"
        " for a CHAPS payment will increase from £20.00 to £25.00. The price of a duplicate"
        " statement goes up from £2.50 to £5.00. You don't need to do anything."
    )
    bank = "Northern Bank <service@northernbank.example>"
    mails = judged(nadia, sent("Your renewal", renewal), sent("Our tariff", tariff, sender=bank))
    assert [mail.price_change for mail in mails] == [50, 0]
    assert "Up 50%" in rows(as_nadia)[0]


def test_a_doubted_bill_becomes_a_task_with_its_sum_in_one_click(nadia, as_nadia):
    (mail,) = judged(nadia, billed())
    Task.objects.all().delete()
    Mail.objects.update(is_unsure=True, judged_unsure=True, task_title="", requests=[])
    as_nadia.post(f"/mail/{mail.pk}/task/")
    task = Task.objects.get()
    assert (task.text, task.due_on) == ("Pay City Water £86.40 (Your water bill)", in_days(10))


@pytest.mark.parametrize(
    ("label", "line"),
    [
        ("Please pay", "to reach us by 7 January 2027"),
        ("Montant à régler", "avant le 7 janvier 2027"),
    ],
)
def test_the_day_under_a_boxed_sum_is_read(label, line):
    sheet = Sheet(f"Invoice 2291\n{label}\n86,52 €\n{line}")
    assert read_invoice(sheet, date(2026, 12, 17)).due_on == date(2027, 1, 7)


def test_an_imported_reply_clears_the_row_of_its_question(nadia):
    judged(nadia, letter("Lunch", "Could you tell me when?", Message_ID="<q@ana.example>"))
    answer = letter("Re: Lunch", "One.", sender="nadia@home.example", In_Reply_To="<q@ana.example>")
    imported(nadia, answer, folder="Sent", dry_run=True)
    assert mails_needing(nadia).exists()
    judged(nadia, answer, folder="Sent")
    assert not mails_needing(nadia).exists()


def test_importing_again_reads_a_pdf_that_was_never_read_and_finds_its_words(nadia):
    page = f"Invoice 30988\nBooster vaccination\nAmount due: EUR 72.60\nDue date: {written(9)}"
    raw = carrying({"bill.pdf": pdf(page)})
    imported(nadia, raw)
    kept = KeptText.objects.get()
    del kept.record["documents"]
    kept.save()
    search.index_rows(KeptText, [kept.pk])
    judge_all(nadia)
    assert not Charge.objects.exists()

    assert imported(nadia, raw).added == 0
    judge_all(nadia)
    assert again(kept.mail).candidate.due_on == in_days(9)
    assert Mail.objects.filter(search.matching(nadia, "vaccination")).count() == 1
    imported(nadia, raw)
    assert again(kept.mail).judge_at is None


def test_a_mail_says_how_often_its_sender_has_written_to_this_member(nadia, tom, as_nadia):
    judged(tom, billed(ago=5))
    first, _second = judged(nadia, billed(), receipt())
    assert "Has written 2 times" in as_nadia.get(first.get_absolute_url()).text


def test_a_move_in_an_earlier_export_is_still_offered_and_keeps_the_time(nadia, as_nadia, tmp_path):
    (mail,) = judged(nadia, billed())
    confirm_task(user=nadia, task_id=mail.task_id)
    edit_task(user=nadia, task_id=mail.task_id, due_time=time(9))
    path = tmp_path / "earlier.json"
    run("export", str(path))
    export = json.loads(path.read_text())
    del export["mail_offers"]
    export["mails"][0] |= {"task_offer": "move", "due_on": str(in_days(15))}
    path.write_text(json.dumps(export))
    Mail.objects.all().delete()
    Task.objects.all().delete()

    run("import", str(path))
    take(as_nadia, *offers(nadia))
    assert Task.objects.values_list("due_on", "due_time").get() == (in_days(15), time(9))
