"""Take a mail that is typed or pasted in, and judge it at once."""

from django.utils import timezone

from assistant_site.core.errors import Refused
from assistant_site.core.models import User
from assistant_site.core.text.clipping import one_line
from mail_app.files import FiledMail, Unreadable
from mail_app.judging.built_in import judge_built_in
from mail_app.models import Mail
from mail_app.queries import visible_mails
from mail_app.storing import read_arrival, store
from mail_app.texts import read_messages
from mail_app.wording import fault_words

_PLAIN_TEXT = "text/plain; charset=utf-8"


def enter_mail(*, user: User, sender: str, subject: str, text: str, **headers: str) -> Mail:
    """It is kept like an imported mail, but is not backlog."""
    # Not through `EmailMessage`, which raises on a mistyped address and garbles a Cyrillic one.
    headers = {"From": sender, "Subject": subject, "Content-Type": _PLAIN_TEXT, **headers}
    head = "".join(f"{name}: {one_line(value)}\n" for name, value in headers.items())
    raw = f"{head}\n{text}".encode()
    filed = FiledMail(raw, len(raw), subject, filed_at=timezone.localtime())
    arrival = read_arrival(user, filed, is_backlog=False)
    if isinstance(arrival, Unreadable):
        raise Refused(fault_words(arrival))
    store(user, [arrival])
    stored = visible_mails(user).filter(identity=arrival.mail.identity)
    if waiting := list(stored.filter(account=None).exclude(judge_at=None)):
        judge_built_in(user, waiting, read_messages(waiting))
    return stored.get()
