"""Mail about money, dated in the past, and the offers that follow from it."""

from datetime import UTC, datetime, timedelta
from email.utils import format_datetime, parseaddr

from mail_app.offers.standing import standing_offers
from tests.support.mail import in_days, letter

WATER = "City Water <billing@citywater.example>"
LETTINGS = "Harbour Lettings <accounts@harbourlettings.example>"


def written(days):
    day = in_days(days)
    return f"{day.day} {day:%B %Y}"


def sent(subject, text, *, sender=WATER, ago=0, dmarc="pass"):
    domain = parseaddr(sender)[1].partition("@")[2]
    at = datetime.now(UTC).replace(hour=0, minute=0, second=0) - timedelta(days=ago)
    return letter(
        subject,
        text,
        sender=sender,
        Date=format_datetime(at),
        Message_ID=f"<{ago}.{abs(hash((subject, text)))}@{domain}>",
        Authentication_Results=f"mx.home.example; dmarc={dmarc} header.from={domain}",
    )


def billed(amount="£86.40", subject="Your water bill", *, ago=2, due_in=12, more="", **options):
    """A bill that was sent `ago` days ago, and gave `due_in` days to pay."""
    text = f"Your bill comes to {amount}. Please pay by {written(due_in - ago)}. {more}"
    return sent(subject, text, ago=ago, **options)


def receipt(amount="£86.40", more="", **options):
    text = f"We have received your payment of {amount}{more}. Thank you."
    return sent("Payment received", text, **options)


def offers(user, kind=None):
    return [each for each in standing_offers(user) if kind in (None, each.name)]


def take(client, offer):
    return client.post(f"/mail/offers/{offer.offer.pk}/take/")


def decline(client, offer):
    return client.post(f"/mail/offers/{offer.offer.pk}/decline/")
