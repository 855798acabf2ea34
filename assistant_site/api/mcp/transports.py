"""Serve the tools on standard input and output, or for one request of a WSGI server."""

from collections.abc import Callable

import anyio
from asgiref.sync import async_to_sync
from django.http import HttpResponse
from mcp.server.transport_security import TransportSecuritySettings
from starlette.types import Message

from assistant_site.api.callers import Call, Caller
from assistant_site.api.mcp import tools  # noqa: F401  (Importing them registers them.)
from assistant_site.api.mcp.server import find_caller, server

# The SDK would refuse every name but localhost. Forenoon has already checked Host and Origin.
_ALREADY_CHECKED = TransportSecuritySettings(enable_dns_rebinding_protection=False)


def serve_stdio(caller: Callable[[], Caller]) -> None:
    find_caller.set(caller)
    server.run("stdio")


def answer_request(request: Call) -> HttpResponse:
    """Answer one HTTP request, through an ASGI app of the SDK's that lives only that long."""
    previous = find_caller.set(lambda: request.caller)
    try:
        return async_to_sync(_exchange)(request, request.body)
    finally:
        find_caller.reset(previous)


async def _exchange(request: Call, body: bytes) -> HttpResponse:
    app = server.streamable_http_app(
        stateless_http=True, json_response=True, transport_security=_ALREADY_CHECKED
    )
    headers = [(k.lower().encode(), v.encode("latin-1")) for k, v in request.headers.items()]
    scope = {
        "type": "http",
        "method": "POST",
        "path": "/mcp",
        "query_string": b"",
        "headers": headers,
    }
    unread: list[Message] = [{"type": "http.request", "body": body}]
    response = HttpResponse()

    async def receive() -> Message:
        if not unread:
            await anyio.sleep_forever()  # All that could follow is a disconnection.
        return unread.pop()

    async def send(message: Message) -> None:
        if message["type"] == "http.response.start":
            response.status_code = message["status"]
            for name, value in message["headers"]:
                response[name.decode()] = value.decode()
        else:
            response.write(message.get("body", b""))

    async with app.router.lifespan_context(app):
        await app(scope, receive, send)
    return response
