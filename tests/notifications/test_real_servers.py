"""Reminders from a running Forenoon, to a real ntfy and to a push service."""

import json
import shutil
import ssl
import subprocess
from contextlib import suppress

import httpx2
import pytest

from assistant_site.core.errors import Refused
from assistant_site.notifications import services
from assistant_site.notifications.message import Line, Message
from tests.support import mail_servers
from tests.support.mail_relay import relay_to, silence
from tests.support.outside import ROOT, free_port
from tests.support.server import wait_for

# A task whose time is a moment away, so that no test waits for a whole minute.
ADD_TASK = """
from datetime import timedelta
from django.utils import timezone
from assistant_site.notifications import channels
from tasks_app.actions import add_task
nadia = User.objects.get()
{before}
at = timezone.now() + timedelta(seconds=2)
add_task(user=nadia, text={text!r}, due_on=at.date(), due_time=at.time(), remind_before=0)
"""


@pytest.fixture
def ntfy():
    path = shutil.which("ntfy")
    if not path:
        pytest.skip("needs the program ntfy, which conda-forge has and Debian 12 lacks")
    host = f"127.0.0.1:{free_port()}"
    unlimited = ["--visitor-request-limit-exempt-hosts", "127.0.0.1"]  # The test polls it.
    with (
        subprocess.Popen([path, "serve", "--listen-http", host, *unlimited]) as process,
        httpx2.Client(base_url=f"http://{host}", trust_env=False) as client,
    ):
        try:
            wait_for(lambda: published(client) is not None, "ntfy to start")
            yield client
        finally:
            process.kill()


def published(ntfy):
    with suppress(httpx2.TransportError):
        return [json.loads(line) for line in ntfy.get("/home/json?poll=1").text.splitlines()]


def test_done_in_ntfy_finishes_the_task_while_a_mail_server_hangs(site, ntfy):
    site.env |= {
        "DJANGO_SETTINGS_MODULE": "tests.support.patient_settings",
        "PYTHONPATH": str(ROOT),
        "FORENOON_URL": f"{site.url}/forenoon",
    }
    with mail_servers.pymap() as provider, relay_to(provider) as silent:
        silent.rules = {"LOGIN": silence}
        site.python(
            "from tests.support.mail_servers import MailServer\n"
            f"MailServer({silent.front.port}, 'Junk').add_to(User.objects.get())"
        )
        site.start()
        wait_for(lambda: silent.caught, "the mail server to hang")
        address = f"ntfy://{ntfy.base_url.netloc.decode()}/home"
        before = (
            "nadia.language = 'ru'; nadia.save();"
            f"channels.add_address(user=nadia, address={address!r})"
        )
        site.python(ADD_TASK.format(before=before, text="Врач, *сегодня*; <b>"))
        [message] = wait_for(lambda: published(ntfy), "the reminder")
        assert message["message"].startswith("Врач, *сегодня*; <b>\n")
        assert message["click"] == f"{site.url}/forenoon/tasks/1/"
        assert "icon" not in message
        done, _snooze = message["actions"]
        assert not done["label"].isascii()
        assert site.visitor().post(done["url"]).status_code == 200
        assert site.query("SELECT status FROM tasks_app_task") == [("done",)]
        assert site.query("SELECT 1 FROM mail_app_account WHERE is_claimed")


def test_a_reminder_that_was_being_sent_at_a_kill_comes_again_in_its_own_place(site, phone):
    phone.answering.clear()
    before = f"channels.add_browser(user=nadia, subscription={phone.subscription!r}, origin='')"
    site.python(ADD_TASK.format(before=before, text="First"))
    site.start()
    wait_for(lambda: phone.messages, "the reminder")
    site.kill()
    phone.answering.set()
    site.start()
    wait_for(lambda: phone.messages[1:], "the reminder again")
    wait_for(lambda: site.query("SELECT 1 FROM notifications_notice WHERE NOT is_waiting"), "rest")
    assert [(sent["tag"], sent["renotify"]) for sent in phone.messages] == [
        ("task:1", True),
        ("task:1", False),
    ]


def test_a_home_service_is_trusted_through_ssl_cert_file(nadia, service, certificate, monkeypatch):
    message = Message("Hi", [Line("Tea")], "/")
    services.send(nadia, service.address, message, origin="")  # So it is listening by then.
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, certificate.with_name("key.pem"))
    service.socket = context.wrap_socket(service.socket, server_side=True)
    address = service.address.replace("json:", "jsons:")
    with pytest.raises(Refused):
        services.send(nadia, address, message, origin="")
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    services.send(nadia, address, message, origin="")
    assert [sent["message"] for sent in service.messages] == ["Tea", "Tea"]
