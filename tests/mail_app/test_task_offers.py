"""A correction leaves a confirmed task alone, says so, and offers the change."""

import pytest

from mail_app import actions
from mail_app.queries import listed_mails, mails_needing
from tasks_app.actions import finish_task, reschedule_tasks
from tests.support.mail import again, bill, in_days, judged, offer, scam
from tests.support.pages import everything, toast, undo_last


@pytest.fixture
def confirmed(nadia):
    (mail,) = judged(nadia, bill("Invoice 88213"))
    actions.make_task(user=nadia, mail_id=mail.pk)
    return again(mail)


def button(mail, answer="take"):
    return f"/mail/offers/{mail.offers.last().pk}/{answer}/"


def is_offered(client, mail, page="/"):
    text = client.get(page).text
    return any(f"/mail/offers/{offer.pk}/take/" in text for offer in mail.offers.all())


@pytest.mark.parametrize(
    ("correction", "status", "due_on"),
    [
        ({"mark": "scam warning"}, "dropped", in_days(10)),
        ({"mark": "neither"}, "dropped", in_days(10)),
        ({"due_on": in_days(3)}, "open", in_days(3)),
        ({"due_on": None}, "open", None),
    ],
)
def test_the_change_is_offered_and_takes_one_undoable_click(
    nadia, as_nadia, as_tom, confirmed, correction, status, due_on
):
    outcome = actions.correct_mail(user=nadia, mail_id=confirmed.pk, **correction)
    task, url = again(confirmed.task), button(confirmed)
    assert "Its task is unchanged" in outcome.message
    assert (task.status, task.due_on) == ("open", in_days(10))
    for page in ("/", "/mail/", confirmed.get_absolute_url(), task.get_absolute_url()):
        assert is_offered(as_nadia, confirmed, page), page
    before = everything(recorded_only=True)
    assert (as_tom.post(url).status_code, as_nadia.get(url).status_code) == (404, 405)
    as_nadia.post(url)
    assert (again(task).status, again(task).due_on) == (status, due_on)
    assert not is_offered(as_nadia, confirmed)
    undo_last(nadia)
    assert everything(recorded_only=True) == before


def test_a_button_for_an_earlier_offer_changes_nothing(nadia, as_nadia, confirmed):
    actions.correct_mail(user=nadia, mail_id=confirmed.pk, due_on=in_days(3))
    earlier = button(confirmed)
    actions.correct_mail(user=nadia, mail_id=confirmed.pk, mark="scam warning")
    as_nadia.post(earlier)
    assert (again(confirmed.task).status, again(confirmed.task).due_on) == ("open", in_days(10))
    assert is_offered(as_nadia, confirmed)


def test_an_offer_that_is_declined_is_not_made_again(nadia, as_nadia, confirmed):
    actions.correct_mail(user=nadia, mail_id=confirmed.pk, due_on=in_days(3))
    assert toast(as_nadia.post(button(confirmed, "decline"))).startswith("Kept")
    actions.correct_mail(user=nadia, mail_id=confirmed.pk, group="Home")
    assert not is_offered(as_nadia, confirmed)
    assert again(confirmed.task).due_on == in_days(10)


@pytest.mark.parametrize(
    "settle",
    [
        lambda user, mail: undo_last(user),
        lambda user, mail: actions.correct_mail(user=user, mail_id=mail.pk, due_on=in_days(10)),
        lambda user, mail: finish_task(user=user, task_id=mail.task_id),
        lambda user, mail: reschedule_tasks(user=user, task_ids=[mail.task_id], due_on=in_days(3)),
    ],
    ids=["undone", "corrected back", "finished", "moved by hand"],
)
def test_an_offer_ends_with_its_reason(nadia, as_nadia, confirmed, settle):
    actions.correct_mail(user=nadia, mail_id=confirmed.pk, due_on=in_days(3))
    assert is_offered(as_nadia, confirmed)
    settle(nadia, confirmed)
    assert not is_offered(as_nadia, confirmed)


def test_a_reminder_with_another_day_offers_to_move_a_confirmed_task(nadia, as_nadia, confirmed):
    (late,) = judged(nadia, bill("Reminder: invoice 88213", due_in=17))
    assert again(confirmed.task).due_on == in_days(10)
    as_nadia.post(button(late))
    assert again(confirmed.task).due_on == in_days(17)
    assert not mails_needing(nadia)


def test_a_day_given_to_a_quiet_mail_offers_to_move_its_task_not_to_drop_it(nadia):
    (mail,) = judged(nadia, offer())
    actions.make_task(user=nadia, mail_id=mail.pk)
    actions.correct_mail(user=nadia, mail_id=mail.pk, due_on=in_days(3))
    assert mail.offers.get().kind == "move"


@pytest.mark.parametrize("mark", ["matters", "neither"])
def test_a_cleared_scam_leaves_the_group_scams_until_that_is_undone(nadia, mark):
    (mail,) = judged(nadia, scam())
    actions.correct_mail(user=nadia, mail_id=mail.pk, mark=mark)
    assert (mail.group_label, list(listed_mails(nadia, group=mail.group))) == ("Scams", [])
    undo_last(nadia)
    assert again(mail).group == mail.group
