from dataclasses import replace
from datetime import UTC, datetime
from uuid import uuid4

import pytest
import time_machine

from tests.support import mail_servers
from tests.support.model_server import ModelServer

_COLLECTED_ON = datetime.now(UTC).date()


@pytest.fixture(autouse=True)
def day_of_collection():
    """Mails are dated as their files are imported. Should midnight pass after that, go back."""
    if datetime.now(UTC).date() == _COLLECTED_ON:
        yield
        return
    with time_machine.travel(datetime.fromisoformat(f"{_COLLECTED_ON}T23:58Z")):
        yield


@pytest.fixture(scope="session")
def running_pymap():
    with mail_servers.pymap() as server:
        yield server


@pytest.fixture(scope="session")
def running_dovecot():
    with mail_servers.dovecot() as server:
        yield server


@pytest.fixture
def pymap(running_pymap):
    running_pymap.empty()
    return running_pymap


@pytest.fixture
def dovecot(running_dovecot):
    return replace(running_dovecot, username=uuid4().hex)


@pytest.fixture(params=["pymap", "dovecot"])
def server(request):
    """An empty mailbox on each of the two servers in turn."""
    return request.getfixturevalue(request.param)


@pytest.fixture
def model_server(settings):
    """The server's language model, which no account has opted in to yet."""
    with ModelServer() as server:
        settings.LANGUAGE_MODEL = server.model(context_tokens=32_000)
        yield server
