"""A bad link between a Playwright page and the server."""


class Link:
    """Holds a page's requests to some addresses, until the test says what becomes of each."""

    def __init__(self, page, pattern, method="POST"):
        self._page, self._pattern, self._method = page, pattern, method
        self._held = []
        page.route(pattern, self._hold)

    def _hold(self, route):
        if route.request.method == self._method:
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

    def mend(self):
        """Deliver what is held, and all that follows."""
        held, self._held = self._held, []
        self._page.route(self._pattern, lambda route: route.continue_())
        for route in held:
            route.continue_()
