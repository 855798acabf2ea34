"""The list of everything that Forenoon does in the background."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import timedelta

from assistant_site.core.files import store
from assistant_site.core.history import erasure
from assistant_site.notifications import digest
from assistant_site.notifications import jobs as reminders
from assistant_site.transfer import jobs as transfer
from mail_app import jobs as mail
from mail_app.bills import regular as bills
from memory_app import jobs as memory


@dataclass(frozen=True)
class Job:
    """One kind of background work. It has a lane of its own, so it delays no other job."""

    name: str
    is_due: Callable[[], bool]  # One cheap query: the web process asks it every second.
    run: Callable[..., None]  # One bounded piece of the work.
    # For a job that calls on members' own servers: lists who is due. Each of them gets a lane,
    # and is passed to `run`.
    lanes: Callable[[], Iterable[object]] | None = None
    patience: timedelta = timedelta(hours=1)  # A piece that takes longer counts as stuck.
    is_stalled: Callable[[], bool] = lambda: False  # Its own deadline keeps cutting it off.


JOBS = [
    Job("import uploads", transfer.import_is_due, transfer.run_import, patience=timedelta(hours=3)),
    Job(
        "fetch mail",
        mail.fetch_is_due,
        mail.fetch,
        lanes=mail.accounts_to_fetch,
        patience=mail.FETCH_LEASE,
        is_stalled=mail.fetch_is_stalled,
    ),
    Job(
        "judge mail",
        mail.judge_is_due,
        mail.judge,
        lanes=mail.sources_to_judge,
        patience=mail.longest_judging(),
    ),
    Job("mention missing bills", bills.missing_is_due, bills.mention_missing),
    Job("reindex memories", memory.reindex_is_due, memory.reindex),
    Job("consolidate memories", memory.consolidate_is_due, memory.consolidate),
    Job("embed memories", memory.embed_is_due, memory.embed),
    Job("prune history", erasure.prune_is_due, erasure.prune),
    Job("sweep files", store.sweep_is_due, store.sweep),
    Job("back up", transfer.backup_is_due, transfer.backup),
    Job("send digests", digest.digest_is_due, digest.queue_digests),
    Job(
        "send reminders",
        reminders.remind_is_due,
        reminders.remind,
        lanes=reminders.channels_to_serve,
        patience=timedelta(minutes=2),
    ),
]
