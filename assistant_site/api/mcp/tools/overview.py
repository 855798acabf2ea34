"""The tools that span tasks, series, memories and mail."""

from datetime import timedelta
from typing import Annotated

from pydantic import Field

import memory_app.queries
from assistant_site.api import queries
from assistant_site.api.callers import Caller
from assistant_site.api.mcp import results
from assistant_site.api.mcp.results import (
    labelled_hit,
    labelled_mail,
    labelled_offer,
    labelled_task,
    notice_for,
)
from assistant_site.api.mcp.server import tool
from assistant_site.api.models import Scope
from assistant_site.api.values import Day, Id, Limit, Words
from assistant_site.core import history
from assistant_site.dashboard.queries import visible_history
from mail_app.schemas import MailOut
from memory_app.schemas import HitOut
from series_app.queries import running, search_series, standings
from series_app.schemas import SeriesOut
from tasks_app.models import validate_day
from tasks_app.queries import due_between, search_tasks


@tool("What needs me today", Scope.READ)
def today(caller: Caller) -> results.Today:
    """What needs the person now: today's date, counts, the first tasks in rank order with the
    reason for each, candidate tasks that wait to be confirmed, series that are due, mail that
    needs them, and the changes that mails offer. `user` is the person's user name."""
    found = queries.today(caller.user)
    tasks, candidates = (list(map(labelled_task, rows)) for rows in (found.tasks, found.candidates))
    mails, offers = list(map(labelled_mail, found.mails)), list(map(labelled_offer, found.offers))
    return results.Today(
        notice=notice_for([*tasks, *candidates, *mails, *offers]),
        date=found.date,
        counts=found.counts,
        tasks=tasks,
        candidates=candidates,
        series=found.series,
        mails=mails,
        offers=offers,
        user=caller.user.username,
    )


@tool("What is coming", Scope.READ)
def upcoming(
    caller: Caller,
    start: Annotated[Day | None, Field(description="The first day. Today if left out.")] = None,
    days: Annotated[int, Field(ge=1, le=366)] = 14,
    limit: Annotated[Limit, Field(description="The most tasks to give.")] = 50,
) -> results.Upcoming:
    """The person's calendar for some days: their open tasks that are due then, soonest first, and
    the dates on which each recurring series will ask them. What is already late is in `today`."""
    user, first = caller.user, start or caller.user.today()
    validate_day(first)
    last = first + timedelta(days - 1)
    due = due_between(user, first, last)
    tasks = list(map(labelled_task, queries.tasks_out(user, due[:limit])))
    asking = []
    for standing in running(user):
        series = standing.series
        dates = standing.dates_for(user, first, last)
        if dates:
            asking.append(results.SeriesDates(series.pk, series.name, series.due_time, dates))
    asking.sort(key=lambda one: one.dates[0])
    return results.Upcoming(notice_for(tasks), first, last, tasks, due.count(), asking)


@tool("Search everything", Scope.READ)
def search(
    caller: Caller,
    query: Annotated[Words, Field(pattern=r"\S", description='A few keywords, such as "MOT".')],
    limit: Annotated[Limit, Field(description="The most to give of each kind.")] = 6,
) -> results.Found:
    """Search tasks (closed ones too), recurring series, memories and mail at once. Use it when you
    do not know where something is kept, and to find the id of what the person wants changed."""
    user = caller.user
    tasks = list(map(labelled_task, queries.tasks_out(user, search_tasks(user, query)[:limit])))
    series = list(SeriesOut.of_many(standings(search_series(user, query)[:limit])))
    hits = memory_app.queries.search(user, query, limit=limit)
    memories = [labelled_hit(HitOut.of(hit)) for hit in hits]
    newest = queries.mails_for(caller, words=query)[:limit]
    mails = [labelled_mail(MailOut.of(mail)) for mail in newest]
    return results.Found(notice_for([*tasks, *memories, *mails]), tasks, series, memories, mails)


@tool("Undo", Scope.FULL, alters=True)
def undo(
    caller: Caller,
    entry_id: Annotated[Id, Field(description="The `undo` in the result of the change.")],
) -> results.Undone:
    """Take back one change that you made. It cannot undo what the person or another program did,
    and it changes nothing if a later change conflicts."""
    own = visible_history(caller.user).filter(actor=caller.user, via=caller.name)
    history.undo(user=caller.user, entries=own, entry_id=entry_id)
    return results.Undone(entry_id)
