"""Invented mails for the tests."""

from datetime import UTC, datetime, timedelta
from email.message import EmailMessage
from email.utils import format_datetime
from hashlib import sha256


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
