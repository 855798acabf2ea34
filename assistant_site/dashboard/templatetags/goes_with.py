"""The tasks, series and mail that go with a note, which memory_app may not all import."""

import heapq
from typing import Any

from django import template
from django.db.models import Q

from assistant_site.core.models import User
from assistant_site.core.queries import matching
from mail_app.judge import Mark
from mail_app.models import Mail
from mail_app.queries import listed_mails, visible_mails
from memory_app.dated.queries import visible_answers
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
    made = list(tasks.filter(pk__in=visible_answers(user).filter(memory=note).values("task")))
    open_tasks = tasks.filter(_holding(subject), closed_at=None).order_by("-pk")[:_CONTENDERS]
    near_tasks = [task for task in open_tasks if task not in made and subject.bears_on(task.text)]
    series = visible_series(user).filter(_holding(subject)).exclude(state=State.ENDED)
    near_series = [one for one in series.order_by("pk")[:_CONTENDERS] if subject.bears_on(one.name)]
    return {
        "rows": as_rows(user, made + near_tasks[:_SHOWN_OF_EACH]),
        "series": standings(near_series[:_SHOWN_OF_EACH]),
        "mails": _near_mails(user, subject),
    }


def _near_mails(user: User, subject: Subject) -> list[Mail]:
    """Return the latest few mails that the note bears on. Only those are read whole."""
    near = set()
    for word in subject.words[:_WORDS_FOR_MAIL]:
        found = listed_mails(user, words=word).exclude(mark=Mark.SCAM)
        headings = found.values_list("sent_at", "pk", "subject")[:_CONTENDERS]
        near |= {(sent_at, pk) for sent_at, pk, text in headings if subject.bears_on(text)}
    ids = [pk for _sent_at, pk in heapq.nlargest(_SHOWN_OF_EACH, near)]
    mails = visible_mails(user).order_by().in_bulk(ids)
    return [mails[pk] for pk in ids if pk in mails]


def _holding(subject: Subject) -> Q:
    """Match the tasks or series that hold one of the subject's words, or none if it has none."""
    return Q(Q(pk__in=[]), *(matching(word) for word in subject.words), _connector=Q.OR)
