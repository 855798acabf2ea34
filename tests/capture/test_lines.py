from datetime import date, time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assistant_site.capture.grammar import (
    Capture,
    Kind,
    Part,
    Reading,
    Schedule,
    read,
    read_schedule,
)
from series_app import rrule
from tests.support.capture import SETS, labelled, understood

WEDNESDAY = date(2026, 3, 4)
FULL = "pay rent on Friday at 5pm !! #home @bank"
WORDS = """every every! other 2 31 31st 999 last first day days week month year on by in at the
    of and until starting except for times after done next this friday mon sun weekday March feb
    29 2199 5pm 10/01 tomorrow , . ( ) " - ! #a @b urgent jot: milk каждый каждую в по до с раз
    через день месяца числа пятницу марта последний вечера завтра срочно""".split()  # noqa: SIM905
LINES = st.lists(st.sampled_from(WORDS), max_size=9).map(" ".join) | st.text(max_size=40)


def captured(line, *literal):
    return read(line, today=WEDNESDAY, date_order="dmy", literal=frozenset(literal))


@pytest.mark.parametrize("row", SETS["first"] + SETS["second"], ids=lambda row: row["text"])
def test_a_labelled_line_comes_out_wholly_right(row):
    assert understood(row) == labelled(row)


@pytest.mark.parametrize(
    ("line", "weight"),
    [
        ("mend it !", 1),
        ("mend !!! it", 3),
        ("Important: mend it", 2),
        ("mend it - very urgent!", 3),
        ("mend it (urgent) #home", 3),
        ("urgent mend it !", 3),
        ("срочно mend it", 3),
        ("mend it, важно", 2),
    ],
)
def test_marks_and_words_at_either_end_set_the_weight(line, weight):
    capture = captured(line)
    assert (capture.text, capture.weight) == ("mend it", weight)


def test_a_task_has_one_list_and_each_tag_once():
    capture = captured("@Shop buy milk #дом #other @car @shop")
    assert (capture.text, capture.list_name) == ("buy milk #other", "дом")
    assert capture.tags == ("Shop", "car")


@pytest.mark.parametrize(
    ("opening", "kind"),
    [
        ("remember:", Kind.NOTE),
        ("Remember that", Kind.NOTE),
        ("запомни, что", Kind.NOTE),
        ("Запомни:", Kind.NOTE),
        ("jot:", Kind.EPISODE),
        ("заметка:", Kind.EPISODE),
    ],
)
def test_a_memory_keeps_its_dates_and_marks(opening, kind):
    capture = captured(f"{opening} Tom swims every Friday !! #pool")
    assert (capture.kind, capture.text) == (kind, "Tom swims every Friday !! #pool")
    assert (capture.rule, capture.weight) == ("", 0)


def test_a_memory_needs_no_space_after_its_colon():
    capture = captured("jot:saw a heron")
    assert (capture.kind, capture.text) == (Kind.EPISODE, "saw a heron")


def test_quotes_protect_what_is_in_them():
    assert captured('"delete mails up to january 30th"') == Capture(
        text="delete mails up to january 30th"
    )
    assert captured("say “every day !! #1 @home” today").text == "say “every day !! #1 @home”"


def test_each_reading_shows_the_words_it_took():
    assert captured(FULL).readings == (
        Reading(Part.DATE, "on Friday"),
        Reading(Part.TIME, "at 5pm"),
        Reading(Part.WEIGHT, "!!"),
        Reading(Part.LIST, "#home"),
        Reading(Part.TAG, "@bank"),
    )


@pytest.mark.parametrize(
    ("line", "part", "text"),
    [
        (FULL, Part.TIME, "pay rent at 5pm"),
        (FULL, Part.DATE, "pay rent on Friday at 5pm"),
        (FULL, Part.LIST, "pay rent #home"),
        ("swim every Monday until May 5", Part.REPEAT, "swim every Monday until May 5"),
        ("remember that dress tomorrow", Part.MEMORY, "remember that dress"),
    ],
)
def test_a_reading_turned_back_into_text_is_not_read_as_something_else(line, part, text):
    capture = captured(line, part)
    assert (capture.kind, capture.text) == (Kind.TASK, text)
    assert part not in {reading.part for reading in capture.readings}


def test_a_line_too_long_to_save_is_not_read():
    line = "tomorrow " * 1000 + "x"
    assert captured(line) == Capture(text=line)


@pytest.mark.parametrize(
    ("phrase", "schedule"),
    [
        ("Every Monday", Schedule(date(2026, 3, 9), rule="FREQ=WEEKLY;BYDAY=MO")),
        ("ev! 2 weeks", Schedule(WEDNESDAY, None, "FREQ=WEEKLY;INTERVAL=2", True)),
        ("every day at 9", Schedule(WEDNESDAY, time(9), "FREQ=DAILY")),
        ("sun", Schedule(date(2026, 3, 8))),
        ("Jan 5 2020 14:30", Schedule(date(2020, 1, 5), time(14, 30))),
        ("15 мар 10:00", Schedule(date(2026, 3, 15), time(10))),
        ("yesterday", Schedule(date(2026, 3, 3))),
        ("Mar 26 5:30", Schedule(date(2026, 3, 26), time(5, 30))),
        ("every 3 hours", None),
        ("every 3 workday", None),
        ("Friday or so", None),
        ("", None),
    ],
)
def test_a_phrase_on_its_own_is_read_whole_or_not_at_all(phrase, schedule):
    assert read_schedule(phrase, today=WEDNESDAY, date_order="dmy") == schedule


@given(LINES)
def test_no_word_is_lost_and_every_rule_is_valid(line):
    capture = captured(line)
    kept = capture.text + "".join(reading.words for reading in capture.readings)
    assert sorted(filter(str.isalnum, kept)) == sorted(filter(str.isalnum, line))
    if capture.rule:
        assert rrule.first_date(rrule.validate(capture.rule, capture.due_on)) == capture.due_on


@given(LINES)
def test_a_wholly_literal_line_is_only_text(line):
    capture = captured(line, *Part)
    assert capture == Capture(text=capture.text)
    assert capture.text.split() == line.split()
