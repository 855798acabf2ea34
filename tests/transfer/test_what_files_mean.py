"""A file from another tool means here what it meant there."""

import json
from datetime import date, time, timedelta
from itertools import islice

import pytest

from assistant_site.transfer.importing.keys import import_key
from series_app import rrule
from tests.support.transfer import SAMPLES, understand

REPORTS = SAMPLES.parent / "transfer_reports"
TODAY = date(2026, 12, 29)
NEW_YORK = "DUE;TZID=America/New_York"
OWN_ZONE = """BEGIN:VTIMEZONE
TZID:Customized Time Zone
X-NOTE:east coast
BEGIN:STANDARD
DTSTART:16010101T020000
TZOFFSETFROM:-0400
TZOFFSETTO:-0500
RRULE:FREQ=YEARLY;BYDAY=1SU;BYMONTH=11
END:STANDARD
BEGIN:DAYLIGHT
DTSTART:16010101T020000
TZOFFSETFROM:-0500
TZOFFSETTO:-0400
RRULE:FREQ=YEARLY;BYDAY=2SU;BYMONTH=3
END:DAYLIGHT
END:VTIMEZONE
"""


def reported(kind, **habits):
    (path,) = REPORTS.glob(f"{kind}-a.*")
    return understand(path, today=TODAY, **habits)


@pytest.fixture
def typed(tmp_path):
    def read(name, text, **habits):
        (tmp_path / name).write_text(text, "utf-8")
        return understand(tmp_path / name, today=TODAY, **habits)

    return read


def calendar(*lines, zones=""):
    todo = "\n".join(["BEGIN:VTODO", "UID:1", "SUMMARY:Ring", *lines, "END:VTODO"])
    return f"BEGIN:VCALENDAR\n{zones}{todo}\nEND:VCALENDAR\n"


def coming(series, count=2):
    dates = rrule.dates(rrule.parse(series.rule, series.start), series.cursor)
    return [str(day) for day in islice(dates, count)]


def test_monday_evening_in_new_york_is_every_tuesday_in_berlin():
    (series,) = reported("rule-days-other-zone").series
    assert (coming(series), series.entry.due_time) == (["2027-01-05", "2027-01-12"], time(2))


@pytest.mark.parametrize(
    ("written", "days"), [(f"{NEW_YORK}:%sT200000", 1), ("DUE;TZID=Asia/Tokyo:%sT060000", -1)]
)
@pytest.mark.parametrize(
    ("rule", "first"),
    [
        ("FREQ=WEEKLY;INTERVAL=2;BYDAY=MO,SU", "20270104"),
        ("FREQ=DAILY;BYDAY=MO,TU,WE,TH,FR;COUNT=7", "20270104"),
        ("FREQ=WEEKLY;UNTIL=20270125", "20270104"),
        ("FREQ=MONTHLY", "20270101"),
        ("FREQ=MONTHLY;BYMONTHDAY=15,-1", "20270115"),
        ("FREQ=MONTHLY;BYDAY=1MO", "20270104"),
        ("FREQ=MONTHLY;BYDAY=FR;BYSETPOS=-1", "20270129"),
        ("FREQ=YEARLY;BYMONTH=1;BYMONTHDAY=1", "20270101"),
        ("FREQ=YEARLY;BYMONTH=3;BYMONTHDAY=31", "20270331"),
    ],
)
def test_every_date_of_a_rule_moves_with_its_zone(typed, rule, first, written, days):
    (series,) = typed("a.ics", calendar(written % first, f"RRULE:{rule}")).series
    theirs = islice(rrule.dates(rrule.parse(rule, date.fromisoformat(first))), 30)
    assert coming(series, 30) == [str(day + timedelta(days)) for day in theirs]


def test_a_rule_that_cannot_be_moved_keeps_its_days_and_says_so(typed):
    rule = "RRULE:FREQ=MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-1"
    (series,) = typed("a.ics", calendar(f"{NEW_YORK}:20270129T200000", rule)).series
    assert coming(series) == ["2027-01-29", "2027-02-26"]
    assert "keeps the days" in series.entry.doubts[0]


def test_a_rule_that_names_the_days_of_the_start_is_due_as_long_after_each(typed):
    lines = "DTSTART;VALUE=DATE:20270104", "DUE;VALUE=DATE:20270106", "RRULE:FREQ=WEEKLY;BYDAY=MO"
    (series,) = typed("a.ics", calendar(*lines)).series
    assert (coming(series), series.lead_days) == (["2027-01-06", "2027-01-13"], 2)


def test_a_tables_repeat_moves_with_the_zone_of_its_row(typed):
    row = "Ring,2027-01-05T01:00:00+0000,FREQ=WEEKLY;BYDAY=MO,America/New_York,false"
    (series,) = typed("a.csv", f"Title,Due Date,Repeat,Timezone,Is All Day\n{row}").series
    assert (coming(series), series.entry.due_time) == (["2027-01-05", "2027-01-12"], time(2))


def test_a_repeat_moves_with_the_offset_of_its_due_date(typed):
    due, rule = "2027-01-04T20:00:00-05:00", "FREQ=WEEKLY;BYDAY=MO"
    vikunja = [
        {"title": "Home", "tasks": [{"title": "Ring", "due_date": due, "repeats_rrule": rule}]}
    ]
    for found in (
        typed("a.csv", f"Title,Due,Repeat\nRing,{due},{rule}"),
        typed("a.json", json.dumps(vikunja)),
    ):
        assert coming(found.series[0]) == ["2027-01-05", "2027-01-12"]


def test_a_time_that_may_follow_its_owner_stays_as_written(typed):
    row = "Ring,2027-01-05T01:00:00+0000,America/New_York,true"
    (floating,) = typed("a.csv", f"Title,Due Date,Timezone,Is Floating\n{row}").tasks
    (todoist,) = typed("a.csv", "TYPE,CONTENT,DATE,TIMEZONE\ntask,Ring,4 Jan 8pm,US/Eastern").tasks
    assert floating.due_time == todoist.due_time == time(20)
    assert "Time zone: US/Eastern" in todoist.notes


@pytest.mark.parametrize("zone", ["Europe/Berlin", "America/Chicago", "Asia/Tokyo"])
def test_a_kde_repeat_goes_on_from_its_current_date(zone):
    assert reported("kde-current-occurrence", zone=zone).series[0].cursor == date(2027, 1, 4)


def test_a_todo_txt_repeat_asks_as_far_ahead_as_it_was_shown():
    assert reported("repeat-lead-lost").series[0].lead_days == 31


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.ics", calendar("DTSTART:20270110", "DUE:20270120", "RRULE:FREQ=YEARLY")),
        ("a.csv", "Title,Start Date,Due,Repeat\nRenew,2027-01-10,2027-01-20,yearly"),
        ("a.csv", "Title,Hidden until,Due,Repeat\nRenew,2027-01-10,2027-01-20,yearly"),
        (
            "a.json",
            '[{"description": "Renew", "status": "recurring", "recur": "yearly",'
            ' "wait": "20270109T230000Z", "due": "20270119T230000Z"}]',
        ),
        (
            "a.json",
            '[{"title": "Car", "tasks": [{"title": "Renew", "repeat_mode": 1,'
            ' "start_date": "2027-01-10T09:00:00Z", "due_date": "2027-01-20T09:00:00Z"}]}]',
        ),
    ],
)
def test_a_start_before_the_due_date_is_the_lead_of_a_series(typed, name, text):
    assert typed(name, text).series[0].lead_days == 10


@pytest.mark.parametrize(("day", "hour"), [("20270115", 15), ("20270320", 14)])
def test_a_calendar_may_define_its_own_zone(typed, day, hour):
    text = calendar(f"DUE;TZID=Customized Time Zone:{day}T090000", zones=OWN_ZONE)
    assert typed("a.ics", text).tasks[0].due_time == time(hour)


def test_a_zone_that_one_file_defines_says_nothing_about_the_next(typed):
    due = "DUE;TZID=Customized Time Zone:20270115T090000"
    typed("a.ics", calendar(due, zones=OWN_ZONE))
    assert typed("b.ics", calendar(due)).tasks[0].due_time == time(9)


@pytest.mark.parametrize(
    ("sound", "damaged"),
    [
        ("FREQ=YEARLY;BYDAY=1SU", "FREQ=SECONDLY"),
        ("-0500", "late"),
        ("-0500", "-9900"),
        ("END:DAYLIGHT", ""),
    ],
)
def test_a_time_in_a_damaged_zone_stays_as_written(typed, sound, damaged):
    zones = OWN_ZONE.replace(sound, damaged)
    text = calendar("DUE;TZID=Customized Time Zone:20270115T090000", zones=zones)
    assert typed("a.ics", text).tasks[0].due_time == time(9)


@pytest.mark.parametrize("zone", ["Europe/Berlin", "America/Chicago", "Asia/Tokyo"])
def test_a_whole_day_is_the_same_day_in_every_zone(typed, zone):
    found = [
        reported("ticktick-all-day-zone", zone=zone),
        typed("a.ics", calendar("DUE;TZID=Europe/Helsinki:20270115T000000"), zone=zone),
        typed("a.csv", "Title,Due\nPay,2027-01-15T00:00:00+02:00", zone=zone),
        typed("a.csv", "Title,Due\nPay,2027-01-15T00:00:00Z", zone=zone),
        typed("a.csv", "Title,Due,All day\nPay,2027-01-14T22:00:00Z,yes", zone=zone),
    ]
    dues = [(each.tasks[0].due_on, each.tasks[0].due_time) for each in found]
    assert dues == [(date(2027, 1, 15), None)] * len(found)


def test_an_open_repeat_with_the_date_of_its_last_tick_is_a_series():
    assert reported("open-row-with-done-date").series[0].cursor == date(2027, 1, 10)


def test_a_done_date_decides_only_where_no_status_does(typed):
    rows = "".join(f"Pay,{status},2026-12-10\n" for status in ("open", "In progress", "", "Paid"))
    tasks = typed("a.csv", f"Title,Status,Completed on\n{rows}").tasks
    tasks += typed(
        "a.ics",
        calendar(
            "STATUS:NEEDS-ACTION", "COMPLETED:20261210T100000Z", "LAST-MODIFIED:20261214T100000Z"
        ),
    ).tasks
    assert [task.status for task in tasks] == ["open", "open", "done", "done", "open"]


def test_todo_txt_keeps_the_marks_and_numbers_that_its_sentence_needs():
    (quote,) = reported("todotxt-title-words-cut").tasks
    assert quote.text == "Ask @Maria about the +Kitchen quote"
    assert (quote.list_name, quote.tags) == ("Kitchen", ["Maria"])
    (call,) = reported("todotxt-plus-number").tasks
    assert call.text == "Ring the plumber on +44 20 7946 0123"
    assert (call.list_name, call.tags) == ("Home", [])


@pytest.mark.parametrize(
    ("line", "title"),
    [
        ("Buy paint for +Kitchen @town", "Buy paint for +Kitchen"),
        ("Call @Maria due:2027-01-05 @phone", "Call @Maria"),
        ("@Maria has the key +house", "@Maria has the key"),
        ("Reply to the invitation +1", "Reply to the invitation +1"),
        ("Dentist @10:30 +health", "Dentist @10:30"),
        ("Meet at gate:B12 with the bags effort:2", "Meet at gate:B12 with the bags"),
    ],
)
def test_a_todo_txt_title_loses_only_what_stands_outside_it(typed, line, title):
    assert typed("todo.txt", line).tasks[0].text == title


def test_a_todoist_label_may_have_dots_and_stays_in_the_middle_of_a_title(typed):
    (gate,) = reported("todoist-dotted-label").tasks
    assert (gate.text, gate.tags) == ("Oil the gate", [".weekend"])
    (ask,) = typed("a.csv", "TYPE,CONTENT\ntask,Ask @Maria to come @10:30 @phone").tasks
    assert (ask.text, ask.tags) == ("Ask @Maria to come @10:30", ["Maria", "phone"])


@pytest.mark.parametrize(
    ("kind", "identity"),
    [
        ("todotxt-title-words-cut", "ask about the quote ['kitchen'] none none"),
        ("todotxt-plus-number", "ring the plumber on 20 7946 0123 ['44'] none none"),
        ("todoist-dotted-label", "todoist-dotted-label-a oil the gate @.weekend"),
        ("ticktick-all-day-zone", "1 home pay the council tax 2027-01-14"),
    ],
)
def test_a_row_keeps_the_key_under_which_earlier_imports_stored_it(kind, identity):
    assert reported(kind).tasks[0].identity == import_key(f"{identity}\n1")


def test_projects_of_one_name_keep_their_own_tasks(tmp_path):
    tasks = reported("same-name-projects-merge").tasks
    assert len({task.notes[0] for task in tasks if task.text == "Passports"}) == 2
    for name, note in [("a", "For the beach"), ("b", "For the snow"), ("c", "For the snow")]:
        (tmp_path / f"{name}.csv").write_text(f"Title,Notes\nPassports,{note}")
    assert len(understand(tmp_path).tasks) == 2


def test_tags_in_front_matter_may_have_their_hash(typed):
    assert reported("front-matter-hash-dropped").notes[0].tags == ("garden", "spring")
    for written in ("#garden #spring", "[#garden, #spring]", "#garden, #spring"):
        (note,) = typed("a.md", f"---\ntags: {written}\n---\nPrune").notes
        assert (note.tags, note.text) == (("garden", "spring"), "Prune")


@pytest.mark.parametrize(
    ("lines", "kept"),
    [
        ("title: Boiler of flat #4", "Boiler of flat #4"),
        ("colour: #ff8800", "colour: #ff8800"),
        ("title: [Draft]", "Draft"),
        ("# Ask Tom first\nproject: Garden", "Ask Tom first"),
        ("project: Garden # the back one", "the back one"),
        ("phone: 111\nphone: 222", "phone: 111"),
        ("state: !urgent fix", "!urgent"),
    ],
)
def test_no_word_of_front_matter_is_lost(typed, lines, kept):
    assert kept in typed("a.md", f"---\n{lines}\n---\nPrune").notes[0].text


def test_any_date_of_a_file_shows_the_order_of_all(typed):
    note = typed("a.md", "---\ncreated: 3/4/2026\nupdated: 5/25/2026\n---\nPrune").notes[0]
    days = [
        reported("memory-date-order").notes[0].created_at.date(),
        note.created_at.date(),
        typed("todo.txt", "Pay due:3/4/2026\nSow t:5/25/2026").tasks[0].due_on,
        typed("a.csv", "Title,Due,Completed\nPay,3/4/2026,5/25/2026").tasks[0].due_on,
        typed("a.csv", "Title,Due,Changed\nPay,3/4/2026,5/25/2026").tasks[0].due_on,
        typed("a.csv", "Title,Due\nPay,3/4/2026\nSow,5/25").tasks[0].due_on,
    ]
    assert days == [date(2026, 3, 4)] * len(days)


def test_what_is_open_in_an_archived_vikunja_project_or_under_it_is_dropped(typed):
    def project(number, **fields):
        tasks = [{"id": number, "title": f"Task {number}", "repeat_after": 86400}]
        return {"id": number, "title": f"Project {number}", "tasks": tasks, **fields}

    projects = [
        project(1, is_archived=True, child_projects=[project(2)]),
        project(3, parent_project_id=2),
        project(4),
    ]
    found = typed("data.json", json.dumps(projects))
    assert [task.status for task in found.tasks] == ["dropped"] * 3
    assert list(found.repeating) == ["Task 4"]
    assert "archived" in found.remarks[0].what
