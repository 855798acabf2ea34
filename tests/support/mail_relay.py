"""A relay in front of a real IMAP server, which misbehaves where a test tells it to."""

import re
import socket
import socketserver
import threading
from contextlib import contextmanager, suppress
from dataclasses import replace


def silence(peer, tag):
    peer.recv(1)


def _sending_for_ever(data, pause_seconds):
    def send(peer, tag):
        pause = threading.Event()
        while not pause.wait(pause_seconds):
            peer.sendall(data)

    return send


chatter = _sending_for_ever(b"* OK Still here\r\n", 0.02)
drip = _sending_for_ever(b"*", 0.02)
flood = _sending_for_ever(b"* OK Still here\r\n" * 1000, 0)


def hang_up(peer, tag):
    peer.shutdown(socket.SHUT_RDWR)


def saying(words):
    """Answers with these words, in which TAG stands for the request's tag."""
    return lambda peer, tag: peer.sendall(words.encode().replace(b"TAG", tag) + b"\r\n")


class Relay(socketserver.ThreadingTCPServer):
    """`rules` maps a pattern to what is done in place of passing a matching request on.

    The pattern GREETING stands for the start, and EMPTY before a request for an empty folder.
    What is done may also be a text, which then takes the place of the part that matched.
    """

    daemon_threads = True
    request_queue_size = 64

    def __init__(self, behind):
        super().__init__(("127.0.0.1", 0), _Conversation)
        self.behind = behind
        self.front = replace(behind, port=self.server_address[1])
        self.rules = {}
        self.caught = []
        self.connections = 0


class _Conversation(socketserver.StreamRequestHandler):
    disable_nagle_algorithm = True

    def handle(self):
        self.server.connections += 1
        self.folder_is_empty = False
        with suppress(OSError):
            if misbehave := self.server.rules.get("GREETING"):
                self.server.caught.append("GREETING")
                misbehave(self.request, b"*")
                return
            with socket.create_connection(("127.0.0.1", self.server.behind.port)) as upstream:
                threading.Thread(target=self._pass_back, args=[upstream], daemon=True).start()
                try:
                    for line in self.rfile:
                        upstream.sendall(self._after_rules(line.decode()).encode())
                finally:
                    upstream.shutdown(socket.SHUT_RDWR)

    def _after_rules(self, line):
        for pattern, misbehave in list(self.server.rules.items()):
            if re.search(pattern, ("EMPTY " if self.folder_is_empty else "") + line):
                self.server.caught.append(line)
                if isinstance(misbehave, str):
                    return re.sub(pattern, misbehave, line)
                misbehave(self.request, line.split()[0].encode())
                return ""
        return line

    def _pass_back(self, upstream):
        with suppress(OSError):
            while data := upstream.recv(65536):
                if counted := re.search(rb"\* (\d+) EXISTS", data):
                    self.folder_is_empty = counted[1] == b"0"
                self.request.sendall(data)


@contextmanager
def relay_to(behind):
    with Relay(behind) as relay:
        threading.Thread(target=relay.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield relay
        finally:
            relay.shutdown()
