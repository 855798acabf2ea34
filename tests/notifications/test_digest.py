from datetime import datetime, time, timedelta

import pytest

from assistant_site.core.models import HistoryEntry, User
from assistant_site.notifications import digest
from assistant_site.notifications.models import Channel, Digest
from tasks_app.actions import add_task
from tests.support import mail
from tests.support.notifying import after
from tests.support.pages import everything, run, toast, undo_last

PAGE = "/settings/digest/"


@pytest.fixture
def at_seven(clock, nadia, service):
    digest.set_digest(user=nadia, is_on=True, send_at=time(7), address=service.address)


def test_it_is_off_until_set_up(as_nadia):
    assert as_nadia.get(PAGE).status_code == 200
    assert not Digest.objects.exists()
    assert not digest.digest_is_due()


def test_it_comes_once_a_day_at_the_owners_hour_with_only_their_news(
    at_seven, clock, service, nadia, tom
):
    add_task(user=nadia, text="Water the ferns")
    add_task(user=tom, text="Buy her present")
    run("series", "add", "Bins", "--rule=FREQ=WEEKLY", "--start=2027-01-04", "--user=nadia")
    mail.judged(nadia, mail.bill(), mail.offer(), mail.scam())
    after(clock, minutes=29)
    assert service.messages == []
    after(clock, minutes=1)
    after(clock, hours=16)
    [sent] = service.messages
    assert sent["title"] == "Forenoon: Monday, 4 January"
    for news in ["ferns", "• Bins", "• Brightwater: Your water bill"]:
        assert news in sent["message"]
    assert not any(other in sent["message"] for other in ["present", "sale", "suspended"])
    after(clock, hours=8)
    assert len(service.messages) == 2


def test_a_morning_with_nothing_to_say_stays_silent_all_day(at_seven, clock, service, nadia):
    after(clock, hours=1)
    add_task(user=nadia, text="Water the ferns")
    after(clock, hours=1)
    assert service.messages == []


@pytest.mark.parametrize("eve", ["2027-03-27", "2027-10-30"])
def test_an_hour_that_the_clocks_skip_or_repeat_comes_once(clock, service, nadia, eve):
    clock.move_to(datetime.fromisoformat(f"{eve}T20:00Z"))
    add_task(user=nadia, text="Change the clocks")
    digest.set_digest(user=nadia, is_on=True, send_at=time(2, 30), address=service.address)
    for _ in range(20):
        after(clock, minutes=30)
    assert len(service.messages) == 1


@pytest.mark.parametrize("status", [500, 307])
def test_a_refusal_or_redirect_is_shown_and_tried_later(
    at_seven, clock, service, as_nadia, nadia, status
):
    add_task(user=nadia, text="Water the ferns")
    service.status = status
    after(clock, hours=1)
    after(clock, seconds=25)
    assert len(service.messages) == 1
    assert "could not be sent" in as_nadia.get(PAGE).text
    service.status = 200
    after(clock, minutes=2)
    assert len(service.messages) == 2
    assert "could not be sent" not in as_nadia.get(PAGE).text


def test_a_disabled_member_gets_none(at_seven, clock):
    User.objects.update(is_active=False)
    clock.shift(timedelta(hours=1))
    assert not digest.digest_is_due()


def test_the_address_is_never_shown_or_kept_in_the_clear(as_nadia, service):
    page = as_nadia.post(
        PAGE, {"is_on": "on", "send_at": "07:00", "address": service.address}, follow=True
    )
    assert "Added JSON" in page.text
    assert "private-topic" not in page.text + str(everything())
    assert Channel.objects.get().sealed_address not in str(HistoryEntry.objects.values().get())


def test_an_empty_address_keeps_the_saved_one_and_the_change_can_be_undone(
    at_seven, as_nadia, nadia, service
):
    as_nadia.post(PAGE, {"send_at": "08:15"})
    assert Digest.objects.values_list("is_on", "send_at").get() == (False, time(8, 15))
    undo_last(nadia)
    assert Digest.objects.values_list("is_on", "send_at").get() == (True, time(7))
    assert toast(as_nadia.post(f"{PAGE}test/")) == "Sent it through JSON"
    assert service.messages[0]["message"] == "Nothing needs you today."


@pytest.mark.parametrize(
    ("address", "said"),
    [
        ("", "Give an address"),
        ("my phone", "does not understand"),
        ("json://127.0.0.1/?%74emplate=notes.txt", "options that name a file"),
        ("json://127.0.0.1/?template+=notes.txt", "options that name a file"),
    ],
)
def test_an_unusable_address_is_explained_and_not_saved(as_nadia, address, said):
    assert said in as_nadia.post(PAGE, {"is_on": "on", "send_at": "07:00", "address": address}).text
    assert not Digest.objects.exists()


def test_only_its_owner_can_try_or_remove_a_channel(at_seven, as_nadia, as_tom, service):
    channel = f"/settings/reminders/{Channel.objects.get().pk}"
    assert "Give an address" in toast(as_tom.post(f"{PAGE}test/"))
    for button in ("test", "remove"):
        assert as_tom.post(f"{channel}/{button}/").status_code == 404
    assert service.messages == []
    assert toast(as_nadia.post(f"{channel}/remove/")) == "Removed JSON"
    assert not Channel.objects.exists()


def test_its_links_lead_to_where_its_owner_uses_the_site(at_seven, clock, service, nadia, as_nadia):
    task = add_task(user=nadia, text="Water the ferns").subject
    as_nadia.get("/", headers={"Host": "192.168.1.5:8000"})
    after(clock, hours=1)
    link = f"http://192.168.1.5:8000/tasks/{task.pk}/"
    assert service.messages[0]["message"] == f"Tasks:\n• Water the ferns\n{link}"
