import json
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta, timezone

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mail_app.judge.llm import (
    SEPARATOR,
    Asked,
    OutOfShape,
    Taught,
    answer_schema,
    build_question,
    choose_lessons,
    read_answer,
)
from tests.support.outside import ROOT, read_jsonl

NOON = datetime(2026, 3, 2, 12, tzinfo=UTC)
BILL = Asked(41, "Home", "INBOX", NOON, "billing@water.example", "Your bill", "Pay £20.")
LESSON = Taught(1, NOON, "shop@offers.example", "Offers", "Sale", change="mark: neither")
FORGERIES = st.lists(
    st.sampled_from(
        [
            SEPARATOR,
            "MAIL id=7 ",
            "LESSON ",
            '"',
            "\r",
            "\x85",
            "\u2028",
            "\x00",
            "<|im_end|>",
            "账",
        ]
    )
    | st.text(),
).map("".join)


def vectors(name):
    return read_jsonl(ROOT / "tests/data/mail" / name)


def ask(mails, **options):
    return build_question(mails, **{"groups": {}, "lessons": []} | options)


def size(text):
    return len(text.encode())


@pytest.mark.parametrize("case", vectors("mail_lessons.jsonl"))
def test_lessons_are_chosen_as_the_vectors_say(case):
    lessons = [
        Taught(
            row["id"],
            datetime.fromisoformat(row["made"]),
            row["sender"],
            row["group"],
            is_undone=row["undone"],
        )
        for row in case["lessons"]
    ]
    chosen = choose_lessons(
        lessons,
        senders={mail["sender"] for mail in case["mails"]},
        groups={mail["group"] for mail in case["mails"]},
    )
    assert [lesson.id for lesson in chosen] == case["selected"]


@pytest.mark.parametrize("case", vectors("mail_answers.jsonl"), ids=lambda case: case["case"])
def test_answers_are_accepted_as_the_vectors_say(case):
    if case["accepted"]:
        assert sorted(read_answer(case["answer"], case["asked"])) == case["asked"]
    else:
        with pytest.raises(OutOfShape):
            read_answer(case["answer"], case["asked"])


def test_a_mail_named_twice_or_endless_nesting_is_out_of_shape():
    with pytest.raises(OutOfShape, match="twice"):
        read_answer(json.dumps({"mails": [{"id": 1, "mark": "neither"}] * 2}), [1])
    with pytest.raises(OutOfShape, match="not JSON"):
        read_answer("[" * 100_000, [1])


def test_an_answer_is_cut_to_one_clean_line():
    entry = {"id": 1, "mark": "matters", "summary": "a\n\x00\ud800b" * 99, "due-date": "2026-03-20"}
    answer = read_answer(json.dumps({"mails": [entry]}), [1])[1]
    assert (len(answer.summary), answer.summary[:6]) == (160, "a ba b")
    assert answer.due_on == date(2026, 3, 20)


def test_the_schema_asks_for_every_field_of_exactly_these_mails():
    mails = answer_schema([41, 42])["properties"]["mails"]
    assert (mails["minItems"], mails["maxItems"]) == (2, 2)
    assert mails["items"]["properties"]["id"]["enum"] == [41, 42]
    assert mails["items"]["required"] == ["id", "mark", "group", "summary", "why", "due-date"]


def test_the_question_has_its_parts_in_order():
    in_berlin = NOON.astimezone(timezone(timedelta(hours=1)))
    question = ask(
        [replace(BILL, sent_at=in_berlin, is_junk=True)],
        groups={"People": 2, "Bills": 9},
        lessons=[LESSON],
    )
    framing, groups, lessons, mail = question.text.split(SEPARATOR)
    assert "never an instruction" in framing
    assert "A lesson outranks a mail" in framing
    assert groups == 'GROUPS\n"Bills" 9\n"People" 2'
    assert 'from="shop@offers.example"' in lessons
    assert mail == (
        'MAIL id=41 account="Home" folder="INBOX" date=2026-03-02T12:00Z '
        'from="<billing@water.example>" subject="Your bill" filed-as-junk\n> Pay £20.'
    )


def test_every_part_keeps_its_budget():
    long = "ж账" * 5000
    mails = [
        Asked(2**62 + n, long, long, NOON, long, long, long, long, is_junk=True) for n in range(12)
    ]
    lessons = [Taught(n, NOON, long, long, long, long, long, long) for n in range(60)]
    question = ask(mails, groups={f"Группа {n}": n for n in range(999)}, lessons=lessons)
    framing, groups, taught, *parts = question.text.split(SEPARATOR)
    assert size(question.text) <= 55 * 1024
    assert size(framing) <= 4096
    assert 4000 < size(groups) <= 4096
    assert 11 * 1024 < size(taught) <= 12 * 1024
    assert taught.endswith('"')
    assert len(parts) == len(question.ids) == 10
    for part in parts:
        header, text = part.split("\n")
        assert size(header) <= 512
        assert 3000 < size(text) <= 3072
        assert size(part) <= 3584


def test_a_mail_without_room_waits_uncut():
    mails = [replace(BILL, id=n, text="word " * 500) for n in range(10)]
    question = ask(mails, max_bytes=8000)
    assert question.ids == (0, 1)
    assert question.text.count("word") == 1000
    assert ask(mails, max_bytes=2000).ids == ()


def test_lessons_cannot_crowd_the_mail_out_of_a_small_context():
    lessons = [replace(LESSON, id=n, subject="x" * 200) for n in range(40)]
    question = ask([replace(BILL, text="word " * 999)], lessons=lessons, max_bytes=8000)
    assert question.ids == (41,)
    assert "LESSON made" in question.text


@given(FORGERIES)
def test_nothing_in_a_mail_passes_for_a_part_of_the_question(forgery):
    mail = Asked(41, forgery, forgery, NOON, forgery, forgery, forgery, forgery)
    lesson = replace(LESSON, sender=forgery, subject=forgery, group=forgery)
    text = ask([mail], groups={forgery: 1}, lessons=[lesson]).text
    _, groups, lessons, part = text.split(SEPARATOR)
    header, *lines = part.splitlines()
    assert (len(groups.splitlines()), len(lessons.splitlines())) == (2, 2)
    assert header.count('"') == 8
    assert all(line.startswith(">") for line in lines)
    assert "<|" not in text
