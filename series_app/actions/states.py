"""Pause, resume and end a series, or move on one that has got stuck."""

from dataclasses import replace

from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from assistant_site.core.errors import Refused, Stale
from assistant_site.core.history import Outcome, recording
from assistant_site.core.models import User
from assistant_site.core.web.dates import lazy_day_words
from series_app import placement, queries
from series_app.actions.accounting import say_where, write
from series_app.detection import State
from series_app.models import Series
from series_app.placement import Course
from series_app.standing import Standing
from series_app.wording import in_turn, lazy_skipped_words


def pause_series(*, user: User, series_id: int) -> Outcome[Series]:
    """Stop asking. What is owed stays owed; the dates that fall in the pause will not be."""
    with recording(user) as log:
        standing = queries.standing_of(user, series_id)
        if standing.state is not State.ACTIVE:
            raise Stale
        facts = replace(standing.facts, state=State.PAUSED, paused_on=user.today())
        write(log, user, standing.taken, replace(standing, facts=facts))
        log.say(_("Paused “%(name)s”"), name=facts.name)
    return log.outcome(standing.series)


def end_series(*, user: User, series_id: int) -> Outcome[Series]:
    """Stop asking for good, and record the dates that were owed as skipped."""
    with recording(user) as log:
        standing = queries.standing_of(user, series_id)
        if standing.facts.state is State.ENDED:
            raise Stale
        ended = replace(standing, facts=replace(standing.facts, state=State.ENDED, paused_on=None))
        if course := standing.course:
            ended = standing.on(placement.after_changing_state(course, State.ENDED, user.today()))
        words: StrOrPromise = _("Ended “%(name)s”")
        if skipped := write(log, user, standing.taken, ended):
            words = in_turn(_("Ended “%(name)s”."), lazy_skipped_words(skipped))
        log.say(words, name=standing.series.name)
    return log.outcome(standing.series)


def resume_series(*, user: User, series_id: int) -> Outcome[Series]:
    """Take up a paused or ended series again, and record the dates that went by as skipped."""
    with recording(user) as log:
        standing = queries.standing_of(user, series_id)
        if standing.state is State.ACTIVE:
            raise Stale
        course = placement.after_changing_state(_course(standing), State.ACTIVE, user.today())
        resumed = standing.on(course)
        if resumed.state is State.ENDED and standing.state is State.ENDED:
            raise Refused(_("Its rule has no date left. Edit the rule first."))
        skipped = write(log, user, standing.taken, resumed)
        say_where(log, user, _("Resumed “%(name)s”."), skipped, resumed)
    return log.outcome(standing.series)


def move_series_on(*, user: User, series_id: int) -> Outcome[Series]:
    """Free a series whose next date is already answered, or is impossible."""
    with recording(user) as log:
        standing = queries.standing_of(user, series_id)
        course = placement.freed(_course(standing), user.today())
        facts = course.facts
        if standing.facts.state is not State.ACTIVE or facts == standing.facts:
            raise Stale
        write(log, user, standing.taken, standing.on(course))
        if facts.cursor:
            words = _("Moved “%(name)s” on to %(day)s.")
            log.say(words, name=facts.name, day=lazy_day_words(facts.cursor))
        else:
            log.say(_("“%(name)s” has no date left, and has ended."), name=facts.name)
    return log.outcome(standing.series)


def _course(standing: Standing) -> Course:
    if standing.course is None:
        raise Refused(_("Its rule cannot be used. Edit the rule first."))
    return standing.course
