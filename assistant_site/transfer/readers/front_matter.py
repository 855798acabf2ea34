"""The YAML at the top of a note, read so that none of its words is lost."""

import re

from assistant_site.transfer.readers.records import Record
from assistant_site.transfer.readers.values import clean

_MOST_BRACKETS = 200  # PyYAML's time grows with the square of their depth.
# To YAML, "#garden" and the "#4" of "Flat #4" begin a comment. Their writer meant text.
_HASH_IN_A_VALUE = re.compile(r"#(?=[^\s#])")
_STAND_IN = "\U0010fffd"  # A private-use character, which YAML takes for a letter.
_ESCAPE = re.compile(r"\\\S+")
_WORD = re.compile(r"[^\W_]+")


def read_front_matter(text: str) -> tuple[Record, list[str]] | None:
    """Return its fields, and the lines with words that no field holds; None if it is unreadable.

    Such a line is a comment, or has a key that comes again further down.
    """
    import yaml

    if text.count("[") + text.count("{") > _MOST_BRACKETS or _STAND_IN in text:
        return None
    lines = text.split("\n")
    guarded = "\n".join(map(_guard_hashes, lines))
    try:
        # By an alias, a few lines can stand for any amount of text.
        if "*" in text and any(isinstance(token, yaml.AliasToken) for token in yaml.scan(guarded)):
            return None
        # This loader makes only strings, lists and dictionaries.
        value = _restore_hashes(yaml.load(guarded, yaml.BaseLoader))
    except (yaml.YAMLError, RecursionError, ValueError, OverflowError):
        return None
    if not (value is None or isinstance(value, dict)):
        return None
    fields = Record.of(value)
    held = _words(fields.summary())
    return fields, [line.strip() for line in lines if not _words(_ESCAPE.sub("", line)) <= held]


def _guard_hashes(line: str) -> str:
    return line if line.lstrip().startswith("#") else _HASH_IN_A_VALUE.sub(_STAND_IN, line)


def _restore_hashes(value: object) -> object:
    match value:
        case str():
            return value.replace(_STAND_IN, "#")
        case list():
            return [_restore_hashes(item) for item in value]
        case dict():
            return {_restore_hashes(key): _restore_hashes(item) for key, item in value.items()}
    return value


def _words(text: str) -> set[str]:
    return set(_WORD.findall(clean(text).lower()))
