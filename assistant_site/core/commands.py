"""The base of every command on a person's data: `--user`, `--json`, tables and one-line errors."""

import json
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, is_dataclass
from datetime import date
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import BaseCommand, CommandError
from django.core.serializers.json import DjangoJSONEncoder

from assistant_site.core.errors import Refused, explain
from assistant_site.core.models import User
from assistant_site.core.queries import household
from assistant_site.core.text.clipping import one_line, printable


@dataclass(frozen=True)
class Reply:
    """`data` is what `--json` prints. Otherwise a person gets the rows, then the text."""

    data: object
    text: str = ""
    columns: Sequence[str] = ()
    rows: Sequence[Sequence[object]] = ()


Handler = Callable[[User, Namespace], Reply]


def iso_date(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise ArgumentTypeError(f"{text!r} is not a real date in the form YYYY-MM-DD") from None


def date_or_none(text: str) -> date | None:
    return None if text.lower() in ("", "none") else iso_date(text)


def given(options: Namespace, *names: str) -> dict[str, Any]:
    """Return those of the options that were typed. Their default must be argparse.SUPPRESS."""
    return {name: value for name, value in vars(options).items() if name in names}


def count(text: str) -> int:
    if not (text.isdecimal() and len(text) < 10):
        raise ArgumentTypeError(f"{text!r} is not a whole number from 0 to 999999999")
    return int(text)


def row_id(text: str) -> int:
    if not text.isdecimal():
        raise ArgumentTypeError(f"{text!r} is not an ID, which is the first number in a listed row")
    return int(text)


def person_named(name: str | None) -> User:
    """Return the account that `--user` names, or the only one there is."""
    people = {person.username.casefold(): person for person in household()}
    if not people:
        raise CommandError("There is no account yet. Make one with: forenoon user add NAME")
    if name is None and len(people) == 1:
        return people.popitem()[1]
    if name is None or name.casefold() not in people:
        problem = "Say whose data with --user" if name is None else f"No account is named {name!r}"
        raise CommandError(f"{problem}. The accounts are: {', '.join(people)}.")
    return people[name.casefold()]


class _Encoder(DjangoJSONEncoder):
    def default(self, o: Any) -> Any:
        return asdict(o) if is_dataclass(o) and not isinstance(o, type) else super().default(o)


class PlainCommand(BaseCommand):
    """A command whose help lists its own options, and none of Django's."""

    requires_system_checks = ()  # They would import every page; a first start runs them.
    suppressed_base_arguments = {
        *("--version", "--verbosity", "--settings", "--pythonpath", "--traceback"),
        *("--no-color", "--force-color"),
    }


class PersonCommand(PlainCommand):
    """In `add_arguments`, call `handled_by` once, or `verb` for each subcommand."""

    def handled_by(self, parser: ArgumentParser, handler: Handler) -> ArgumentParser:
        parser.add_argument("--user", metavar="NAME", help="whose data; needless with one account")
        parser.add_argument("--json", action="store_true", help="print JSON for a script")
        parser.set_defaults(handler=handler)
        return parser

    def verb(self, verbs: Any, name: str, handler: Handler) -> ArgumentParser:
        """Add a subcommand to `parser.add_subparsers()`. The handler's docstring is its help."""
        parser = verbs.add_parser(name, help=handler.__doc__, description=handler.__doc__)
        return self.handled_by(parser, handler)

    def person(self, options: dict[str, Any]) -> User:
        return person_named(options["user"])

    def handle(self, *args: Any, **options: Any) -> None:
        user = self.person(options)
        with user.localised():
            try:
                reply = options["handler"](user, Namespace(**options))
            except (Refused, ValidationError) as error:
                raise CommandError(one_line(explain(error))) from error
            if options["json"]:
                self.stdout.write(json.dumps(reply.data, cls=_Encoder))
            else:
                self._show(reply)

    def _show(self, reply: Reply) -> None:
        rows = [["" if cell is None else one_line(str(cell)) for cell in row] for row in reply.rows]
        if rows and self.stdout.isatty():
            self._show_table(reply.columns, rows)
        else:
            for row in rows:
                self.stdout.write("\t".join(row))
        if reply.text:  # In a pipe, a remark beside a table must not pass for one of its rows.
            beside = reply.columns and not self.stdout.isatty()
            (self.stderr if beside else self.stdout).write(printable(reply.text), style_func=str)

    def _show_table(self, columns: Sequence[str], rows: list[list[str]]) -> None:
        from rich.box import SIMPLE_HEAD
        from rich.console import Console
        from rich.table import Table
        from rich.text import Text

        table = Table(box=SIMPLE_HEAD, show_edge=False, pad_edge=False)
        for heading in columns:
            table.add_column(str(heading), overflow="fold")
        for row in rows:
            table.add_row(*map(Text, row))  # Text, so that "[red]" in a title is not markup.
        Console().print(table)
