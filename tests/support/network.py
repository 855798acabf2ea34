"""A bad link between a Playwright page and the server."""

from contextlib import contextmanager
from unittest.mock import patch

from django.core.servers.basehttp import WSGIRequestHandler


@contextmanager
def no_signal(page):
    """Take the browser offline, and have the live server hang up on whatever it still sends.

    Chromium's offline mode is set for each document and worker, and lapses as they are replaced.
    """

    def hang_up(handler):
        handler.close_connection = True
        return False

    with patch.object(WSGIRequestHandler, "parse_request", hang_up):
        page.context.set_offline(True)
        yield
    page.context.set_offline(False)


class Link:
    """Holds a page's requests to some addresses, until the test says what becomes of each."""

    def __init__(self, page, pattern, method="POST"):
        self._page, self._pattern, self._method = page, pattern, method
        self._held, self._is_mended = [], False
        page.route(pattern, self._hold)

    def _hold(self, route):
        if route.request.method == self._method and not self._is_mended:
            self._held.append(route)
        else:
            route.continue_()

    def _next(self):
        for _turn in range(2000):
            if self._held:
                return self._held.pop(0)
            self._page.wait_for_timeout(10)  # Playwright calls handlers only while it waits.
        raise AssertionError(f"nothing was sent to {self._pattern}")

    def await_request(self):
        self._held.insert(0, self._next())

    def deliver(self):
        self._next().continue_()

    def answer(self, **response):
        """Answer in the server's place, as a proxy or a Wi-Fi's login page does."""
        self._next().fulfill(**response)

    def lose_request(self):
        self._next().abort()

    def lose_answer(self):
        """Let the server obey the request, without the browser hearing of it."""
        route = self._next()
        route.fetch()
        route.abort()

    @contextmanager
    def slow_answer(self):
        """Let the server obey the request, and the page hear of it only after the block."""
        route = self._next()
        redirect = route.fetch(max_redirects=0)
        yield
        route.fulfill(status=redirect.status, headers={"Location": redirect.headers["location"]})

    def mend(self):
        """Deliver what is held, and all that follows."""
        self._is_mended = True
        while self._held:
            self._held.pop(0).continue_()
