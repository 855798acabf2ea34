from datetime import date, time

import pytest

from assistant_site.capture.grammar import read

WEDNESDAY = date(2026, 3, 4)

# The day meant, and the ways to say it.
PHRASES = {
    "2026-03-04": """today; tonight; this evening; later today; by EOD; due today; this Wednesday;
        by the end of the day; сегодня; сегодня вечером; до конца дня; 4 марта""",
    "2026-03-05": """tomorrow; TOMORROW; Tomorrow; tmrw; by tomorrow; tomorrow morning; thurs;
        in a day; завтра; завтра утром; до завтра; в четверг; в чт; к четвергу; tmw;
        first thing tomorrow; tomorrow am; sometime tomorrow; завтра до обеда""",
    "2026-03-06": """the day after tomorrow; Friday; fri; on Fri.; this friday; this coming Friday;
        friday afternoon; before friday; is due Friday; due by friday; due on friday; due: friday;
        no later than Friday; by EOD friday; by end of week; in a couple of days;
        on Friday 6 March; Fri, March 6th; on Friday the 6th; послезавтра; в пятницу; до пятницы;
        в эту пятницу; в ближайшую пятницу; в пятницу вечером; через пару дней; через два дня;
        до конца недели; не позднее пятницы; в пятницу, 6 марта; на этой неделе в пятницу;
        friday pm; on or before Friday; by Friday at the latest; by Friday EOD; due date: Friday;
        by close of business Friday; in 2 working days; после завтра; до пятницы включительно""",
    "2026-03-07": """this weekend; at the weekend; over the weekend; sat; in three days;
        3 days from now; within 3 days; in 3 days time; на выходных; в эти выходные""",
    "2026-03-09": """next week; next Mon; by next week; first thing on Monday;
        within three business days; на следующей неделе; в следующий понедельник;
        через 3 рабочих дня""",
    "2026-03-11": """wednesday; in 1w; in a week; a week from today; a week today; в среду;
        через неделю; in a week's time""",
    "2026-03-12": "a week tomorrow; 1 week from tomorrow; tomorrow week",
    "2026-03-13": """next friday; friday next week; next week on friday; a week on Friday;
        в следующую пятницу; в пятницу на следующей неделе; через неделю в пятницу""",
    "2026-03-14": "next weekend; на следующих выходных",
    "2026-03-18": "in a fortnight; in 2 weeks; через 2 недели; через две недели",
    "2026-03-21": """on the 21st; by the twenty-first; March 21; 21st of March; the 21st of March;
        on Mar. 21, 2026; 21-Mar-2026; 21/3; 3/21; 21/03/26; 21.03.2026; 2026/03/21; on 21.03;
        21 марта; 21-го марта; к 21 марта; 21 мар.; 21 марта 2026 года; 21 числа; до 21-го;
        двадцать первого марта; до 21.03; 21.03.2026 г.""",
    "2026-03-25": "in twenty-one days; in 3 weeks' time; by 25.3.26",
    "2026-03-27": "on the last Friday of the month; в последнюю пятницу месяца",
    "2026-03-31": """end of month; at the end of the month; by end of March; EOM; в конце месяца;
        on the last day of the month; до конца месяца; к концу марта; by the end of the quarter;
        до конца квартала""",
    "2026-04-01": "next month; on the first of next month; в следующем месяце; первого апреля",
    "2026-05-05": "May 5; 5 may; 5 мая",
    "2026-09-04": "in six months; in half a year; через полгода; через 6 месяцев",
    "2026-12-31": "by the end of the year; до конца года",
    "2027-03-03": "3 March; 3 марта",
    "2027-03-04": "in a year; через год",
    "2027-09-04": "in a year and a half; через полтора года",
    "2028-02-29": "on 29 February; 29 февраля",
}
CASES = [(" ".join(each.split()), day) for day, row in PHRASES.items() for each in row.split(";")]


def captured(line, date_order="dmy", today=WEDNESDAY):
    return read(line, today=today, date_order=date_order)


@pytest.mark.parametrize(("phrase", "day"), CASES)
def test_a_date_leaves_the_text_with_its_joining_words(phrase, day):
    capture = captured(f"mend the gate {phrase}")
    assert (capture.text, str(capture.due_on), capture.rule) == ("mend the gate", day, "")


@pytest.mark.parametrize(
    ("line", "text", "day"),
    [
        ("Friday call the bank", "call the bank", 6),
        ("next Friday team lunch", "team lunch", 13),
        ("March 12 dentist", "dentist", 12),
        ("check train times tomorrow", "check train times", 5),
        ("order more tomorrow", "order more", 5),
        ("сделать это завтра", "сделать это", 5),
        ("Friday: dentist", "dentist", 6),
        ("On Friday, dentist", "dentist", 6),
        ("tomorrow - dentist", "dentist", 5),
        ("dentist (tomorrow)", "dentist", 5),
        ("Call Sam, tomorrow.", "Call Sam", 5),
        ("Call Mom Tomorrow", "Call Mom", 5),
        ("call Sam Friday about the van", "call Sam about the van", 6),
        ("call mum tomorrow, ask about the van", "call mum, ask about the van", 5),
        ("turn the heating on tomorrow", "turn the heating on", 5),
        ("ask Tom to stop by tomorrow", "ask Tom to stop by", 5),
        ("book a table for Saturday tomorrow", "book a table for Saturday", 5),
        ("book the flight on March 20 by Friday", "book the flight on March 20", 6),
        ("plan Black Friday on Monday", "plan Black Friday", 9),
        ("buy sun cream on sun", "buy sun cream", 8),
        ("ask April about Friday's party today", "ask April about Friday's party", 4),
        ('watch "Friday Night Lights" tomorrow', 'watch "Friday Night Lights"', 5),
        ("Завтра приготовить завтрак", "приготовить завтрак", 5),
        ("позвонить в пятницу Марте", "позвонить Марте", 6),
        ("в среду настроить среду разработки", "настроить среду разработки", 11),
        ("завтра купить билеты на 15 марта", "купить билеты на 15 марта", 5),
        ("оплатить интернет 15.03", "оплатить интернет", 15),
        ("meet Tom next tuesday 10-11am", "meet Tom 10-11am", 10),
        ("plumber friday 9:00–12:00", "plumber 9:00–12:00", 6),
        ("plumber tomorrow between 2 and 4pm", "plumber between 2 and 4pm", 5),
        ("plumber friday between 9:00 and noon", "plumber between 9:00 and noon", 6),
        ("в пятницу с 10:00 до 12:00 сантехник", "с 10:00 до 12:00 сантехник", 6),
        ("сантехник завтра с 2 до 4 дня", "сантехник с 2 до 4 дня", 5),
        ("plumber 9 March 2pm-4pm", "plumber 2pm-4pm", 9),
        ("pay Sam tomorrow 12.30", "pay Sam 12.30", 5),
        ("raise the limit by 5 tomorrow", "raise the limit by 5", 5),
        ("update it tomorrow 3.11", "update it 3.11", 5),
        ("leave early next week", "leave early", 9),
        ("milk 2.50 tomorrow", "milk 2.50", 5),
        ("buy vitamin A tomorrow", "buy vitamin A", 5),
        ("return the drill I borrowed tomorrow", "return the drill I borrowed", 5),
        ("return the drill I borrowed next Friday", "return the drill I borrowed", 13),
    ],
)
def test_a_date_is_found_wherever_it_stands(line, text, day):
    capture = captured(line)
    assert (capture.text, capture.due_on) == (text, date(2026, 3, day))


@pytest.mark.parametrize(
    ("phrase", "day", "clock"),
    [
        ("tomorrow at 5pm", 5, "17:00"),
        ("at 5:30 p.m. tomorrow", 5, "17:30"),
        ("friday 9am", 6, "09:00"),
        ("sun 11am", 8, "11:00"),
        ("tomorrow 17:42", 5, "17:42"),
        ("at 12am tomorrow", 5, "00:00"),
        ("tomorrow at noon", 5, "12:00"),
        ("by midnight", 4, "23:59"),
        ("tonight at 9", 4, "21:00"),
        ("tomorrow at 9", 5, "09:00"),
        ("at 3", 4, "15:00"),
        ("at 3:15", 4, "15:15"),
        ("friday 4:30", 6, "16:30"),
        ("tomorrow at 03:15", 5, "03:15"),
        ("tomorrow morning at 5:30", 5, "05:30"),
        ("tomorrow at 6:30", 5, "06:30"),
        ("завтра в 5:30", 5, "05:30"),
        ("at half past four on Friday", 6, "16:30"),
        ("at quarter to six", 4, "17:45"),
        ("at 8 in the evening", 4, "20:00"),
        ("@ 14:00", 4, "14:00"),
        ("завтра в 18:30", 5, "18:30"),
        ("завтра в 18", 5, "18:00"),
        ("в пятницу в 7 вечера", 6, "19:00"),
        ("завтра утром в 6", 5, "06:00"),
        ("в 10 утра завтра", 5, "10:00"),
        ("в 3 часа дня", 4, "15:00"),
        ("завтра в 10.30", 5, "10:30"),
        ("завтра в полшестого", 5, "17:30"),
        ("сегодня до 18:00", 4, "18:00"),
        ("thurs 2.30", 5, "14:30"),
        ("2.30 thursday", 5, "14:30"),
        ("tomorrow 9.20", 5, "09:20"),
        ("friday at 02.30", 6, "02:30"),
        ("tomorrow around 5", 5, "17:00"),
        ("tomorrow by 5", 5, "17:00"),
        ("в четверг 14.30", 5, "14:30"),
    ],
)
def test_a_time_of_day_goes_with_its_date_or_with_today(phrase, day, clock):
    capture = captured(f"dentist {phrase}")
    expected = ("dentist", date(2026, 3, day), time.fromisoformat(clock))
    assert (capture.text, capture.due_on, capture.due_time) == expected


@pytest.mark.parametrize(
    ("line", "clock"),
    [
        ("dinner sat 7:30", "19:30"),
        ("sat 7.30 dinner with Ann", "19:30"),
        ("meet Ann for dinner at 7", "19:00"),
        ("drinks friday at 8", "20:00"),
        ("evening class every tue 6:30", "18:30"),
        ("breakfast tomorrow at 6", "06:00"),
        ("wake up at 5:30", "05:30"),
        ("ужин в субботу в 7:30", "19:30"),
        ("dinner sat 07:30", "07:30"),
        ("dinner sat 7:30am", "07:30"),
        ("breakfast sat at 12", "12:00"),
        ("cook dinner tomorrow morning at 9", "09:00"),
        ("shop for dinner tomorrow at 9", "09:00"),
        ("collect dinner plates tomorrow at 9", "09:00"),
        ("make breakfast and dinner tomorrow at 7", "07:00"),
    ],
)
def test_the_occasion_tells_morning_from_evening_unless_the_time_does(line, clock):
    assert captured(line).due_time == time.fromisoformat(clock)


@pytest.mark.parametrize(
    ("order", "day"), [("dmy", date(2027, 1, 10)), ("mdy", date(2026, 10, 1)), (None, None)]
)
def test_day_and_month_are_never_guessed(order, day):
    assert captured("dentist 10/01", order).due_on == day


def test_a_month_ahead_of_the_31st_is_the_shorter_months_last_day():
    assert captured("cancel in a month", today=date(2026, 1, 31)).due_on == date(2026, 2, 28)


def test_a_past_date_counts_only_as_a_stated_deadline():
    assert captured("pay the fine due 2026-02-01").due_on == date(2026, 2, 1)
    assert captured("query the charge on 2026-02-01").due_on is None
