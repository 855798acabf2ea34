"""Mail that an earlier release joined or hid comes back when the database is upgraded."""

from datetime import UTC, datetime
from importlib import import_module

from django.apps import apps

from mail_app import actions, jobs
from mail_app.models import Account, KeptText, Mail
from mail_app.offers.standing import standing_offers
from mail_app.queries import mails_needing, mails_to_judge
from mail_app.sources.texts import read_message
from tasks_app.actions import confirm_task, drop_task, finish_task
from tasks_app.models import Task
from tests.support.mail import again, bill, imported, in_days, judged, letter, scam


def upgrade():
    Mail.objects.update(particulars=None, reference_key="", thread_key="", topic_key="")
    migration = import_module("mail_app.migrations.0005_review_joined_mails").Migration
    for step in migration.operations[:-1]:  # The last fills a column that has since gone.
        step.code(apps, None)
    for source in jobs.sources_to_judge():
        jobs.judge(source)
    assert not jobs.judge_is_due()


def joined_to(first, raw):
    """Store a mail on another's task, and move a candidate to its day, as the release did."""
    (mail,) = judged(first.owner, raw)
    Mail.objects.update(task=first.task, joined_by="", is_unseen=False)
    Task.objects.exclude(pk=first.task_id).delete()
    Task.objects.filter(status="candidate").update(due_on=mail.due_on)
    return mail


def test_two_bills_on_one_task_become_two_tasks(nadia):
    (first,) = judged(nadia, bill("Account 448812", amount="£62.00", due_in=8))
    second = joined_to(first, bill("Account 448812", amount="£410.00", due_in=24))
    KeptText.objects.all().delete()
    upgrade()
    assert [again(mail).candidate.due_on for mail in (first, second)] == [in_days(8), in_days(24)]
    assert "£410.00" in again(second).task.text


def test_mails_that_a_finished_task_swallowed_need_the_owner(nadia):
    (first,) = judged(nadia, bill("Invoice 88213"))
    finish_task(user=nadia, task_id=first.task_id)
    other = joined_to(first, bill("Your mobile bill"))
    reminder = joined_to(first, bill("Reminder: invoice 88213"))
    upgrade()
    assert set(mails_needing(nadia)) == {other, reminder}
    assert (again(reminder).task_id, again(reminder).joined_by) == (first.task_id, "bill")


def test_a_bill_that_was_dropped_under_anothers_row_comes_back(nadia):
    (first,) = judged(nadia, bill("Broadband"))
    joined_to(first, bill("Mobile"))
    drop_task(user=nadia, task_id=first.task_id)
    upgrade()
    assert first in mails_needing(nadia)


def test_a_confirmed_task_with_another_bills_day_is_offered_its_own(nadia):
    (first,) = judged(nadia, bill("Broadband", due_in=8))
    joined_to(first, bill("Mobile", due_in=24))
    confirm_task(user=nadia, task_id=first.task_id)
    upgrade()
    (move,) = standing_offers(nadia)
    assert (again(first.task).due_on, move.offer.due_on) == (in_days(24), in_days(8))


def test_a_later_reminder_joins_a_bill_from_before_the_upgrade(nadia):
    (first,) = judged(nadia, bill("Invoice 88213"))
    upgrade()
    assert judged(nadia, bill("Reminder: invoice 88213"))[0].task == first.task


def test_a_cleared_scam_leaves_its_group_and_a_cut_text_is_marked(nadia):
    cleared, long = judged(nadia, scam(), letter())
    actions.correct_mail(user=nadia, mail_id=cleared.pk, mark="neither")
    Mail.objects.filter(pk=cleared.pk).update(group=cleared.group)
    KeptText.objects.filter(mail=long).update(text="ж" * 32 * 1024)
    upgrade()
    assert again(cleared).group is None
    assert [read_message(mail).is_cut for mail in (cleared, long)] == [False, True]


def test_mail_that_waited_in_the_year_9000_waits_for_its_server(nadia):
    imported(nadia, letter("News"), letter("Postponed"))
    account = Account.objects.create(owner=nadia, name="Home", host="imap.example")
    for subject, year in [("News", 1970), ("Postponed", 9000)]:
        judge_at = datetime(year, 1, 1, tzinfo=UTC)
        Mail.objects.filter(subject=subject).update(account=account, judge_at=judge_at)
    import_module("mail_app.migrations.0006_mail_awaits_server").replace_special_years(apps, None)
    assert [mail.subject for mail in mails_to_judge()] == ["News"]
    account.release_waiting_mails()
    assert mails_to_judge().count() == 2
