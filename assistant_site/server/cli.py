"""The `forenoon` command, which runs management commands.

It upgrades the database first, and reports a failure or a mistyped command in one line.
"""

import gc
import os
import sys
from argparse import PARSER, ArgumentParser
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from difflib import get_close_matches
from importlib.metadata import PackageNotFoundError, version
from tempfile import TemporaryDirectory

import django
from django.core.management import (
    CommandError,
    execute_from_command_line,
    get_commands,
    load_command_class,
)
from django.db import DatabaseError, connections

from assistant_site.core.locks import Busy
from assistant_site.server.environment import BadSetting

_ALIKE = 0.75  # At difflib's own 0.6, the two hyphens make any short options alike.
_OWN_PACKAGES = ("assistant_site.", "tasks_app", "series_app", "memory_app", "mail_app")
_DJANGO_COMMANDS_ON_DATA = {"changepassword", "createsuperuser", "runserver"}
# `serve` upgrades once it holds the lock; the others must work on a database of any age.
_NO_UPGRADE_FIRST = {"serve", "backup", "restore", "openapi"}


def main() -> None:
    gc.set_threshold(10_000)  # At Python's 700, starting and importing look for cycles in vain.
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "assistant_site.settings")
    program = "manage.py" if sys.argv[0].endswith("manage.py") else "forenoon"
    try:
        with _demo_folder(sys.argv[1:]):
            _run(program, sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:  # The reader, such as `head`, has seen enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(141)
    except (BadSetting, Busy, CommandError, OSError, DatabaseError, UnicodeError) as error:
        if "--traceback" in sys.argv:
            raise
        sys.exit(_error_line(error))


@contextmanager
def _demo_folder(arguments: list[str]) -> Iterator[None]:
    """Give `serve --demo` a temporary data folder. This must precede reading the settings."""
    if arguments[:1] != ["serve"] or "--demo" not in arguments:
        yield
        return
    with TemporaryDirectory(prefix="forenoon-demo-", ignore_cleanup_errors=True) as folder:
        os.environ.update(
            FORENOON_DEMO="1", FORENOON_DATA_DIR=folder, FORENOON_BACKUP_DIR="", DATABASE_URL=""
        )
        yield


def _run(program: str, arguments: list[str]) -> None:
    django.setup()
    gc.freeze()  # What is loaded by now stays, so neither collections nor the exit need walk it.
    match arguments:
        case [] | ["help" | "--help" | "-h"]:
            sys.stdout.write(_overview(program))
        case ["version" | "--version"]:
            sys.stdout.write(f"Forenoon {_release()} on Django {django.get_version()}\n")
        case ["help", *_]:
            execute_from_command_line([program, *arguments])
        case [name, *rest] if name in _own_commands():
            _run_own(program, name, rest)
        case [name, *rest]:
            _refuse_unknown(program, name)
            if not {"--help", "-h"} & set(rest):
                _prepare_database(name)
            execute_from_command_line([program, *arguments])


def _run_own(program: str, name: str, arguments: list[str]) -> None:
    """Run one of Forenoon's commands, checking its arguments before the database is touched."""
    command = load_command_class(_own_commands()[name], name)
    parser = command.create_parser(program, name)
    try:
        options = parser.parse_args(arguments)
    except CommandError as error:
        raise CommandError(_argument_mistake(parser, arguments, error)) from None
    _prepare_database(name)
    command.execute(**vars(options))
    connections.close_all()


def _own_commands() -> dict[str, str]:
    return {
        name: app
        for name, app in get_commands().items()
        if app.startswith(_OWN_PACKAGES) and name not in _DJANGO_COMMANDS_ON_DATA
    }


def _overview(program: str) -> str:
    own = _own_commands()
    lines = [
        f"  {name:<9}{load_command_class(own[name], name).help.splitlines()[0]}"
        for name in sorted(own, key=lambda name: (name != "serve", name))
    ]
    return "\n".join(
        [
            f"Usage: {program} COMMAND [OPTIONS]\n",
            *lines,
            f"\n`{program} COMMAND --help` explains one. Django's own commands, such as migrate",
            f"and createsuperuser, work too; `{program} help --commands` lists them all.\n",
        ]
    )


def _release() -> str:
    try:
        return version("forenoon")
    except PackageNotFoundError:
        return "(not installed)"


def _refuse_unknown(program: str, name: str) -> None:
    if name not in get_commands():
        parsers = [
            load_command_class(app, own).create_parser(program, own)
            for own, app in _own_commands().items()
        ]
        raise CommandError(_command_mistake(program, name, get_commands(), parsers))


def _command_mistake(
    program: str, name: str, commands: Iterable[str], parsers: Sequence[ArgumentParser]
) -> str:
    """Return one line that says that there is no such command, and what was likely meant."""
    if name.startswith("-"):
        return f"Put the command first and its options last: `{program} tasks list --user NAME`."
    owners = sorted(f"`{parser.prog} {name}`" for parser in parsers if name in _verbs(parser))
    similar = get_close_matches(name, commands, n=1)
    if owners:
        advice = f"Did you mean {' or '.join(owners)}?"
    elif similar:
        advice = f"Did you mean {similar[0]}?"
    else:
        advice = f"See `{program} --help`."
    return f"There is no command {name!r}. {advice}"


def _argument_mistake(parser: ArgumentParser, arguments: Sequence[str], error: Exception) -> str:
    """Return one line that says what is wrong with the arguments, and what was likely meant."""
    verbs = _verbs(parser)
    if verbs:
        if not (arguments and arguments[0] in verbs):
            return f"`{parser.prog}` takes one of: {', '.join(verbs)}."
        parser = verbs[arguments[0]]
    problem = str(error).removeprefix("Error: ").rstrip(".")
    if problem.endswith("?"):
        return problem
    meant = _option_meant(parser, problem)
    if meant:
        return f"{problem}. Did you mean {meant}?"
    return f"{problem}. See `{parser.prog} --help`."


def _verbs(parser: ArgumentParser) -> dict[str, ArgumentParser]:
    choices = (action.choices for action in parser._actions if action.nargs == PARSER)
    return next((verbs for verbs in choices if isinstance(verbs, dict)), {})


def _option_meant(parser: ArgumentParser, problem: str) -> str | None:
    known = [option for action in parser._actions for option in action.option_strings]
    for word in problem.partition("unrecognized arguments:")[2].split():
        similar = get_close_matches(word, known, 1, _ALIKE)
        if word.startswith("-") and similar:
            return similar[0]
    return None


def _prepare_database(name: str) -> None:
    from assistant_site.server import upgrades  # It imports models, so Django is set up first.

    if name in _DJANGO_COMMANDS_ON_DATA | (_own_commands().keys() - _NO_UPGRADE_FIRST):
        upgrades.upgrade()
    elif name == "migrate" and not upgrades.is_current():
        upgrades.back_up()


def _error_line(error: Exception) -> str:
    first_line = str(error).strip().partition("\n")[0]
    if isinstance(error, DatabaseError):
        return f"The database could not be used: {first_line}"
    if isinstance(error, UnicodeDecodeError | UnicodeEncodeError):
        return f"Some text is not valid {error.encoding}. Check the terminal's encoding."
    return first_line
