from argparse import ArgumentParser, Namespace

from django.db import transaction
from django.utils.translation import gettext as _

from assistant_site.capture import actions
from assistant_site.capture.preview import summary
from assistant_site.capture.schemas import CapturedOut
from assistant_site.capture.understanding import read_with_options
from assistant_site.core.commands import PersonCommand, Reply, iso_date
from assistant_site.core.errors import Refused
from assistant_site.core.models import User
from tasks_app.actions import AlreadyThere
from tasks_app.models import Source, Weight


class Command(PersonCommand):
    help = 'Add a task, a series or a memory from one line, such as "pay rent friday !! #home".'

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("text", nargs="+", metavar="TEXT")
        parser.add_argument("--due", type=iso_date, metavar="DATE", help="YYYY-MM-DD")
        parser.add_argument("--weight", type=int, choices=Weight.values, help="3 is urgent")
        parser.add_argument("--candidate", action="store_true", help="wait to be confirmed")
        parser.add_argument("--literal", action="store_true", help="read nothing into the text")
        parser.add_argument("--dry-run", action="store_true", help="say what would be added")
        self.handled_by(parser, _add)


def _add(user: User, options: Namespace) -> Reply:
    line = " ".join(options.text).strip()
    if not line:
        raise Refused(_("Type something to add first."))
    capture = read_with_options(
        user, line, literal=options.literal, due_on=options.due, weight=options.weight
    )
    source = Source.PROGRAM if options.candidate else Source.TYPED
    with transaction.atomic():  # A dry run meets the same checks, and is then taken back.
        outcome = actions.store_capture(
            user=user, capture=capture, candidate=options.candidate, source=source
        )
        transaction.set_rollback(options.dry_run)
    if options.dry_run and not isinstance(outcome, AlreadyThere):
        said = _("Would add “%(text)s”") % {"text": capture.text}
    elif capture.rule:  # The action's own words would name the first date, as the summary does.
        said = _("Added “%(text)s”") % {"text": capture.text}
    else:
        said = outcome.message
    remarks = [capture.remark] if capture.remark not in said else []
    row_id = None if options.dry_run else outcome.subject.pk
    return Reply(
        CapturedOut.of(capture, row_id), " · ".join([said, *summary(user, capture), *remarks])
    )
