"""The limits of `serve`, on a real server."""

import socket
from contextlib import ExitStack

import pytest
from django.urls import reverse

from assistant_site.server import web_server
from assistant_site.server.web_server import KIB, MIB


def connect(server):
    return socket.create_connection(("127.0.0.1", server.port), timeout=20)


def answer_to_head(server, *headers):
    """Send no body, so an answer shows that the server did not wait for one."""
    with connect(server) as client:
        lines = ["POST /login/ HTTP/1.1", "Host: localhost", *headers, "", ""]
        client.sendall("\r\n".join(lines).encode())
        return client.makefile().read()


def cookie_of(visitor):
    return f"Cookie: forenoon_session={visitor.cookies['forenoon_session']}"


def test_what_is_too_large_is_refused_from_its_head_with_the_limit(server):
    large = f"Content-Length: {250 * MIB}"
    ended = server.logged_in()
    ended_cookie = cookie_of(ended)
    ended.submit("/logout/")
    for headers, status, said in [
        ([large], 413, "256 KiB"),
        ([large, "Expect: 100-continue"], 413, "256 KiB"),
        ([large, ended_cookie], 413, "Log in"),
        ([large, "Authorization: Bearer forenoon_wrong"], 413, "Log in"),
        ([f"Content-Length: {300 * MIB}", cookie_of(server.logged_in())], 413, "256 MiB"),
        (['Content-Type: a/b; c="' + ";" * 100 * KIB], 431, "64 KiB"),
        (['Cookie: a="' + "\\" * 32 * KIB + '"'], 431, "Cookie is longer than 8 KiB"),
        (["Accept:" + " " * 8 * KIB + "*/*"], 400, "malformed"),
    ]:
        answer = answer_to_head(server, *headers)
        assert (int(answer.split()[1]), said in answer) == (status, True), answer

    stranger = server.visitor()
    assert stranger.post("/login/", content=bytes(8 * MIB)).status_code == 413
    assert stranger.post("/login/", content=iter([bytes(MIB)])).status_code == 413

    member = server.logged_in()
    lines = {"file": ("todo.txt", b"Water the ferns\n" + b" " * 3 * MIB)}
    assert member.submit(reverse("transfer:import"), files=lines).status_code == 303
    token = server.run("token", "add", "Phone", "--scope", "full").stdout.strip()
    program = server.visitor(headers={"Authorization": f"Bearer {token}"})
    padded = b'{"text": "Buy milk"}' + b" " * MIB
    assert program.post("/api/v1/tasks", content=padded).status_code in (200, 201)


@pytest.mark.parametrize("opening", [b"", b"GET / HTTP/1.1\r\nHost: loc"])
def test_idle_connections_make_room_for_visitors_and_spare_an_upload(server, opening):
    with ExitStack() as stack:
        upload = stack.enter_context(connect(server))
        head = f"POST /nowhere/ HTTP/1.1\r\nHost: localhost\r\n{cookie_of(server.logged_in())}\r\n"
        upload.sendall(f"{head}Content-Length: {MIB}\r\n\r\n".encode())
        idle = [
            stack.enter_context(connect(server)) for _ in range(web_server.MOST_CONNECTIONS + 30)
        ]
        for connection in idle[40:]:
            connection.sendall(opening)
        assert server.visitor().get("/login/", timeout=20).status_code == 200
        assert idle[0].recv(1) == b""
        upload.sendall(bytes(MIB))
        assert upload.recv(12) == b"HTTP/1.1 404"
