"""Invented mails, and the shortest ways to bring them in."""

from datetime import UTC, datetime, timedelta
from email.message import EmailMessage
from email.utils import format_datetime
from hashlib import sha256

from mail_app.judge.batches import judge_all
from mail_app.models import Mail
from mail_app.sources.files import FiledMail
from mail_app.sources.storage import import_mails


def letter(subject="Hello", text="Hi.", *, sender="Ana Ruiz <ana@home.example>", **headers):
    """A mail's bytes. A header that is given as None is left out."""
    message = EmailMessage()
    headers = {
        "From": sender,
        "To": "Nadia Okafor <nadia@home.example>",
        "Subject": subject,
        "Date": format_datetime(datetime.now(UTC).replace(hour=0, minute=0, second=0)),
        "Message_ID": f"<{sha256((subject + text).encode()).hexdigest()[:20]}@mail.example>",
    } | headers
    for name, value in headers.items():
        if value is not None:
            message[name.replace("_", "-")] = value
    message.set_content(text)
    return message.as_bytes()


def in_days(days):
    return datetime.now(UTC).date() + timedelta(days=days)


def bill(subject="Your water bill", *, due_in=10, amount="£118.42", more="", **headers):
    day = in_days(due_in)
    text = f"Your bill comes to {amount}. Please pay by {day.day} {day:%B %Y}.\n\n{more}"
    return letter(subject, text, sender="Brightwater <billing@brightwater.example>", **headers)


def offer(subject="Spring sale: 30% off", **headers):
    return letter(
        subject,
        "Everything for the garden is 30% off. Shop now. Unsubscribe at any time.",
        sender="Greenfingers <news@greenfingers.example>",
        List_Unsubscribe="<https://greenfingers.example/leave>",
        **headers,
    )


def scam(subject="Your account has been suspended", **headers):
    return letter(
        subject,
        "Your account will be closed within 24 hours. Verify your password immediately: "
        "http://secure-login.example/verify",
        sender="Northbank Security <alerts@secure-login.example>",
        Authentication_Results="mx.home.example; spf=fail; dkim=fail; dmarc=fail",
        **headers,
    )


def imported(user, *raws, **options):
    """Stored as by an import, and left waiting."""
    mails = [FiledMail(raw, len(raw), f"#{number}") for number, raw in enumerate(raws)]
    return import_mails(user=user, mails=mails, **options)


def judged(user, *raws, **options):
    """The newly stored mails, in the order given, after judging."""
    known = list(Mail.objects.values_list("pk", flat=True))
    imported(user, *raws, **options)
    judge_all(user)
    return list(Mail.objects.exclude(pk__in=known).order_by("pk"))


def again(row):
    """The row as the database has it now."""
    return type(row).objects.get(pk=row.pk)
