"""Take a mail that is typed or pasted in, and judge it at once."""

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _

from assistant_site.core.models import User
from assistant_site.core.text.clipping import one_line
from mail_app.judge.queue import judge_built_in
from mail_app.labels import fault_words
from mail_app.models import Mail
from mail_app.queries import visible_mails
from mail_app.sources.files import FiledMail, Unreadable
from mail_app.sources.storage import Arrival, read_arrival, store
from mail_app.sources.texts import read_messages

_PLAIN_TEXT = "text/plain; charset=utf-8"


def enter_mail(*, user: User, sender: str, subject: str, text: str, **headers: str) -> Mail:
    """Store and judge a mail. It is kept like an imported mail, but is not backlog."""
    arrival = read_entry(user=user, sender=sender, subject=subject, text=text, **headers)
    store(user, [arrival])
    stored = visible_mails(user).filter(identity=arrival.mail.identity)
    if waiting := list(stored.filter(account=None).exclude(judge_at=None)):
        judge_built_in(user, waiting, read_messages(waiting))
    return stored.get()


def read_entry(*, user: User, sender: str, subject: str, text: str, **headers: str) -> Arrival:
    """Return the mail that was typed, unsaved. Raise ValidationError if it cannot be added."""
    # Not through `EmailMessage`, which raises on a mistyped address and garbles a Cyrillic one.
    headers = {"From": sender, "Subject": subject, "Content-Type": _PLAIN_TEXT, **headers}
    head = "".join(f"{name}: {one_line(value)}\n" for name, value in headers.items())
    raw = f"{head}\n{text}".encode()
    filed = FiledMail(raw, len(raw), subject, filed_at=timezone.localtime())
    arrival = read_arrival(user, filed, is_backlog=False)
    if isinstance(arrival, Unreadable):
        raise ValidationError(fault_words(arrival))
    mail = arrival.mail
    if not any(map(str.isalnum, mail.sender_name + mail.sender)):
        raise ValidationError({"sender": _("Give the sender’s name or address.")})
    if arrival.is_cut:
        raise ValidationError({"text": _("This text is too long to be kept whole.")})
    if visible_mails(user).filter(identity=mail.identity).exists():
        raise ValidationError(_("You already have this mail, so it was not added again."))
    return arrival
