"""Let a changed price have its say in a mail's judgement."""

from django.utils import timezone
from django.utils.translation import gettext as _

from assistant_site.core.models import User
from assistant_site.core.text.clipping import one_line
from assistant_site.core.web.dates import day_words
from mail_app.bills.patterns import Entry, PriceChange, price_change
from mail_app.bills.queries import CURRENT, run_up_to
from mail_app.bills.reading import Kind, Trait
from mail_app.judge import Mark
from mail_app.models import Mail
from mail_app.queries import standing_lessons


def note_price_change(user: User, mail: Mail, *, follows_lesson: bool) -> None:
    """Begin a mail's reason with a notable change of its sum, and make it matter.

    A mail that matters for this alone suggests no task, since nothing in it is to be paid by hand.
    """
    if mail.judged_mark == Mark.SCAM or mail.sent_at < timezone.now() - CURRENT:
        return
    run = run_up_to(user, mail)
    change = price_change(run) if run else None
    if change is None:
        return
    mail.price_change = change.percent
    with user.localised():
        words = _words(change, run[-1])
    if mail.judged_mark == Mark.MATTERS or follows_lesson or _is_unwanted(user, mail):
        mail.judged_why = one_line(f"{words} {mail.judged_why}", 400)
    else:
        mail.judged_mark, mail.judged_why = Mark.MATTERS.value, words
        mail.judged_due_on, mail.task_title = run[-1].notice.due_on, ""


def _is_unwanted(user: User, mail: Mail) -> bool:
    """Return True if the owner last said of such mail from this sender that it does not matter."""
    lessons = standing_lessons(user).filter(sender=mail.sender, mail__charge__isnull=False)
    return lessons.exclude(mark="").values_list("mark", flat=True).first() == Mark.NEITHER


def _words(change: PriceChange, entry: Entry) -> str:
    size = _("Up %(percent)d%%") if change.percent > 0 else _("Down %(percent)d%%")
    day = entry.notice.due_on
    if day is None:
        template = _("%(change)s: %(amount)s, was %(before)s.")
    elif entry.has(Trait.RENEWAL):
        template = _("%(change)s, renews %(day)s: %(amount)s, was %(before)s.")
    elif entry.notice.kind is Kind.AUTOMATIC and entry.has(Trait.NEW_PRICE):
        template = _("%(change)s from %(day)s: %(amount)s, was %(before)s.")
    else:
        template = _("%(change)s, due %(day)s: %(amount)s, was %(before)s.")
    return template % {
        "change": size % {"percent": abs(change.percent)},
        "day": day_words(day) if day else "",
        "amount": entry.notice.amount,
        "before": change.before.rstrip("."),
    }
