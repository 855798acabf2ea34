import json
from datetime import date, time

import pytest

from series_app import rrule
from tests.support.transfer import SAMPLES, understand


@pytest.fixture
def typed(tmp_path):
    def read(name, text, **habits):
        (tmp_path / name).write_text(text, "utf-8")
        return understand(tmp_path / name, **habits)

    return read


def coming(series, count=3):
    dates = rrule.dates(rrule.parse(series.rule, series.start), series.cursor)
    return [str(next(dates)) for _ in range(count)]


def test_taskwarrior_dates_are_the_owners_days_and_the_rest_is_kept_in_notes():
    found = understand(SAMPLES / "taskwarrior.json")
    permit, cafe = found.task["Renew the parking permit"], found.task["Book the café"]
    assert (permit.due_on, permit.due_time, permit.weight) == (date(2026, 5, 20), None, 3)
    assert (permit.list_name, permit.tags) == ("car", ["errand"])
    assert permit.notes == ["The form is in the glovebox", "estimate: 2"]
    assert cafe.hidden_until == date(2026, 10, 1)
    assert cafe.notes == ["Depends on: Renew the parking permit"]
    assert found.task["Learn the oboe"].status == "dropped"


def test_a_taskwarrior_template_is_one_series_that_goes_on_after_its_tasks_without_their_drift():
    found = understand(SAMPLES / "taskwarrior.json")
    (rent,) = found.series
    assert coming(rent) == ["2026-03-31", "2026-04-30", "2026-05-31"]
    assert [t.status for t in found.tasks if t.series == rent.entry.identity] == ["done", "open"]


def test_a_taskwarrior_template_that_starts_off_its_rule_skips_no_date(typed):
    gym = {"description": "Gym", "status": "recurring", "recur": "weekdays", "mask": "+-"}
    (series,) = typed("a.json", json.dumps([gym | {"due": "2026-02-28"}])).series
    assert series.cursor == date(2026, 3, 3)


def test_a_repeat_that_cannot_be_read_becomes_a_task_that_says_so():
    oven = understand(SAMPLES / "taskwarrior.json").task["Check the oven"]
    assert oven.notes == ["Its repeat, “2h”, could not be read."]
    yard = understand(SAMPLES / "Home [123].csv").task["Sweep the yard"]
    assert "whenever the moon is full" in yard.doubts[0]


def test_todoist_gives_its_list_labels_subtasks_comments_and_reversed_priorities():
    found = understand(SAMPLES / "Home [123].csv")
    form, stamp = found.task["Send the crèche form"], found.task["Find a stamp"]
    assert (form.list_name, form.weight, form.due_on) == ("Home", 3, date(2026, 3, 26))
    assert "Deadline: 2026-03-31" in form.notes
    assert (stamp.parent, stamp.weight) == (form.identity, 0)
    assert "form.pdf https://files.example/form" in stamp.notes
    assert found.task["Return the ladder"].due_on == date(2026, 4, 30)
    recycling = found.repeating["Take out the recycling"]
    assert (recycling.cursor, recycling.is_guessed) == (date(2026, 3, 10), True)
    assert recycling.entry.tags == ["outside"]
    assert found.repeating["Descale the kettle"].from_completion


def test_a_comma_typed_into_a_todoist_title_stays_in_the_title(typed):
    found = typed("a.csv", "TYPE,CONTENT,PRIORITY,INDENT\ntask,Buy eggs, milk, and tea,2,1\n")
    assert found.task["Buy eggs, milk, and tea"].weight == 2


def test_todoist_keeps_reminders_and_unknown_columns_but_not_its_word_for_no_duration(typed):
    (task,) = typed(
        "a.csv",
        "TYPE,CONTENT,DURATION,DURATION_UNIT,LABELS,ROOM,REMINDER_DATE\n"
        "task,Sweep @🏠home,,None,quick,Hall,\nreminder,,,,,,2026-03-05 09:00\n",
    ).tasks
    assert (task.text, task.tags) == ("Sweep", ["🏠home", "quick"])
    assert task.notes == ["", "room: Hall", "Reminder: 2026-03-05 09:00"]


def test_todo_txt_marks_count_only_where_the_format_puts_them():
    found = understand(SAMPLES / "todo.txt")
    bank, light = found.task["Call the bank"], found.task["Fix the façade light"]
    assert (bank.weight, bank.list_name, bank.tags) == (3, "money", ["phone"])
    assert (bank.created_at.date(), bank.due_on) == (date(2026, 1, 9), date(2026, 3, 20))
    assert (light.status, light.closed_at.date(), light.weight) == ("done", date(2026, 2, 3), 2)
    assert found.task["xylophone lesson at 10:30 https://music.example/book"].status == "open"
    assert found.task["(B)->not a priority + nor @ this"].weight == 0
    assert found.task["Plan the trip"].notes == ["Priority: D", "effort: 3"]
    ferns, meter = found.repeating["Water the ferns"], found.repeating["Read the meter"]
    assert (ferns.from_completion, ferns.is_guessed, ferns.cursor) == (True, True, date(2026, 3, 4))
    assert coming(meter) == ["2026-01-31", "2026-02-28", "2026-03-31"]


def test_vikunja_nested_projects_html_and_repeat_modes():
    found = understand(SAMPLES / "vikunja.json")
    gravel, path = found.task["Order the décor gravel"], found.task["Measure the path"]
    assert (gravel.due_on, gravel.due_time, gravel.weight) == (date(2026, 5, 2), time(0, 30), 3)
    assert (gravel.list_name, gravel.notes) == ("Garden", ["Two bags", "Grey, not white"])
    assert (path.status, path.due_on, path.parent) == ("done", None, gravel.identity)
    assert found.repeating["Mow the lawn"].from_completion
    assert coming(found.repeating["Pay for the allotment"], 2) == ["2026-03-31", "2026-04-30"]


def test_a_vikunja_description_keeps_its_ticks_and_links(typed):
    item = (
        '<li data-checked="true"><label><input type="checkbox"></label><div><p>Sand</p></div></li>'
    )
    task = {"title": "Paint", "description": f'<ul>{item}</ul><a href="https://a.example">Shop</a>'}
    found = typed("data.json", json.dumps([{"title": "Home", "tasks": [task]}]))
    assert found.task["Paint"].notes == ["* [x] Sand\n\n[Shop](https://a.example)"]


@pytest.mark.parametrize("zone", ["America/Los_Angeles", "Pacific/Auckland"])
def test_google_dates_are_never_shifted(zone):
    found = understand(SAMPLES / "google.json", zone=zone)
    assert found.task["Collect the piñata"].due_on == date(2026, 3, 20)
    assert found.task["Bring a bag"].parent == found.task["Collect the piñata"].identity
    assert (found.task["Swim"].status, found.task["Old plan"].status) == ("done", "dropped")
    assert coming(found.repeating["Swim"], 2) == ["2026-03-05", "2026-03-09"]
    assert [(s.where, s.why) for s in found.skipped] == [
        ("google.json, Errands, task 5", "It has no title.")
    ]


def test_icalendar_zones_folds_subtasks_and_finished_dates():
    found = understand(SAMPLES / "reminders.ics")
    ring = found.task["Ring Zoë about the tickets, the hotel and the train"]
    assert (ring.due_on, ring.due_time, ring.weight) == (date(2026, 3, 11), time(1), 3)
    assert (ring.list_name, ring.tags, ring.notes) == ("Reminders", ["calls", "travel"], [])
    number = found.task["Look up her number"]
    assert (number.status, number.due_on, number.parent) == (
        "done",
        date(2026, 2, 5),
        ring.identity,
    )
    assert found.repeating["Feed the starter"].cursor == date(2026, 3, 3)
    assert [skipped.where for skipped in found.skipped] == ["reminders.ics, item 5"]


def test_to_dos_in_files_of_their_own_find_their_parents_but_never_form_a_ring(tmp_path):
    for uid, parent in ["ab", "bc", "ca"]:
        todo = f"BEGIN:VTODO\nUID:{uid}\nSUMMARY:{uid}\nRELATED-TO:{parent}\nEND:VTODO\n"
        (tmp_path / f"{uid}.ics").write_text(todo)
    assert [bool(task.parent) for task in understand(tmp_path).tasks] == [True, True, False]


def test_a_line_folded_inside_a_character_is_read_whole(tmp_path):
    (tmp_path / "a.ics").write_bytes(b"BEGIN:VTODO\r\nSUMMARY:\xd0\r\n \xaf\r\nEND:VTODO\r\n")
    assert list(understand(tmp_path / "a.ics").task) == ["Я"]


def test_a_plain_table_is_read_by_its_column_names():
    found = understand(SAMPLES / "table.csv")
    table = found.task["Paint the café table"]
    assert (table.due_on, table.weight, table.list_name) == (date(2026, 3, 21), 3, "House")
    assert table.tags == ["paint", "weekend"]
    assert table.notes == ["Sand it first, twice", "Room: Kitchen"]
    assert found.task["Post the parcel"].status == "done"
    assert coming(found.repeating["Service the boiler"], 2) == ["2026-04-03", "2027-04-03"]


@pytest.mark.parametrize(
    "written",
    [
        *["2026-03-21", "21/03/2026", "3/21/2026", "21.03.26", "2026/3/21", "21 Mar 2026", "46102"],
        *["March 21st, 2026", "Sat, 21 March 2026 14:00", "21-Mar-26", "21 марта 2026 г."],
        *["3/21/2026 2:30 PM", "2026-03-20T23:30:00Z", "20260321", "Mar 21", "２０２６-03-21"],
    ],
)
def test_a_date_reads_the_same_however_it_is_spelled(typed, written):
    assert typed("a.csv", f'title,due\nPay,"{written}"').task["Pay"].due_on == date(2026, 3, 21)


@pytest.mark.parametrize(
    ("written", "due_time"),
    [
        ("Sat, 21 Mar 2026 10:00:00 -0500", time(16)),
        ("March 21, 2026 10:00 AM (GMT+3)", time(8)),
        ("21 Mar 2026 10:00 UTC+05:30", time(5, 30)),
        ("21 Mar 2026 10:00-11:00", None),
    ],
)
def test_a_written_out_time_keeps_its_offset(typed, written, due_time):
    assert typed("a.csv", f'title,due\nPay,"{written}"').task["Pay"].due_time == due_time


def test_a_files_own_dates_settle_their_order_or_the_preview_says_what_did(typed):
    shown = typed("a.csv", "title,due\nA,3/4/2026\nB,3/25/2026")
    assert (shown.task["A"].due_on, shown.remarks) == (date(2026, 3, 4), [])
    unsure = typed("a.csv", "title,due\nA,3/4/2026")
    assert unsure.task["A"].due_on == date(2026, 4, 3)
    assert "3/4/2026 could be read two ways" in unsure.remarks[0].what


def test_a_date_with_no_year_that_has_just_passed_is_pointed_out(typed):
    found = typed("a.csv", "TYPE,CONTENT,DATE\ntask,Late,Feb 20\ntask,Soon,Mar 20")
    assert found.task["Late"].doubts == [
        "The date “Feb 20” names no year, and was read as 2027-02-20."
    ]
    assert found.task["Soon"].doubts == []


def test_json_lines_give_memories_and_a_bad_line_costs_only_itself(typed):
    found = typed("n.jsonl", "{oops\n" + (SAMPLES / "notes.jsonl").read_text("utf-8") + '{"a": 1}')
    key, seat, call = found.notes
    assert (key.tags, key.created_at.date()) == (("keys",), date(2026, 1, 5))
    assert (seat.category, seat.project, call.is_episode) == ("preference", "travel", True)
    assert [skipped.where for skipped in found.skipped] == ["n.jsonl, line 1", "n.jsonl, line 5"]


def test_front_matter_fills_a_memorys_fields_and_the_rest_stays_in_its_text():
    (note,) = understand(SAMPLES / "boiler.md").notes
    assert (note.tags, note.category) == (("house", "heating"), "entity")
    assert note.text == "# Boiler\n\nThe naïve fix is to top it up to 1.5 bar.\n\naliases: Therme"


def test_front_matter_that_is_nested_or_means_something_else_stays_in_the_text(typed):
    about = (
        "category: Soups\ndate: last spring\nproject: [a, b]\nserves:\n  adults: 2\n  children: 3"
    )
    (note,) = typed("a.md", f"---\n{about}\n---\nLeek soup").notes
    assert note.text.splitlines()[2:] == [
        *("category: Soups", "date: last spring", "project: a, b"),
        "serves: adults: 2, children: 3",
    ]


@pytest.mark.parametrize("about", ["a: &a [*a]", "a: &a [x, x]\nb: &b [*a, *a]", "a: [&b[*b]]"])
def test_front_matter_that_repeats_itself_is_not_unfolded(typed, about):
    assert about in typed("a.md", f"---\n{about}\n---\nText").notes[0].text


def test_fields_of_json_lines_that_a_memory_has_no_place_for_are_named(typed):
    found = typed("a.jsonl", '{"id": 1, "text": "Figs", "tags": ["food"], "title": "Tom"}')
    assert found.remarks[0].what.endswith("left out: title.")


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("notes.txt", "The gate code is 4711.\nAsk Tom, or write to tom@home.example.", "text"),
        ("notes.txt", "Ask @tom about the roof.\nThe key is with @anna", "text"),
        ("list.txt", "(A) Call Tom\nBuy milk @shop\nSweep", "todo.txt"),
        ("plan.md", "Task | Due\nPaint | 2026-03-04", "text"),
        ("links.txt", "[[Boiler]] is serviced in May", "text"),
        ("export", '{"description": "Call", "status": "pending"}\n', "taskwarrior"),
        ("a.csv", "Title,Type,Content\nCall,errand,About the roof", "csv"),
        ("export.txt", "Subject\tDue Date\nCall\t2026-03-04", "csv"),
    ],
)
def test_the_format_is_told_from_the_content(typed, name, text, expected):
    assert typed(name, text).formats == [expected]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.csv", "", "empty"),
        ("a.csv", "colour,size\nred,2", "No column is named like"),
        ("a.csv", 'title,due\n"Call,2026-01-01\nWrite,2026-01-02', "row 2 is never closed"),
        ("a.json", '[{"description": "a", "status": "pending"},\n', "damaged at line 2"),
        ("a.json", '{"colour": "red"}', "no known export"),
        ("a.json", "[" * 100_000, "nests too deeply"),
        ("a.json", '{"format": "forenoon", "version": 99}', "newer Forenoon"),
        ("a.png", "\x01\x02\x03\x04\x05" * 20, "not a text file"),
    ],
    ids=range(8),
)
def test_a_file_that_cannot_be_read_is_skipped_whole_with_the_cause(typed, name, text, cause):
    found = typed(name, text)
    assert not found.tasks
    assert cause in found.skipped[0].why


def to_do(*lines):
    return "\n".join(["BEGIN:VTODO", "SUMMARY:Pay", "DUE;VALUE=DATE:20260306", *lines, "END:VTODO"])


def test_a_to_do_with_a_date_of_completion_is_done_unless_it_goes_on_repeating(typed):
    ticked = ["STATUS:NEEDS-ACTION", "COMPLETED:20260301T100000Z", "PERCENT-COMPLETE:0"]
    assert typed("a.ics", to_do(*ticked)).task["Pay"].status == "done"
    assert list(typed("a.ics", to_do(*ticked, "RRULE:FREQ=DAILY")).repeating) == ["Pay"]


def test_a_damaged_to_do_costs_only_itself(typed):
    unended = to_do().removesuffix("END:VTODO")
    todos = [to_do("UID:1", "no colon here"), unended, to_do("UID:2"), unended]
    found = typed("a.ics", "\n".join(["BEGIN:VCALENDAR", *todos]))
    assert [task.uid for task in found.tasks] == ["1", "2"]
    assert "no colon here" in found.tasks[0].doubts[0]
    assert [skipped.where for skipped in found.skipped] == ["a.ics, item 2", "a.ics, item 4"]


def test_what_programs_put_beside_a_rule_does_not_make_it_unreadable(typed):
    (timed,) = typed("a.ics", to_do("RRULE:FREQ=WEEKLY;BYHOUR=9;BYMINUTE=0;BYDAY=FR")).series
    (chained,) = typed("a.ics", to_do("RRULE:FREQ=DAILY;INTERVAL=3;FROM=COMPLETION")).series
    assert (timed.rule, timed.is_guessed) == ("FREQ=WEEKLY;BYDAY=FR", False)
    assert (chained.rule, chained.from_completion) == ("FREQ=DAILY;INTERVAL=3", True)
    assert not typed("a.ics", to_do("RRULE:FREQ=DAILY;BYHOUR=9,21")).series


def test_a_rule_whose_days_may_be_those_of_the_start_is_shown_as_a_guess(typed):
    found = typed("a.ics", to_do("DTSTART;VALUE=DATE:20260302", "RRULE:FREQ=WEEKLY;BYDAY=MO"))
    assert found.repeating["Pay"].is_guessed


def test_a_to_dos_people_and_attachments_are_named_in_its_notes(typed):
    lines = [
        "ATTENDEE;CN=Tom:mailto:tom@home.example",
        "ATTACH:https://files.example/bill",
        "ATTACH;ENCODING=BASE64;VALUE=BINARY;FILENAME=bill.pdf:AAAA",
    ]
    assert typed("a.ics", to_do(*lines)).task["Pay"].notes == [
        "Assigned to: tom@home.example",
        "Attachment: https://files.example/bill",
        "Attachment: bill.pdf",
    ]


def test_vikunjas_repeats_are_read_as_each_release_writes_them(typed):
    tasks = [
        {"title": "New", "repeats_rrule": "FREQ=DAILY", "repeats_from_current_date": True},
        {"title": "Old", "repeat_after": 86400, "repeat_from_current_date": True},
        {"title": "Started", "repeat_after": 604800, "start_date": "2026-03-10T09:00:00Z"},
        {"title": "In parts", "repeat": {"freq": "weekly", "by_day": ["mo", "th"]}},
    ]
    spaces = [{"title": "Mine", "lists": [{"title": "Home", "tasks": tasks}]}]
    found = typed("data.json", json.dumps(spaces))
    assert [(s.rule, s.from_completion, str(s.cursor)) for s in found.series] == [
        ("FREQ=DAILY", True, "2026-03-04"),
        ("FREQ=DAILY", True, "2026-03-04"),
        ("FREQ=WEEKLY", False, "2026-03-10"),
    ]
    assert "freq: weekly, by_day: mo, th" in found.task["In parts"].doubts[0]


def takeout(**recurrence):
    made = {"title": "Pay", "notes": "By card", "status": "needsAction", "task_recurrence_id": "r"}
    made["scheduled_time"] = [{"current": True, "start": "2026-02-27T08:00:00Z"}]
    recurrences = [{"id": "r", "title": "Pay", **recurrence}, {"id": "s", "stopped": True}]
    return json.dumps({"items": [{"title": "Home", "recurrences": recurrences, "items": [made]}]})


@pytest.mark.parametrize(
    ("monthly", "cursor"),
    [
        ({}, "2026-03-27"),
        ({"day_of_month": -1}, "2026-02-28"),
        ({"weekday": {"week": "FOURTH", "day": "FRIDAY"}}, "2026-03-27"),
        ({"week": "LAST", "day_of_week": "SATURDAY"}, "2026-02-28"),
    ],
)
def test_a_google_series_goes_on_after_its_tasks_with_their_notes_and_time(typed, monthly, cursor):
    (series,) = typed("a.json", takeout(schedule={"interval": {"monthly": monthly}})).series
    assert (str(series.cursor), series.entry.due_time) == (cursor, time(9))
    assert series.entry.notes == ["By card"]


def test_a_google_repeat_that_cannot_become_a_series_is_mentioned_and_not_doubled(typed):
    found = typed("a.json", takeout())
    assert [task.doubts for task in found.tasks] == [["It repeats, but the file does not say how."]]
    assert "was stopped" in found.skipped[0].why


def test_a_chore_in_done_txt_does_not_swallow_the_same_chore_still_to_do(tmp_path):
    (tmp_path / "done.txt").write_text("x 2026-03-01 Sweep +home\n")
    (tmp_path / "todo.txt").write_text("Sweep +home\n")
    assert [task.status for task in understand(tmp_path).tasks] == ["done", "open"]


def test_todo_txt_typed_by_hand_may_have_spare_spaces_and_a_date_in_words(typed):
    (task,) = typed("todo.txt", "(A)  2026-01-09\tCall due:tomorrow").tasks
    assert (task.text, task.due_on) == ("Call", date(2026, 3, 5))


def test_outlooks_way_of_writing_no_date_is_no_date(typed):
    assert (
        typed("a.csv", "Subject,Due Date,Date Completed\nPay,0/0/00,0/0/00").task["Pay"].doubts
        == []
    )


def test_nothing_in_a_todoist_row_is_lost(typed):
    found = typed(
        "Home.csv",
        """TYPE,CONTENT,DESCRIPTION,DATE,DEADLINE
section,Garden,Before the frost,,
task,Dig,,whenever,2026-03-30,spare words
note,"[[file{""file_name"":""plan.pdf""}]]"
""",
    )
    dig = found.task["Dig"]
    assert (dig.due_on, len(dig.doubts)) == (date(2026, 3, 30), 1)
    assert {"Column 6: spare words", "Section: Garden — Before the frost", "plan.pdf"} < {
        *dig.notes
    }


def test_a_table_made_for_todoist_by_another_tool_keeps_its_status_and_project(typed):
    (task,) = typed("a.csv", "TYPE,CONTENT,PROJECT,STATUS\ntask,Dig,Garden,completed").tasks
    assert (task.status, task.list_name) == ("done", "Garden")


def test_todo_txt_leaves_phone_numbers_and_code_in_the_title(typed):
    found = typed("tasks.txt", "Ring +441632960000 about std::map\nBuy milk +shop, @town.")
    assert found.task["Ring +441632960000 about std::map"].list_name == ""
    assert (found.task["Buy milk"].list_name, found.task["Buy milk"].tags) == ("shop", ["town"])


def test_json_with_titles_of_its_own_is_not_taken_for_taskwarriors(typed):
    found = typed("a.json", '[{"title": "Buy milk", "description": "whole", "status": "open"}]')
    assert (found.tasks, len(found.skipped)) == ([], 1)


def test_ticktick_counts_its_priorities_upwards(typed):
    found = typed("a.csv", "Title,Is Check list,Priority,Status\nA,N,5,0\nB,N,3,2\nC,N,1,-1")
    read = [(task.weight, task.status) for task in found.tasks]
    assert read == [(3, "open"), (2, "done"), (1, "dropped")]


@pytest.mark.parametrize(
    ("written", "due_time"),
    [
        ("26 Mar 26", None),
        ("26.03", None),
        ("March 24, 2026 → March 26, 2026", None),
        ("26.03.2026 9.30", time(9, 30)),
        ("2026-03-26 10:00 CET", time(10)),
        ("Thu Mar 26 2026 10:00:00 GMT+0000 (Greenwich Mean Time)", time(11)),
    ],
)
def test_a_date_is_read_as_other_programs_print_it(typed, written, due_time):
    (task,) = typed("a.csv", f'Title,Due\nDig,"{written}"').tasks
    assert (task.due_on, task.due_time, task.doubts) == (date(2026, 3, 26), due_time, [])


def test_what_a_to_do_has_twice_or_in_another_form_is_not_lost(typed):
    lines = ["RRULE:FREQ=WEEKLY", "RRULE:FREQ=MONTHLY", "DTSTART:soon", "X-ALT-DESC:<p>Hello</p>"]
    (series,) = typed("a.ics", to_do(*lines)).series
    assert "Hello" in series.entry.notes
    assert len(series.entry.doubts) == 2


def test_a_google_task_has_the_time_for_which_it_was_scheduled(typed):
    task = {"title": "Dig", "due": "2026-03-05T00:00:00Z"}
    task["scheduled_time"] = [{"start": "2026-03-05T14:00:00Z"}]
    (found,) = typed("a.json", json.dumps({"kind": "tasks#tasks", "items": [task]})).tasks
    assert (found.due_on, found.due_time) == (date(2026, 3, 5), time(15))


def test_vikunjas_progress_is_kept_and_a_projects_description_is_mentioned(typed):
    project = {
        "title": "Home",
        "description": "Jobs",
        "tasks": [{"title": "A", "percent_done": 0.5}],
    }
    found = typed("data.json", json.dumps([project]))
    assert "Progress: 50%" in found.task["A"].notes
    assert "Jobs" in found.remarks[0].what
