"""Where a message waits between an action and the page that it redirects to.

Django keeps it in one cookie, which all of a browser's tabs share. The first to read a page would
take it, and the tab that asked would mistake a refusal for success. So the script names each
sending in a header, which outlasts the redirect, and that sending gets a cookie of its own.
"""

import re

from django.contrib.messages.storage.base import Message
from django.contrib.messages.storage.fallback import FallbackStorage
from django.http import HttpRequest
from django.http.response import HttpResponseBase

# If the page never arrives, its cookie must not stay to swell every later request.
_AWAITED_SECONDS = 120


class StorageBySending(FallbackStorage):
    def __init__(self, request: HttpRequest) -> None:
        super().__init__(request)
        name = request.headers.get("Forenoon-Sending", "")
        self._own_cookie = f"messages-{name}" if re.fullmatch(r"[0-9-]{1,40}", name) else ""
        if self._own_cookie:
            in_cookie, _in_session = self.storages
            in_cookie.cookie_name = self._own_cookie

    def update(self, response: HttpResponseBase) -> list[Message] | None:
        unstored = super().update(response)
        cookie = response.cookies.get(self._own_cookie)
        if cookie and cookie.value:
            cookie["max-age"] = _AWAITED_SECONDS
        return unstored
