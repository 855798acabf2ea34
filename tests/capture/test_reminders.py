from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assistant_site.capture.grammar import Part, read
from series_app.models import Series
from tasks_app.models import Task
from tests.support.pages import toast


def captured(line, **options):
    return read(line, today=date(2027, 1, 4), date_order="dmy", **options)


@pytest.mark.parametrize(
    ("line", "text", "minutes"),
    [
        ("Dentist tomorrow 17:15 remind me 15 minutes before", "Dentist", 15),
        ("Dentist tomorrow at 5pm, remind me an hour before", "Dentist", 60),
        ("Dentist (remind me half an hour earlier) Friday at 9", "Dentist", 30),
        ("Dentist remind me 10m before tomorrow at 9 #Home", "Dentist", 10),
        ("Remind me 2 hours before: flight on Friday at 9am", "flight", 120),
        ("Rent on 1 February with a reminder two days ahead", "Rent", 2880),
        ("Party on Saturday and remind me the day before", "Party", 1440),
        ("Bins every Tuesday at 19:00 remind me", "Bins", 0),
        ("remind me to call Mum at 5pm", "call Mum", 0),
        ("remind me to call Mum tomorrow at 5pm, remind me 5 min before", "call Mum", 5),
        ("Врач завтра в 17:15, напомни за 15 минут", "Врач", 15),
        ("Врач завтра в 9 напомнить за полчаса", "Врач", 30),
        ("Поезд в пятницу в 18:00 напомни мне за два часа до начала", "Поезд", 120),
        ("Налог 1 февраля, напомни за 5 дней", "Налог", 7200),
        ("Налог 1 февраля, напомни накануне", "Налог", 1440),
        ("напомни завтра в 10 позвонить маме", "позвонить маме", 0),
    ],
)
def test_a_reminder_is_read_with_its_day(line, text, minutes):
    capture = captured(line)
    assert (capture.text, capture.remind_before) == (text, minutes)
    assert capture.due_on


@pytest.mark.parametrize(
    "line",
    [
        "Remind Tom about the bins tomorrow",
        "Tomorrow ask Tom to remind me",
        "Pack tomorrow, remind me an hour before leaving",
        "Напомнить Тому за ужином про счёт завтра",
        "Dentist remind me 15 minutes before",
    ],
)
def test_other_talk_of_reminding_stays_in_the_title(line):
    capture = captured(line)
    assert capture.remind_before is None
    assert "emind" in capture.text or "Напомнить" in capture.text


@given(st.integers(1, 999))
def test_its_figure_is_never_taken_for_the_time(minutes):
    line = f"Dentist tomorrow at 17:15 remind me {minutes} minutes before"
    assert (captured(line).remind_before, str(captured(line).due_time)) == (minutes, "17:15:00")
    assert captured(line, literal={Part.REMINDER}).text.endswith("minutes before")


def test_it_is_stored_with_who_asked(as_nadia, nadia):
    lines = "Dentist tomorrow at 9 remind me 20 min before\nBins daily at 19:00 remind me"
    assert "Settings → Reminders" in toast(as_nadia.post("/add/", {"text": lines}))
    assert Task.objects.values_list("remind_before", "reminder_set_by").get() == (20, nadia.pk)
    assert Series.objects.get().remind_before == 0
    form = as_nadia.get(f"/tasks/{Task.objects.get().pk}/edit/").text
    assert '<option value="20" selected>20 minutes before' in form
