"""Who a program acts for, and how far it may go."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from django.http import HttpRequest
from django.utils.translation import gettext as _

from assistant_site.api.models import Scope
from assistant_site.core.errors import Refused
from assistant_site.core.history import acting
from assistant_site.core.idempotency import only_once
from assistant_site.core.models import User


class Forbidden(Refused):
    """The caller's scope does not reach that far."""


@dataclass(frozen=True)
class Caller:
    user: User
    scope: Scope
    name: str

    def may(self, needed: Scope) -> bool:
        return Scope.values.index(self.scope) >= Scope.values.index(needed)

    def require(self, needed: Scope) -> None:
        if not self.may(needed):
            words = _("That needs the scope “%(needed)s”, and “%(name)s” has only “%(scope)s”.")
            raise Forbidden(words % {"needed": needed, "name": self.name, "scope": self.scope})

    @contextmanager
    def at_work(self, request_key: str = "") -> Iterator[None]:
        """Run a block in the person's language and time zone, and record it as this program's."""
        with self.user.localised(), acting(via=self.name), only_once(request_key):
            yield


class Call(HttpRequest):
    """A request whose token has been recognised, for annotations."""

    caller: Caller
