from argparse import ArgumentParser
from typing import Any

from assistant_site.accounts.management.commands import user
from assistant_site.core.commands import person_named


class Command(user.Command):
    """Takes the place of Django's command, which knows nothing of tokens and lockouts."""

    help = "Reset a forgotten password, as `user password` does."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", nargs="?")
        user.add_revoke_option(parser)

    def handle(self, *args: Any, **options: Any) -> str:
        name = person_named(options.pop("name")).username
        return super().handle(verb="password", name=name, **options)
