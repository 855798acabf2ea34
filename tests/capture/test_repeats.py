from datetime import date, time

import pytest

from assistant_site.capture.grammar import Kind, read
from series_app import rrule

WEDNESDAY = date(2026, 3, 4)

# The rule and its first date in 2026, and the ways to say it.
PHRASES = {
    "DAILY 03-04": """daily; every day; each day; everyday; every morning; once a day;
        once daily; on a daily basis; каждый день; ежедневно; каждое утро; по вечерам;
        раз в день""",
    "DAILY;INTERVAL=2 03-04": """every other day; every second day; on alternate days;
        every two days; каждые два дня; раз в 2 дня; каждый второй день""",
    "WEEKLY 03-04": "weekly; once a week; repeat weekly; каждую неделю; еженедельно; раз в неделю",
    "WEEKLY;BYDAY=MO,TH 03-05": "every Monday and every Thursday; каждый пн и каждый чт",
    "WEEKLY;INTERVAL=2 03-04": "fortnightly; biweekly; every fortnight; раз в две недели",
    "WEEKLY;BYDAY=WE 03-04": "every Wednesday; every wed; каждую среду; по средам",
    "WEEKLY;BYDAY=FR 03-06": """on Fridays; fridays; every friday evening; weekly on friday;
        on friday every week; on Friday nights; по пятницам; каждую неделю в пятницу""",
    "WEEKLY;BYDAY=MO,WE,FR 03-04": """every mon, wed and fri; every Mon/Wed/Fri; every mon,wed,fri;
        on Mondays, Wednesdays, and Fridays; по понедельникам, средам и пятницам; по пн, ср, пт;
        mon wed fri; mon, wed and fri; on mon, wed, fri; пн, ср, пт; в пн, ср и пт;
        каждый понедельник, среду и пятницу""",
    "WEEKLY;BYDAY=MO,TU,WE,TH,FR 03-04": """on weekdays; every working day; mon-fri;
        every weekday morning; every monday to friday; daily except weekends; по будням;
        каждый будний день; по рабочим дням; с понедельника по пятницу""",
    "WEEKLY;BYDAY=SA,SU 03-07": "every weekend; on weekends; по выходным; каждые выходные",
    "WEEKLY;BYDAY=MO,TU,WE,TH,FR,SA 03-04": "every day except sunday; ежедневно кроме воскресенья",
    "WEEKLY;INTERVAL=2;BYDAY=MO 03-09": """every other monday; every second Monday;
        every 2 weeks on Mondays; по понедельникам раз в две недели""",
    "MONTHLY 03-04": "monthly; once a month; каждый месяц; ежемесячно; раз в месяц",
    "MONTHLY;BYMONTHDAY=15 03-15": """every 15th; on the 15th of every month; monthly on the 15th;
        on the 15th every month; every 15th of the month; 15 числа каждого месяца;
        каждое 15 число; каждый месяц 15-го числа; ежемесячно до 15 числа""",
    "MONTHLY;BYMONTHDAY=1,15 03-15": """on the 1st and 15th of each month;
        1 и 15 числа каждого месяца""",
    "MONTHLY;BYMONTHDAY=-1 03-31": """every last day of the month; at the end of every month;
        monthly on the last day; в последний день каждого месяца; в конце каждого месяца;
        every month end""",
    "MONTHLY;BYDAY=1MO 04-06": """every first monday; first Monday of each month;
        monthly on the first monday; каждый первый понедельник месяца""",
    "MONTHLY;BYDAY=-1FR 03-27": "every last friday; в последнюю пятницу каждого месяца",
    "MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-1 03-31": """every last working day of the month;
        в последний рабочий день каждого месяца""",
    "MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=15 03-20": "every 15th workday",
    "MONTHLY;INTERVAL=3 03-04": "quarterly; every quarter; раз в квартал",
    "MONTHLY;INTERVAL=2;BYMONTHDAY=1 04-01": "every 2 months on the 1st",
    "MONTHLY;INTERVAL=6 03-04": "every six months; каждые полгода; раз в полгода",
    "YEARLY 03-04": "yearly; annually; каждый год; ежегодно; раз в год",
    "YEARLY;BYMONTH=7;BYMONTHDAY=9 07-09": """every July 9; every 9th of July; on 9 July every year;
        каждый год 9 июля; 9 июля каждого года; каждое 9 июля""",
    "YEARLY;BYMONTH=11;BYDAY=4TH 11-26": "every fourth Thursday of November",
    "DAILY 03-09": """every day starting monday; daily from next week; каждый день с понедельника;
        ежедневно начиная с 9 марта; every day starting in 5 days""",
    "DAILY;UNTIL=20260313 03-04": """daily until 13 March; every day for 10 days;
        every day till next friday; каждый день до 13 марта; ежедневно по 13 марта включительно;
        каждый день в течение 10 дней""",
    "DAILY;UNTIL=20260313 03-09": """every day from monday to friday;
        каждый день с 9 марта по 13 марта""",
    "DAILY;UNTIL=20260308 03-04": "every day this week; каждый день на этой неделе",
    "DAILY;UNTIL=20260315 03-09": "every day next week; каждый день на следующей неделе",
    "WEEKLY;BYDAY=MO;UNTIL=20260430 04-06": "every Monday in April; по понедельникам в апреле",
    "YEARLY;BYMONTH=5;BYMONTHDAY=1 05-01": "every year in May; каждый год в мае",
    "WEEKLY;COUNT=6 03-04": "every week 6 times; каждую неделю 6 раз",
}
CASES = [(" ".join(each.split()), key) for key, row in PHRASES.items() for each in row.split(";")]


def captured(line, today=WEDNESDAY):
    return read(line, today=today, date_order="dmy")


@pytest.mark.parametrize(("phrase", "expected"), CASES)
def test_a_repeat_makes_a_series_from_its_first_date(phrase, expected):
    rule, first = expected.split()
    capture = captured(f"feed the fish {phrase}")
    assert (capture.kind, capture.text) == (Kind.SERIES, "feed the fish")
    assert (capture.rule, str(capture.due_on)) == (f"FREQ={rule}", f"2026-{first}")
    assert not capture.from_completion


@pytest.mark.parametrize(
    "phrase",
    [
        "every! 3 days",
        "3 days after done",
        "every three days after completion",
        "каждые! 3 дня",
        "через 3 дня после выполнения",
    ],
)
def test_a_repeat_can_count_from_completion(phrase):
    capture = captured(f"water the fern {phrase}")
    assert (capture.text, capture.rule) == ("water the fern", "FREQ=DAILY;INTERVAL=3")
    assert capture.from_completion


@pytest.mark.parametrize(
    "line",
    [
        "stretch every day at 7am from Monday until 13 March",
        "starting Monday stretch at 7am every day until March 13",
        "every morning at 7 stretch on Monday until March 13",
        "с понедельника каждый день в 7 утра stretch до 13 марта",
    ],
)
def test_the_pieces_of_a_repeat_may_stand_apart(line):
    capture = captured(line)
    assert (capture.text, capture.rule) == ("stretch", "FREQ=DAILY;UNTIL=20260313")
    assert (capture.due_on, capture.due_time) == (date(2026, 3, 9), time(7))


def test_monthly_on_the_31st_falls_on_a_shorter_months_last_day():
    capture = captured("pay rent every month on the 31st", today=date(2026, 2, 3))
    rule = rrule.validate(capture.rule, capture.due_on)
    assert list(rrule.dates(rule, through=date(2026, 4, 30))) == [
        date(2026, 2, 28),
        date(2026, 3, 31),
        date(2026, 4, 30),
    ]


def test_a_repeat_is_read_in_a_line_typed_in_title_case():
    assert captured("Pay Rent Every Month").rule == "FREQ=MONTHLY"


def test_a_repeat_that_ends_before_it_starts_stays_text():
    capture = captured("stretch every day until 2020-01-01")
    assert (capture.text, capture.rule) == ("stretch every day until 2020-01-01", "")
