"""Todoist's DATE cell is what its owner typed, in their language, at some time in the past."""

import pytest

from tests.support.transfer import understand

WORKING_DAYS = "FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR"


@pytest.fixture
def dated(tmp_path):
    def read(phrase, language="en"):
        (tmp_path / "Home.csv").write_text(
            f'TYPE,CONTENT,DATE,DATE_LANG\ntask,Pay,"{phrase}",{language}', "utf-8"
        )
        return understand(tmp_path / "Home.csv")

    return read


@pytest.mark.parametrize(
    ("language", "phrase", "due"),
    [
        ("en", "tom at 9am", "2026-03-05 09:00:00"),
        ("en", "+3 days", "2026-03-07 None"),
        ("de", "morgen um 10 Uhr", "2026-03-05 10:00:00"),
        ("de", "15. Okt. 2026 14:30", "2026-10-15 14:30:00"),
        ("es", "17 mar", "2026-03-17 None"),
        ("es", "5 de enero de 2027 a las 10:00", "2027-01-05 10:00:00"),
        ("fr", "5 juil. à 9h30", "2026-07-05 09:30:00"),
        ("fr", "aujourd’hui", "2026-03-04 None"),
        ("fr", "1er mai", "2026-05-01 None"),
        ("it", "tra 3 giorni", "2026-03-07 None"),
        ("nl", "20 mrt", "2026-03-20 None"),
        ("pt_BR", "10 out 2026", "2026-10-10 None"),
        ("de", "next monday", "2026-03-09 None"),
        ("en", "27th", "2026-03-27 None"),
        ("en", "5 days", "2026-03-09 None"),
        ("en", "fri at 1900", "2026-03-06 19:00:00"),
        ("en", "Mar 26 at 10:00 for 1h", "2026-03-26 10:00:00"),
        ("en", "no due date", "None None"),
        ("de", "26.3.", "2026-03-26 None"),
        ("de", "nächsten Montag", "2026-03-09 None"),
        ("de", "übermorgen", "2026-03-06 None"),
        ("fr", "lundi prochain", "2026-03-09 None"),
        ("es", "pasado mañana", "2026-03-06 None"),
    ],
)
def test_a_date_is_read_in_its_language(dated, language, phrase, due):
    (task,) = dated(phrase, language).tasks
    assert (f"{task.due_on} {task.due_time}", task.doubts) == (due, [])


@pytest.mark.parametrize(
    ("language", "phrase", "rule"),
    [
        ("en", "every 2,15", "FREQ=MONTHLY;BYMONTHDAY=2,15"),
        ("en", "every 27 at 9am", "FREQ=MONTHLY;BYMONTHDAY=27"),
        ("en", "every 1st wed jan", "FREQ=YEARLY;BYMONTH=1;BYDAY=1WE"),
        ("en", "every 25/12", "FREQ=YEARLY;BYMONTH=12;BYMONTHDAY=25"),
        ("ru", "каждое 15", "FREQ=MONTHLY;BYMONTHDAY=15"),
        ("de", "montags", "FREQ=WEEKLY;BYDAY=MO"),
        ("de", "jeden Monat am 1.", "FREQ=MONTHLY;BYMONTHDAY=1"),
        ("de", "jedes Quartal", "FREQ=MONTHLY;INTERVAL=3"),
        ("de", "jeden Mo, Do", "FREQ=WEEKLY;BYDAY=MO,TH"),
        ("de", "alle 2 Wochen", "FREQ=WEEKLY;INTERVAL=2"),
        ("de", "jeden 3. Freitag", "FREQ=MONTHLY;BYDAY=3FR"),
        ("de", "jeden letzten Tag", "FREQ=MONTHLY;BYMONTHDAY=-1"),
        ("es", "cada mar", "FREQ=WEEKLY;BYDAY=TU"),
        ("es", "todos los días laborables", WORKING_DAYS),
        ("fr", "tous les lundis et jeudis à 8h", "FREQ=WEEKLY;BYDAY=MO,TH"),
        ("fr", "tous les 15 du mois", "FREQ=MONTHLY;BYMONTHDAY=15"),
        ("it", "ogni 3 mesi", "FREQ=MONTHLY;INTERVAL=3"),
        ("nl", "elke 1e", "FREQ=MONTHLY;BYMONTHDAY=1"),
        ("pt", "toda sexta", "FREQ=WEEKLY;BYDAY=FR"),
        ("pt", "todo dia 10", "FREQ=MONTHLY;BYMONTHDAY=10"),
    ],
)
def test_a_repeat_is_read_in_its_language(dated, language, phrase, rule):
    assert [series.rule for series in dated(phrase, language).series] == [rule]


@pytest.mark.parametrize(
    ("language", "phrase"),
    [("en", "after 10 days"), ("en", "every!10 days"), ("de", "alle! 10 Tage")],
)
def test_a_repeat_from_completion_is_read_however_it_is_written(dated, language, phrase):
    (series,) = dated(phrase, language).series
    assert (series.rule, series.from_completion) == ("FREQ=DAILY;INTERVAL=10", True)


@pytest.mark.parametrize(
    ("phrase", "cursor"),
    [
        ("every 2 weeks starting Jan 3", "2026-03-14"),
        ("every 3 months starting 2024-01-15", "2026-04-15"),
        ("every! 3 weeks starting 2024-01-15", "2026-03-04"),
        ("every week starting May 1", "2026-05-01"),
        ("every jan 3", "2027-01-03"),
    ],
)
def test_a_repeat_that_began_earlier_goes_on_from_today(dated, phrase, cursor):
    assert [str(series.cursor) for series in dated(phrase).series] == [cursor]


def test_a_repeat_that_is_over_has_no_next_date_to_guess(dated):
    (series,) = dated("every day starting 2025-01-01 until 2025-02-01").series
    assert (series.cursor, series.is_guessed) == (None, False)


def test_a_phrase_with_an_unknown_word_is_quoted_and_not_guessed_at(dated):
    (task,) = dated("jeden Montag außer Ostern", "de").tasks
    assert task.due_on is None
    assert "jeden Montag außer Ostern" in task.doubts[0]


@pytest.mark.parametrize("phrase", ["every 3 workday", "every! 2 workdays", "every other weekday"])
def test_a_repeat_that_counts_working_days_becomes_a_task_that_says_so(dated, phrase):
    (task,) = dated(phrase).tasks
    assert task.doubts == [f"The date or repeat “{phrase}” could not be read."]


@pytest.mark.parametrize("phrase", ["every 14 jan, 14 apr", "every 1st wed jan, 3rd thu jul"])
def test_the_second_date_of_a_year_is_not_taken_for_the_start(dated, phrase):
    (task,) = dated(phrase).tasks
    assert phrase in task.doubts[0]
