from argparse import ArgumentParser, Namespace
from dataclasses import asdict

from django.utils.translation import gettext as _

from assistant_site.api import tokens
from assistant_site.api.models import Scope
from assistant_site.api.schemas import TokenOut
from assistant_site.core.commands import PersonCommand, Reply, row_id
from assistant_site.core.models import User
from assistant_site.core.web.dates import moment_words


class Command(PersonCommand):
    help = "Make, list or revoke the tokens that programs use for the API and MCP."

    def add_arguments(self, parser: ArgumentParser) -> None:
        verbs = parser.add_subparsers(required=True, metavar="VERB")
        adding = self.verb(verbs, "add", _add)
        adding.add_argument("name", metavar="NAME", help="the program that will use it")
        adding.add_argument("--scope", choices=Scope.values, default="read", help="default: read")
        self.verb(verbs, "list", _list)
        self.verb(verbs, "revoke", _revoke).add_argument("id", type=row_id, metavar="ID")


def _add(user: User, options: Namespace) -> Reply:
    """make a token, and print its secret this once"""
    token, secret = tokens.add_token(user=user, name=options.name, scope=options.scope)
    return Reply({**asdict(TokenOut.of(token)), "secret": secret}, secret)


def _list(user: User, options: Namespace) -> Reply:
    """every token, with its last use"""
    found = [TokenOut.of(token) for token in tokens.visible_tokens(user)]
    return Reply(
        found,
        text="" if found else _("No tokens yet."),
        columns=("ID", _("Name"), _("Access"), _("Last used")),
        rows=[
            (one.id, one.name, one.scope, one.last_used_at and moment_words(one.last_used_at))
            for one in found
        ],
    )


def _revoke(user: User, options: Namespace) -> Reply:
    """stop a token from working, for good"""
    outcome = tokens.revoke_token(user=user, token_id=options.id)
    return Reply(TokenOut.of(outcome.subject), outcome.message)
