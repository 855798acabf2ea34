"""The scope that a route needs. One that names none needs "full"."""

from django.http import HttpRequest
from ninja.security import HttpBearer

from assistant_site.api.callers import Caller
from assistant_site.api.models import Scope


class Token(HttpBearer):
    def __init__(self, scope: Scope) -> None:
        super().__init__()
        self.scope = scope

    def authenticate(self, request: HttpRequest, token: str) -> Caller:
        caller: Caller = request.caller  # type: ignore[attr-defined]
        caller.require(self.scope)
        return caller


READ, SUGGEST, FULL = map(Token, Scope)
