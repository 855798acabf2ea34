"""The list of everything that Forenoon does in the background."""

from collections.abc import Callable
from dataclasses import dataclass

from assistant_site.server.digest import actions as digest


@dataclass(frozen=True)
class Job:
    name: str
    is_due: Callable[[], bool]  # One cheap query: the web process asks it every few seconds.
    run: Callable[[], None]  # One bounded piece of the work, so that jobs take turns.


JOBS = [
    Job("send digests", digest.digest_is_due, digest.send_digest),
]
