"""What is kept of a mail about money, so that later mail can be compared with it."""

from dataclasses import asdict
from typing import Any, Self

from django.core.exceptions import ValidationError
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from assistant_site.core.models import Owned
from assistant_site.core.text.date_words import FIRST_DAY, LAST_DAY
from mail_app.bills.patterns import Entry
from mail_app.bills.reading import Kind, Notice
from mail_app.joins import is_reminder
from mail_app.models.mails import Mail
from mail_app.senders import LONGEST_KEY
from tasks_app.models import validate_day

_KINDS = {
    Kind.BILL.value: pgettext_lazy("charge", "Bill"),
    Kind.AUTOMATIC.value: pgettext_lazy("charge", "Automatic payment"),
    Kind.RECEIPT.value: pgettext_lazy("charge", "Receipt"),
}
_LONGEST_AMOUNT = 60
_CLUES = ("traits", "services", "months", "words", "names", "bills")


def validate_clues(value: Any) -> None:
    is_whole = isinstance(value, dict) and set(value) <= set(_CLUES)
    if not is_whole or not all(
        isinstance(each, list) and all(isinstance(word, str) for word in each)
        for each in value.values()
    ):
        raise ValidationError(_("These are not the clues of a bill."))


class Charge(Owned):
    """A mail's `Notice`. Like a judgement, it is written outside History."""

    mail = models.OneToOneField(
        Mail, models.CASCADE, primary_key=True, related_name="charge", verbose_name=_("subject")
    )
    # Copied from the mail, so that one index gives a sender's latest charges.
    sender_site = models.CharField(max_length=LONGEST_KEY, blank=True)
    sent_at = models.DateTimeField(_("date"))

    kind = models.CharField(_("kind"), max_length=9, choices=_KINDS)
    amount = models.CharField(_("sum"), max_length=_LONGEST_AMOUNT, blank=True)
    stated_before = models.CharField(_("earlier sum"), max_length=_LONGEST_AMOUNT, blank=True)
    due_on = models.DateField(_("due date"), null=True, blank=True, validators=[validate_day])
    clues = models.JSONField(default=dict, blank=True, validators=[validate_clues])
    is_unproven = models.BooleanField(default=False)
    # On the last of some regular bills: from when the next one counts as missing.
    next_is_late_at = models.DateTimeField(null=True, blank=True, db_index=True)

    class Meta:
        verbose_name = _("bill or receipt")
        verbose_name_plural = _("bills and receipts")
        indexes = [
            models.Index(fields=["owner", "sender_site", "sent_at"]),
            models.Index(fields=["owner", "kind", "sent_at"]),
        ]

    def __str__(self) -> str:
        return str(self.mail)

    @classmethod
    def of(cls, mail: Mail, notice: Notice) -> Self:
        values = asdict(notice) | {"kind": notice.kind.value}
        values |= {name: values[name][:_LONGEST_AMOUNT] for name in ("amount", "stated_before")}
        if notice.due_on and not FIRST_DAY <= notice.due_on <= LAST_DAY:
            values["due_on"] = None
        clues = {name: sorted(values.pop(name)) for name in _CLUES}
        copied = {name: getattr(mail, name) for name in ("owner_id", "sender_site", "sent_at")}
        return cls(mail=mail, clues=clues, **copied, **values)

    @property
    def entry(self) -> Entry:
        notice = Notice(
            kind=Kind(self.kind),
            amount=self.amount,
            stated_before=self.stated_before,
            due_on=self.due_on,
            is_unproven=self.is_unproven,
            **{name: frozenset(words) for name, words in self.clues.items()},
        )
        return entry_of(self.mail, notice)


def entry_of(mail: Mail, notice: Notice) -> Entry:
    quoted = mail.particulars or {}
    return Entry(
        mail_id=mail.pk,
        notice=notice,
        sent_on=timezone.localdate(mail.sent_at),
        site=mail.sender_site,
        sender_name=mail.sender_name,
        bills=notice.bills.union(quoted.get("bills", ())),
        references=frozenset(quoted.get("references", ())),
        accounts=frozenset(quoted.get("accounts", ())),
        is_reminder=is_reminder(mail.subject),
    )
