"""Small aids for the tests of series."""

from datetime import date, datetime
from zoneinfo import ZoneInfo

import lxml.html

from series_app import actions, queries
from series_app.away.actions import set_absence
from series_app.people import own_absences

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


def finish(user, series):
    return actions.finish_occurrence(user=user, key=key_of(user, series)).subject


def away(user, first, last, wishes=None, **options):
    return set_absence(
        user=user, first_on=day(first), last_on=day(last), wishes=wishes, **options
    ).subject


def is_away(user, on):
    return own_absences(user).filter(first_on__lte=on, last_on__gte=on).exists()


def page_of(client, url="/", **query):
    response = client.get(url, query)
    assert response.status_code == 200
    return lxml.html.fromstring(response.text)


def due_text(client):
    """The words of Today's series section."""
    return " ".join(page_of(client).get_element_by_id("series").text_content().split())


def submit(client, form, **changes):
    """Send a form as it is filled in, as a browser would."""
    return client.post(form.action, {**dict(form.form_values()), **changes})
