"""A language-model server on loopback that gives prepared replies, in any of the three APIs."""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from assistant_site.core import llm

APIS = {"/v1/chat/completions": "openai", "/api/chat": "ollama", "/v1/messages": "anthropic"}


def envelope(api, text, stop=None):
    """A reply that carries this answer, as that API wraps it."""
    message = {"role": "assistant", "content": text}
    if api == "openai":
        return {"choices": [{"index": 0, "message": message, "finish_reason": stop or "stop"}]}
    if api == "ollama":
        return {"message": message, "done": True, "done_reason": stop or "stop"}
    return {"content": [{"type": "text", "text": text}], "stop_reason": stop or "end_turn"}


@dataclass(frozen=True)
class Request:
    path: str
    headers: Message
    body: dict

    @property
    def prompt(self):
        return self.body["messages"][0]["content"]


class ModelServer(ThreadingHTTPServer):
    """Replies are given in the order they were queued, and the last one is repeated."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []
        self.closing = threading.Event()
        self._queued = []
        self._latest = None

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    @property
    def prompts(self):
        return [request.prompt for request in self.requests]

    def model(self, api="openai", **fields):
        url = self.url + ("/v1" if api == "openai" else "")
        return llm.Model(llm.Api(api), url, **{"name": "tiny", "timeout_seconds": 20, **fields})

    def answer(self, answer):
        """Queue an answer: text, something to send as JSON, or a function of the prompt."""

        def give(handler, request):
            said = answer(request.prompt) if callable(answer) else answer
            text = said if isinstance(said, str) else json.dumps(said)
            handler.send(200, envelope(APIS[request.path], text), {})

        self._queued.append(give)

    def reply(self, status, body=b"", headers=None):
        """Queue a whole HTTP reply. A body that is not bytes is sent as JSON."""
        self._queued.append(lambda handler, _: handler.send(status, body, headers or {}))

    def trickle(self, opening, drip):
        """Queue raw bytes, followed by `drip` again and again until the client hangs up."""

        def give(handler, _):
            handler.wfile.write(opening)
            while drip is not None and not self.closing.wait(0.01):
                handler.wfile.write(drip)

        self._queued.append(give)

    def respond(self, handler, request):
        self.requests.append(request)
        self._latest = self._queued.pop(0) if self._queued else self._latest
        with suppress(ConnectionError):
            self._latest(handler, request)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.respond(self, Request(self.path, self.headers, body))

    def send(self, status, body, headers):
        content = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(content), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass
