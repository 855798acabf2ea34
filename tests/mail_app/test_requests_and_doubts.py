"""What a mail asks is kept and shown, and so is the judge's doubt."""

from dataclasses import replace
from datetime import time

import pytest
from django.core.exceptions import ValidationError

from assistant_site.notifications.digest import digest_message
from mail_app import actions, judge
from mail_app.judge import Mark, Request
from mail_app.judge.batches import judge_all
from mail_app.models import Mail
from mail_app.models.fields import validate_requests
from mail_app.panel import contents
from mail_app.schemas import MailOut
from tasks_app.actions import edit_task
from tests.support.mail import again, in_days, judged, letter
from tests.support.pages import undo_last

REQUESTS = (
    Request("Return the form", "Return the <b>form</b> by 9:30.", in_days(3), time(9, 30)),
    Request("Pay the school £12", "The trip costs £12.", in_days(9), amount="£12"),
)


@pytest.fixture(autouse=True)
def verdict(monkeypatch):
    """Make every mail ask two things. The judge is unsure of those whose subject says "Maybe"."""
    real, changes = judge.decide, {}

    def answer(assessment, context):
        return replace(
            real(assessment, context),
            mark=Mark.MATTERS,
            due_if_it_matters=in_days(3),
            task_title=REQUESTS[0].title,
            requests=REQUESTS,
            **{"is_unsure": "Maybe" in assessment.reading.subject.text} | changes,
        )

    monkeypatch.setattr(judge, "decide", answer)
    return changes


def test_requests_are_listed_as_text_and_the_first_makes_the_task(nadia, as_nadia):
    (mail,) = judged(nadia, letter("Trip"))
    task, page = mail.task, as_nadia.get(mail.get_absolute_url()).text
    assert (task.text, task.due_on, task.due_time) == ("Return the form", in_days(3), time(9, 30))
    assert all(words in page for words in ("&lt;b&gt;form", "09:30", "Pay the school £12"))
    assert [each.amount for each in MailOut.of(mail).requests] == [None, "£12"]


@pytest.mark.parametrize("url", ["/", "/mail/"])
def test_a_row_names_the_requests_that_its_task_leaves_out(nadia, as_nadia, url):
    judged(nadia, letter("Trip"))
    page = as_nadia.get(url).text
    assert page.count("It also asks:") == 1
    assert "Pay the school £12" in page


def test_a_row_shows_the_whole_title_that_is_to_be_confirmed(nadia, as_nadia):
    (mail,) = judged(nadia, letter("Trip"))
    title = "Pay Riverside Water £86.40 (Invoice 44107)"
    edit_task(user=nadia, task_id=mail.task_id, text=title)
    assert f">{title}<" in as_nadia.get("/").text


@pytest.mark.parametrize("url", ["/mail/", "/mail/{}/"])
def test_a_summary_that_the_reason_quotes_is_not_said_twice(nadia, as_nadia, verdict, url):
    verdict.update(summary="Pay by Friday.", why="Asks you to pay: “Pay by Friday.”")
    (mail,) = judged(nadia, letter("Trip"))
    assert as_nadia.get(url.format(mail.pk)).text.count("Pay by Friday.") == 1


def test_a_corrected_date_moves_the_first_request_and_drops_its_time(nadia, as_nadia):
    (mail,) = judged(nadia, letter("Trip"))
    actions.correct_mail(user=nadia, mail_id=mail.pk, due_on=in_days(4))
    assert [each.due_on for each in again(mail).asked] == [in_days(4), in_days(9)]
    assert (again(mail.task).due_on, again(mail.task).due_time) == (in_days(4), None)
    actions.undo_lesson(user=nadia, lesson_id=mail.lessons.get().pk)
    assert again(mail.task).due_time == time(9, 30)
    actions.correct_mail(user=nadia, mail_id=mail.pk, mark="scam warning")
    assert again(mail).asked == []


def test_unsure_mail_follows_the_sure_on_today_and_is_not_crowded_out(nadia, as_nadia):
    *_sure, unsure = judged(nadia, *(letter(subject) for subject in [*"ABCD", "Maybe"]))
    shown = contents(nadia)["mails"]
    assert (len(shown), shown[-1], unsure.task) == (4, unsure, None)
    assert as_nadia.get("/").text.count("The judge is unsure") == 1
    assert MailOut.of(unsure).is_unsure


def test_the_digest_says_when_the_judge_is_unsure(nadia):
    judged(nadia, letter("Maybe"))
    assert "Maybe (The judge is unsure)" in digest_message(nadia).text()


def test_only_a_mark_from_the_owner_ends_the_doubt_and_brings_the_task(nadia, as_nadia):
    (mail,) = judged(nadia, letter("Maybe"))
    actions.correct_mail(user=nadia, mail_id=mail.pk, group="School")
    assert (again(mail).is_unsure, again(mail).task) == (True, None)
    assert 'value="matters"' in as_nadia.get(mail.get_absolute_url()).text
    as_nadia.post(f"/mail/{mail.pk}/mark/", {"mark": "matters"})
    assert (again(mail).is_unsure, again(mail).task.status) == (False, "candidate")
    undo_last(nadia)
    assert (again(mail).is_unsure, again(mail).task) == (True, None)


def test_a_doubt_on_judging_again_withdraws_the_suggested_task(nadia, verdict):
    (mail,) = judged(nadia, letter("Trip"))
    verdict["is_unsure"] = True
    actions.judge_again(mails=Mail.objects.all())
    judge_all(nadia)
    assert mail.task_id
    assert again(mail).task is None


@pytest.mark.parametrize("changed", [{"title": 1}, {"due_on": "soon"}, {"due_on": "0001-01-01"}])
def test_a_damaged_request_in_an_export_is_refused(nadia, changed):
    (mail,) = judged(nadia, letter("Trip"))
    validate_requests(mail.requests)
    with pytest.raises(ValidationError):
        validate_requests([mail.requests[0] | changed])
