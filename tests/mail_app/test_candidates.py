import pytest

from assistant_site.core.errors import Stale
from mail_app import actions
from mail_app.queries import mails_needing
from tasks_app.actions import add_list, confirm_task, drop_task, edit_task, finish_task, share_list
from tasks_app.models import Task
from tests.support.mail import again, bill, in_days, judged, letter, offer, scam
from tests.support.pages import everything, undo_last


def test_a_bill_becomes_a_candidate_named_for_sender_and_amount(nadia):
    (mail,) = judged(nadia, bill())
    assert (mail.task.status, mail.task.source) == ("candidate", "mail")
    assert mail.task.due_on == in_days(10)
    assert "Brightwater" in mail.task.text
    assert "£118.42" in mail.task.text


def test_no_task_comes_of_an_old_bill_a_scam_an_offer_or_an_automatic_payment(nadia):
    automatic = f"We will collect £74.00 by Direct Debit on {in_days(5):%d %B %Y}."
    judged(nadia, bill(due_in=-9), scam(), offer(), letter("Your payment", automatic))
    assert not Task.objects.exists()


def test_a_reminder_joins_the_task_and_they_are_one_row(nadia):
    first, reminder, other = judged(
        nadia,
        bill(),
        bill("Reminder: your water bill", due_in=17),
        bill("Your drainage bill", amount="£40.00"),
    )
    assert first.task == reminder.task != other.task
    assert first.task.due_on == in_days(17)
    assert set(mails_needing(nadia)) == {reminder, other}
    actions.handle_mail(user=nadia, mail_id=reminder.pk)
    assert list(mails_needing(nadia)) == [other]


def test_a_reminder_does_not_suggest_again_what_was_dropped(nadia):
    (mail,) = judged(nadia, bill())
    drop_task(user=nadia, task_id=mail.task_id)
    (reminder,) = judged(nadia, bill("Reminder: your water bill"))
    assert Task.objects.get().status == "dropped"
    assert list(mails_needing(nadia)) == [reminder]


@pytest.mark.parametrize("answer", [confirm_task, drop_task, finish_task])
def test_answering_the_task_handles_the_mail_until_that_is_undone(nadia, answer):
    (mail,) = judged(nadia, bill())
    answer(user=nadia, task_id=mail.task_id)
    assert not mails_needing(nadia)
    undo_last(nadia)
    assert list(mails_needing(nadia)) == [mail]


def test_a_correction_makes_moves_and_withdraws_the_candidate(nadia):
    (mail,) = judged(nadia, offer())
    actions.correct_mail(user=nadia, mail_id=mail.pk, mark="matters", due_on=in_days(3))
    assert Task.objects.get().due_on == in_days(3)
    actions.correct_mail(user=nadia, mail_id=mail.pk, due_on=in_days(4))
    assert Task.objects.get().due_on == in_days(4)
    before = everything(recorded_only=True)
    actions.correct_mail(user=nadia, mail_id=mail.pk, mark="neither")
    assert not Task.objects.exists()
    undo_last(nadia)
    assert everything(recorded_only=True) == before


def test_one_click_to_matters_finds_the_day_that_the_mail_names(nadia):
    (mail,) = judged(nadia, bill())
    actions.correct_mail(user=nadia, mail_id=mail.pk, mark="scam warning")
    assert (again(mail).due_on, again(mail).task) == (None, None)
    actions.correct_mail(user=nadia, mail_id=mail.pk, mark="matters")
    assert again(mail).candidate.due_on == in_days(10)


def test_a_confirmed_task_is_the_owners_and_no_correction_touches_it(nadia):
    (mail,) = judged(nadia, bill())
    actions.make_task(user=nadia, mail_id=mail.pk)
    actions.correct_mail(user=nadia, mail_id=mail.pk, mark="neither", due_on=in_days(1))
    assert (Task.objects.get().status, Task.objects.get().due_on) == ("open", in_days(10))


def test_any_mail_can_be_made_a_task_once(nadia):
    (mail,) = judged(nadia, offer())
    assert actions.make_task(user=nadia, mail_id=mail.pk).subject.status == "open"
    with pytest.raises(Stale):
        actions.make_task(user=nadia, mail_id=mail.pk)
    undo_last(nadia)
    assert not Task.objects.exists()


def test_deleting_a_mail_takes_its_candidate_but_not_a_confirmed_task(nadia):
    mails = judged(nadia, bill(), bill("Drainage", amount="£40.00"))
    kept = actions.make_task(user=nadia, mail_id=mails[0].pk).subject
    actions.delete_mails(user=nadia, mails=mails)
    assert list(Task.objects.all()) == [kept]


def test_history_shows_a_suggestion_as_forenoons_own_doing(nadia, as_nadia):
    judged(nadia, bill())
    row = as_nadia.get("/history/").text.partition('class="row-meta"')[2].partition("</li>")[0]
    assert "<span>Forenoon</span>" in row
    assert [word for word in ("built-in", "through", str(nadia)) if word in row] == []


@pytest.fixture
def handed_over(nadia, tom):
    """Nadia's mail, whose candidate she has put on a list of Tom's."""
    (mail,) = judged(nadia, bill())
    bills = add_list(user=tom, name="Bills", members=[nadia]).subject
    edit_task(user=nadia, task_id=mail.task_id, task_list=bills)
    return again(mail)


def stop_sharing(mail):
    share_list(user=mail.task.owner, list_id=mail.task.task_list_id, members=[])
    edit_task(user=mail.task.owner, task_id=mail.task_id, text="Private to Tom")


def test_a_task_on_a_shared_list_leads_to_its_mail_for_the_one_who_got_it(
    handed_over, nadia, as_nadia, as_tom
):
    link, page = f'href="{handed_over.get_absolute_url()}"', handed_over.task.get_absolute_url()
    assert link in as_nadia.get(page).text
    assert link not in as_tom.get(page).text
    assert list(mails_needing(nadia)) == [handed_over]
    assert handed_over.task.text in as_nadia.get(handed_over.get_absolute_url()).text


def test_a_mail_shows_nothing_of_a_task_that_is_no_longer_shared(handed_over, nadia, as_nadia):
    stop_sharing(handed_over)
    admin = f"/admin/mail_app/mail/{handed_over.pk}/change/"
    for page in ("/", "/mail/", "/search/?q=water", handed_over.get_absolute_url(), admin):
        assert "Private to Tom" not in as_nadia.get(page, follow=True).text, page
    assert again(handed_over).is_handled
    assert not mails_needing(nadia)


def test_a_mail_cannot_change_a_task_that_is_no_longer_shared(handed_over, nadia, tom):
    stop_sharing(handed_over)
    before = list(Task.objects.filter(owner=tom).values())
    actions.correct_mail(user=nadia, mail_id=handed_over.pk, due_on=in_days(12))
    (reminder,) = judged(nadia, bill("Reminder: your water bill", due_in=17))
    assert reminder.task.owner == nadia
    actions.correct_mail(user=nadia, mail_id=handed_over.pk, mark="neither")
    assert actions.make_task(user=nadia, mail_id=handed_over.pk).subject.owner == nadia
    assert list(Task.objects.filter(owner=tom).values()) == before
