import json
from base64 import b64decode
from dataclasses import replace
from zlib import crc32

import pytest

from mail_app.judge import Context, Lesson, Mark, features_of, judge, train
from mail_app.judge.assessment import Assessment
from mail_app.judge.features import Features
from mail_app.judge.learner import Learner
from mail_app.message import parse
from tests.support.judge import (
    FAILED,
    LABELLED,
    MAILING,
    PASSED,
    corpus_mails,
    lesson_on,
    mail,
    share,
    teach,
)
from tests.support.outside import reference


def bill(month, **fields):
    text = f"Your water bill for {month} comes to £40. Please pay by 20 March at any post office."
    return mail(text, subject=f"Your {month} water bill", **fields)


def offer(**fields):
    text = "Take 30% off boiler cover. Shop now, as this offer ends soon."
    return mail(text, subject="Spring sale", **({"headers": PASSED | MAILING} | fields))


def taught(message, *lessons):
    return judge(message, Context(experience=train(lessons)))


def test_a_lesson_outranks_the_wording_of_a_similar_mail_and_says_so():
    verdict = taught(bill("March"), lesson_on(bill("February"), 7, mark=Mark.NEITHER))
    assert (verdict.mark, verdict.due_on, verdict.lesson_id) == (Mark.NEITHER, None, 7)
    assert "Your February water bill" in verdict.why


def test_a_lesson_on_a_senders_offers_leaves_its_bills_alone_and_the_reverse():
    assert taught(bill("March"), lesson_on(offer(), mark=Mark.NEITHER)).mark is Mark.MATTERS
    assert taught(offer(), lesson_on(bill("May"), mark=Mark.MATTERS)).mark is Mark.NEITHER


def test_a_lesson_settles_a_senders_doubtful_mail():
    assert (
        taught(mail("The tide came in."), lesson_on(offer(), mark="matters")).mark is Mark.MATTERS
    )


def test_a_lesson_says_nothing_of_another_sender():
    lesson = lesson_on(bill("May", sender="a@freemail.example"), mark=Mark.NEITHER)
    assert taught(bill("May", sender="b@freemail.example"), lesson).mark is Mark.MATTERS


def test_a_lesson_covers_the_same_mail_from_another_address_of_the_organisation():
    lesson = lesson_on(bill("May"), mark=Mark.NEITHER)
    assert taught(bill("June", sender="b@mail.larch.example"), lesson).mark is Mark.NEITHER


def test_the_newest_of_two_lessons_stands():
    newer, older = lesson_on(offer(), 2, mark=Mark.MATTERS), lesson_on(offer(), 1, mark=Mark.SCAM)
    assert taught(offer(), newer, older).lesson_id == 2


def test_trust_in_a_sender_does_not_cover_a_forgery():
    lesson = lesson_on(offer(), mark=Mark.MATTERS)
    assert taught(offer(), lesson).mark is Mark.MATTERS
    assert taught(offer(headers=FAILED | MAILING), lesson).mark is Mark.NEITHER


def test_a_forgery_marked_as_a_scam_does_not_condemn_the_real_sender():
    lesson = lesson_on(bill("May", headers=FAILED), mark=Mark.SCAM)
    assert taught(bill("June", headers=FAILED), lesson).mark is Mark.SCAM
    assert taught(bill("June"), lesson).mark is Mark.MATTERS


def test_group_and_due_date_are_taught_apart_from_the_mark():
    verdict = taught(bill("June"), lesson_on(bill("May"), group="Flat", has_due_date=False))
    assert (verdict.mark, verdict.group, verdict.due_on) == (Mark.MATTERS, "Flat", None)


def test_features_hold_hashes_and_no_words():
    packed = features_of(mail("Marmalade."))
    assert b"armal" not in packed
    assert Features.unpack(packed).words == {crc32(b"marmal") & 0xFFFFFF}
    assert Features.unpack(packed).pack() == packed


def test_features_of_another_version_are_ignored_not_misread():
    lesson = lesson_on(bill("May"), mark=Mark.NEITHER)
    later = replace(lesson, features=b"\x02" + lesson.features[1:])
    assert taught(bill("May"), later).mark is Mark.MATTERS


RELEASED = json.loads((LABELLED / "lessons-d428ca3.json").read_text("utf-8"))


def released_lessons(rows):
    return [
        Lesson(number, row["sender"], row["subject"], b64decode(row["features"]), row["mark"])
        for number, row in enumerate(rows)
    ]


@pytest.mark.parametrize("case", RELEASED["precedents"], ids=lambda case: case["mail"]["subject"])
def test_a_lesson_stored_by_an_earlier_release_decides_what_it_decided(case):
    verdict = taught(mail(**case["mail"]), *released_lessons([case["lesson"]]))
    assert (verdict.mark, verdict.lesson_id) == (case["mark"], case["lesson_id"])


def test_the_learner_still_learns_from_features_stored_by_an_earlier_release():
    lessons = released_lessons(RELEASED["hobbies"])
    assert taught(hobby_mail("bees", 99), *lessons).mark is Mark.SCAM
    assert taught(hobby_mail("boats", 99), *lessons).mark is Mark.NEITHER


def hobby_mail(topic, number):
    words = {
        "bees": "hive queen swarm honey frames nectar drone brood wax smoker",
        "boats": "hull keel mast rudder harbour tide anchor sail deck mooring",
    }[topic].split()
    text = " ".join(words[(number + step) % 10] for step in range(7))
    return mail(text, subject=topic, sender=f"p{number}@{topic}{number}.example", headers={})


@pytest.mark.parametrize("mark", [Mark.MATTERS, Mark.SCAM])
def test_the_learner_carries_any_meaning_of_a_mark_to_new_senders(mark):
    lessons = [lesson_on(hobby_mail("bees", n), mark=mark) for n in range(30)]
    lessons += [lesson_on(hobby_mail("boats", n), mark=Mark.NEITHER) for n in range(30)]
    verdict = taught(hobby_mail("bees", 99), *lessons)
    assert (verdict.mark, verdict.why) == (mark, "Resembles other mails that you marked this way.")
    assert taught(hobby_mail("boats", 99), *lessons).mark is Mark.NEITHER
    assert taught(bill("May"), *lessons).mark is Mark.MATTERS
    assert taught(hobby_mail("bees", 99), *lessons[28:32]).mark is Mark.NEITHER


@pytest.mark.parametrize(("suspicion", "mark"), [(0.6, Mark.NEITHER), (0.9, Mark.SCAM)])
def test_the_learner_lifts_only_a_weak_warning_from_a_mail_unlike_its_scams(
    monkeypatch, suspicion, mark
):
    lessons = [lesson_on(hobby_mail("bees", n), mark=Mark.SCAM) for n in range(50)]
    lessons += [lesson_on(hobby_mail("boats", n), mark=Mark.NEITHER) for n in range(50)]
    monkeypatch.setattr(Assessment, "scam", suspicion)
    monkeypatch.setattr(Learner, "has_seen_the_like", lambda *_: False)  # That lifts any warning.
    assert taught(hobby_mail("boats", 99)).mark is Mark.SCAM
    assert taught(hobby_mail("boats", 99), *lessons).mark is mark


@pytest.fixture(scope="module")
def corpus():
    return [
        [parse(raw) for raw in corpus_mails(reference(f"mail/corpus/{kind}.mbox.gz"))]
        for kind in ("spam", "ham")
    ]


def test_untaught_it_seldom_warns_of_real_mail_or_puts_spam_forward(corpus):
    spam, ham = corpus
    assert share(ham, Mark.SCAM, Context()) <= 0.005
    assert share(spam, Mark.MATTERS, Context()) <= 0.05


def test_a_hundred_corrections_teach_it_to_flag_spam_and_spare_ham(corpus):
    context, spam, ham = teach(*corpus, seed=0)
    assert share(spam, Mark.SCAM, context) >= 0.7
    assert share(ham, Mark.SCAM, context) <= 0.01
