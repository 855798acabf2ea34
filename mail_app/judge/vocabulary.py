"""Load the word tables. A mail may mix languages, so all of them are searched together."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

from assistant_site.core.text.folding import fold
from mail_app.judge.cues import Cue
from mail_app.judge.phrases import Phrasebook, spelled_out

LANGUAGES = ("en", "ru", "de", "zh")


@cache
def table(name: str) -> dict[str, Any]:
    return tomllib.loads((files("mail_app.judge") / "words" / f"{name}.toml").read_text("utf-8"))


def entries(listing: str) -> list[str]:
    return [entry.strip() for entry in re.split(r"[,\n]", listing) if entry.strip()]


@cache
def phrasebook() -> Phrasebook:
    tables = [table(language) for language in LANGUAGES]
    phrases = (
        (Cue(name), phrase)
        for each in tables
        for name, listing in each["cues"].items()
        for phrase in entries(spelled_out(listing, each["classes"]))
    )
    negations = (fold(word) for each in tables for word in entries(each["cues"]["negation"]))
    return Phrasebook(phrases, negations)


@cache
def date_phrases(role: str) -> frozenset[str]:
    """The folded words that play one part in a date, such as "within" or "weeks"."""
    listings = (table(language)["dates"].get(role, "") for language in LANGUAGES)
    return frozenset(fold(entry) for listing in listings for entry in entries(listing))


@cache
def known(name: str) -> tuple[str, ...]:
    """One of the lists about senders and hosts."""
    return tuple(entries(table("senders")[name]))
