"""A later mail moves or calls off the task of an earlier one, and a conversation has one row."""

from datetime import UTC, datetime, time, timedelta
from email import message_from_bytes, policy
from email.utils import format_datetime
from itertools import permutations

import pytest
from babel.dates import format_date
from lxml import html

from assistant_site.core.errors import Stale
from assistant_site.core.web.dates import day_words
from mail_app import actions
from mail_app.conversations.news import News, read_news
from mail_app.judge.batches import judge_all
from mail_app.message import parse
from mail_app.models import Mail
from mail_app.offers.standing import standing_offers
from mail_app.queries import mails_needing
from tasks_app.models import Task
from tests.support.mail import again, bill, in_days, judged, letter
from tests.support.pages import everything, undo_last

KEV = "Kev Doyle <kev@doyleplumbing.example>"
OLD, NEW, LAST = in_days(9), in_days(12), in_days(16)

# The subject, then a booking, its move, and its cancellation.
WORDINGS = {
    "en": (
        "Boiler service",
        "Your appointment is on {old} at 9:00. Please be at home.",
        "Sorry, I can't make {old}. Would {new} at 10:30 suit?",
        "I'm afraid we have to cancel the visit on {old}.",
    ),
    "ru": (
        "Визит мастера",
        "Вы записаны на приём {old} в 9:00. Пожалуйста, будьте дома.",
        "Визит перенесён с {old} на {new} в 10:30.",
        "К сожалению, визит {old} отменяется.",
    ),
    "de": (
        "Wartung der Heizung",
        "Ihr Termin ist am {old} um 9:00 Uhr. Bitte seien Sie zu Hause.",
        "Leider müssen wir den Termin vom {old} auf den {new} um 10:30 Uhr verschieben.",
        "Der Termin am {old} fällt leider aus.",
    ),
    "zh": (
        "上门维修预约",
        "您预约的上门维修时间为{old}上午9:00，请在家等候。",
        "原定{old}的上门维修改到{new}上午10:30。",
        "很抱歉，{old}的上门维修已取消。",
    ),
    "es": (
        "Revisión de la caldera",
        "Su cita es el {old} a las 9:00. Por favor, esté en casa.",
        "La cita del {old} se ha trasladado al {new} a las 10:30.",
        "Lo sentimos, la cita del {old} ha sido cancelada.",
    ),
    "fr": (
        "Entretien de la chaudière",
        "Votre rendez-vous est fixé le {old} à 9h00. Merci d'être présent.",
        "Le rendez-vous du {old} est reporté au {new} à 10h30.",
        "Votre rendez-vous du {old} est annulé.",
    ),
    "pt": (
        "Visita do técnico",
        "A sua consulta está agendada para {old} às 9:00. Por favor, compareça.",
        "Olá, a sua visita do dia {old} foi remarcada para {new} às 10:30. Obrigado.",
        "Olá, a sua visita do dia {old} foi cancelada. Obrigado.",
    ),
    "nl": (
        "Onderhoud van de ketel",
        "Uw afspraak is op {old} om 9:00 uur. Zorg dat u thuis bent.",
        "De afspraak van {old} is verplaatst naar {new} om 10:30 uur.",
        "De afspraak van {old} gaat helaas niet door.",
    ),
    "it": (
        "Manutenzione della caldaia",
        "Il suo appuntamento è fissato per il {old} alle 9:00. Si prega di essere in casa.",
        "L'appuntamento del {old} è stato spostato al {new} alle 10:30.",
        "L'appuntamento del {old} è stato annullato.",
    ),
}
SUBJECT, BOOKED, MOVED, CANCELLED = WORDINGS["en"]
THREAD = {"References": "<0@kev.example>"}


def from_kev(turn, subject, text, language="en", **headers):
    days = {"old": OLD, "new": NEW, "last": LAST}
    text = text.format(**{name: format_date(day, "long", language) for name, day in days.items()})
    sent_at = datetime.now(UTC).replace(hour=0, minute=turn)
    headers = {"Date": format_datetime(sent_at), "Message_ID": f"<{turn}@kev.example>"} | headers
    return letter(subject, text, sender=headers.pop("sender", KEV), **headers)


def invitation(turn, day, sequence, method="REQUEST", uid="visit"):
    mail = message_from_bytes(
        from_kev(turn, "Invitation: Survey", "Your appointment is booked. Please attend."),
        policy=policy.default,
    )
    event = f"UID:{uid}\nSEQUENCE:{sequence}\nSUMMARY:Survey\nDTSTART:{day:%Y%m%d}T140000"
    calendar = f"BEGIN:VCALENDAR\nMETHOD:{method}\nBEGIN:VEVENT\n{event}\nEND:VEVENT\nEND:VCALENDAR"
    mail.add_alternative(calendar, subtype="calendar")
    return mail.as_bytes()


def tasks():
    return list(Task.objects.order_by("due_on").values_list("status", "due_on", "due_time"))


def offers(user):
    return [(each.name, each.offer.due_on) for each in standing_offers(user)]


@pytest.fixture
def booked(nadia):
    (mail,) = judged(nadia, from_kev(0, SUBJECT, BOOKED))
    return mail


@pytest.fixture
def confirmed(nadia, booked):
    return actions.make_task(user=nadia, mail_id=booked.pk).subject


def test_a_booking_that_was_moved_is_kept_with_its_task_together_with_the_move(nadia, booked):
    [moved] = judged(nadia, from_kev(1, f"Re: {SUBJECT}", MOVED, **THREAD))
    notes = actions.keep_with_task(user=nadia, mail_id=booked.pk).subject.notes
    assert notes.index(f"**{NEW.day} {NEW:%B %Y}, 10:30**") < notes.index("at 9:00")
    assert notes.count("**") == 2
    with pytest.raises(Stale, match="already kept"):
        actions.keep_with_task(user=nadia, mail_id=moved.pk)


@pytest.mark.parametrize("language", WORDINGS)
def test_a_reply_moves_an_unconfirmed_task_whatever_it_quotes(nadia, language):
    subject, booked, moved, _cancelled = WORDINGS[language]
    judged(nadia, from_kev(0, subject, booked, language))
    judged(nadia, from_kev(1, f"Re: {subject}", f"{moved}\n\n> {booked}", language, **THREAD))
    assert tasks() == [("candidate", NEW, time(10, 30))]
    assert [mail.conversation_size for mail in mails_needing(nadia)] == [2]


@pytest.mark.parametrize("is_confirmed", [False, True])
def test_the_first_mails_page_gives_the_day_that_now_holds(nadia, as_nadia, booked, is_confirmed):
    judged(nadia, from_kev(1, f"Re: {SUBJECT}", MOVED, **THREAD))
    if is_confirmed:
        actions.make_task(user=nadia, mail_id=booked.pk)
    page = html.fromstring(as_nadia.get(booked.get_absolute_url()).content)
    card = " ".join(page.get_element_by_id("judgement").text_content().split())
    assert card.count(f"{day_words(NEW)}, 10:30") == 2
    assert f"moved from {day_words(OLD)}" in card
    assert "09:00" not in card


@pytest.mark.parametrize("language", WORDINGS)
def test_a_cancellation_without_thread_or_subject_offers_to_drop_the_task(nadia, language):
    subject, booked, _moved, cancelled = WORDINGS[language]
    judged(nadia, from_kev(0, subject, booked, language), from_kev(1, "!", cancelled, language))
    assert (tasks(), offers(nadia)) == ([("candidate", OLD, time(9))], [("drop", None)])


@pytest.mark.parametrize(
    ("text", "day", "at"),
    [
        ("Could we do {new} at 2pm?", NEW, time(14)),
        ("I'll come on {new} instead of {old}, same time.", NEW, time(9)),
        ("I've had to move it from 9:00 to 11:30.", OLD, time(11, 30)),
        ("It has been rescheduled to {new}. Please confirm by {old}.", NEW, None),
        ("{old} is cancelled. Your new appointment is on {new} at 8:15.", NEW, time(8, 15)),
        ("The visit is postponed until {new}.", NEW, None),
        ("See you on {old} at 9:00.", OLD, time(9)),
        ("The visit has not been cancelled.", OLD, time(9)),
        ("If it rains, it will be moved to {new}.", OLD, time(9)),
        ("Thanks!\n\nOn Monday Nadia wrote:\n> Can it be moved to {new} at 10:00?", OLD, time(9)),
    ],
)
def test_what_a_reply_does_to_the_day_and_time(nadia, booked, text, day, at):
    judged(nadia, from_kev(1, f"Re: {SUBJECT}", text))
    assert (again(booked.task).due_on, again(booked.task).due_time, offers(nadia)) == (day, at, [])


def test_weekdays_are_read_in_the_week_of_the_visit(nadia, booked):
    new = OLD + timedelta(days=1 if OLD.weekday() < 6 else -1)
    judged(nadia, from_kev(1, f"Re: {SUBJECT}", f"I'll come on {new:%A} instead of {OLD:%A}."))
    assert tasks() == [("candidate", new, None)]


@pytest.mark.parametrize("order", list(permutations(range(3))))
@pytest.mark.parametrize("is_threaded", [True, False])
def test_a_visit_moved_twice_is_one_task_in_any_order(nadia, order, is_threaded):
    headers = THREAD if is_threaded else {}
    mails = [
        from_kev(0, SUBJECT, BOOKED),
        from_kev(1, "Change of plan", MOVED, **headers),
        from_kev(2, "Sorry again", "Your visit has moved from {new} to {last} at 8:00.", **headers),
    ]
    for turn in order:
        judged(nadia, mails[turn])
    assert tasks() == [("candidate", LAST, time(8))]
    assert [mail.conversation_size for mail in mails_needing(nadia)] == [3]


def test_a_confirmed_task_moves_only_by_one_undoable_click(nadia, as_nadia, confirmed):
    judged(nadia, from_kev(1, f"Re: {SUBJECT}", MOVED, **THREAD))
    judged(nadia, from_kev(2, f"Re: {SUBJECT}", "Can we make it {last} at 8:00?", **THREAD))
    assert (tasks(), offers(nadia)) == ([("open", OLD, time(9))], [("move", LAST)])
    today = as_nadia.get("/").text
    assert (today.count("Kev Doyle</bdi> · 3 mails"), today.count("Move the task")) == (1, 1)
    before = everything(recorded_only=True)
    as_nadia.post(f"/mail/offers/{standing_offers(nadia)[0].offer.pk}/take/")
    assert (tasks(), offers(nadia)) == ([("open", LAST, time(8))], [])
    assert not mails_needing(nadia)
    undo_last(nadia)
    assert everything(recorded_only=True) == before


def test_judging_again_changes_nothing_and_repeats_no_declined_offer(nadia, confirmed):
    judged(nadia, from_kev(1, f"Re: {SUBJECT}", MOVED, **THREAD))
    actions.decline_offer(user=nadia, offer_id=standing_offers(nadia)[0].offer.pk)
    actions.judge_again(mails=Mail.objects.all())
    judge_all(nadia)
    assert (tasks(), confirmed.mails.count()) == ([("open", OLD, time(9))], 2)
    assert (offers(nadia), list(mails_needing(nadia))) == ([], [])


def test_a_new_day_after_a_cancellation_replaces_the_offer_to_drop(nadia, confirmed):
    judged(nadia, from_kev(1, f"Re: {SUBJECT}", CANCELLED))
    assert offers(nadia) == [("drop", None)]
    judged(nadia, from_kev(2, f"Re: {SUBJECT}", "Good news, I can do {new} at 10:30."))
    assert offers(nadia) == [("move", NEW)]


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_an_invitation_with_the_higher_sequence_holds_whatever_its_date(nadia, order):
    mails = [invitation(5, OLD, 0), invitation(1, NEW, 1)]
    for turn in order:
        judged(nadia, mails[turn])
    judged(nadia, invitation(6, LAST, 0, uid="another"))
    assert tasks() == [("candidate", NEW, time(14)), ("candidate", LAST, time(14))]
    judged(nadia, invitation(7, NEW, 2, "CANCEL"))
    (drop,) = standing_offers(nadia)
    assert (drop.name, drop.offer.task.due_on) == ("drop", NEW)


@pytest.mark.parametrize(
    ("subject", "text", "headers"),
    [
        (SUBJECT, "Your appointment is on {new} at 9:00. Please be at home.", {}),
        (f"Re: {SUBJECT}", "Please pay the £60 deposit by {new}.", THREAD),
        (f"Re: {SUBJECT}", "I have also booked a second visit on {new} at 9:00.", THREAD),
        ("Gutters", "The visit of {last} has been moved from {last} to {new}.", {}),
        ("Service news", "Our office is moving to Mill Lane on {new}.", {}),
        ("Our newsletter", "Your subscription to our newsletter has been cancelled.", {}),
        (f"Re: {SUBJECT}", MOVED, {"sender": "Kev Doyle <kev@elsewhere.example>"}),
    ],
)
def test_mail_about_something_else_leaves_the_task_alone(nadia, booked, subject, text, headers):
    (other,) = judged(nadia, from_kev(1, subject, text, **headers))
    assert (again(booked.task).due_on, offers(nadia)) == (OLD, [])
    assert other.task != booked.task


def test_a_cancelled_direct_debit_does_not_call_off_the_bill(nadia):
    more = "Your Direct Debit has been cancelled."
    judged(nadia, bill("Invoice 88213"), bill("Re: Invoice 88213", more=more))
    assert (tasks(), offers(nadia)) == ([("candidate", in_days(10), None)], [])


def test_a_mail_that_was_split_off_gives_the_task_its_day_back(nadia, booked):
    (moved,) = judged(nadia, from_kev(1, f"Re: {SUBJECT}", MOVED))
    actions.split_mail(user=nadia, mail_id=moved.pk)
    assert [day for _status, day, _at in tasks()] == [OLD, NEW]


def test_questions_in_one_thread_are_one_row_and_are_handled_together(nadia):
    first = from_kev(0, "Tap", "Could you tell me which tap you want?")
    second = from_kev(
        1, "Re: Tap", "Hi Nadia, could you please let me know which colour you want?", **THREAD
    )
    _first, second = judged(nadia, first, second)
    assert list(mails_needing(nadia)) == [second]
    actions.handle_mail(user=nadia, mail_id=second.pk)
    assert not mails_needing(nadia)


@pytest.mark.parametrize("language", WORDINGS)
def test_news_is_stored_whole(language):
    news = read_news(parse(from_kev(0, "", WORDINGS[language][2], language)), "dmy")
    assert News.from_record(news.as_record()) == news
