"""Store fetched and imported mails, each once, and leave them waiting for a judge.

An import writes in short transactions. Run again, it adds only what is missing.
"""

import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from uuid import uuid4

from django.core.files.base import ContentFile
from django.db.models import Exists, OuterRef
from django.utils import timezone

from assistant_site.core.files import store as file_store
from assistant_site.core.models import User
from assistant_site.core.text.clipping import one_line
from assistant_site.core.transactions import exclusive
from mail_app import search
from mail_app.attachments.reading import with_documents
from mail_app.candidates import quoted_columns
from mail_app.conversations.answers import note_replies
from mail_app.conversations.following import conversation_columns
from mail_app.folders import is_junk, is_sent_folder
from mail_app.labels import cut_words, fault_words
from mail_app.message import AttachedFile, Message, files_of, parse
from mail_app.mime import Limit
from mail_app.models import Account, KeptFile, KeptText, Mail
from mail_app.models.accounts import LONGEST_FOLDER
from mail_app.models.mails import JOIN_KEYS, UNDATED
from mail_app.queries import visible_mails
from mail_app.search_keys import keys_of_text
from mail_app.sources.files import Fault, FiledMail, Unreadable
from mail_app.sources.sent import note_correspondents, recipients, replied_to

_SHORTEST_CUT_TEXT = 16_000  # In characters. No release has kept less of a text.
_CLOCK_ERROR = timedelta(days=2)

_MAILS_PER_TRANSACTION = 200
_CHARACTERS_PER_TRANSACTION = 1_000_000
_FILE_BYTES_PER_TRANSACTION = 25_000_000

_Drafts = dict[str, dict[int, file_store.Arrival]]  # By the mail's identity, then by position.

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Arrival:
    """A mail that has been read and is not yet saved."""

    mail: Mail
    kept: KeptText | None
    is_cut: bool = False
    written_to: frozenset[str] = frozenset()  # Of an imported mail that the owner sent.
    files: tuple[AttachedFile, ...] = ()  # Of an imported mail, unless they are kept already.
    answered: frozenset[str] = frozenset()  # The Message-IDs that an import shows to have a reply.


@dataclass
class ImportedMails:
    added: int = 0
    unchanged: int = 0
    skipped: list[tuple[str, str]] = field(default_factory=list)
    remarks: list[tuple[str, str]] = field(default_factory=list)


def understand(filed: FiledMail) -> Message | Unreadable:
    try:
        return parse(filed.raw, received_at=filed.filed_at, size=filed.size)
    except Exception as error:  # noqa: BLE001  One odd mail must never hold up the rest.
        return Unreadable(filed.where, Fault.NOT_UNDERSTOOD, type(error).__name__)


def with_attachments_read(message: Message, filed: FiledMail) -> Message:
    """Return the message with what its PDFs and e-invoices say. Call this outside a transaction."""
    try:
        return with_documents(message, filed.raw, (filed.filed_at or timezone.now()).date())
    except Exception as error:  # noqa: BLE001  One odd file must never cost its mail.
        logger.error("The attachments of a mail could not be read: %s", type(error).__name__)
        return message


def read_arrival(
    user: User,
    filed: FiledMail,
    *,
    account: Account | None = None,
    uid: int | None = None,
    in_junk_folder: bool = False,
    is_backlog: bool = True,
    intake: str = "",
) -> Arrival | Unreadable:
    """Parse a mail, outside any transaction. Only a mail without an account keeps its text."""
    message = understand(filed)
    if isinstance(message, Unreadable):
        return message
    identity = stored_identity(user.pk, message)
    if message.attachments and _has_unread_files(user, identity, is_imported=account is None):
        message = with_attachments_read(message, filed)
    mail = Mail(
        owner=user,
        identity=identity,
        message_id=message.message_id,
        sender=message.sender.address,
        sender_name=message.sender.name,
        subject=message.subject,
        sent_at=_believable_date(message, filed).astimezone(UTC),  # PostgreSQL refuses odd zones.
        arrived_at=_arrival_time(filed),
        attachments=list(message.attachments),
        account=account,
        folder=one_line(filed.folder, LONGEST_FOLDER) if account is None else filed.folder,
        uid=uid,
        is_backlog=is_backlog,
        judge_at=timezone.now(),
        intake=f"account {account.pk}" if account else intake,
        **quoted_columns(message),
        **conversation_columns(message, user.date_order, is_kept=account is None),
    )
    set_flags(mail, filed.flags, in_junk_folder)
    kept = None if account else KeptText(mail=mail, text=message.text, record=message.as_record())
    is_sent = account is None and is_sent_folder(filed.folder)
    written_to = frozenset(recipients(filed.raw) if is_sent else ())
    if written_to:  # What it asks, the owner asked of somebody else.
        mail.handled_at = timezone.now()
    has_new_files = kept and message.attachments and not _holds_files(user, identity)
    files = tuple(files_of(filed.raw)) if has_new_files else ()
    answered = frozenset(replied_to(filed.raw) if is_sent else ())
    if account is None and r"\Answered" in filed.flags:
        answered |= {message.message_id} - {""}
    return Arrival(mail, kept, message.is_cut, written_to, files, answered)


def set_flags(mail: Mail, flags: Iterable[str], in_junk_folder: bool) -> list[str]:
    """Set the flags, and return the changed fields. A move to or from junk means judging again."""
    lasting = sorted(flag for flag in map(one_line, flags) if flag != r"\Recent")
    junk = is_junk(mail.folder, lasting, [r"\Junk"] if in_junk_folder else [])
    changed = []
    if mail.flags.split() != lasting:
        mail.flags = " ".join(lasting)
        changed += ["flags"]
    if mail.is_junk != junk:
        mail.is_junk, mail.judge_at = junk, timezone.now()
        changed += ["is_junk", "judge_at"]
    return changed


def store(user: User, arrivals: Sequence[Arrival]) -> int:
    """Add the new mails, and note where a server now holds the others. Counts the new ones."""
    by_identity = {arrival.mail.identity: arrival for arrival in arrivals}
    texts = {name: each.kept for name, each in by_identity.items() if each.kept}
    keys = {name: keys_of_text(kept.text_with_pdfs) for name, kept in texts.items()}
    with _received(by_identity) as files, exclusive():
        for known in Mail.objects.filter(owner=user, identity__in=by_identity).order_by():
            arrival = by_identity.pop(known.identity)
            _note_move(known, arrival.mail)
            if arrival.kept:
                _complete(known, arrival.mail, arrival.kept)
        new = Mail.objects.bulk_create(arrival.mail for arrival in by_identity.values())
        KeptText.objects.bulk_create(each.kept for each in by_identity.values() if each.kept)
        search.index_headings(new)
        search.index_texts(user.pk, {m.pk: keys[m.identity] for m in new if m.identity in keys})
        _keep_files(user, files)
        note_correspondents(user.pk, None, {to for each in arrivals for to in each.written_to})
    return len(by_identity)


def stored_identity(owner_id: int, message: Message) -> str:
    """Return the identity that the mail has, or may already be stored under.

    A mail of too many parts or lines may have been hashed whole, which takes minutes to repeat.
    """
    if message.limit != Limit.TOO_COMPLEX or not (message.message_id or message.sent_at):
        return message.identity
    same = Mail.objects.filter(
        owner=owner_id, message_id=message.message_id, subject=message.subject
    )
    same = same.filter(sender=message.sender.address)
    if message.sent_at:
        same = same.filter(sent_at=message.sent_at.astimezone(UTC))
    return same.values_list("identity", flat=True).first() or message.identity


def import_mails(
    *,
    user: User,
    mails: Iterable[FiledMail | Unreadable],
    folder: str | None = None,
    dry_run: bool = False,
) -> ImportedMails:
    """Store mails from files. `folder` says where the provider had filed them, such as "Junk"."""
    report = ImportedMails()
    counted: set[str] = set()
    answered: set[str] = set()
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
            answered.update(read.answered)
            yield read

    for some in _portions(readable()):
        added = _count_new(user, some, counted) if dry_run else store(user, some)
        report.added += added
        report.unchanged += len(some) - added
    if not dry_run:
        note_replies(user, answered)
    return report


@contextmanager
def _received(arrivals: Mapping[str, Arrival]) -> Iterator[_Drafts]:
    """Write the mails' files to the disk, so that no transaction waits for it."""
    with ExitStack() as drafts:
        yield {
            identity: {
                position: drafts.enter_context(file_store.received(ContentFile(content, name)))
                for position, (name, content) in enumerate(arrival.files)
                if 0 < len(content) <= file_store.LARGEST_BYTES
            }
            for identity, arrival in arrivals.items()
            if arrival.files
        }


def _keep_files(user: User, files: _Drafts) -> None:
    """Give each mail its files, unless it has them or its text was wiped."""
    texts = KeptText.objects.filter(mail__owner=user, mail__identity__in=files)
    lacking = texts.filter(~Exists(KeptFile.objects.filter(mail=OuterRef("mail"))))
    KeptFile.objects.bulk_create(
        KeptFile(mail_id=mail_id, position=position, added_by=user, **draft.keep())
        for mail_id, identity in lacking.values_list("mail", "mail__identity")
        for position, draft in files[identity].items()
    )


def _note_move(known: Mail, seen: Mail) -> None:
    if seen.account:
        known.account, known.folder, known.uid = seen.account, seen.folder, seen.uid
        changed = set_flags(known, seen.flags.split(), seen.is_junk)
        known.save(update_fields=["account", "folder", "uid", *changed])


def _holds_files(user: User, identity: str) -> bool:
    return KeptFile.objects.filter(mail__owner=user, mail__identity=identity).exists()


def _has_unread_files(user: User, identity: str, *, is_imported: bool) -> bool:
    """Return True for a new mail, and for one that was imported without its attachments read."""
    if not Mail.objects.filter(owner=user, identity=identity).exists():
        return True
    kept = KeptText.objects.filter(mail__owner=user, mail__identity=identity).first()
    return is_imported and kept is not None and not kept.documents


def _complete(known: Mail, seen: Mail, copy: KeptText) -> None:
    """Take from another copy a text that is cut less short, or attachments that were not read.

    A wiped text stays so.
    """
    if len(copy.text) < _SHORTEST_CUT_TEXT and not copy.documents:
        return
    kept = KeptText.objects.filter(mail=known).first()
    if kept is None or (len(kept.text) >= len(copy.text) and not copy.documents):
        return
    documents = (copy if copy.documents else kept).record.get("documents", [])
    kept.text, kept.record = copy.text, copy.record | {"documents": documents}
    kept.save()
    search.index_texts(known.owner_id, {known.pk: keys_of_text(kept.text_with_pdfs)})
    if copy.documents:
        read = {name: getattr(seen, name) for name in ("particulars", "says_overdue", *JOIN_KEYS)}
        Mail.objects.filter(pk=known.pk).update(judge_at=timezone.now(), **read)


def _believable_date(message: Message, filed: FiledMail) -> datetime:
    """Return the mail's date or else its file's, unless that is missing or far ahead."""
    latest = timezone.now() + _CLOCK_ERROR
    dates = filter(None, [message.sent_at, filed.filed_at])
    return next((date for date in dates if UNDATED < date < latest), UNDATED)


def _arrival_time(filed: FiledMail) -> datetime:
    """Return when the server or the mail program filed it, or else the present."""
    now, filed_at = timezone.now(), filed.filed_at
    return filed_at.astimezone(UTC) if filed_at and UNDATED < filed_at < now else now


def _portions(arrivals: Iterable[Arrival]) -> Iterator[list[Arrival]]:
    portion: list[Arrival] = []
    length = size = 0
    for arrival in arrivals:
        portion.append(arrival)
        length += len(arrival.kept.text_with_pdfs) if arrival.kept else 0
        size += sum(len(file.content) for file in arrival.files)
        is_large = length >= _CHARACTERS_PER_TRANSACTION or size >= _FILE_BYTES_PER_TRANSACTION
        if len(portion) == _MAILS_PER_TRANSACTION or is_large:
            yield portion
            portion, length, size = [], 0, 0
    if portion:
        yield portion


def _count_new(user: User, arrivals: list[Arrival], counted: set[str]) -> int:
    identities = {arrival.mail.identity for arrival in arrivals} - counted
    counted |= identities
    return len(identities) - visible_mails(user).filter(identity__in=identities).count()
