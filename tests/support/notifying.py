"""The worker's part in reminders, and a push service that reads what it is sent."""

import base64
import json
import os
from contextlib import contextmanager
from datetime import timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread

import http_ece
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from assistant_site.notifications import digest, jobs


def work_off():
    if digest.digest_is_due():
        digest.queue_digests()
    while jobs.remind_is_due():
        for channel_id in jobs.channels_to_serve():
            jobs.remind(channel_id)


def after(clock, **delay):
    clock.shift(timedelta(**delay))
    work_off()


class _PushReceiver(BaseHTTPRequestHandler):
    def do_POST(self):
        service = self.server
        sealed = self.rfile.read(int(self.headers["Content-Length"]))
        opened = http_ece.decrypt(sealed, private_key=service.key, auth_secret=service.secret)
        service.messages.append(json.loads(opened))
        service.headers = self.headers
        service.answering.wait()
        self.send_response(service.status if len(sealed) <= 4096 else 413)
        self.end_headers()

    def log_message(self, *args):
        pass


@contextmanager
def push_service():
    """A push service and a browser in one: it holds the subscription's keys."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _PushReceiver) as service:
        service.messages, service.status, service.answering = [], 201, Event()
        service.key, service.secret = ec.generate_private_key(ec.SECP256R1()), os.urandom(16)
        point = service.key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
        keys = {"p256dh": point, "auth": service.secret}
        service.subscription = json.dumps(
            {
                "endpoint": f"http://127.0.0.1:{service.server_port}/private-endpoint",
                "keys": {
                    name: base64.urlsafe_b64encode(key).decode().rstrip("=")
                    for name, key in keys.items()
                },
            }
        )
        service.answering.set()
        Thread(target=service.serve_forever, args=[0.01]).start()
        try:
            yield service
        finally:
            service.answering.set()
            service.shutdown()
