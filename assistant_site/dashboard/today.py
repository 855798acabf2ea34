"""The Today page: a section from each app, under one sentence that sums them up."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

from django.contrib.humanize.templatetags.humanize import apnumber
from django.db.models import Count, Sum
from django.http import HttpResponse
from django.shortcuts import render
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
from assistant_site.core.queries import find
from assistant_site.core.web import Request, render_page
from assistant_site.core.web.live import live
from assistant_site.dashboard.timetable import timetable
from mail_app.judge import Mark
from mail_app.queries import visible_mails
from tasks_app.changes import latest_marks
from tasks_app.live import todays_history
from tasks_app.queries import row_of, visible_tasks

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


def _unhandled_mail(user: User) -> object:
    """Return figures that change when a judge finds mail for Today, which History leaves out."""
    mails = visible_mails(user).filter(mark__in=[Mark.MATTERS, Mark.SCAM], handled_at=None)
    return mails.aggregate(Count("pk"), Sum("pk"))


@require_safe
@live(todays_history, latest_marks, _unhandled_mail)
def index(request: Request) -> HttpResponse:
    sections = {name: _section(request, name) for name in _SECTIONS}
    tasks, series, mail = (sections[name].values for name in ("tasks", "series", "mail"))
    context: dict[str, Any] = {
        **{name: section.html for name, section in sections.items()},
        "here": _address(request),
        "typed": _shared_text(request),
        "today": request.user.today(),
        "slots": timetable(
            tasks.get("timed", ()), series.get("timed", ()), now=timezone.localtime().time()
        ),
    }
    if tasks:
        context["pressing"] = tasks["late"] + tasks["due_today"]
    # With a section missing, the sentence could say that nothing needs you when something does.
    if all(section.values for section in sections.values()):
        counts = {
            "late": tasks["late"],
            "due_today": tasks["due_today"],
            "series": series["count"],
            "mails": mail["count"],
        }
        context["headline"] = headline(**counts, backlog=mail["backlog"])
        context["short_headline"] = _short_headline(**counts)
    return render_page(request, "dashboard/today.html", context)


@require_safe
def reason(request: Request, task_id: int) -> HttpResponse:
    """Show what a row's reason opens: the task's points, and other days for it."""
    task = find(visible_tasks(request.user), task_id)
    return render(request, "tasks/_reason.html", {"task": task, "row": row_of(request.user, task)})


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


def _short_headline(*, late: int, due_today: int, series: int, mails: int) -> str:
    """Return the sentence as it fits a phone, or "" if the long one has at most one clause."""
    counted = (
        (late, ngettext("%(count)s late", "%(count)s late", late)),
        (due_today, ngettext("%(count)s today", "%(count)s today", due_today)),
        (series, ngettext("%(count)s series", "%(count)s series", series)),
        (mails, ngettext("%(count)s mail", "%(count)s mails", mails)),
    )
    clauses = [words % {"count": _spelt(count)} for count, words in counted if count]
    return f"{capfirst(', '.join(clauses))}." if len(clauses) > 1 else ""


def _section(request: Request, name: str) -> _Section:
    """Render one section. If it fails, render a notice instead, so the others still show."""
    title, read = _SECTIONS[name]
    try:
        values = read(request)
        shown = {**values, "here": _address(request)}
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


def _spelt(count: int) -> str:
    """Spell out up to nine in English. Russian numerals have genders, so they stay figures."""
    return str(apnumber(count) if get_language() == "en" else count)
