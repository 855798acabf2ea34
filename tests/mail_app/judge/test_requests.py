"""What a mail asks. Each was sent on Monday 2 March 2026."""

from datetime import date, time

import pytest

from mail_app.judge import Context, Mark, Request, judge
from tests.support.judge import MAILING, PASSED, calendar_event, mail

SCHOOL = "Elm School <office@elm.example>"
NEWS = "Year 4 enjoyed the museum, and the choir sang well in the spring concert.\n\n"


def requests(text, **fields):
    return judge(mail(text, **fields), Context()).requests


def test_each_request_has_its_title_day_time_and_sum_and_the_first_is_the_task():
    pay, send = "Please pay £18.00 by 20 March.", "Please return the consent form by 13 March."
    attend = "Your appointment with the teacher is on 25 March at 4.30pm."
    verdict = judge(mail(f"{pay} {send} {attend}", subject="Swimming", sender=SCHOOL), Context())
    assert verdict.requests[:2] == (
        Request("Return the consent form", send, date(2026, 3, 13), action="send"),
        Request(
            "Pay Elm School £18.00 (Swimming)",
            pay,
            date(2026, 3, 20),
            amount="£18.00",
            action="pay",
        ),
    )
    assert [(each.quote, each.due_time) for each in verdict.requests[2:]] == [
        (attend, time(16, 30))
    ]
    assert (verdict.task_title, verdict.due_on) == ("Return the consent form", date(2026, 3, 13))


def test_a_request_is_found_at_the_end_of_a_long_newsletter():
    text = NEWS * 150 + "Please sign and return the consent form by Friday 13 March."
    [request] = requests(text, subject="School news", sender=SCHOOL, headers=PASSED | MAILING)
    assert (request.title, request.due_on) == (
        "Sign and return the consent form",
        date(2026, 3, 13),
    )


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("Could you send your meter reading by 5pm on Friday?", "Send your meter reading"),
        ("Please return the form by 9 March at 9:30.", "Return the form"),
        ("Could you sign it and send it back?", "Sign it and send it back (The lease)"),
        ("Пожалуйста, подпишите согласие до 15 марта.", "Подпишите согласие"),
        (
            "Bitte senden Sie das Formular bis zum 12. März zurück.",
            "Senden Sie das Formular zurück",
        ),
        ("Merci de renvoyer le formulaire avant le 12 mars.", "Renvoyer le formulaire"),
        ("Your appointment is on Friday at 9:00.", "Attend: The lease (Larch Services)"),
    ],
)
def test_a_title_names_the_action(text, title):
    assert requests(text, subject="The lease")[0].title == title


def test_a_failed_payment_is_named_for_what_mends_it():
    text = (
        "We tried to take your monthly payment on 1 March, but your card was declined. Please"
        " update your card details by 9 March so that your broadband is not interrupted."
    )
    [request] = requests(text, subject="We couldn't take your payment")
    assert (request.action, request.title) == ("pay", "Update your card details (Larch Services)")


def test_in_a_newsletter_an_it_is_explained_by_its_sentence_and_not_by_the_subject():
    ask = "No child can come without a signed medical form, so please return it by 13 March."
    news = "".join(f"Class {number} enjoyed the museum last week.\n\n" for number in range(16))
    [request] = requests(news + ask, subject="Spring news", sender=SCHOOL)
    assert request.title == "Return it (…without a signed medical form)"


def test_a_statement_is_named_with_its_balance_or_says_minimum():
    def title(rows):
        text = f"{rows}\nPayment due by: 20 March 2026\n\nPlease pay by the due date."
        return requests(text, subject="Your statement")[0].title

    assert title("Minimum payment: £25.00\nStatement balance: £812.40").endswith(" £812.40")
    assert title("Minimum payment: £25.00") == "Pay Larch Services the minimum, £25.00"


def test_two_bills_of_one_sender_get_different_titles():
    text = "Your bill comes to £40. Please pay by 20 March."
    bills = [("Your water bill", ""), ("Your gas bill", "")]
    bills += [("Your bill", "Invoice 2291\n\n"), ("Your bill", "Invoice 2292\n\n")]
    assert len({requests(top + text, subject=subject)[0].title for subject, top in bills}) == 4


@pytest.mark.parametrize(
    ("written", "at"),
    [
        ("on 12 March at 2.30pm", time(14, 30)),
        ("on Friday at 10", time(10)),
        ("on Friday at 3 with Dr Amin", time(15)),
        ("on Friday at 10 Mill Road", None),
        ("at 9am on Thursday", time(9)),
        ("on 12/03/2026, 14:05", time(14, 5)),
        ("on 12 March, 9-1pm", time(9)),
        ("on 12 March in room 4", None),
    ],
)
def test_the_time_beside_a_day_is_kept(written, at):
    assert requests(f"Your appointment is {written}.", subject="Appointment")[0].due_time == at


@pytest.mark.parametrize(
    ("subject", "event"),
    [
        ("Appointment confirmation", "Appointment"),
        ("Your eye test is confirmed!", "Your eye test"),
        ("Reminder of your eye test", "your eye test"),
        ("Confirmation de votre rendez-vous", "votre rendez-vous"),
        ("Erinnerung an Ihren Termin", "Ihren Termin"),
        ("Confirmation class", "Confirmation class"),
    ],
)
def test_one_attends_the_event_and_not_its_confirmation(subject, event):
    first = requests("Your appointment is on Friday at 9:00.", subject=subject)[0]
    assert first.title == f"Attend: {event} (Larch Services)"


def test_a_calendar_event_is_a_request_with_its_time():
    text, event = (
        "You are invited to a meeting. Please attend.",
        calendar_event(":20260310T100000Z"),
    )
    first = requests(text, ics=event)[0]
    assert (first.title, first.due_time) == ("Attend: Planning (Larch Services)", time(10))


def test_a_mail_that_does_not_matter_has_no_requests():
    verdict = judge(mail("Thank you for your payment of £40.", subject="Receipt"), Context())
    assert (verdict.mark, verdict.requests) == (Mark.NEITHER, ())
