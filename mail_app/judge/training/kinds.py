"""Turn a writer's free description of a mail, such as "gas bill in credit", into a kind."""

import re

from mail_app.judge.groups import AUTOMATIC_PAYMENT, Group

# The first that fits is the kind.
_DESCRIPTIONS = {
    AUTOMATIC_PAYMENT: r"^(?!.*(fail|return|reject)).*(auto.?pay|direct debit|auto.?renew|automat)",
    Group.LISTS: r"\blist\b|discussion",
    Group.SCHOOL: r"school|teacher|nursery|kindergarten|class\b|parents|universit|tutor",
    Group.OFFERS: r"offer|promo|advert|spam|pitch|cold|\bsale|webinar|marketing|in stock|points",
    Group.RECEIPTS: r"receipt|\bpaid|payment (received|confirm)|refund|order confirm",
    Group.CLUBS: r"club|scouts|choir|church|allotment|association|\brota",
    Group.NEWSLETTERS: r"newsletter|digest|editorial|essay|charity|appeal|bulletin|\bnews\b",
    Group.SECURITY: r"code\b|password|sign-in|login|security|verification",
    Group.PEOPLE: r"friend|famil|personal|chat|neighbo|sister|brother|sibling|mum|cousin|colleague"
    r"|relative|\bson\b|daughter|dad|invitation|wedding",
    Group.RENEWALS: r"renew|expir|subscription",
    Group.BILLS: r"bill|invoice|failed (pay|debit)|payment fail|overdue|dunning|unpaid|\bfees?\b"
    r"|\brent\b|\bfine\b|toll|debt|premium",
    Group.APPOINTMENTS: r"appointment|visit|inspection|meeting|interview|restaurant",
    Group.TRAVEL: r"flight|hotel|train\b|travel|airline|ferry|journey|trip",
    Group.ORDERS: r"parcel|deliver|\bship|^order|locker|pickup|tracking|customs",
    Group.HEALTH: r"medical|hospital|clinic|prescription|pharmacy|health|\bdent|optician|\bvet\b",
    Group.OFFICIAL: r"\btax|government|council|jury|passport|benefit|licence|permit|municipal",
    Group.HOME: r"landlord|trades|tenan|meter|water|energy|outage|utility|property|letting|waste",
    Group.MONEY: r"bank|statement|pension|card\b|loan|mortgage|insur|payslip|transaction",
    Group.SOCIAL: r"social",
    Group.NOTICES: r"terms|survey|review|notice|notification|auto-reply|out of office|bounce",
}
KINDS = tuple(map(str, _DESCRIPTIONS))


def kind_described(description: str) -> str | None:
    fitting = (kind for kind, words in _DESCRIPTIONS.items() if re.search(words, description))
    return next(map(str, fitting), None)
