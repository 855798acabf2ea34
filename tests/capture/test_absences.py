from datetime import date

import pytest

from assistant_site.capture.grammar.absence import read_absence
from series_app.models import Absence
from tasks_app.models import Task

TODAY = date(2026, 12, 29)  # A Tuesday.


@pytest.mark.parametrize(
    ("line", "first", "last"),
    [
        ("Away from 11 to 18 January", "2027-01-11", "2027-01-18"),
        ("away 11–18 Jan", "2027-01-11", "2027-01-18"),
        ("We're away from January 11 to 18.", "2027-01-11", "2027-01-18"),
        ("away from the 30th to 3 January", "2026-12-30", "2027-01-03"),
        ("away from 27 December to 5 January", "2026-12-27", "2027-01-05"),
        ("away from Saturday until Thursday", "2027-01-02", "2027-01-07"),
        ("away until Friday", "2026-12-29", "2027-01-01"),
        ("away 2027-02-01 - 2027-02-09", "2027-02-01", "2027-02-09"),
        ("В отъезде с 11 по 18 января", "2027-01-11", "2027-01-18"),
    ],
)
def test_a_line_gives_the_days_away(line, first, last):
    days = read_absence(line, today=TODAY, date_order="dmy")
    assert days == (date.fromisoformat(first), date.fromisoformat(last))


@pytest.mark.parametrize(
    "line", ["Away kit to wash", "Put away from 11 to 18 January", "away from 40 to 50", "away"]
)
def test_any_other_line_is_no_absence(line):
    assert read_absence(line, today=TODAY, date_order="dmy") is None


def test_typing_an_absence_opens_its_preview_and_stores_nothing(as_nadia):
    line = "Away from 11 to 18 January 2199"
    assert "Series that fall due" in as_nadia.post("/add/", {"text": line}, follow=True).text
    assert not Absence.objects.exists()
    assert not Task.objects.exists()
