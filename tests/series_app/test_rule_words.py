from dataclasses import replace
from datetime import date

import pytest
from django.utils import translation

from series_app import rrule
from series_app.rule_words import describe_rule

START = date(2026, 3, 4)
WORDS = {
    "FREQ=DAILY": ("every day", "каждый день"),
    "FREQ=DAILY;INTERVAL=21;COUNT=2": ("every 21 days, 2 times", "каждый 21 день, 2 раза"),
    "FREQ=WEEKLY": ("every week on Wednesday", "каждую неделю по средам"),
    "FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR": ("every weekday", "по будням"),
    "FREQ=WEEKLY;INTERVAL=2;BYDAY=FR,MO;UNTIL=20271231": (
        "every 2 weeks on Monday and Friday, until 31 December 2027",
        "каждые 2 недели по понедельникам и пятницам, по 31 декабря 2027 года",
    ),
    "FREQ=MONTHLY;INTERVAL=3": ("every 3 months on the 4th", "каждые 3 месяца 4-го числа"),
    "FREQ=MONTHLY;BYMONTHDAY=1,-1": (
        "every month on the 1st and on the last day",
        "каждый месяц 1-го числа и в последний день месяца",
    ),
    "FREQ=MONTHLY;BYMONTHDAY=28,29,30;BYSETPOS=-1": (
        "every month on the 30th, or the last day of a shorter month",
        "каждый месяц 30-го числа, а в коротком месяце — в последний день",
    ),
    "FREQ=MONTHLY;BYDAY=2TU,-1FR": (
        "every month on the second Tuesday and last Friday",
        "каждый месяц во второй вторник и последнюю пятницу",
    ),
    "FREQ=MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-1": (
        "every month on the last weekday",
        "каждый месяц в последний будний день",
    ),
    "FREQ=MONTHLY;BYDAY=SA,SU;BYSETPOS=1": (
        "every month on Saturday and Sunday, taking the first of those days",
        "каждый месяц по субботам и воскресеньям, из этих дней только первый",
    ),
    "FREQ=MONTHLY;BYDAY=FR;BYMONTHDAY=13": (
        "every month on the 13th, but only on Friday",
        "каждый месяц 13-го числа, но только по пятницам",
    ),
    "FREQ=YEARLY;INTERVAL=5": ("every 5 years on 4 March", "каждые 5 лет 4 марта"),
    "FREQ=YEARLY;BYMONTH=5,10;BYDAY=1SU": (
        "every year on the first Sunday in May and October",
        "каждый год в первое воскресенье в мае и октябре",
    ),
    "FREQ=YEARLY;BYDAY=20WE": (
        "every year on the 20th Wednesday of the year",
        "каждый год в 20-ю среду года",
    ),
    "FREQ=YEARLY;BYYEARDAY=-3": (
        "every year on the third to last day of the year",
        "каждый год в третий с конца день года",
    ),
}


def in_both_languages(rule, **options):
    words = []
    for language in ("en", "ru"):
        with translation.override(language):
            words.append(describe_rule(rule, **options))
    return tuple(words)


@pytest.mark.parametrize(("text", "expected"), WORDS.items())
def test_a_rule_reads_in_english_and_russian(text, expected):
    rule = rrule.parse(text, START)
    assert in_both_languages(rule) == expected


def test_a_rule_from_completion_names_no_day_of_the_calendar():
    rule = rrule.parse("FREQ=WEEKLY;INTERVAL=2", START)
    assert in_both_languages(rule, from_completion=True) == (
        "2 weeks after completion",
        "через 2 недели после выполнения",
    )


@pytest.mark.parametrize(
    ("parts", "start", "season", "falls_short"),
    [
        ("INTERVAL=3;BYMONTHDAY=28,29", date(2026, 12, 29), (), False),
        ("INTERVAL=3;BYMONTHDAY=28,29", date(2027, 11, 29), (), True),
        ("INTERVAL=6;BYMONTHDAY=28,29,30,31", date(2026, 1, 31), (), False),
        ("INTERVAL=6;BYMONTHDAY=28,29,30,31", date(2026, 3, 31), (), True),
        ("COUNT=3;BYMONTHDAY=28,29,30", date(2026, 3, 30), (), False),
        ("BYMONTHDAY=28,29,30", date(2026, 4, 30), (4, 5, 6), False),
    ],
)
def test_a_shorter_month_is_named_only_if_the_rule_meets_one(parts, start, season, falls_short):
    rule = replace(rrule.parse(f"FREQ=MONTHLY;{parts};BYSETPOS=-1", start), season=season)
    assert ("shorter month" in describe_rule(rule)) == falls_short


def test_a_rule_from_completion_may_meet_any_month():
    rule = rrule.parse("FREQ=MONTHLY;INTERVAL=3;BYMONTHDAY=28,29;BYSETPOS=-1", date(2026, 12, 29))
    assert "shorter month" in describe_rule(rule, from_completion=True)
