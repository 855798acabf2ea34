import json
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest
import time_machine

from tests.support.notifying import push_service


class Receiver(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.messages.append(
            json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        )
        self.send_response(self.server.status)
        self.send_header("Location", "/elsewhere")
        self.end_headers()

    def log_message(self, *args):
        pass


@pytest.fixture
def clock():
    """Half past six in Berlin."""
    with time_machine.travel(datetime(2027, 1, 4, 5, 30, tzinfo=UTC), tick=False) as traveller:
        yield traveller


@pytest.fixture
def service():
    """What Apprise's json:// addresses post to."""
    with HTTPServer(("127.0.0.1", 0), Receiver) as server:
        server.messages, server.status = [], 200
        server.address = f"json://127.0.0.1:{server.server_port}/private-topic"
        Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture
def phone():
    with push_service() as service:
        yield service
