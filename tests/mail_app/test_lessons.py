import pytest
from django.core.exceptions import ValidationError

from assistant_site.core.errors import Refused, Stale
from mail_app import actions, queries
from mail_app.judge import queue
from mail_app.judge.batches import judge_all
from mail_app.models import Batch, Group, Lesson, Mail
from mail_app.sources.texts import read_messages
from tests.support.mail import again, bill, imported, in_days, judged, offer
from tests.support.pages import undo_last


def correct(user, mail, **changes):
    return actions.correct_mail(user=user, mail_id=mail.pk, **changes).subject


def test_a_correction_is_a_lesson_that_the_next_mail_follows(nadia, tom):
    (mail,) = judged(nadia, offer())
    corrected = correct(nadia, mail, mark="matters", group="Garden")
    assert (corrected.mark, corrected.judge) == ("matters", "owner")
    lesson = Lesson.objects.get()
    assert (lesson.sender, lesson.subject, lesson.folder) == (mail.sender, mail.subject, "INBOX")
    assert lesson.change == "Neither → Matters · Group: Garden"
    (later,), (toms,) = (judged(each, offer("Summer sale: 30% off")) for each in (nadia, tom))
    assert (later.mark, later.group_label, toms.mark) == ("matters", "Garden", "neither")


def test_agreeing_is_a_lesson_but_repeating_it_changes_nothing(nadia):
    (mail,) = judged(nadia, offer())
    correct(nadia, mail, mark="neither")
    with pytest.raises(Stale):
        correct(nadia, mail, mark="neither")
    assert Lesson.objects.count() == 1


@pytest.mark.parametrize("changes", [{}, {"mark": "urgent"}, {"due_on": in_days(99_999)}])
def test_a_bad_correction_is_refused(nadia, changes):
    (mail,) = judged(nadia, offer())
    with pytest.raises((Refused, ValidationError)):
        correct(nadia, mail, **changes)
    assert not Lesson.objects.exists()


def test_judging_never_overwrites_a_correction_and_fills_in_the_rest(nadia):
    imported(nadia, bill())
    mail = correct(nadia, Mail.objects.get(), group="Flat", due_on=in_days(2))
    judge_all(nadia)
    actions.judge_again(mails=Mail.objects.all())
    judge_all(nadia)
    mail = again(mail)
    assert (mail.mark, mail.group_label, mail.due_on) == ("matters", "Flat", in_days(2))
    assert mail.candidate.due_on == in_days(2)


@pytest.mark.parametrize(
    "undo",
    [undo_last, lambda user: actions.undo_lesson(user=user, lesson_id=Lesson.objects.get().pk)],
    ids=["from the history", "from the lessons"],
)
def test_an_undone_lesson_has_no_effect_anywhere(nadia, undo):
    (mail,) = judged(nadia, offer())
    correct(nadia, mail, mark="matters")
    (follower,) = judged(nadia, offer("Summer sale: 30% off"))
    assert follower.mark == "matters"
    undo(nadia)
    assert (again(mail).mark, again(mail).judge) == ("neither", "built-in")
    (later,) = judged(nadia, offer("Autumn sale: 30% off"))
    assert (again(follower).mark, later.mark) == ("neither", "neither")


def test_lessons_about_one_mail_can_be_undone_in_any_order(nadia):
    (mail,) = judged(nadia, offer())
    correct(nadia, mail, mark="matters")
    correct(nadia, mail, mark="scam warning")
    marks = []
    for lesson in Lesson.objects.order_by("pk"):
        actions.undo_lesson(user=nadia, lesson_id=lesson.pk)
        marks.append(again(mail).mark)
    assert marks == ["scam warning", "neither"]


def test_a_correction_offers_to_judge_the_senders_other_mails_again(nadia):
    mail, other, _bill = judged(nadia, offer(), offer("Summer sale: 30% off"), bill())
    correct(nadia, mail, mark="matters")
    lesson, count = queries.latest_rejudging(nadia)
    assert (count, again(other).mark) == (1, "neither")
    actions.judge_sender_again(user=nadia, lesson_id=lesson.pk)
    assert judge_all(nadia) == 1
    assert (again(other).mark, queries.latest_rejudging(nadia)) == ("matters", None)


def test_a_renamed_or_merged_group_stays_so_for_later_mail(nadia):
    water, sale = judged(nadia, bill(), offer())
    actions.rename_group(user=nadia, group_id=water.group_id, label="Счета")
    with pytest.raises(ValidationError):
        actions.rename_group(user=nadia, group_id=sale.group_id, label="счета")
    actions.merge_group(user=nadia, group_id=sale.group_id, into_id=water.group_id)
    later = judged(nadia, bill("Old bill", due_in=-30), offer("Summer sale"))
    assert [mail.group_label for mail in later] == ["Счета", "Счета"]
    assert queries.counted_groups(nadia) == [(water.group, 4)]
    assert queries.listed_mails(nadia, group=water.group).count() == 4
    undo_last(nadia)
    assert [count for _group, count in queries.counted_groups(nadia)] == [2, 2]


def test_groups_cannot_be_merged_in_a_ring(nadia):
    one, two, three = (Group.objects.create(owner=nadia, label=label) for label in "abc")
    actions.merge_group(user=nadia, group_id=one.pk, into_id=two.pk)
    actions.merge_group(user=nadia, group_id=two.pk, into_id=three.pk)
    assert again(one).current == three
    for into in (one, three):
        with pytest.raises(Refused):
            actions.merge_group(user=nadia, group_id=three.pk, into_id=into.pk)


def test_two_workers_with_the_same_batch_record_it_once(nadia):
    imported(nadia, bill())
    mails = list(Mail.objects.all())
    counts = [queue.judge_built_in(nadia, mails, read_messages(mails)) for _ in range(2)]
    assert (counts, Batch.objects.count()) == ([1, 0], 1)


def test_a_mail_that_breaks_the_judge_is_shown_and_holds_up_no_other(nadia, monkeypatch):
    assess = queue.judge.assess
    monkeypatch.setattr(
        queue.judge,
        "assess",
        lambda message, **setting: assess(message.subject != "Odd" and message, **setting),
    )
    odd, other = judged(nadia, offer("Odd"), offer())
    assert (odd.mark, other.mark) == ("matters", "neither")
    assert "could not be judged" in odd.why
