"""Today reads only a few of the series whose date is far off, and must still tell of each."""

import pytest

from series_app.models import Series
from tests.support.series import add, away, due_text

pytestmark = pytest.mark.usefixtures("clock")


def add_coming(user, rule, day, **fields):
    """A series whose next date is stored, as it is after a first answer."""
    series = add(user, rule, day, **fields)
    Series.objects.filter(pk=series.pk).update(cursor=day)
    return series


def test_the_next_series_is_named_when_an_absence_skips_all_the_nearest(as_nadia, nadia):
    for number in range(5):
        add_coming(nadia, "FREQ=DAILY", "2026-03-11", name=f"Dishes {number}")
    add_coming(nadia, "FREQ=YEARLY", "2026-03-15", name="Parking permit")
    away(nadia, "2026-03-11", "2026-03-18")
    assert "Next: Parking permit, 15 March." in due_text(as_nadia)


@pytest.mark.parametrize(
    "damage",
    [{"rule": "FREQ=OFTEN"}, {"rule": "FREQ=YEARLY;UNTIL=20260401"}, {"start_on": "2027-01-01"}],
)
def test_a_broken_series_needs_a_look_long_before_its_date(as_nadia, nadia, damage):
    last = [add_coming(nadia, "FREQ=YEARLY", f"2026-0{month}-01") for month in range(4, 10)][-1]
    Series.objects.filter(pk=last.pk).update(**damage)
    assert "1 series needs a look" in due_text(as_nadia)


def test_a_far_series_asks_as_early_as_it_was_told_to(as_nadia, nadia):
    for month in range(4, 9):
        add_coming(nadia, "FREQ=YEARLY", f"2026-0{month}-01")
    add_coming(nadia, "FREQ=YEARLY", "2026-09-01", name="Insurance", lead_days=200)
    assert "Insurance" in due_text(as_nadia)
