"""Stream mail into the mail app, which stores it in short transactions and leaves it waiting."""

from collections.abc import Iterator

from assistant_site.transfer.formats.archives import MOST_BYTES
from assistant_site.transfer.formats.entries import Remark, Skipped
from assistant_site.transfer.importing.job import ImportJob
from assistant_site.transfer.importing.sources import Maildir, SourceFile
from assistant_site.transfer.report import Stage
from mail_app.sources.files import FiledMail, Unreadable, count_maildir, read_maildir, read_mails
from mail_app.sources.storage import import_mails

_USUAL_MAIL_BYTES = 20_000  # Lets a Maildir, counted in files, share one bar with an mbox.


def store_mail(
    job: ImportJob, sources: list[SourceFile | Maildir], *, folder: str, is_upload: bool
) -> None:
    if not sources:
        return
    mails = _stream(job, sources, MOST_BYTES if is_upload else None)
    stored = import_mails(user=job.user, mails=mails, folder=folder or None, dry_run=job.dry_run)
    job.report.count("mails", added=stored.added, unchanged=stored.unchanged)
    job.report.skipped += [Skipped(where, why) for where, why in stored.skipped]
    job.report.remarks += [Remark(where, what) for where, what in stored.remarks]


def _stream(
    job: ImportJob, sources: list[SourceFile | Maildir], limit: int | None
) -> Iterator[FiledMail | Unreadable]:
    sizes = [
        count_maildir(source.path) * _USUAL_MAIL_BYTES
        if isinstance(source, Maildir)
        else source.size
        for source in sources
    ]
    before, total = 0, sum(sizes)
    for source, size in zip(sources, sizes, strict=True):
        for position, mail in _with_positions(source, limit):
            job.progress(Stage.MAIL, before + min(position, size), total)
            yield mail
        before += size


def _with_positions(
    source: SourceFile | Maildir, limit: int | None
) -> Iterator[tuple[int, FiledMail | Unreadable]]:
    if isinstance(source, Maildir):
        for number, mail in enumerate(read_maildir(source.path)):
            yield number * _USUAL_MAIL_BYTES, mail
        return
    with source.open() as stream:
        for mail in read_mails(stream, str(source.path), unpacked_limit=limit):
            yield stream.tell(), mail
