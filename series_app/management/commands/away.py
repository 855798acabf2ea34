"""The `away` command. Each handler's docstring is the help text of its verb."""

from argparse import ArgumentParser, Namespace

from django.utils.translation import gettext as _

from assistant_site.core.commands import PersonCommand, Reply, iso_date, row_id
from assistant_site.core.models import User
from series_app.away import actions
from series_app.away.schemas import AbsenceOut
from series_app.models.absence import CHOICES
from series_app.people import coming_absences


class Command(PersonCommand):
    help = "Say when you are away, so that series are skipped or handed over."

    def add_arguments(self, parser: ArgumentParser) -> None:
        verbs = parser.add_subparsers(required=True, metavar="VERB")
        self.verb(verbs, "list", _list)
        adding = self.verb(verbs, "add", _add)
        adding.add_argument("first", type=iso_date, metavar="FIRST")
        adding.add_argument("last", type=iso_date, metavar="LAST")
        for name, handler in {"cancel": _cancel, "back": _back}.items():
            self.verb(verbs, name, handler).add_argument("id", type=row_id, metavar="ID")


def _list(user: User, options: Namespace) -> Reply:
    """the absences that are not over"""
    found = AbsenceOut.of_many(user, coming_absences(user))
    return Reply(
        found,
        columns=("ID", _("first day away").capitalize(), _("last day away").capitalize()),
        rows=[(one.id, one.first, one.last) for one in found],
    )


def _add(user: User, options: Namespace) -> Reply:
    """be away from the first day to the last, with the suggested choice for each series"""
    outcome = actions.set_absence(user=user, first_on=options.first, last_on=options.last)
    absence = AbsenceOut.of(user, outcome.subject)
    lines = [f"{one.name}: {CHOICES[one.choice]}" for one in absence.arrangements]
    return Reply(absence, "\n".join([outcome.message, *lines]))


def _cancel(user: User, options: Namespace) -> Reply:
    """cancel an absence"""
    outcome = actions.cancel_absence(user=user, absence_id=options.id)
    return Reply({"id": options.id}, outcome.message)


def _back(user: User, options: Namespace) -> Reply:
    """end an absence early, so that today is the first day at home"""
    outcome = actions.come_back(user=user, absence_id=options.id)
    return Reply(AbsenceOut.of(user, outcome.subject), outcome.message)
