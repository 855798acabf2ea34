"""Which dates of a note are worth a task, under what title, and from when."""

from datetime import date, time
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memory_app.dated.reading import LONGEST_TITLE, dates_in
from tests.benchmarks.note_dates import measure

TODAY = date(2026, 12, 29)
PIECES = [
    *("expires ", "due ", "valid ", "до ", " to ", "14 March", " 2027", "29 Feb", "09/28", "31/12"),
    *(
        "1-31 May",
        "в мае",
        "next Friday",
        "2031-05-02",
        "\n",
        "\n\n",
        "- ",
        "[x] ",
        "# ",
        ". ",
        ", ",
    ),
    *("| a | b |\n|-|-|\n", "|", "~~", "İß", "9999", "0", "[[a]]"),
]


def test_the_dates_of_the_labelled_notes_are_found_with_few_wrong_offers():
    score = measure(Path(__file__).parents[1] / "data" / "note_dates.jsonl")
    assert score.found >= 0.95, score.mistakes
    assert score.wrong <= 0.05, score.mistakes


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("passport expires 2031-05-02", "Passport expires 2031-05-02"),
        ("# Boiler\n\n- Warranty ends **14 March 2027**", "Boiler: Warranty ends 14 March 2027"),
        ("Oven, bought 3 May 2026. Cover ends 3 May 2028.", "Oven: Cover ends 3 May 2028"),
        ("Lease: began 1 July 2026, ends 30 June 2027", "Lease: ends 30 June 2027"),
        (
            "# Passports\n\n| Who | Expires |\n|-|-|\n| Mia | 2 May 2027 |",
            "Passports, Mia: Expires 2 May 2027",
        ),
        ("# Important dates\n\n- Dentist 14 January", "Dentist 14 January"),
    ],
)
def test_a_title_makes_sense_without_its_note(text, title):
    assert [one.title for one in dates_in(text, TODAY, "dmy")] == [title]


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("Bins go out on Tuesday. Passport expires 2 May 2031.", "Passport expires 2 May 2031"),
        ("Spare key with Nia. Dentist on 14 January.", "Dentist on 14 January"),
        ("Bins go out on Tuesday\nPassport expires 2 May 2031", "Passport expires 2 May 2031"),
        ("Wifi in the hall.\n\nThe lease ends 2 May 2028", "The lease ends 2 May 2028"),
        ("Dentist 14 January\nPassport expires 2 May 2031", "Passport expires 2 May 2031"),
        ("Dentist 14 January, passport expires 2 May 2031", "Passport expires 2 May 2031"),
        ("Ключ у соседки. Паспорт истекает 2 мая 2031.", "Паспорт истекает 2 мая 2031"),
        ("Call Sam. The oven is new. Cover ends 2 May 2028.", "The oven: Cover ends 2 May 2028"),
        (
            "Oven. Serial 1234. It needs a check by 2 May 2028",
            "Oven: It needs a check by 2 May 2028",
        ),
        ("Rex: worming 3 January, fleas 5 March", "Rex: fleas 5 March"),
        ("Котёл. Гарантия до 2 мая 2028.", "Котёл: Гарантия до 2 мая 2028"),
    ],
)
def test_a_title_borrows_from_another_sentence_only_a_subject_that_it_lacks(text, title):
    assert dates_in(text, TODAY, "dmy")[-1].title == title


@pytest.mark.parametrize(
    ("subject", "days"), [("Passport expires", 180), ("Voucher expires", 30), ("Dentist on", 7)]
)
def test_a_date_is_offered_as_early_as_its_subject_needs(subject, days):
    (found,) = dates_in(f"{subject} 2 May 2028", TODAY, "dmy")
    assert (found.day - found.offer_from).days == days


def test_an_appointment_keeps_its_time():
    assert dates_in("Vet 14 Jan at 3pm", TODAY, "dmy")[0].at == time(15)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_any_text_gives_offers_that_can_be_stored(text):
    for found in dates_in(text, TODAY, "mdy"):
        assert 0 < len(found.title) <= LONGEST_TITLE
        assert found.offer_from < found.day


@pytest.mark.parametrize(
    ("text", "days"),
    [
        ("The lease ends 1 January 2140.", []),
        ("Аренда до 1 января 2140 года", []),
        ("Waterloo: June 18, 1815", []),
        ("Flight 3 May 1430", [date(2027, 5, 3)]),
        ("Оплатить до 3 мая 2500 руб", [date(2027, 5, 3)]),
    ],
)
def test_a_day_of_a_distant_year_is_not_taken_for_the_next_such_day(text, days):
    assert [one.day for one in dates_in(text, TODAY, "dmy")] == days


def test_a_period_counted_from_a_span_of_days_moves_no_other_date():
    assert dates_in("Valid 14 days from 16-20 March", TODAY, "dmy") == []
    found = dates_in("Pay by 2 February, valid 14 days from 16-20 March", TODAY, "dmy")
    assert [one.day for one in found] == [date(2027, 2, 2)]
