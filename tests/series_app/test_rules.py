from datetime import date, datetime, time, timedelta
from itertools import islice

import pytest
from dateutil import rrule
from django.utils import translation
from hypothesis import given, settings
from hypothesis import strategies as st

from series_app import rrule as rules
from series_app.rrule import Frequency, Repeat, RuleError
from series_app.rule_words import describe_error, describe_rule
from tests.support.outside import read_jsonl, reference

day = date.fromisoformat
seeded = settings(derandomize=True, deadline=None, max_examples=150)


def expand(text, start, count):
    return [str(found) for found in islice(rules.dates(rules.validate(text, day(start))), count)]


@pytest.mark.parametrize(
    ("text", "start", "expected"),
    [
        ("FREQ=MONTHLY", "2013-05-12", "2013-05-12 2013-06-12 2013-07-12"),
        ("FREQ=MONTHLY;INTERVAL=2", "2026-01-15", "2026-01-15 2026-03-15 2026-05-15"),
        ("FREQ=MONTHLY", "2026-01-31", "2026-01-31 2026-03-31 2026-05-31"),
        ("FREQ=YEARLY", "2024-02-29", "2024-02-29 2028-02-29"),
        ("FREQ=YEARLY;BYMONTHDAY=30", "2010-03-30", "2010-03-30 2011-03-30"),
        (
            "FREQ=MONTHLY;BYDAY=MO,-1WE",
            "2026-03-02",
            "2026-03-02 2026-03-09 2026-03-16 2026-03-23 2026-03-25 2026-03-30",
        ),
        ("FREQ=WEEKLY;BYDAY=MO,WE,FR;BYSETPOS=2", "2026-03-04", "2026-03-04 2026-03-11"),
        ("FREQ=WEEKLY;BYDAY=MO,FR;BYSETPOS=-1", "2026-12-28", "2027-01-01 2027-01-08"),
        ("FREQ=WEEKLY;INTERVAL=2;BYDAY=SU,TU", "2026-03-03", "2026-03-03 2026-03-08 2026-03-17"),
        ("FREQ=WEEKLY;INTERVAL=2;BYDAY=SU,TU;WKST=SU", "2026-03-03", "2026-03-03 2026-03-15"),
        ("FREQ=YEARLY;BYDAY=-1SU", "2026-01-01", "2026-12-27 2027-12-26"),
        ("FREQ=YEARLY;BYYEARDAY=60", "2027-01-01", "2027-03-01 2028-02-29"),
        (" rrule:freq=weekly; byday=mo, th;", "2026-03-01", "2026-03-02 2026-03-05"),
    ],
)
def test_a_rule_gives_its_dates(text, start, expected):
    assert expand(text, start, len(expected.split())) == expected.split()


@pytest.mark.parametrize("end", ["COUNT=2", "UNTIL=20260302", "UNTIL=20260302T090000Z"])
def test_a_rule_ends_with_its_last_day_included(end):
    assert expand(f"FREQ=DAILY;{end}", "2026-03-01", 9) == ["2026-03-01", "2026-03-02"]


@pytest.mark.parametrize(
    ("text", "part"),
    [
        ("", "FREQ"),
        ("every monday", "EVERY MONDAY"),
        ("FREQ=SOMETIMES", "FREQ"),
        ("FREQ=HOURLY", "FREQ"),
        ("FREQ=DAILY;BYHOUR=9", "BYHOUR"),
        ("FREQ=DAILY;INTERVAL=0", "INTERVAL"),
        ("FREQ=DAILY;INTERVAL=²", "INTERVAL"),
        ("FREQ=DAILY;COUNT=1001", "COUNT"),
        ("FREQ=DAILY;COUNT=2;UNTIL=20300101", "COUNT"),
        ("FREQ=DAILY;FREQ=WEEKLY", "FREQ"),
        ("FREQ=DAILY;UNTIL=20300230", "UNTIL"),
        ("FREQ=DAILY;UNTIL=20200101", "UNTIL"),
        ("FREQ=DAILY;BYMONTH=2;BYMONTHDAY=30", "BYMONTHDAY"),
        ("FREQ=WEEKLY;BYDAY=2MO", "BYDAY"),
        ("FREQ=WEEKLY;BYDAY=MONDAY", "BYDAY"),
        ("FREQ=WEEKLY;BYMONTHDAY=3", "BYMONTHDAY"),
        ("FREQ=MONTHLY;BYDAY=6MO", "BYDAY"),
        ("FREQ=MONTHLY;BYMONTHDAY=0", "BYMONTHDAY"),
        ("FREQ=MONTHLY;BYYEARDAY=3", "BYYEARDAY"),
        ("FREQ=YEARLY;BYWEEKNO=20", "BYWEEKNO"),
        ("RSCALE=HEBREW;FREQ=YEARLY", "RSCALE"),
        ("FREQ=DAILY" + ";" * 600, "RRULE"),
    ],
)
@pytest.mark.parametrize("language", ["en", "ru"])
def test_a_refusal_names_the_part(text, part, language):
    with pytest.raises(RuleError) as refusal:
        rules.validate(text, day("2026-03-01"))
    with translation.override(language):
        assert part in describe_error(refusal.value)


@pytest.mark.parametrize("start", [date.min, date(1899, 12, 31), date(2201, 1, 1), date.max])
def test_a_start_outside_the_stated_years_is_refused(start):
    with pytest.raises(RuleError) as refusal:
        rules.validate("FREQ=DAILY", start)
    assert "1900 to 2200" in describe_error(refusal.value)


def test_rules_from_other_libraries_come_out_right_or_are_refused_by_name():
    rows = [row for row in read_jsonl(reference("recurrence.jsonl")) if "disputed" not in row]
    for row in rows:
        try:
            found = expand(row["rule"], row["start"], len(row["dates"]) + row["ends"])
        except RuleError as refusal:
            refused = refusal.part.split(",")[0]
            assert row["kind"] != "core", row
            assert refused in row["rule"], row
        else:
            assert found == row["dates"], row
    assert len(rows) > 100


def numbers(name, values):
    chosen = st.lists(st.sampled_from(values), min_size=1, max_size=3)
    return st.just("") | chosen.map(lambda items: f";{name}={','.join(map(str, items))}")


@st.composite
def rules_that_dateutil_gets_right(draw):
    frequency = draw(st.sampled_from(Frequency))
    text = f"FREQ={frequency};INTERVAL={draw(st.sampled_from([1, 2, 3, 5]))}"
    text += draw(st.sampled_from(["", ";WKST=SU", ";COUNT=7"]))
    if frequency in {Frequency.DAILY, Frequency.WEEKLY}:
        return text + draw(numbers("BYDAY", ["MO", "WE", "SA", "SU"]))
    if frequency is Frequency.YEARLY:
        text += ";BYMONTH=1,3,12"
    days = numbers("BYDAY", ["1MO", "-1FR", "5SU"]) | numbers("BYMONTHDAY", [1, 15, -1, -3])
    chosen = draw(days)
    return text + chosen + (draw(numbers("BYSETPOS", [1, -1])) if chosen else "")


starts = st.dates(date(1990, 1, 1), date(2040, 1, 1))


@seeded
@given(rules_that_dateutil_gets_right(), starts)
def test_dates_agree_with_dateutil_reading_the_whole_rule(text, start):
    theirs = islice(rrule.rrulestr(text, dtstart=datetime.combine(start, time())), 12)
    assert expand(text, str(start), 12) == [str(moment.date()) for moment in theirs]


@seeded
@given(rules_that_dateutil_gets_right(), starts, st.integers(0, 1500), st.integers(0, 400))
def test_jumping_to_a_range_finds_what_walking_from_the_start_does(text, start, skip, length):
    rule = rules.parse(text, start)
    since = start + timedelta(skip)
    through = since + timedelta(length)
    walked = [found for found in rules.dates(rule, through=through) if found >= since]
    assert list(rules.dates(rule, since, through)) == walked
    assert rules.count_dates(rule, since, through) == len(walked)
    assert rules.latest_date(rule, since, through) == max(walked, default=None)


@seeded
@given(st.text("FREQ=DAILY;BYMONTHCU,-+019\x1b", max_size=30), st.sampled_from(Frequency))
def test_any_text_is_read_or_refused_in_printable_words(tail, frequency):
    try:
        words = describe_rule(rules.validate(f"FREQ={frequency};{tail}", day("2026-03-01")))
    except RuleError as refusal:
        words = describe_error(refusal)
    assert words.isprintable()


@pytest.mark.parametrize(
    ("repeat", "start", "expected"),
    [
        (Repeat(Frequency.MONTHLY), "2026-01-31", "2026-01-31 2026-02-28 2026-03-31 2026-04-30"),
        (Repeat(Frequency.MONTHLY), "2028-01-30", "2028-01-30 2028-02-29 2028-03-30"),
        (Repeat(Frequency.YEARLY), "2024-02-29", "2024-02-29 2025-02-28 2026-02-28"),
        (
            Repeat(Frequency.YEARLY, month=3, month_days=(30,)),
            "2010-01-01",
            "2010-03-30 2011-03-30",
        ),
        (Repeat(Frequency.MONTHLY, month_days=(-1,)), "2026-02-01", "2026-02-28 2026-03-31"),
        (
            Repeat(Frequency.MONTHLY, month_days=(15, 30)),
            "2026-02-01",
            "2026-02-15 2026-02-28 2026-03-15 2026-03-30 2026-04-15",
        ),
        (Repeat(Frequency.MONTHLY, weekdays=(1,), nths=(2,)), "2026-03-01", "2026-03-10"),
        (
            Repeat(Frequency.MONTHLY, weekdays=rules.WORKING_DAYS, nths=(-1,)),
            "2026-05-01",
            "2026-05-29 2026-06-30",
        ),
        (Repeat(Frequency.WEEKLY, 2, weekdays=(4, 0)), "2026-03-02", "2026-03-02 2026-03-06"),
    ],
)
def test_a_repeat_means_what_a_person_does_and_can_be_read_back(repeat, start, expected):
    text = repeat.text(day(start))
    assert expand(text, start, len(expected.split())) == expected.split()
    assert Repeat.of(rules.parse(text, day(start))).text(day(start)) == text


@pytest.mark.parametrize(
    "text", ["FREQ=MONTHLY;BYMONTHDAY=31", "FREQ=MONTHLY;BYDAY=MO,-1WE", "FREQ=DAILY;BYMONTH=6"]
)
def test_a_rule_that_no_repeat_means_is_not_read_back_as_one(text):
    assert Repeat.of(rules.parse(text, day("2026-01-01"))) is None


@pytest.mark.parametrize(
    ("text", "done", "expected"),
    [
        ("FREQ=DAILY;INTERVAL=2", "2026-08-06", day("2026-08-08")),
        ("FREQ=MONTHLY", "2026-01-31", day("2026-02-28")),
        ("FREQ=WEEKLY;BYDAY=MO,TH", "2026-03-03", day("2026-03-05")),
        ("FREQ=WEEKLY;UNTIL=20260305", "2026-03-03", None),
    ],
)
def test_a_date_counted_from_completion(text, done, expected):
    assert rules.next_after_completion(rules.parse(text, day("2026-01-01")), day(done)) == expected
