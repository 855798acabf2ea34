"""The `series` command. Each handler's docstring is the help text of its verb."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from dataclasses import asdict
from datetime import date
from itertools import islice
from typing import Any

from django.utils.translation import gettext as _

from assistant_site.core.commands import PersonCommand, Reply, count, iso_date, person_named, row_id
from assistant_site.core.errors import Refused
from assistant_site.core.history import Outcome, recording
from assistant_site.core.models import User
from series_app import actions, queries, rrule
from series_app.detection import Key
from series_app.duty import Turns
from series_app.explanations import due_words
from series_app.models import STATES, Series
from series_app.queries import standings
from series_app.rule_words import describe_error
from series_app.schemas import DueOut, SeriesOut
from series_app.standing import PREVIEW_DATES
from tasks_app.actions import list_named
from tasks_app.models import Task


class Command(PersonCommand):
    help = "Add and list series, see which are due, and answer them."

    def add_arguments(self, parser: ArgumentParser) -> None:
        verbs = parser.add_subparsers(required=True, metavar="VERB")
        adding = _with_rule(self.verb(verbs, "add", _add))
        adding.add_argument("name", metavar="NAME")
        adding.add_argument("--lead-days", type=count, default=0, metavar="N", help="ask ahead")
        adding.add_argument("--from-completion", action="store_true", help="count from each task")
        adding.add_argument("--list", default="", metavar="NAME", help="made if it is new")
        adding.add_argument("--subtask", action="append", default=[], help="may be repeated")
        adding.add_argument(
            "--season", nargs=2, type=count, default=[None, None], metavar="MONTH", help="as 4 10"
        )
        adding.add_argument("--takers", nargs="+", default=[], metavar="NAME", help="take turns")
        adding.add_argument("--turns", choices=[Turns.IN_ORDER.value, Turns.LEAST.value])
        self.verb(verbs, "list", _list)
        previewing = _with_rule(self.verb(verbs, "preview", _preview))
        previewing.add_argument("--count", type=count, default=PREVIEW_DATES, metavar="N")
        self.verb(verbs, "due", _due)
        for name, handler in {"generate": _generate, "done": _done, "ignore": _ignore}.items():
            answering = _with_key(self.verb(verbs, name, handler))
            answering.add_argument("--catch-up", action="store_true", help="missed dates too")
        deferring = _with_key(self.verb(verbs, "defer", _defer))
        deferring.add_argument("--until", type=iso_date, metavar="DATE", help="default: tomorrow")
        pausing = self.verb(verbs, "pause", _pause)
        pausing.add_argument("id", type=row_id, metavar="ID")
        pausing.add_argument("--until", type=iso_date, metavar="DATE", help="resume on that day")
        for name, handler in {"resume": _resume, "end": _end}.items():
            self.verb(verbs, name, handler).add_argument("id", type=row_id, metavar="ID")

    def person(self, options: dict[str, Any]) -> User:
        """A preview reads nobody's data, so with a start date it needs no account."""
        if options["handler"] is _preview and options["start"] and not options["user"]:
            return User()
        return super().person(options)


def _with_rule(parser: ArgumentParser) -> ArgumentParser:
    parser.add_argument("--rule", required=True, metavar="RRULE", help="as FREQ=WEEKLY;BYDAY=MO")
    parser.add_argument("--start", type=iso_date, metavar="DATE", help="default: today")
    return parser


def _with_key(parser: ArgumentParser) -> ArgumentParser:
    parser.add_argument("key", type=_key, metavar="KEY", help="ID:YYYY-MM-DD, from `series due`")
    return parser


def _key(text: str) -> Key:
    try:
        return Key.parse(text)
    except ValueError:
        raise ArgumentTypeError(f"{text!r} is not a key in the form ID:YYYY-MM-DD") from None


def _add(user: User, options: Namespace) -> Reply:
    """add a series"""
    with recording(user) as log:
        added = actions.add_series(
            user=user,
            name=options.name,
            rule=options.rule,
            start_on=options.start or user.today(),
            lead_days=options.lead_days,
            from_completion=options.from_completion,
            task_list=list_named(user=user, name=options.list) if options.list else None,
            subtasks="\n".join(options.subtask),
            season_from=options.season[0],
            season_to=options.season[1],
            turns=options.turns or (Turns.IN_ORDER.value if options.takers else ""),
            takers=[person_named(name) for name in options.takers],
        )
    return _reply(user, log.outcome(added.subject))


def _list(user: User, options: Namespace) -> Reply:
    """every series, with its next date"""
    rows = queries.visible_series(user).order_by("pk")
    found = SeriesOut.of_many(standings(rows))
    return Reply(
        found,
        text="" if found else _("No series yet."),
        columns=("ID", _("Name"), _("Rule"), _("State"), _("Next date")),
        rows=[(one.id, one.name, one.rule_summary, STATES[one.state], one.next) for one in found],
    )


def _preview(user: User, options: Namespace) -> Reply:
    """the first dates of a rule, saving nothing"""
    try:
        rule = rrule.validate(options.rule, options.start or user.today())
    except rrule.RuleError as error:
        raise Refused(describe_error(error)) from error
    days = list(islice(rrule.dates(rule), options.count))
    return Reply(days, "\n".join(map(date.isoformat, days)))


def _due(user: User, options: Namespace) -> Reply:
    """the series that ask for an answer, and why others are silent"""
    found, today = DueOut.of(user), user.today()
    names = dict(queries.visible_series(user).values_list("pk", "name"))
    lines = [f"{names[one.series]}: {one.message}" for one in found.notes + found.diagnostics]
    return Reply(
        found,
        text="\n".join(lines if found.warnings else [_("Nothing due."), *lines]),
        columns=(_("Key"), _("Name"), _("Due"), _("Rule")),
        rows=[
            (one.key, one.name, due_words(one.due, today), one.rule_summary)
            for one in found.warnings
        ],
    )


def _generate(user: User, options: Namespace) -> Reply:
    """make the task for a date"""
    outcome = actions.generate_occurrence(user=user, key=options.key, catch_up=options.catch_up)
    return _reply_with_task(user, options.key, outcome)


def _done(user: User, options: Namespace) -> Reply:
    """make the task for a date and finish it, as a tick on Today does"""
    key, catch_up = options.key, options.catch_up or None
    return _reply_with_task(
        user, key, actions.finish_occurrence(user=user, key=key, catch_up=catch_up)
    )


def _ignore(user: User, options: Namespace) -> Reply:
    """skip a date"""
    key = options.key
    return _reply(user, actions.ignore_occurrence(user=user, key=key, catch_up=options.catch_up))


def _defer(user: User, options: Namespace) -> Reply:
    """ask again on a later day"""
    return _reply(user, actions.defer_occurrence(user=user, key=options.key, until=options.until))


def _pause(user: User, options: Namespace) -> Reply:
    """stop asking for now"""
    return _reply(user, actions.pause_series(user=user, series_id=options.id, until=options.until))


def _resume(user: User, options: Namespace) -> Reply:
    """ask again, beginning with what was owed"""
    return _reply(user, actions.resume_series(user=user, series_id=options.id))


def _end(user: User, options: Namespace) -> Reply:
    """stop asking, and skip what is owed"""
    return _reply(user, actions.end_series(user=user, series_id=options.id))


def _reply(user: User, outcome: Outcome[Series]) -> Reply:
    return Reply(_fields(user, outcome.subject.pk), outcome.message)


def _reply_with_task(user: User, key: Key, outcome: Outcome[Task]) -> Reply:
    return Reply({**_fields(user, key.series_id), "task": outcome.subject.pk}, outcome.message)


def _fields(user: User, series_id: int) -> dict[str, Any]:
    return asdict(SeriesOut.of(queries.standing_of(user, series_id)))
