"""The `lists` command. Each handler's docstring is the help text of its verb."""

from argparse import SUPPRESS, ArgumentParser, BooleanOptionalAction, Namespace
from functools import partial
from typing import Any

from django.utils.translation import gettext as _

from assistant_site.core.commands import PersonCommand, Reply, given, person_named, row_id
from assistant_site.core.models import User
from tasks_app import actions
from tasks_app.models.lists import Colour
from tasks_app.schemas import ListOut
from tasks_app.sharing import visible_lists


class Command(PersonCommand):
    help = "Show, add, change and share lists."

    def add_arguments(self, parser: ArgumentParser) -> None:
        verbs = parser.add_subparsers(required=True, metavar="VERB")
        self.verb(verbs, "list", _list)
        add, edit = self.verb(verbs, "add", _add), self.verb(verbs, "edit", _edit)
        add.add_argument("name", metavar="NAME")
        edit.add_argument("id", type=row_id, metavar="ID")
        edit.add_argument("--name", default=SUPPRESS)
        for verb in (add, edit):
            option = partial(verb.add_argument, default=SUPPRESS)
            option("--colour", choices=Colour.values)
            option("--checklist", dest="is_checklist", action=BooleanOptionalAction)
            option("--members", nargs="*", metavar="NAME", help="all with whom it is shared")


def _list(user: User, options: Namespace) -> Reply:
    """your lists, and those that are shared with you"""
    lists = ListOut.of_many(visible_lists(user))
    return Reply(
        lists,
        columns=("ID", _("Name"), _("Shared with")),
        rows=[(one.id, one.name, ", ".join([one.owner, *one.members])) for one in lists],
    )


def _add(user: User, options: Namespace) -> Reply:
    """add a list"""
    outcome = actions.add_list(user=user, **_fields(options))
    return Reply(ListOut.of(outcome.subject), outcome.message)


def _edit(user: User, options: Namespace) -> Reply:
    """change what is given, on a list of your own"""
    outcome = actions.edit_list(user=user, list_id=options.id, **_fields(options))
    return Reply(ListOut.of(outcome.subject), outcome.message)


def _fields(options: Namespace) -> dict[str, Any]:
    fields = given(options, "name", "colour", "is_checklist")
    if "members" in options:
        fields["members"] = [person_named(name) for name in options.members]
    return fields
