"""Which mail has a place on Today, and in what order."""

from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from mail_app import panel
from mail_app.judge.batches import judge_all
from mail_app.models import Mail
from mail_app.queries import mails_needing
from mail_app.sources.fetching import check_account
from tests.support.mail import bill, judged, letter, scam


def bills(count, **options):
    return [bill(f"Bill {n}", amount=f"£{n + 1}.50", **options) for n in range(count)]


def shown(user):
    return [mail.subject for mail in panel.contents(user)["mails"]]


def rent(text="Your rent of £950 is overdue. Please pay it."):
    proof = "mx.home.example; dmarc=pass header.from=oak-lettings.example"
    sender = "Oak Lettings <rent@oak-lettings.example>"
    return letter("Rent", text, sender=sender, Authentication_Results=proof)


def test_a_first_fetch_shows_what_is_due_soon_and_folds_the_rest(nadia, as_nadia, pymap):
    for raw in [bill("Due tomorrow", due_in=1), *bills(4, due_in=20)]:
        pymap.deliver(raw)
    check_account(pymap.add_to(nadia))
    judge_all(nadia)
    page = as_nadia.get("/").text
    for words in ("One mail needs you", "Due tomorrow", "Review 4 earlier mails"):
        assert words in page


def test_the_rest_of_todays_mail_is_listed_in_its_order_and_without_the_backlog(nadia, as_nadia):
    judged(nadia, *bills(4, due_in=60))
    days = (2, 5, 1, 6, 3)
    judged(nadia, *(bill(f"In {n}", amount=f"£{n}.10", due_in=n) for n in days))
    assert 'href="/mail/?show=needs-you">2 more need you' in as_nadia.get("/").text
    listed = as_nadia.get("/mail/?show=needs-you")
    assert [mail.subject for mail in listed.context["page"]] == [f"In {n}" for n in sorted(days)]
    assert "Earlier mail to review" in listed.text
    as_nadia.post("/mail/handled/?show=needs-you", {"newest": listed.context["newest_id"]})
    assert mails_needing(nadia).count() == 4


def test_today_does_not_say_that_nothing_needs_you_above_a_backlog(nadia, as_nadia):
    judged(nadia, *bills(5, due_in=20))
    assert "Five earlier mails wait for review." in as_nadia.get("/").text


def test_folded_mail_comes_out_as_its_day_nears_and_stays_when_it_has_passed(nadia):
    judged(nadia, bill("Sooner", due_in=12), *bills(4, due_in=90))
    for days, expected in [(0, []), (8, ["Sooner"]), (40, ["Sooner"])]:
        with time_machine.travel(timezone.now() + timedelta(days=days)):
            assert shown(nadia) == expected


def test_marking_the_backlog_handled_leaves_what_is_on_today(nadia, as_nadia):
    soon, demand, *_, last = judged(nadia, bill(due_in=2), rent(), *bills(4, due_in=20))
    as_nadia.post("/mail/handled/?show=backlog", {"newest": last.pk})
    assert set(mails_needing(nadia)) == {soon, demand}


def test_an_upload_folds_away_nothing_that_was_on_today(nadia):
    judged(nadia, bill("Invoice 88213", due_in=15))
    judged(nadia, *bills(5, due_in=20), bill("Reminder: invoice 88213", due_in=15))
    assert shown(nadia) == ["Reminder: invoice 88213"]
    assert panel.contents(nadia)["backlog"] == 5


@pytest.mark.parametrize(
    "demand",
    [
        "Your rent of £950 is overdue. Please pay it.",
        "Ihre Miete von 950,00 € ist überfällig. Bitte überweisen Sie den Betrag.",
        "У вас задолженность по аренде 45 000 руб. Просим оплатить.",
        "您的房租已逾期，请缴纳 300元。",
    ],
    ids=["en", "de", "ru", "zh"],
)
def test_after_a_week_away_today_and_what_is_overdue_come_first(nadia, demand):
    text = f"Your appointment is on {nadia.today() + timedelta(days=7):%d %B %Y} at 14:30."
    dentist = letter("Your appointment", text, sender="Dental Care <desk@dental.example>")
    judged(nadia, rent(demand), dentist, *bills(4, due_in=2), bill("Later", due_in=10), scam())
    Mail.objects.update(is_backlog=False)
    with time_machine.travel(timezone.now() + timedelta(days=7)):
        assert shown(nadia) == ["Your appointment", "Rent", "Later"]


def test_a_busy_day_takes_more_than_three_places_and_leaves_one_for_a_demand(nadia):
    judged(nadia, rent(), *bills(8, due_in=1))
    subjects = shown(nadia)
    assert (len(subjects), subjects[-1], panel.contents(nadia)["more"]) == (6, "Rent", 3)


def test_late_bills_stand_below_an_undated_request_and_above_a_distant_one(nadia):
    request = letter("Lease", "Hi Nadia, could you sign the lease and send it back?")
    judged(nadia, request, bill("Late", due_in=1), bill("Distant", due_in=30), scam())
    with time_machine.travel(timezone.now() + timedelta(days=4)):
        assert shown(nadia) == ["Lease", "Late", "Distant"]
