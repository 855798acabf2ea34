"""A program reaches a mail's text and attachments, and answers the dates that notes offer."""

import pytest

from tests.support.api import Program, furnish_fully
from tests.support.mail import bill, judged


@pytest.fixture
def hers(nadia):
    return furnish_fully(nadia, "fern")


def test_an_attachment_is_listed_fetched_and_kept_with_the_task(full, hers):
    mail = f"/mail/{hers.mail_id}"
    assert full.get(f"{mail}/attachments") == [{"position": 0, "name": "fern.txt"}]
    fetched = full.send("GET", f"{mail}/attachments/0")
    assert fetched.getvalue() == b"All about fern"
    assert fetched["Content-Disposition"].startswith("attachment")
    assert full.send("GET", f"{mail}/attachments/1").status_code == 404
    kept = full.post(f"{mail}/keep", attachments=[0])["result"]
    assert (kept["status"], kept["files"]) == ("open", ["fern.txt"])


def test_a_notes_date_is_offered_until_it_is_answered_and_makes_one_task(full, hers):
    [offered] = full.get("/memories/dates")
    dates = f"/memories/{offered['memory']}/dates"
    full.post(f"{dates}/{offered['day']}/decline")
    assert full.get("/memories/dates") == []
    assert full.get(dates) == [offered | {"declined": True}]
    task = full.post(f"{dates}/{offered['day']}/take")["result"]
    assert (task["text"], task["due"]) == (offered["title"], hers.day)
    assert full.get(dates) == [offered | {"taken": True}]
    assert full.send("POST", f"{dates}/{hers.day}/take").status_code == 409
    assert full.send("POST", f"{dates}/2027-02-30/take").status_code == 422


@pytest.mark.parametrize(("scope", "hits"), [("read", 0), ("suggest", 0), ("full", 1)])
def test_only_a_token_that_may_read_a_mails_text_can_search_it(nadia, scope, hits):
    judged(nadia, bill(more="The gate code is zq4471."))
    program = Program.of(nadia, scope)
    for words, expected in (("zq4471", hits), ("water zq4*", hits), ("water", 1)):
        assert len(program.get("/mail", q=words)["items"]) == expected
        assert len(program.tool("mail_that_matters", query=words)["items"]) == expected
        assert len(program.tool("search", query=words)["mails"]) == expected
