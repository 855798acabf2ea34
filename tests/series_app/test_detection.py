from datetime import date, timedelta

import pytest
from django.utils import translation

from series_app.detection import Fault, Key, NoteKind, SeriesFacts, State, detect
from series_app.rule_words import describe_rule

TODAY = date(2026, 3, 4)


def on(offset):
    return TODAY + timedelta(offset)


def series(**facts):
    return SeriesFacts(
        **{"id": 1, "name": "Bins", "rule": "FREQ=DAILY", "start_on": on(-9), **facts}
    )


def results(one, taken=()):
    found = detect([one], {Key(1, day) for day in taken}, TODAY)
    return (
        [warning.due_on for warning in found.warnings]
        + [note.kind for note in found.notes]
        + [diagnostic.fault for diagnostic in found.diagnostics]
    )


@pytest.mark.parametrize(
    ("facts", "expected"),
    [
        ({}, [on(-9)]),
        ({"rule": "FREQ=WEEKLY;BYDAY=FR"}, [date(2026, 2, 27)]),
        ({"cursor": TODAY}, [TODAY]),
        ({"cursor": on(1)}, []),
        ({"cursor": on(3), "lead_days": 3}, [on(3)]),
        ({"cursor": on(4), "lead_days": 3}, []),
        ({"cursor": on(3), "lead_days": 3, "deferred_until": on(1)}, []),
        ({"cursor": on(3), "lead_days": 3, "deferred_until": TODAY}, [on(3)]),
        ({"state": State.PAUSED, "rule": "nonsense"}, [NoteKind.PAUSED]),
        ({"state": State.ENDED}, [NoteKind.ENDED]),
        ({"rule": "FREQ=DAILY;INTERVAL=0"}, [Fault.INVALID_RULE]),
        ({"rule": "FREQ=DAILY;BYMONTH=2;BYMONTHDAY=30"}, [Fault.INVALID_RULE]),
        ({"cursor": on(-10)}, [Fault.CURSOR_BEFORE_START]),
        ({"cursor": TODAY, "moved_from": on(1)}, [Fault.MOVED_BACKWARDS]),
        ({"rule": "FREQ=DAILY;COUNT=2", "cursor": TODAY}, [Fault.CURSOR_AFTER_END]),
        ({"rule": "FREQ=DAILY;COUNT=2", "cursor": TODAY, "moved_from": on(-8)}, [TODAY]),
        ({"from_completion": True, "task_is_open": True}, []),
        ({"from_completion": True, "task_closed_on": on(-3)}, [on(-2)]),
        ({"from_completion": True, "task_closed_on": on(-3), "cursor": TODAY}, [TODAY]),
        (
            {"from_completion": True, "task_closed_on": TODAY, "rule": "FREQ=DAILY;UNTIL=20260304"},
            [NoteKind.ENDED],
        ),
    ],
)
def test_a_series_gives_at_most_one_result(facts, expected):
    assert results(series(**facts)) == expected


def test_a_taken_key_gives_a_note_and_detection_looks_no_further():
    assert results(series(), taken=[on(-9)]) == [NoteKind.TAKEN]


def test_a_task_done_early_does_not_stall_its_series():
    done_early = series(from_completion=True, task_closed_on=on(-2))
    assert results(done_early, taken=[on(-1)]) == [TODAY]


def test_the_longest_overdue_comes_first_and_the_id_settles_the_rest():
    many = [
        series(id=5, state=State.PAUSED),
        series(id=4, cursor=TODAY),
        series(id=3, cursor=on(-1)),
        series(id=2, cursor=TODAY),
        series(id=1, state=State.ENDED),
    ]
    found = detect(many, set(), TODAY)
    assert [warning.series_id for warning in found.warnings] == [3, 2, 4]
    assert [note.series_id for note in found.notes] == [1, 5]
    assert found.examined == 5
    assert detect(reversed(many), set(), TODAY) == found


def test_a_warning_carries_its_key_its_rule_and_the_four_answers():
    [warning] = detect([series(id=7, cursor=TODAY)], set(), TODAY).warnings
    assert str(warning.key) == "7:2026-03-04"
    with translation.override("ru"):
        assert describe_rule(warning.rule) == "каждый день"
    assert warning.actions == ("generate", "defer", "ignore", "close")


@pytest.mark.parametrize("text", ["", "7", "7:tomorrow", "7:2026-02-30", "9" * 30 + ":2026-03-04"])
def test_a_malformed_key_is_refused(text):
    with pytest.raises(ValueError, match=r"ID:YYYY-MM-DD|day"):
        Key.parse(text)
