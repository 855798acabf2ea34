"""The list of everything that Forenoon does in the background."""

from collections.abc import Callable
from dataclasses import dataclass

from assistant_site.server.digest import actions as digest
from assistant_site.transfer import jobs as transfer
from mail_app import jobs as mail
from memory_app import jobs as memory


@dataclass(frozen=True)
class Job:
    name: str
    is_due: Callable[[], bool]  # One cheap query: the web process asks it every few seconds.
    run: Callable[[], None]  # One bounded piece of the work, so that jobs take turns.


JOBS = [
    Job("import uploads", transfer.import_is_due, transfer.run_import),
    Job("fetch mail", mail.fetch_is_due, mail.fetch),
    Job("judge mail", mail.judge_is_due, mail.judge),
    Job("reindex memories", memory.reindex_is_due, memory.reindex),
    Job("consolidate memories", memory.consolidate_is_due, memory.consolidate),
    Job("embed memories", memory.embed_is_due, memory.embed),
    Job("back up", transfer.backup_is_due, transfer.backup),
    Job("send digests", digest.digest_is_due, digest.send_digest),
]
