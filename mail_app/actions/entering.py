"""Take a mail that is typed or pasted in, and judge it at once."""

from email.message import EmailMessage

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


def enter_mail(*, user: User, sender: str, subject: str, text: str, **headers: str) -> Mail:
    """It is kept like an imported mail, but is not backlog."""
    message = EmailMessage()
    headers = {"From": sender, "Subject": subject, **headers}
    for name, value in headers.items():
        message[name] = one_line(value)
    message.set_content(text)
    raw = message.as_bytes()
    filed = FiledMail(raw, len(raw), subject, filed_at=timezone.localtime())
    arrival = read_arrival(user, filed, is_backlog=False)
    if isinstance(arrival, Unreadable):
        raise Refused(fault_words(arrival))
    store(user, [arrival])
    stored = visible_mails(user).filter(identity=arrival.mail.identity)
    if waiting := list(stored.filter(account=None).exclude(judge_at=None)):
        judge_built_in(user, waiting, read_messages(waiting))
    return stored.get()
