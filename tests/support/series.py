"""Small aids for the tests of series."""

from datetime import date, datetime
from zoneinfo import ZoneInfo

from series_app import actions, queries

day = date.fromisoformat


def moment(text, zone="Europe/Berlin"):
    """A local time, such as "2026-03-04 20:30", as a timestamp."""
    return datetime.fromisoformat(text).replace(tzinfo=ZoneInfo(zone)).timestamp()


def add(user, rule="FREQ=DAILY", start=None, name="Bins", **fields):
    start_on = day(start) if start else user.today()
    return actions.add_series(user=user, name=name, rule=rule, start_on=start_on, **fields).subject


def key_of(user, series):
    return queries.standing_of(user, series.pk).key


def next_date(user, series):
    found = queries.standing_of(user, series.pk).next_on
    return found and found.isoformat()


def due_dates(user):
    return [warning.due_on.isoformat() for warning in queries.detect_due(user).warnings]


def generate(user, series, **options):
    return actions.generate_occurrence(user=user, key=key_of(user, series), **options).subject


def ignore(user, series, **options):
    return actions.ignore_occurrence(user=user, key=key_of(user, series), **options)


def defer(user, series, until=None):
    return actions.defer_occurrence(user=user, key=key_of(user, series), until=until and day(until))
