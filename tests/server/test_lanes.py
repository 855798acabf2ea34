"""A real server whose mail servers hang, and go on hanging for as long as a test lasts."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from assistant_site.core.waiting import MOST_PER_SERVER
from tests.support import mail, mail_servers
from tests.support.mail_relay import chatter, relay_to, silence
from tests.support.outside import ROOT
from tests.support.server import wait_for


@pytest.fixture(scope="module")
def running_provider():
    with mail_servers.pymap() as provider:
        yield provider


@pytest.fixture
def provider(running_provider):
    running_provider.empty()
    running_provider.deliver(mail.bill("Fetched"))
    return running_provider


@pytest.fixture
def patient_site(site):
    site.env["DJANGO_SETTINGS_MODULE"] = "tests.support.patient_settings"
    site.env["PYTHONPATH"] = str(ROOT)
    return site


def connect(site, *servers):
    site.python(
        "from tests.support.mail_servers import MailServer\n"
        f"for port in {[server.port for server in servers]}:\n"
        "    MailServer(port, 'Junk').add_to(User.objects.get())"
    )


def judged(site):
    return {row[0] for row in site.query("SELECT subject FROM mail_app_mail WHERE mark <> ''")}


def test_while_mail_servers_hang_other_mail_imports_and_backups_carry_on(patient_site, provider):
    site = patient_site
    site.env["FORENOON_BACKUPS_KEPT"] = "7"
    with relay_to(provider) as talking, relay_to(provider) as silent:
        talking.rules, silent.rules = {"CAPABILITY": chatter}, {"LOGIN": silence}
        connect(site, talking.front, silent.front)
        visitor = site.start().logged_in()
        wait_for(lambda: talking.caught and silent.caught, "both servers to hang")

        connect(site, provider)
        large = mail.letter("Uploaded", "A line of a long letter.\n" * 5000)
        upload = visitor.submit("/import/", files={"file": ("long.eml", large)}).headers["Location"]
        wait_for(lambda: "Import these" in visitor.get(upload).text, "the preview")
        visitor.submit(f"{upload}confirm/")
        wait_for(lambda: judged(site) == {"Fetched", "Uploaded"}, "both mails to be judged")
        if not site.env["DATABASE_URL"]:  # PostgreSQL is backed up with its own tools.
            backups = "FROM transfer_dailybackup WHERE error = ''"
            wait_for(lambda: site.query(f"SELECT 1 {backups}"), "the first backup")
            site.query(f"DELETE {backups}")
            wait_for(lambda: site.query(f"SELECT 1 {backups}"), "a backup made meanwhile")

        assert "Fetched" in visitor.get("/mail/").text
        assert (talking.connections, silent.connections) == (1, 1)
        assert len(site.query("SELECT 1 FROM mail_app_account WHERE is_claimed")) == 2
        assert site.health()["failing_jobs"] == []
        assert site.stop() == 0


def test_forty_requests_that_wait_on_silent_servers_hold_up_no_other(patient_site, provider):
    site = patient_site
    with ThreadPoolExecutor(40) as pool, relay_to(provider) as silent:
        connect(site, silent.front)
        visitor = site.start().logged_in()
        wait_for(lambda: judged(site), "the mail")
        [[mail_id]] = site.query("SELECT id FROM mail_app_mail")
        silent.rules = {"GREETING": silence}
        typed = {"host": "127.0.0.1", "port": silent.front.port, "security": "none"}
        typed |= {"username": "other", "password": "secret", "test": "yes"}
        requests = [
            lambda: visitor.get(f"/mail/{mail_id}/"),
            lambda: visitor.submit(f"/mail/{mail_id}/remember/"),
            lambda: visitor.get("/mail/accounts/1/question/"),
            lambda: visitor.submit("/mail/accounts/new/", typed),
        ]
        try:
            sent = [pool.submit(request) for request in requests * 10]
            hanging = 2 * MOST_PER_SERVER  # For two logins, and more than the server has threads.
            wait_for(lambda: sum(each.done() for each in sent) == 40 - hanging, "the refusals")
            answers = [each.result() for each in sent if each.done()]
            assert {answer.status_code for answer in answers} == {200, 303}
            assert any("not yet answered earlier requests" in answer.text for answer in answers)

            assert visitor.get("/").status_code == 200
            assert (
                "Connected"
                in visitor.submit(
                    "/mail/accounts/new/",
                    typed
                    | {
                        "port": provider.port,
                        "username": "anna",
                        "password": mail_servers.PASSWORD,
                    },
                ).text
            )
            assert len(silent.caught) == hanging
        finally:
            site.kill()
