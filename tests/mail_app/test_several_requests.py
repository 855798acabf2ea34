"""Each of a mail's requests can become a task, and none is lost with the first."""

import lxml.html
import pytest

from mail_app.marking import marked_pieces
from mail_app.models import Mail
from mail_app.offers.standing import standing_offers
from mail_app.queries import mails_needing
from tasks_app.models import Task
from tests.support.mail import in_days, judged, letter
from tests.support.pages import everything, toast, undo_last

FORM = f"Please return the museum consent form by {in_days(4):%d %B %Y}."
COACH = f"Please pay £12 for the coach by {in_days(11):%d %B %Y}."


@pytest.fixture
def mail(nadia):
    text = f"Dear families,\n\n{FORM}\n\nThe lost property box is full again.\n\n{COACH}"
    return judged(nadia, letter("Hillside News", text, sender="School <office@hill.example>"))[0]


def page_of(client, mail):
    return lxml.html.fromstring(client.get(mail.get_absolute_url()).text)


def add(client, mail, *places):
    keys = page_of(client, mail).xpath("//input[@name='request']/@value")
    return client.post(f"/mail/{mail.pk}/tasks/", {"request": [keys[each] for each in places]})


def open_days():
    return sorted(Task.objects.filter(status="open").values_list("due_on", flat=True))


def test_each_request_is_marked_in_the_text(as_nadia, mail):
    assert page_of(as_nadia, mail).xpath("//mark/text()") == [FORM, COACH]


def test_two_ticked_requests_become_two_tasks_with_one_undo(nadia, as_nadia, mail):
    before = everything(recorded_only=True)
    assert toast(add(as_nadia, mail, 0, 1)) == "Added 2 tasks"
    assert open_days() == [in_days(4), in_days(11)]
    assert (list(mails_needing(nadia)), standing_offers(nadia)) == ([], [])
    undo_last(nadia)
    assert everything(recorded_only=True) == before


@pytest.mark.parametrize(("place", "days"), [(0, 4), (1, 11)])
def test_a_request_left_unticked_leaves_today_and_can_be_added_later(
    nadia, as_nadia, mail, place, days
):
    add(as_nadia, mail, place)
    assert open_days() == [in_days(days)]
    assert (list(mails_needing(nadia)), standing_offers(nadia)) == ([], [])
    add(as_nadia, mail, 0)
    assert open_days() == [in_days(4), in_days(11)]


def test_a_stale_empty_or_foreign_form_adds_nothing(as_nadia, as_tom, mail):
    url = f"/mail/{mail.pk}/tasks/"
    ticked = {"request": page_of(as_nadia, mail).xpath("//input[@checked]/@value")}
    assert "Tick at least one" in toast(as_nadia.post(url))
    assert (as_tom.post(url, ticked).status_code, open_days()) == (404, [])
    as_nadia.post(url, ticked)
    as_nadia.post(url, ticked)
    assert Task.objects.count() == 2


@pytest.mark.parametrize("answer", ["confirm", "drop"])
def test_the_second_request_follows_the_first_on_today(nadia, as_nadia, mail, answer):
    assert not standing_offers(nadia)
    as_nadia.post(f"/tasks/{mail.task_id}/{answer}/")
    take = f"/mail/offers/{mail.offers.get().pk}/take/"
    assert take in as_nadia.get("/").text
    as_nadia.post(take)
    assert (open_days()[-1], standing_offers(nadia)) == (in_days(11), [])


def test_a_quote_is_found_across_lines_and_links_and_taken_literally():
    text = "Hi. Pay (now) at https://x.example/1\ntoday. Bye."
    assert marked_pieces(text, ["Pay (now) at today.", "today", "Absent", ""]) == [
        ("Hi. ", False),
        ("Pay (now) at https://x.example/1\ntoday.", True),
        (" Bye.", False),
    ]


def test_what_to_do_only_if_something_happens_is_not_pressed(nadia, as_nadia, mail):
    ring = {"title": "Ring", "quote": "If you can't come, ring us.", "due_on": None, "amount": ""}
    Mail.objects.update(requests=[mail.requests[0], mail.requests[1] | ring])
    assert len(page_of(as_nadia, mail).xpath("//input[@name='request'][@checked]")) == 1
    as_nadia.post(f"/mail/{mail.pk}/task/")
    assert (open_days(), standing_offers(nadia)) == ([in_days(4)], [])
