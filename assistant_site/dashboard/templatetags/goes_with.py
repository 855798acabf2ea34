"""The tasks, series and mail that go with a note, which memory_app may not all import."""

from datetime import datetime
from itertools import islice
from typing import Any

from django import template
from django.db.models import Q, QuerySet

from assistant_site.core.models import User
from assistant_site.core.queries import by_ids, matching
from mail_app.judge import Mark
from mail_app.models import Mail
from mail_app.queries import listed_mails, visible_mails
from memory_app.dated.models import DateAnswer
from memory_app.models import Memory
from memory_app.search.related import Subject, subject_of
from series_app.detection import State
from series_app.queries import standings, visible_series
from tasks_app.queries import as_rows, visible_tasks

register = template.Library()

_SHOWN_OF_EACH = 4
_CONTENDERS = 50
_WORDS_FOR_MAIL = 3  # Each is one search.


@register.simple_tag(takes_context=True)
def goes_with(context: template.RequestContext, note: Memory) -> dict[str, Any]:
    """Return the tasks made from a note, and what else of this person's it clearly bears on."""
    user = context["user"]
    subject, tasks = subject_of(user, note), visible_tasks(user)
    answers = DateAnswer.objects.filter(memory=note, task__isnull=False)
    made, holding = list(answers.values_list("task", flat=True)), _holding(subject)
    open_tasks = tasks.filter(holding, closed_at=None).exclude(pk__in=made).order_by("-pk")
    series = visible_series(user).filter(holding).exclude(state=State.ENDED).order_by("pk")
    return {
        "rows": as_rows(user, by_ids(tasks, made + _near(subject, open_tasks, "text"))),
        "series": standings(by_ids(series, _near(subject, series, "name"))),
        "mails": _near_mails(user, subject),
    }


def _near(subject: Subject, rows: QuerySet[Any], field: str) -> list[int]:
    """Return the ids of the first few rows on whose `field` the note bears."""
    contenders = rows.values_list("pk", field)[:_CONTENDERS]
    return list(islice((pk for pk, text in contenders if subject.bears_on(text)), _SHOWN_OF_EACH))


def _near_mails(user: User, subject: Subject) -> list[Mail]:
    """Return the latest few mails that the note bears on. Only those are read whole."""
    headings: set[tuple[datetime, int, str]] = set()
    for word in subject.words[:_WORDS_FOR_MAIL]:
        found = listed_mails(user, words=word).exclude(mark=Mark.SCAM)
        headings.update(found.values_list("sent_at", "pk", "subject")[:_CONTENDERS])
    near = (pk for _sent_at, pk, text in sorted(headings, reverse=True) if subject.bears_on(text))
    return by_ids(visible_mails(user), list(islice(near, _SHOWN_OF_EACH)))


def _holding(subject: Subject) -> Q:
    """Match the tasks or series that hold one of the subject's words, or none if it has none."""
    return Q(Q(pk__in=[]), *(matching(word) for word in subject.words), _connector=Q.OR)
