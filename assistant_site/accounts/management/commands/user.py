import json
import sys
from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction
from difflib import get_close_matches
from getpass import getpass
from typing import Any

from django.conf import settings
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.core.management.base import CommandError

from assistant_site.accounts import actions, logins
from assistant_site.core.commands import PlainCommand, person_named
from assistant_site.core.errors import explain
from assistant_site.core.models import DateOrder, User
from assistant_site.core.models.user import time_zone_choices


class Command(PlainCommand):
    help = "Add or rename an account, or reset a forgotten password."

    def add_arguments(self, parser: ArgumentParser) -> None:
        verbs = parser.add_subparsers(required=True, dest="verb")
        add = _verb(verbs, "add", "make an account; the first one manages the household")
        add.add_argument("name")
        add.add_argument(
            "--time-zone", default="UTC", type=_zone, metavar="ZONE", help="e.g. Europe/Berlin"
        )
        add.add_argument("--language", default="en", choices=list(dict(settings.LANGUAGES)))
        add.add_argument("--date-order", default="dmy", choices=DateOrder.values)
        add.add_argument("--no-password", action="store_true", help="for commands and tokens only")
        add.add_argument("--json", action="store_true", help="print JSON for a script")
        reset = _verb(verbs, "password", "set a password, typed or piped in")
        reset.add_argument("name")
        add_revoke_option(reset)
        rename = _verb(verbs, "rename", "change the name that a member logs in with")
        rename.add_argument("name")
        rename.add_argument("new_name")

    def handle(self, *args: Any, verb: str, name: str, **options: Any) -> str:
        try:
            if verb == "add":
                return self._add(name, options)
            member = person_named(name)
            if verb == "rename":
                return actions.rename_member(member=member, username=options["new_name"]).message
            return self._reset(member, revoke=options["revoke"])
        except ValidationError as error:
            raise CommandError(explain(error)) from error

    def _add(self, name: str, options: dict[str, Any]) -> str:
        preferences = {key: options[key] for key in ("time_zone", "language", "date_order")}
        member = User(username=name, **preferences)
        member.full_clean(exclude=["password"])  # Before anyone types a password in vain.
        password = None if options["no_password"] else _new_password(member)
        outcome = actions.add_member(username=name, password=password, **preferences)
        if not options["json"]:
            return outcome.message
        added = outcome.subject
        return json.dumps(
            {"id": added.pk, "name": added.username, **preferences, "manager": added.is_superuser}
        )

    def _reset(self, member: User, *, revoke: bool | None) -> str:
        password, keys = _new_password(member), logins.keys_of(member)
        if keys and revoke is None and sys.stdin.isatty():
            revoke = input(f"Also revoke {keys}? [y/N] ").strip().lower() in {"y", "yes"}
        outcome = actions.set_password(member=member, password=password, revoke_keys=bool(revoke))
        lines = [f"Changed the password of {member.username}", outcome.message]
        if keys and revoke is None:
            lines.append("To end those too, run this again with --revoke.")
        return "\n".join(filter(None, lines))


def add_revoke_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--revoke",
        action=BooleanOptionalAction,
        help="also end their tokens and calendar address; a terminal is asked",
    )


def _zone(name: str) -> str:
    zones = dict(time_zone_choices())
    if name in zones:
        return name
    spellings = {key.lower(): zone for zone in zones for key in (zone, zone.rpartition("/")[2])}
    similar = get_close_matches(name.lower(), spellings, n=1, cutoff=0.8)
    if similar:
        raise ArgumentTypeError(f"{name!r} is no time zone. Did you mean {spellings[similar[0]]}?")
    raise ArgumentTypeError(f"{name!r} is not the name of a time zone, as Europe/Berlin is")


def _verb(verbs: Any, name: str, purpose: str) -> Any:
    return verbs.add_parser(name, help=purpose, description=purpose)


def _new_password(member: User) -> str:
    if not sys.stdin.isatty():
        password = sys.stdin.readline().rstrip("\r\n")
    else:
        password = getpass("Password: ")
        if password != getpass("Again: "):
            raise CommandError("The two passwords differ. Nothing changed.")
    if not password:
        raise CommandError("No password was given. Type one, pipe one in, or pass --no-password.")
    validate_password(password, member)
    return password
