"""The owner's corrections, and how they override a judgement."""

from collections.abc import Sequence
from datetime import timedelta

from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from assistant_site.core.models import Owned
from assistant_site.core.web.dates import day_words
from mail_app import judge
from mail_app.judge import Mark
from mail_app.models.accounts import LONGEST_FOLDER
from mail_app.models.groups import Group
from mail_app.models.mails import BUILT_IN, MARKS, Mail


class Lesson(Owned):
    """One correction. It has its own copy of what it needs of the mail, and outlives it."""

    mail = models.ForeignKey(Mail, models.SET_NULL, null=True, related_name="lessons")
    sender = models.CharField(_("sender"), max_length=254, blank=True)
    subject = models.CharField(_("subject"), max_length=500, blank=True)
    account = models.CharField(_("mail account"), max_length=100, blank=True)
    folder = models.CharField(_("folder"), max_length=LONGEST_FOLDER)
    features = models.BinaryField()

    old_mark = models.CharField(_("earlier mark"), max_length=12, choices=MARKS, blank=True)
    mark = models.CharField(_("mark"), max_length=12, choices=MARKS, blank=True)
    sets_group = models.BooleanField(default=False)
    group = models.ForeignKey(
        Group, models.SET_NULL, null=True, related_name="+", verbose_name=_("group")
    )
    sets_due_on = models.BooleanField(default=False)
    due_on = models.DateField(_("due date"), null=True)

    made_at = models.DateTimeField(_("made"), default=timezone.now)
    undone_at = models.DateTimeField(_("undone"), null=True)

    unrecorded = ("features",)

    class Meta:
        verbose_name = _("lesson")
        verbose_name_plural = _("lessons")
        ordering = ["-made_at", "-pk"]
        indexes = [models.Index(fields=["owner", "made_at"])]

    def __str__(self) -> str:
        return f"{self.sender}: {self.change}"

    @property
    def group_label(self) -> str:
        return self.group.current.label if self.group else ""

    @property
    def change(self) -> str:
        parts = []
        if self.mark:
            marks = dict.fromkeys(filter(None, [self.old_mark, self.mark]))
            parts.append(" → ".join(str(MARKS[mark]) for mark in marks))
        if self.sets_group and self.group:
            parts.append(gettext("Group: %(label)s") % {"label": self.group_label})
        elif self.sets_group:
            parts.append(gettext("No group"))
        if self.sets_due_on and self.due_on:
            parts.append(gettext("Due %(day)s") % {"day": day_words(self.due_on)})
        elif self.sets_due_on:
            parts.append(gettext("No due date"))
        return " · ".join(parts)

    def withdraw(self) -> None:
        """Put the mails that were judged under this lesson back to wait.

        Other senders' mail is left alone if that would be costly: a model's, and old mail on a
        server.
        """
        now = timezone.now()
        is_at_hand = Q(account=None) | Q(sent_at__gte=now - timedelta(days=30))
        Mail.objects.filter(
            Q(sender=self.sender) | Q(is_at_hand, judged_by=BUILT_IN),
            owner=self.owner_id,
            judged_at__gte=self.made_at,
        ).update(judge_at=now)

    def before_unmade(self) -> None:
        self.withdraw()

    def after_remade(self) -> None:
        """Copy the mail's features again, since the history does not keep them."""
        if self.mail:
            self.features = self.mail.features
            self.save(update_fields=["features"])


def apply_lessons(mail: Mail, lessons: Sequence[Lesson]) -> None:
    """Set a mail's mark, group and day from its judgement and its lessons, given newest first."""
    mail.is_corrected = bool(lessons)
    mail.mark = next((each.mark for each in lessons if each.mark), mail.judged_mark)
    mail.is_unsure = mail.judged_unsure and not any(each.mark for each in lessons)
    groups = (each.group_id for each in lessons if each.sets_group)
    mail.group_id = next(groups, None if _is_cleared_scam(mail) else mail.judged_group_id)
    days = (each.due_on for each in lessons if each.sets_due_on)
    mail.due_on = next(days, mail.judged_due_on if mail.mark == Mark.MATTERS else None)


def _is_cleared_scam(mail: Mail) -> bool:
    """Return True if the judge's group stands for a warning that the owner has cleared."""
    if mail.judged_mark != Mark.SCAM or mail.mark == Mark.SCAM or not mail.judged_group:
        return False
    is_models_label = mail.judged_by != BUILT_IN and not mail.judged_group.key
    return is_models_label or mail.judged_group.key == judge.Group.SCAMS
