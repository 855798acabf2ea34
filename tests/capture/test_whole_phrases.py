"""A phrase is read whole or left alone, never in part. The lines are model-labelled."""

from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assistant_site.capture.grammar import Capture, Part, read

TUESDAY = date(2026, 12, 29)


def captured(line, today=TUESDAY, **options):
    return read(line, today=today, date_order="dmy", **options)


def each(phrases):
    return [" ".join(phrase.split()) for phrase in phrases.split(";")]


def cases(table):
    return [(phrase, meant) for meant, phrases in table.items() for phrase in each(phrases)]


DATES = {
    "2027-01-21": """third Thursday next month; next month on the third Thursday;
        третий четверг в следующем месяце""",
    "2027-06-14": """14 June next year; next year on June 14; 14 июня следующего года;
        14 июня в следующем году""",
    "2027-06-01": "in June next year; в июне следующего года",
    "2027-03-31": "end of March next year",
    "2027-02-06": "first Saturday of February next year",
    "2027-01-15": "Friday in two weeks; on Friday two weeks from now; in a fortnight on a Friday",
    "2027-01-08": "in 1 week and 3 days; in a week, 3 days; Friday week; через неделю и 3 дня",
    "2026-12-27": """due 27 December; by 27 Dec; due 27/12; due on Sunday 27 December;
        срок 27 декабря; до 27 декабря""",
    "2026-10-01": "was due 1 October",
    "2027-12-01": "by 1 December",
    "2027-12-27": "on 27 December",
    "2026-12-30 00:30": """tonight at 12:30; at 12:30 tonight; tonight at half past twelve;
        tonight at 00:30; сегодня ночью в 12:30""",
    "2026-12-30 02:00": """tonight at 2; tonight at 2am; at 2 at night; сегодня в 2 ночи;
        завтра в 2 ночи""",
    "2027-01-02 01:30": "Friday night at 1:30; в пятницу ночью в 1:30",
    "2026-12-29 23:00": "tonight at 11; сегодня ночью в 11",
    "2026-12-29 23:59": "tonight at 12",
    "2026-12-30 16:00": "tomorrow evening at 4",
}
REPEATS = {
    "FREQ=WEEKLY;INTERVAL=2;UNTIL=20271031 2027-04-01": """every 2 weeks from April to October;
        fortnightly Apr-Oct; every other week between April and October;
        каждые 2 недели с апреля по октябрь""",
    "FREQ=DAILY;UNTIL=20270331 2026-12-29": "every day from November to March",
    "FREQ=WEEKLY 2026-12-27": "every week starting 27 December",
}
LEFT_ALONE = """the Friday before 20 January; two working days before the end of the month;
    the weekend before 20 January; the evening before 3 March; on Monday after Easter;
    on Friday in March; on Friday last week; in March on the 5th; second weekend next month;
    late next month; this time next year; next Friday but one; not before Friday; 3 weeks today;
    in a week or two; in 2 weeks and a half; in 2 weeks minus a day; in 2 days and 3 hours;
    3 - 5 January; 3 and 4 January; Jan 3 to 5; was due Friday; at ten to six;
    every 3 months on Friday; on Saturday every 2 months; quarterly on a Friday;
    every 3 days on Monday; every month on a weekday; every 2 weeks and 3 days; every week or two;
    every Monday and every other Friday; every week in summer; every day until Christmas;
    every month except August; every Friday until the end of term; every Monday for the summer;
    every 3 weeks after I last cleaned it; non urgent; not all that important; only if urgent;
    в пятницу перед 20 января; за 3 дня до 20 января; за неделю до пятницы; накануне 20 января;
    с 3 до 5 января; с понедельника до пятницы; через неделю или две; в пятницу в марте;
    в понедельник после праздников; в ночь на субботу в 2; каждые 3 месяца в пятницу;
    каждый день летом; каждый день до Нового года; каждые 30 дней после последней замены;
    не очень срочно"""
WHOLE_LINES = """guardian weekly; tights 8/10; vests 5/6; pay Jan 20; next month club on Thursday;
    in summer water the roses every day; every day walk the dog until Easter;
    летом поливать розы каждый день"""


@pytest.mark.parametrize(("phrase", "meant"), cases(DATES))
def test_a_date_in_several_pieces_is_read_whole(phrase, meant):
    capture = captured(f"vet {phrase}")
    clock = f" {capture.due_time:%H:%M}" if capture.due_time else ""
    assert (capture.text, f"{capture.due_on}{clock}") == ("vet", meant)


@pytest.mark.parametrize(("phrase", "meant"), cases(REPEATS))
def test_a_repeat_keeps_to_its_start_and_end(phrase, meant):
    capture = captured(f"mow {phrase}")
    assert (capture.text, f"{capture.rule} {capture.due_on}") == ("mow", meant)


@pytest.mark.parametrize(
    "phrase",
    each(
        """30 days after it was last done; every 30 days since I last did it;
        every 30 days counting from completion; через 30 дней после последнего раза"""
    ),
)
def test_a_repeat_from_completion_may_be_said_at_length(phrase):
    capture = captured(f"descale {phrase}")
    assert (capture.text, capture.rule) == ("descale", "FREQ=DAILY;INTERVAL=30")
    assert capture.from_completion


@pytest.mark.parametrize(
    "line", [f"vet {phrase}" for phrase in each(LEFT_ALONE)] + each(WHOLE_LINES)
)
def test_what_cannot_be_read_whole_is_left_alone(line):
    assert captured(line) == Capture(text=line)


@pytest.mark.parametrize(
    ("title", "phrase", "day"),
    [
        ("call June", "on Friday", "2027-01-01"),
        ("pay rent for January", "next week", "2027-01-04"),
        ("buy cake for Saturday", "on Friday", "2027-01-01"),
        ("book the holiday in June", "tomorrow", "2026-12-30"),
        ("book a hotel for 2 weeks", "tomorrow", "2026-12-30"),
        ("answer about the party on 14 June", "by Friday", "2027-01-01"),
        ("plan the weekend", "on Thursday", "2026-12-31"),
        ("pay the rent for next month", "on the 25th", "2027-01-25"),
        ("book a holiday", "- next week", "2027-01-04"),
        ("Mia's first day", "on Monday", "2027-01-04"),
        ("parents evening", "before Thursday", "2026-12-31"),
        ("рабочий день", "в субботу", "2027-01-02"),
        ("sports day", "on Friday", "2027-01-01"),
        ("Tom's 18th", "on Saturday", "2027-01-02"),
        ("pay Jan 20", "tomorrow", "2026-12-30"),
        ("pay rent", "Jan 20", "2027-01-20"),
        ("сдать отчёт за март", "до пятницы", "2027-01-01"),
        ("купить билеты на пятницу", "завтра", "2026-12-30"),
    ],
)
def test_a_title_that_ends_in_a_date_of_its_own_does_not_spoil_the_due_date(title, phrase, day):
    capture = captured(f"{title} {phrase}")
    assert (capture.text, str(capture.due_on)) == (title, day)


@pytest.mark.parametrize(
    "rest",
    each(
        """at 5pm or 6pm; at 3pm EST; 10 minutes before 5pm; в 15:00 по Москве; after work;
        at the Christmas market; at the end of the road; 10 - 11am; on the 3rd floor"""
    ),
)
def test_a_date_stands_when_its_time_or_place_stays_text(rest):
    capture = captured(f"meet tomorrow {rest}")
    assert (capture.text, capture.due_on.day, capture.due_time) == (f"meet {rest}", 30, None)


def test_a_weekly_repeat_takes_no_time_that_is_on_the_next_day():
    capture = captured("taxi every Friday night at 1")
    assert (capture.text, capture.due_time) == ("taxi at 1", None)


@pytest.mark.parametrize(
    ("line", "weight"),
    [("call tomorrow!!!", 3), ("tomorrow!! call", 2), ("call завтра!!!!", 3), ("call #home!!", 2)],
)
def test_marks_on_a_word_that_is_read_set_the_weight(line, weight):
    assert (captured(line).text, captured(line).weight) == ("call", weight)


def test_marks_that_are_turned_back_into_text_are_kept():
    assert captured("call tomorrow!!!", literal={Part.WEIGHT}).text == "call!!!"
    assert captured("call tomorrow!!!", literal=set(Part)).text == "call tomorrow!!!"


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    st.sampled_from(each("3 days; a week; two months; the Friday; the weekend; a fortnight")),
    st.sampled_from(each("before; after")),
    st.sampled_from(each("20 January; next Friday; tomorrow; 2027-03-05; the end of the month")),
    st.sampled_from(each("; at 5pm; at 9:30")),
)
def test_an_offset_never_gives_the_date_that_it_counts_from(offset, direction, day, clock):
    line = f"cancel {offset} {direction} {day} {clock}".strip()
    assert captured(line) == Capture(text=line)
