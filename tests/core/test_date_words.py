from datetime import date

import pytest

from assistant_site.core.text import date_words

FRIDAY = date(2026, 10, 16)


@pytest.mark.parametrize("words", date_words.LANGUAGES.values(), ids=date_words.LANGUAGES)
def test_each_language_names_every_month_and_weekday(words):
    assert set(words.months.values()) == set(range(1, 13))
    assert set(words.weekdays.values()) == set(range(7))
    assert max(words.short_months.values(), default=12) == 12


def test_a_weekday_is_never_today():
    assert date_words.next_weekday(4, FRIDAY) == date(2026, 10, 23)
    assert date_words.next_weekday(5, FRIDAY) == date(2026, 10, 17)


@pytest.mark.parametrize(
    ("month", "day", "expected"),
    [(10, 16, FRIDAY), (10, 15, date(2027, 10, 15)), (2, 29, date(2028, 2, 29)), (2, 30, None)],
)
def test_a_date_with_no_year_is_the_next_one(month, day, expected):
    assert date_words.next_date(month, day, FRIDAY) == expected


def test_a_day_of_the_month_waits_for_a_month_that_has_it():
    assert date_words.next_day_of_month(31, date(2026, 2, 3)) == date(2026, 3, 31)


@pytest.mark.parametrize(
    ("parts", "order", "expected"),
    [
        ((10, 1, None), "dmy", date(2027, 1, 10)),
        ((10, 1, 27), "mdy", date(2027, 10, 1)),
        ((10, 1, None), None, None),
        ((25, 3, 2027), "mdy", date(2027, 3, 25)),
        ((11, 11, None), None, date(2026, 11, 11)),
        ((31, 4, 2027), "dmy", None),
    ],
)
def test_the_date_order_decides_only_between_two_real_dates(parts, order, expected):
    assert date_words.numeric_date(*parts, today=FRIDAY, date_order=order) == expected
