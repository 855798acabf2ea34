"""One line for a mistyped command, with what was most likely meant."""

from argparse import PARSER, ArgumentParser
from collections.abc import Iterable, Sequence
from difflib import get_close_matches

_ALIKE = 0.75  # At difflib's own 0.6, the two hyphens make any short options alike.


def in_command(
    program: str, name: str, commands: Iterable[str], parsers: Sequence[ArgumentParser]
) -> str:
    if name.startswith("-"):
        return f"Put the command first and its options last: `{program} tasks list --user NAME`."
    if owners := sorted(f"`{parser.prog} {name}`" for parser in parsers if name in _verbs(parser)):
        advice = f"Did you mean {' or '.join(owners)}?"
    elif similar := get_close_matches(name, commands, n=1):
        advice = f"Did you mean {similar[0]}?"
    else:
        advice = f"See `{program} --help`."
    return f"There is no command {name!r}. {advice}"


def in_arguments(parser: ArgumentParser, arguments: Sequence[str], error: Exception) -> str:
    if verbs := _verbs(parser):
        if not (arguments and arguments[0] in verbs):
            return f"`{parser.prog}` takes one of: {', '.join(verbs)}."
        parser = verbs[arguments[0]]
    problem = str(error).removeprefix("Error: ").rstrip(".")
    if problem.endswith("?"):
        return problem
    if meant := _option_meant(parser, problem):
        return f"{problem}. Did you mean {meant}?"
    return f"{problem}. See `{parser.prog} --help`."


def _verbs(parser: ArgumentParser) -> dict[str, ArgumentParser]:
    choices = (action.choices for action in parser._actions if action.nargs == PARSER)
    return next((verbs for verbs in choices if isinstance(verbs, dict)), {})


def _option_meant(parser: ArgumentParser, problem: str) -> str | None:
    known = [option for action in parser._actions for option in action.option_strings]
    for word in problem.partition("unrecognized arguments:")[2].split():
        if word.startswith("-") and (similar := get_close_matches(word, known, 1, _ALIKE)):
            return similar[0]
    return None
