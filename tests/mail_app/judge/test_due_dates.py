"""Unless a test says otherwise, the mail was sent on Monday 2 March 2026."""

import pytest

from mail_app.judge import Context, judge
from tests.support.judge import calendar_event, mail


def due(text, order="dmy", **fields):
    day = judge(mail(text, **fields), Context(date_order=order)).due_if_it_matters
    return day and day.isoformat().removeprefix("2026-")


@pytest.mark.parametrize(
    ("written", "day"),
    [
        ("by 20 March 2026", "03-20"),
        ("by March 20th, 2026", "03-20"),
        ("by Fri, 20 Mar", "03-20"),
        ("by 20-Mar-2026", "03-20"),
        ("by 2026-03-20", "03-20"),
        ("by 20.03.26", "03-20"),
        ("by the first of May", "05-01"),
        ("by the 15th", "03-15"),
        ("by the 1st", "04-01"),
        ("by 5pm on Friday", "03-06"),
        ("by Thurs", "03-05"),
        ("by Monday", "03-09"),
        ("by next Friday", "03-13"),
        ("by a week on Thursday", "03-12"),
        ("by tomorrow", "03-03"),
        ("by close of play Wednesday", "03-04"),
        ("by the end of the week", "03-06"),
        ("by the end of the month", "03-31"),
        ("by the end of April", "04-30"),
        ("within 14 days", "03-16"),
        ("within two weeks", "03-16"),
        ("within 5 working days", "03-09"),
        ("within 48 hours", "03-04"),
        ("within a month", "04-02"),
        ("net 30", "04-01"),
        ("by 17MAR", "03-17"),
        ("by 20/Mar/2026", "03-20"),
        ("by the fifteenth", "03-15"),
        ("by the next working day", "03-03"),
        ("within twenty-one days", "03-23"),
        ("at least 7 days before your arrival on 20 March", "03-13"),
        ("by the twenty-first of March", "03-21"),
        ("by April first", "04-01"),
        ("by 5pm Fri", "03-06"),
        ("by Wednesday week", "03-11"),
        ("by a week today", "03-09"),
        ("by this time next week", "03-09"),
        ("by mid-March", "03-15"),
        ("by the last day of April", "04-30"),
        ("by the end of next month", "04-30"),
        ("by the first of the month", "04-01"),
        ("within 15 days of 26 February", "03-13"),
    ],
)
def test_english_ways_of_writing_a_limit(written, day):
    assert due(f"Please pay {written}.") == day


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("Просим оплатить до 25 марта.", "03-25"),
        ("Оплатите до 25.03, пожалуйста.", "03-25"),
        ("Передайте показания до 20 числа.", "03-20"),
        ("Ответь до пятницы.", "03-06"),
        ("Оплатите в течение недели.", "03-09"),
        ("Вы записаны на послезавтра, 10:30.", "03-04"),
        ("Bitte überweisen Sie bis zum 12. März.", "03-12"),
        ("Bitte zahlen Sie binnen zehn Tagen.", "03-12"),
        ("Guten Morgen, Ihr Termin ist am Donnerstag um 9 Uhr.", "03-05"),
        ("Bitte antworten Sie bis Monatsende.", "03-31"),
        ("Der Beitrag ist zum 15. des Monats zu überweisen.", "03-15"),
        ("请于2026年3月20日前缴费。", "03-20"),
        ("请在三月二十五日前缴费。", "03-25"),
        ("请下周三之前回复。", "03-11"),
        ("请在7天内取件。", "03-09"),
        ("请月底前缴费。", "03-31"),
        ("请4月底前缴费。", "04-30"),
        ("包裹已放入3号柜，保管5天。", "03-07"),
        ("Срок хранения — 7 дней.", "03-09"),
        ("Bitte bis Freitag, den 13., antworten.", "03-13"),
        ("Der Monteur kommt Mittwochvormittag.", "03-04"),
    ],
)
def test_russian_german_and_chinese_ways(text, day):
    assert due(text) == day


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("Por favor, pague la factura antes del 20 de marzo de 2026.", "03-20"),
        ("Tiene un plazo de diez días hábiles para enviar el formulario.", "03-16"),
        ("Merci de régler votre facture avant le 1er avril.", "04-01"),
        ("Votre rendez-vous est fixé au jeudi 12 à 9 h 30.", "03-12"),
        ("Por favor, pague a sua fatura até sexta-feira.", "03-06"),
        ("Você precisa enviar os documentos até o dia 15.", "03-15"),
        ("Wilt u het bedrag uiterlijk 20 mrt overmaken?", "03-20"),
        ("Graag het formulier binnen veertien dagen terugsturen.", "03-16"),
        ("La preghiamo di pagare entro fine mese.", "03-31"),
        ("Il tuo appuntamento è domani alle 10:30.", "03-03"),
    ],
)
def test_spanish_french_portuguese_dutch_and_italian_ways(text, day):
    assert due(text) == day


@pytest.mark.parametrize(
    ("text", "order", "day"),
    [
        ("Please pay by 03/04/2026.", "dmy", "04-03"),
        ("Please pay by 03/04/2026.", "mdy", "03-04"),
        ("Please pay by 25/03/2026.", "mdy", "03-25"),
        ("Please pay by Friday 03/04.", "mdy", "04-03"),
        ("Issued 02/27/2026. Please pay by 03/04/2026.", "dmy", "03-04"),
        ("Issued 2/27. Please pay by 03/04/2026.", "dmy", "03-04"),
        ("Your card ran out in 02/26. Please pay by 03/04/2026.", "dmy", "04-03"),
        ("Please pay by 03.04.2026.", "mdy", "04-03"),
    ],
)
def test_a_weekday_or_another_date_settles_the_order_before_the_owners_does(text, order, day):
    assert due(text, order) == day


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("The trip is on 25 March at 9am. Please return the slip by 13 March.", "03-13"),
        ("Your appointment has moved from 10 March to 17 March.", "03-17"),
        ("Your appointment is on 12 March. If you need to cancel, ring by 10 March.", "03-12"),
        ("Please pay by 20 March. Your next bill is on 1 June.", "03-20"),
        ("Your permit ends on 30 April. Please reapply before then.", "04-30"),
        ("Instalment 1 is due 30 June.\nInstalment 2 is due 30 September.", "06-30"),
        ("Your visit on 9 March is cancelled. A new one is on 16 March.", "03-16"),
        ("Please pay. Terms are strictly 14 days from today.", "03-16"),
        ("Check-in is open.\nDepart Tue 3 Mar 08:55\nReturn Sun 8 Mar 17:10", "03-03"),
        ("The fitter comes on Wednesday, 8-12.", "03-04"),
        ("Your appointment is on Friday 9.05.", "03-06"),
        ("Please bring boots for Thursday's walk.", "03-05"),
        ("The party is on 14 March at 2pm. I give numbers on the 9th, so let me know.", "03-09"),
        ("Payment is due 21 days from the bill date.", "03-23"),
        ("Payment due\n8 April", "04-08"),
        ("Please book a visit. Your last was on 9 February.", None),
        ("We go on 29 April, but the office needs the form on Friday.", "03-06"),
        ("The room was for 4 May. We can keep another through Thursday.", "03-05"),
        ("Please send your reading between 16 and 20 March.", "03-20"),
        ("Forms are accepted from 9 March to 20 March.", "03-20"),
        ("Please keep the drive clear March 16-20.", "03-16"),
        ("Please arrive an hour before your visit on 20 March.", "03-20"),
        ("The permit is not valid after 15 April.", "04-15"),
        ("Table for four, 14 March. Cancel by the 13th to avoid a charge.", "03-14"),
        ("Your order has shipped. Need to return it? You have until 5 April.", None),
        ("Please ring about the boiler in Flat 2/1.", None),
        ("Your plan is extended for 24 months.", None),
        ("I had my hearing test on Tuesday.", None),
        ("Please pay by 31 February.", None),
        ("Please call. We will reply within 5 days.", None),
    ],
)
def test_the_day_chosen_is_the_one_that_binds_the_reader(text, day):
    assert due(text) == day


def test_days_count_from_the_mails_own_zone():
    assert due("Please pay by tomorrow.", date="Mon, 02 Mar 2026 23:30:00 -0800") == "03-03"


def test_a_date_with_no_year_can_fall_in_the_next():
    assert due("Please pay by 5 January.", date="Mon, 21 Dec 2026 09:00:00 +0000") == "2027-01-05"


def test_an_undated_mail_needs_a_full_date():
    assert due("Please pay by Friday.", date="") is None
    assert due("Please pay by 20 March 2026.", date="") == "03-20"


def test_an_invitation_is_due_on_its_day_unless_cancelled_or_answered_earlier():
    start = ":20260310T100000Z"
    assert due("", ics=calendar_event(start)) == "03-10"
    assert due("Please reply by Friday.", ics=calendar_event(start)) == "03-06"
    assert due("", ics=calendar_event(start, method="CANCEL")) is None


@pytest.mark.parametrize(
    "text", ["Good to chat on Friday. Can you send the photo?", "She was cheerful on Friday."]
)
def test_a_weekday_that_is_looked_back_on_is_not_due(text):
    assert due(text, sender="Jo Park <jo@example.org>") is None
