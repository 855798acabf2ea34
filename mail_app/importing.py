"""Store mails from files, in short transactions. Run again, an import adds only what is missing."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from uuid import uuid4

from assistant_site.core.models import User
from mail_app.files import FiledMail, Unreadable
from mail_app.queries import visible_mails
from mail_app.storing import Arrival, read_arrival, store
from mail_app.wording import cut_words, fault_words

_MAILS_PER_TRANSACTION = 200
_CHARACTERS_PER_TRANSACTION = 10_000_000


@dataclass
class Report:
    added: int = 0
    unchanged: int = 0
    skipped: list[tuple[str, str]] = field(default_factory=list)
    remarks: list[tuple[str, str]] = field(default_factory=list)


def import_mails(
    *,
    user: User,
    mails: Iterable[FiledMail | Unreadable],
    folder: str | None = None,
    dry_run: bool = False,
) -> Report:
    """`folder` says where the provider had filed them all, such as "Junk"."""
    report = Report()
    counted: set[str] = set()
    intake = uuid4().hex

    def readable() -> Iterator[Arrival]:
        for mail in mails:
            read = (
                read_arrival(user, replace(mail, folder=folder or mail.folder), intake=intake)
                if isinstance(mail, FiledMail)
                else mail
            )
            if isinstance(read, Unreadable):
                report.skipped.append((read.where, fault_words(read)))
                continue
            if read.is_cut:
                report.remarks.append((mail.where, cut_words()))
            yield read

    for some in _portions(readable()):
        added = _count_new(user, some, counted) if dry_run else store(user, some)
        report.added += added
        report.unchanged += len(some) - added
    return report


def _portions(arrivals: Iterable[Arrival]) -> Iterator[list[Arrival]]:
    portion: list[Arrival] = []
    length = 0
    for arrival in arrivals:
        portion.append(arrival)
        length += len(arrival.kept.text) if arrival.kept else 0
        if len(portion) == _MAILS_PER_TRANSACTION or length >= _CHARACTERS_PER_TRANSACTION:
            yield portion
            portion, length = [], 0
    if portion:
        yield portion


def _count_new(user: User, arrivals: list[Arrival], counted: set[str]) -> int:
    identities = {arrival.mail.identity for arrival in arrivals} - counted
    counted |= identities
    return len(identities) - visible_mails(user).filter(identity__in=identities).count()
