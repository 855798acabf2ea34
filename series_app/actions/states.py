"""Pause, resume and end a series, or move on one that has got stuck."""

from dataclasses import replace

from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from assistant_site.core.errors import Refused, Stale
from assistant_site.core.history import Log, Outcome, recording
from assistant_site.core.models import User
from assistant_site.core.queries import find
from assistant_site.core.web.dates import lazy_day_words
from series_app import placement, queries
from series_app.detection import SeriesFacts, State, contradiction
from series_app.models import Series
from series_app.rules import Rule
from series_app.standing import Standing


def pause_series(*, user: User, series_id: int) -> Outcome[Series]:
    return _stop(user, series_id, State.PAUSED, _("Paused “%(name)s”"))


def end_series(*, user: User, series_id: int) -> Outcome[Series]:
    return _stop(user, series_id, State.ENDED, _("Ended “%(name)s”"))


def resume_series(*, user: User, series_id: int) -> Outcome[Series]:
    """Take up a paused or ended series again, from today."""
    with recording(user) as log:
        standing = queries.standing_of(user, series_id)
        if standing.state is State.ACTIVE:
            raise Stale
        rule = _usable_rule(standing)
        facts = placement.after_resuming(standing.facts, rule, standing.taken, user.today())
        if facts.state is State.ENDED:
            raise Refused(_("Its rule has no date left. Edit the rule first."))
        if day := _place(log, standing, facts).next_on:
            words = _("Resumed “%(name)s”. Next date: %(day)s.")
            log.say(words, name=facts.name, day=lazy_day_words(day))
        else:
            log.say(_("Resumed “%(name)s”. It waits until its task is done."), name=facts.name)
    return log.outcome(standing.series)


def move_series_on(*, user: User, series_id: int) -> Outcome[Series]:
    """Free a series whose next date is already answered, or is impossible."""
    with recording(user) as log:
        standing = queries.standing_of(user, series_id)
        rule = _usable_rule(standing)
        if standing.facts.state is State.ACTIVE and contradiction(standing.facts, rule):
            since = user.today()
        elif standing.next_on and not standing.key:
            since = standing.next_on
        else:
            raise Stale
        facts = placement.moved_on(standing.facts, rule, standing.taken, since)
        _place(log, standing, facts)
        if facts.cursor:
            words = _("Moved “%(name)s” on to %(day)s.")
            log.say(words, name=facts.name, day=lazy_day_words(facts.cursor))
        else:
            log.say(_("“%(name)s” has no date left, and has ended."), name=facts.name)
    return log.outcome(standing.series)


def _stop(user: User, series_id: int, state: State, words: StrOrPromise) -> Outcome[Series]:
    with recording(user) as log:
        series = find(queries.visible_series(user), series_id)
        if series.state in (state, State.ENDED):
            raise Stale
        series.state = state.value
        log.save(series)
        log.say(words, name=series.name)
    return log.outcome(series)


def _usable_rule(standing: Standing) -> Rule:
    if standing.rule is None:
        raise Refused(_("Its rule cannot be used. Edit the rule first."))
    return standing.rule


def _place(log: Log, standing: Standing, facts: SeriesFacts) -> Standing:
    standing.series.place(facts)
    log.save(standing.series)
    return replace(standing, facts=facts)
