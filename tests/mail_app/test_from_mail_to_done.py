"""Some weeks of a household's mail on a real server, answered on Today and in a mail program."""

from datetime import UTC, datetime, time, timedelta
from email.utils import format_datetime, parseaddr

import lxml.html

from mail_app.judge.batches import judge_all
from mail_app.sources.fetching import check_account
from tasks_app.models import Task
from tests.support.mail import again, in_days, letter

KEV = "Kev Doyle <kev@doyleplumbing.example>"
LETTINGS = "Harbour Lettings <accounts@harbourlettings.example>"
STREAMLY = "Streamly <billing@streamly.example>"


def mail(days_ago, sender, subject, text, **headers):
    domain = parseaddr(sender)[1].partition("@")[2]
    return letter(
        subject,
        text,
        sender=sender,
        Date=format_datetime(datetime.now(UTC) - timedelta(days=days_ago)),
        Authentication_Results=f"mx.home.example; dmarc=pass header.from={domain}",
        **headers,
    )


def day(days):
    return f"{in_days(days):%A %d %B}"


def renewal(days_ago, amount):
    text = f"Your subscription renews automatically on {day(5 - days_ago)} for {amount}."
    return mail(days_ago, STREAMLY, "Your renewal", f"{text} You don't need to do anything.")


def test_a_household_ends_with_exactly_the_right_tasks(nadia, as_nadia, dovecot):
    account = dovecot.add_to(nadia)

    def rows():
        return lxml.html.fromstring(as_nadia.get("/").text).xpath("//*[@id='mail']//li[@id]")

    def arrive(*mails, folder="INBOX"):
        """Return the one row that Today then shows, as text."""
        dovecot.deliver(*mails, folder=folder)
        assert check_account(again(account)).error is None
        judge_all(nadia)
        assert len(rows()) <= 1
        return "".join(" ".join(row.text_content().split()) for row in rows())

    def press(label):
        (url,) = rows()[0].xpath(f".//button[normalize-space()='{label}']/@formaction")
        as_nadia.post(url)
        assert rows() == []

    assert arrive(renewal(29, "£80.00")) == ""

    booked = f"Hi Nadia,\n\nYour appointment is on {day(4)} at 9:00. Please be at home."
    arrive(mail(14, KEV, "Boiler service", booked, Message_ID="<visit@kev.example>"))
    moved = f"Sorry, I can't make {day(4)}. Would {day(5)} at 10:00 suit?\n\n> {booked[11:]}"
    row = arrive(mail(13, KEV, "Re: Boiler service", moved, In_Reply_To="<visit@kev.example>"))
    assert "Kev Doyle · 2 mails" in row
    press("Confirm")
    moved = f"I've had to move your visit from {day(5)} to {day(8)} at 2pm."
    assert "Kev Doyle · 3 mails" in arrive(mail(12, KEV, "Change of plan", moved))
    assert Task.objects.get().due_on == in_days(5)
    press("Move the task")

    question = "Could you let me know if you are coming?"
    ana = "Ana Ruiz <ana@home.example>"
    assert "Lunch" in arrive(mail(11, ana, "Lunch", question, Message_ID="<lunch@ana.example>"))
    answer = mail(11, "nadia@home.example", "Re: Lunch", "Yes!", In_Reply_To="<lunch@ana.example>")
    assert arrive(answer, folder="Sent") == ""

    owed = f"Invoice 88213 comes to £812.44. Please pay by {day(3)}."
    assert "£812.44" in arrive(mail(10, LETTINGS, "Invoice 88213", owed))
    assert "2 mails" in arrive(mail(3, LETTINGS, "Reminder: invoice 88213", owed))
    dovecot.move_all("INBOX", "Archive")
    assert "£812.44" in arrive()
    press("Confirm")
    paid = "We have received your payment of £812.44 for invoice 88213. Thank you."
    assert "Paid £812.44. Tick it?" in arrive(mail(1, LETTINGS, "Payment received", paid))
    press("Tick it")

    assert "Up 50%" in arrive(renewal(0, "£120.00"))
    press("Mark handled")

    visit, rent = Task.objects.order_by("pk")
    assert "Boiler service" in visit.text
    assert (visit.status, visit.due_on, visit.due_time) == ("open", in_days(8), time(14))
    assert "£812.44" in rent.text
    assert (rent.status, rent.due_on) == ("done", in_days(3))
