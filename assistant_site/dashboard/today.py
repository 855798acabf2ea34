"""The Today page: a section from each app, under one sentence that sums them up."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from typing import Any
from urllib.parse import urlencode

from django.contrib.humanize.templatetags.humanize import apnumber
from django.http import HttpResponse
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.text import capfirst
from django.utils.translation import get_language, gettext, ngettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_safe
from django_stubs_ext import StrOrPromise

import mail_app.panel
import memory_app.panel
import series_app.panel
import tasks_app.panel
from assistant_site.core.models import User
from assistant_site.core.web import Request, render_page

logger = logging.getLogger(__name__)

_SHARE_PARAMETERS = ("title", "text", "url")  # What a phone's share sheet sends.
_Reader = Callable[[Request], dict[str, Any]]
_SECTIONS: dict[str, tuple[StrOrPromise, _Reader]] = {
    "tasks": (_("Tasks"), tasks_app.panel.context),
    "series": (_("Series due"), series_app.panel.context),
    "mail": (_("Mail"), mail_app.panel.context),
    "memory": (_("Memory"), memory_app.panel.context),
}


@dataclass(frozen=True)
class _Section:
    html: str
    values: dict[str, Any]


@require_safe
def index(request: Request) -> HttpResponse:
    sections = {name: _section(request, name) for name in _SECTIONS}
    context: dict[str, Any] = {
        **{name: section.html for name, section in sections.items()},
        "here": _address(request),
        "today": request.user.today(),
        "seconds_left": _seconds_until_tomorrow(request.user),
    }
    # With a section missing, the sentence could say that nothing needs you when something does.
    if all(section.values for section in sections.values()):
        tasks = sections["tasks"].values
        context["headline"] = headline(
            late=tasks["late"],
            due_today=tasks["due_today"],
            series=sections["series"].values["count"],
            mails=sections["mail"].values["count"],
            backlog=sections["mail"].values["backlog"],
        )
    return render_page(request, "dashboard/today.html", context)


def headline(*, late: int, due_today: int, series: int, mails: int, backlog: int = 0) -> str:
    """Return the sentence under the date, such as "Two tasks are late, one mail needs you"."""
    counted = (
        (late, ngettext("one task is late", "%(count)s tasks are late", late)),
        (due_today, ngettext("one task is due today", "%(count)s tasks are due today", due_today)),
        (series, ngettext("one series is due", "%(count)s series are due", series)),
        (mails, ngettext("one mail needs you", "%(count)s mails need you", mails)),
    )
    clauses = [words % {"count": _spelt(count)} for count, words in counted if count]
    if backlog and not clauses:
        words = ngettext(
            "one earlier mail waits for review", "%(count)s earlier mails wait for review", backlog
        )
        clauses = [words % {"count": _spelt(backlog)}]
    if not clauses:
        return gettext("Nothing needs you right now.")
    return f"{capfirst(', '.join(clauses))}."


def _section(request: Request, name: str) -> _Section:
    """Render one section. If it fails, render a notice instead, so the others still show."""
    title, read = _SECTIONS[name]
    try:
        values = read(request)
        shown = {**values, "here": _address(request), "typed": _shared_text(request)}
        return _Section(render_to_string(f"{name}/_panel.html", shown, request), values)
    except Exception:
        logger.exception("The %s section of Today failed", name)
        return _Section(render_to_string("dashboard/_failed.html", {"title": title}), {})


def _shared_text(request: Request) -> str:
    """Return the text that a phone's share sheet sent. It only fills the box."""
    parts = () if request.htmx else (request.GET.get(name, "") for name in _SHARE_PARAMETERS)
    return " ".join(" ".join(dict.fromkeys(parts)).split())


def _address(request: Request) -> str:
    """Return the URL that actions lead back to, without shared text that would refill the box."""
    kept = {name: value for name, value in request.GET.items() if name not in _SHARE_PARAMETERS}
    return f"{request.path}?{urlencode(kept, safe=':,')}" if kept else request.path


def _seconds_until_tomorrow(user: User) -> int:
    midnight = datetime.combine(user.today() + timedelta(1), time(), user.zone)
    return round(midnight.timestamp() - timezone.now().timestamp()) + 1


def _spelt(count: int) -> str:
    """Spell out up to nine in English. Russian numerals have genders, so they stay figures."""
    return str(apnumber(count) if get_language() == "en" else count)
