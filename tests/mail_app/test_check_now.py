import lxml.html

from mail_app import jobs
from mail_app.models import Account
from tests.support.mail import bill
from tests.support.outside import free_port


def refreshed(client, page):
    """The answer to the browser's next question whether a page has changed."""
    [stamp] = lxml.html.fromstring(page.text).xpath("//main/@data-stamp")
    return client.get("/mail/", headers={"Forenoon-Stamp": stamp})


def test_the_mail_page_shows_the_result_of_a_check_by_itself(nadia, as_nadia, pymap):
    pymap.add_to(nadia)
    jobs.fetch()
    pymap.deliver(bill())
    page = as_nadia.post("/mail/accounts/check/", {"next": "/mail/"}, follow=True)
    assert "Checking…" in page.text
    assert refreshed(as_nadia, page).status_code == 204
    jobs.fetch()
    page = refreshed(as_nadia, page)
    assert "Checking…" not in page.text
    assert "Your water bill" in page.text
    jobs.judge()
    assert "Pay Brightwater" in refreshed(as_nadia, page).text


def test_a_check_that_fails_says_why_on_the_mail_page(nadia, as_nadia, pymap):
    pymap.add_to(nadia)
    Account.objects.update(port=free_port())
    page = as_nadia.get("/mail/")
    jobs.fetch()
    trouble = lxml.html.fromstring(refreshed(as_nadia, page).text).text_content()
    assert Account.objects.get().trouble in trouble
