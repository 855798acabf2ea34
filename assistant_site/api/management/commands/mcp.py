from argparse import ArgumentParser
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import CommandError
from django.db import close_old_connections

from assistant_site.api.callers import Caller
from assistant_site.api.models import LONGEST_NAME, Scope, validate_program_name
from assistant_site.core.commands import PlainCommand, person_named
from assistant_site.core.errors import explain
from assistant_site.core.queries import find, household
from assistant_site.core.text.clipping import one_line


class Command(PlainCommand):
    help = "Serve the MCP tools on standard input and output, for an AI assistant to start."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--user", metavar="NAME", help="whose data; needless with one account")
        parser.add_argument(
            "--scope",
            choices=Scope.values,
            default="suggest",
            help="how far it may go; default: suggest",
        )
        parser.add_argument("--name", default="MCP", help="what History calls it; default: MCP")

    def handle(self, *args: Any, **options: Any) -> None:
        user_id = person_named(options["user"]).pk
        name = one_line(options["name"], LONGEST_NAME) or "MCP"
        try:
            validate_program_name(name)
        except ValidationError as error:
            raise CommandError(explain(error)) from error

        def caller() -> Caller:
            close_old_connections()  # As between two requests: this process may run for weeks.
            return Caller(find(household(), user_id), Scope(options["scope"]), name)

        from assistant_site.api.mcp.transports import serve_stdio

        serve_stdio(caller)
