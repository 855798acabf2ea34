"""Read what the receiving server found out about a sender (RFC 8601, Authentication-Results).

A sender can write such a header too, and chooses some of the words in the server's own, such as
its address. So only the server's headers are read, and in them no comment or quoted string.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from publicsuffixlist import PublicSuffixList

_MOST_HEADERS = 8
_PIECE = re.compile(r'\\.|[()"]|[^\\()"]+', re.DOTALL)
_RESULT = re.compile(r"\s*([a-z-]+)(?:/\d+)?\s*=\s*([a-z]+)(.*)", re.DOTALL)
# For each method, the properties that name the domain which was checked, the most telling first.
_DOMAIN_PROPERTIES = {
    "spf": ("smtp.mailfrom", "smtp.mail", "smtp.mfrom", "smtp.helo"),
    "dkim": ("header.d", "header.i"),
    "dmarc": ("header.from",),
    "arc": (),
}


class Result(NamedTuple):
    """One check: `spf`, `dkim`, `dmarc` or `arc`, how it came out, and for which domain."""

    method: str
    outcome: str
    domain: str


@lru_cache(maxsize=1000)
def site(host: str) -> str:
    """Return the part of a host name that someone owns: example.co.uk for news.example.co.uk."""
    host = host.lower().strip(".")
    return str(_suffixes(only_icann=False).privatesuffix(host) or host)


def registered_name(host: str) -> str:
    """Return the name that was registered for a host: github for paypal.github.io."""
    return str(_suffixes(only_icann=True).privatesuffix(host) or host).partition(".")[0]


def read_results(header: str) -> list[Result]:
    results = []
    for statement in _without_free_text(header).split(";"):
        match = _RESULT.match(statement)
        if match and match[1] in _DOMAIN_PROPERTIES:
            method, outcome, properties = match.groups()
            results.append(Result(method, outcome, _domain(method, properties)))
    return results


def receivers_results(headers: Iterable[tuple[str, str]]) -> str:
    """Return, as one header, the results among a mail's headers that its receiver wrote.

    Most providers write one header, the topmost. Some write one for each check, all above a
    Received line. Those are followed down to the SPF result or the first failure, and a method
    counts only in the first header that has it.
    """
    topmost, *lower = _topmost_run(headers) or [""]
    believed, seen = [topmost], read_results(topmost)
    for header in lower:
        is_settled = any(each.method == "spf" or each.outcome.endswith("fail") for each in seen)
        if is_settled or _provider(header) != _provider(topmost):
            break
        results = read_results(header)
        if {each.method for each in results}.isdisjoint(each.method for each in seen):
            believed.append(header)
            seen += results
    return "; ".join(" ".join(_without_free_text(header).split()) for header in believed)


def _topmost_run(headers: Iterable[tuple[str, str]]) -> list[str]:
    """Return the first results, and those that follow them above a later Received line."""
    run: list[str] = []
    for name, value in headers:
        if name.lower() == "authentication-results":
            run.append(value)
        elif run and name.lower() == "received":
            return run[:_MOST_HEADERS]
    return run[:1]


def _provider(header: str) -> str:
    return site(_without_free_text(header).partition(";")[0].strip().partition(" ")[0])


def _domain(method: str, properties: str) -> str:
    pairs = (word.partition("=") for word in re.sub(r"\s*=\s*", "=", properties).split())
    values = {name: value for name, _, value in reversed(list(pairs))}
    stated = (values.get(name, "").rpartition("@")[2] for name in _DOMAIN_PROPERTIES[method])
    return next(filter(None, (value.strip("<>") for value in stated)), "")


def _without_free_text(header: str) -> str:
    return "".join(_structure(header.lower()))


def _structure(header: str) -> Iterator[str]:
    """Yield the header less its comments, which nest, and with quoted strings made one word."""
    depth, is_quoted = 0, False
    for piece in _PIECE.findall(header):
        if piece == '"' and not depth:
            is_quoted = not is_quoted
        elif is_quoted:
            yield re.sub(r"[^\w.@-]", "_", piece)
        elif piece in "()":
            depth = max(0, depth + (1 if piece == "(" else -1))
            yield " "
        elif not depth and not piece.startswith("\\"):
            yield piece


@cache
def _suffixes(*, only_icann: bool) -> "PublicSuffixList":
    from publicsuffixlist import PublicSuffixList

    return PublicSuffixList(only_icann=only_icann)
