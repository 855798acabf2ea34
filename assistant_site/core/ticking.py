"""Tick the checkboxes in a row's text, alike for every kind of row that has notes."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponse
from django.urls import URLPattern, path
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from assistant_site.core.errors import Stale
from assistant_site.core.history import Outcome, recording
from assistant_site.core.models import User
from assistant_site.core.queries import find
from assistant_site.core.text.checkboxes import find_checkbox, toggled
from assistant_site.core.web import Request, respond


@dataclass(frozen=True)
class Checklists:
    """The checkboxes of one kind of row. `visible` is that kind's one visibility query.

    `shown` names the end of `field` that is shown as Markdown, if that is not all of it.
    """

    visible: Callable[[User], QuerySet[Any]]
    field: str
    shown: str = ""

    def tick(self, *, user: User, row_id: int, key: str, is_ticked: bool) -> Outcome[Any]:
        """Set one checkbox in the text as it is stored. Nothing else of the row changes."""
        with recording(user) as log:
            row = find(self.visible(user), row_id)
            shown = getattr(row, self.shown or self.field)
            box = find_checkbox(shown, key)
            if box is None:
                raise Stale(gettext("That line has been changed since. Nothing was ticked."))
            if box.is_ticked == is_ticked:
                raise Stale
            head = getattr(row, self.field).removesuffix(shown)
            setattr(row, self.field, head + toggled(shown, box))
            log.save(row)
            words = _("Ticked “%(text)s”") if is_ticked else _("Unticked “%(text)s”")
            log.say(words, text=box.words)
        return log.outcome(row)

    def paths(self) -> list[URLPattern]:
        """Return the URL patterns that `ticking_at` expects in an app's namespace."""
        return [
            path(
                f"<int:row_id>/{name}/<slug:key>/",
                tick,
                {"checklists": self, "is_ticked": name == "tick"},
                name=name,
            )
            for name in ("tick", "untick")
        ]


@require_POST
def tick(request: Request, checklists: Checklists, **which: Any) -> HttpResponse:
    return respond(request, checklists.tick(user=request.user, **which))
