"""The invented household's mail. Every judgement is the built-in judge's own."""

from datetime import timedelta
from email.utils import format_datetime, parseaddr

from django.utils import timezone

from assistant_site.core.models import User
from mail_app import actions

# Hours ago, sender, subject, text, whether it went to a list.
_MAILS = (
    (
        2,
        "City Water <billing@citywater.example>",
        "Your water bill",
        "Dear Ms Okafor,\n\nYour bill for the quarter comes to £86.40. Please pay by {soon}.\n\n"
        "You can pay at https://citywater.example/pay, quoting account 4471 0923.",
        False,
    ),
    (
        5,
        "Ana Ruiz <ana@lettings.example>",
        "Lease renewal",
        "Hi Nadia,\n\nThe new lease is ready. Could you sign it and send it back?\n\nAna",
        False,
    ),
    (
        7,
        "Greenfingers <news@greenfingers.example>",
        "30% off bulbs, this week only",
        "Tulips, crocuses and alliums are all 30% off. Sale ends Friday. Shop now!",
        True,
    ),
    (
        11,
        "Paper Boat Books <orders@paperboat.example>",
        "Your order has shipped",
        "Good news: your order 58213 has shipped. You paid £14.99. Thank you for your order.",
        False,
    ),
    (
        26,
        "Hearth Energy <accounts@hearth.example>",
        "Your monthly payment",
        "We will collect £74.00 by Direct Debit on {soon}. You don’t need to do anything.",
        False,
    ),
    (
        30,
        "The Allotment Letter <letter@allotment.example>",
        "What to sow this month",
        "In this issue: broad beans under glass, mending a water butt, and readers’ leeks.",
        True,
    ),
    (
        50,
        "Riverside Library <events@riverside.example>",
        "New on the shelves",
        "Our newsletter: forty new titles, longer opening hours, and a story corner.",
        True,
    ),
)
_WITH_AN_INVOICE = """--part

Hello Nadia, our invoice is attached.
--part
Content-Disposition: attachment; filename="Invoice 4417.xml"
Content-Type: application/xml

<Invoice xmlns="urn:oasis:names:specification:ubl:schema:xsd:Invoice-2">
<ID>4417</ID><DueDate>{due_on}</DueDate><DocumentCurrencyCode>GBP</DocumentCurrencyCode>
<LegalMonetaryTotal><PayableAmount>96.00</PayableAmount></LegalMonetaryTotal></Invoice>
--part--
"""


def fill(user: User) -> None:
    soon = user.today() + timedelta(days=9)
    for hours, sender, subject, text, is_bulk in _MAILS:
        domain = parseaddr(sender)[1].partition("@")[2]
        headers = _headers(hours, f"dmarc=pass header.from={domain}")
        if is_bulk:
            headers["List-Unsubscribe"] = f"<https://{domain}/leave>"
        text = text.format(soon=f"{soon.day} {soon:%B %Y}")
        mail = actions.enter_mail(user=user, sender=sender, subject=subject, text=text, **headers)
    actions.correct_mail(user=user, mail_id=mail.pk, group="Neighbourhood")
    price_rise = actions.enter_mail(
        user=user,
        sender="Streamly <billing@streamly.example>",
        subject="Your subscription renews soon",
        text=f"Your annual subscription renews automatically on {soon.day} {soon:%B %Y} for "
        "£90.00. Last year's price was £60.00. You don’t need to do anything.",
        **_headers(20, "dmarc=pass header.from=streamly.example"),
    )
    actions.handle_mail(user=user, mail_id=price_rise.pk)
    actions.enter_mail(
        user=user,
        sender="Hartley Plumbing <office@hartleyplumbing.example>",
        subject="Boiler service",
        text=_WITH_AN_INVOICE.format(due_on=user.today() + timedelta(days=21)),
        **_headers(40, "dmarc=pass header.from=hartleyplumbing.example"),
        **{"Content-Type": "multipart/mixed; boundary=part"},
    )
    actions.enter_mail(
        user=user,
        sender="Northbank Security <alerts@northbank-verify.example>",
        subject="Your account has been suspended",
        text="We noticed unusual activity. Verify your password within 24 hours or your account "
        "will be closed: http://northbank-verify.example/login",
        **_headers(9, "spf=fail; dmarc=fail header.from=northbank-verify.example"),
    )
    _converse(user)


def _converse(user: User) -> None:
    """Add a visit that was confirmed and then moved, and a letter that asks for several things."""
    days = (user.today() + timedelta(days=n) for n in (2, 3, 10))
    first, second, third = (f"{day:%A} {day.day} {day:%B}" for day in days)
    kev = "Kev Doyle <kev@doyleplumbing.example>"
    proof = "dmarc=pass header.from=doyleplumbing.example"
    text = f"Hi Nadia,\n\nYour appointment is on {first} at 9:00. Please be at home.\n\nKev"
    visit = actions.enter_mail(
        user=user, sender=kev, subject="Kitchen tap", text=text, **_headers(28, proof)
    )
    actions.make_task(user=user, mail_id=visit.pk)
    text = f"Sorry, I can’t make {first}. I’ll come on {second} at 10:00 instead.\n\nKev"
    actions.enter_mail(
        user=user, sender=kev, subject="Re: Kitchen tap", text=text, **_headers(3, proof)
    )
    actions.enter_mail(
        user=user,
        sender="Hillside Primary <office@hillside.example>",
        subject="Hillside News",
        text=f"Dear families,\n\nPlease return the museum consent form by {second}.\n\n"
        f"The lost property box is full again.\n\nPlease pay £12 for the coach by {third}.",
        **_headers(20, "dmarc=pass header.from=hillside.example"),
    )


def _headers(hours_ago: int, authentication: str) -> dict[str, str]:
    return {
        "To": "Nadia Okafor <nadia@home.example>",
        "Date": format_datetime(timezone.localtime() - timedelta(hours=hours_ago)),
        "Authentication-Results": f"mx.home.example; {authentication}",
    }
