"""A mail with its judgement, the text of an imported one, and the log of judged batches."""

from dataclasses import replace
from datetime import UTC, datetime, time
from typing import Any

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from assistant_site.core.models import Owned
from mail_app.joins import JoinReason
from mail_app.judge import Mark, Request
from mail_app.models.accounts import LONGEST_FOLDER, Account
from mail_app.models.fields import KeyField, read_request, validate_news, validate_requests
from mail_app.models.groups import Group
from mail_app.senders import LONGEST_KEY, name_key, site_key
from tasks_app.models import Status, Task, validate_day

BUILT_IN = "built-in"
OWNER = "owner"
UNDATED = datetime(1970, 1, 1, tzinfo=UTC)  # The `sent_at` of a mail without a believable date.
MARKS = {
    Mark.MATTERS.value: pgettext_lazy("mail", "Matters"),
    Mark.SCAM.value: pgettext_lazy("mail", "Scam warning"),
    Mark.NEITHER.value: pgettext_lazy("mail", "Neither"),
}
_MOST_LISTED = 50
_TONES = {Mark.MATTERS.value: "due", Mark.SCAM.value: "late"}
_JOIN_REASONS = {
    JoinReason.BILL.value: _("Joined by bill number"),
    JoinReason.THREAD.value: _("Joined as a reply"),
    JoinReason.REFERENCE.value: _("Joined by reference"),
    JoinReason.SUBJECT.value: _("Joined as a reminder of the same subject and sum"),
    JoinReason.CHANGE.value: _("Joined as news of the same plan"),
}
JOIN_KEYS = ("reference_key", "thread_key", "topic_key")
COUNTS_AS_HISTORY = models.Q(is_junk=False) & ~models.Q(mark=Mark.SCAM.value)


class Elsewhere(models.TextChoices):
    """What the owner did with a mail in a mail program."""

    REPLIED = "replied", _("You replied")
    PUT_AWAY = "put away", _("You put it away")


class Mail(Owned):
    identity = models.CharField(max_length=64, editable=False)
    message_id = models.CharField("Message-ID", max_length=254, blank=True)
    sender = models.CharField(_("sender"), max_length=254, blank=True)
    sender_name = models.CharField(_("sender’s name"), max_length=200, blank=True)
    subject = models.CharField(_("subject"), max_length=500, blank=True)
    sent_at = models.DateTimeField(_("date"))
    attachments = models.JSONField(_("attachments"), default=list, blank=True)
    features = models.BinaryField()

    # What its sender's history is made of. A sender chooses `sent_at`, but not `arrived_at`.
    arrived_at = models.DateTimeField(default=timezone.now, editable=False)
    sender_site = KeyField(source="sender", key=site_key, max_length=LONGEST_KEY)
    sender_name_key = KeyField(source="sender_name", key=name_key, max_length=LONGEST_KEY)

    # What `candidates.quoted_columns` read in its text. Without particulars it is never joined.
    particulars = models.JSONField(null=True, blank=True, editable=False)
    says_overdue = models.BooleanField(default=False)
    reference_key = models.CharField(max_length=16, blank=True, editable=False)
    thread_key = models.CharField(max_length=16, blank=True, editable=False)
    topic_key = models.CharField(max_length=16, blank=True, editable=False)

    # Mails that answer or change one another have the same key, and know how many they are.
    conversation = models.CharField(max_length=16, blank=True, editable=False)
    conversation_size = models.PositiveIntegerField(default=1, editable=False)
    news = models.JSONField(null=True, blank=True, editable=False, validators=[validate_news])

    # It was stored before mails were joined on evidence, and `mail_app.upgrade` has yet to see it.
    is_unreviewed = models.BooleanField(default=False, editable=False)

    # The same for the mails of one import or one account, whose backlog is folded together.
    intake = models.CharField(max_length=32, blank=True, editable=False)

    # Where it was last seen.
    account = models.ForeignKey(
        Account, models.SET_NULL, null=True, blank=True, verbose_name=_("mail account")
    )
    folder = models.CharField(_("folder"), max_length=LONGEST_FOLDER)
    uid = models.BigIntegerField(null=True, blank=True)
    flags = models.TextField(_("flags"), blank=True)
    is_junk = models.BooleanField(_("filed as junk"), default=False)
    done_elsewhere = models.CharField(max_length=8, choices=Elsewhere, blank=True)

    # While this is set the mail waits for a judge. A model's lease moves it into the future.
    judge_at = models.DateTimeField(null=True, blank=True, db_index=True)
    # Its server failed to deliver it, so it is not judged until a check of the account succeeds.
    awaits_server = models.BooleanField(default=False, editable=False)
    failures = models.PositiveSmallIntegerField(default=0)

    # What a judge said. It is kept apart, so that a correction can always be taken back.
    judged_at = models.DateTimeField(_("judged"), null=True, blank=True)
    judged_by = models.CharField(_("judge"), max_length=200, blank=True)
    judged_mark = models.CharField(max_length=12, blank=True)
    judged_group = models.ForeignKey(
        Group, models.SET_NULL, null=True, blank=True, related_name="+", db_index=False
    )
    judged_due_on = models.DateField(null=True, blank=True)
    judged_why = models.CharField(_("why"), max_length=400, blank=True)
    summary = models.CharField(_("summary"), max_length=160, blank=True)
    task_title = models.CharField(max_length=160, blank=True)
    requests = models.JSONField(default=list, blank=True, validators=[validate_requests])
    judged_unsure = models.BooleanField(default=False)
    price_change = models.IntegerField(default=0)  # In percent, where its reason tells of one.

    # The judgement in force: the judge's, overridden by the owner's lessons about this mail.
    mark = models.CharField(_("mark"), max_length=12, choices=MARKS, blank=True)
    group = models.ForeignKey(
        Group, models.SET_NULL, null=True, blank=True, related_name="+", verbose_name=_("group")
    )
    due_on = models.DateField(
        _("due date"),
        null=True,
        blank=True,
        validators=[validate_day],
        help_text=_("The day by which you must act or attend."),
    )
    is_unsure = models.BooleanField(default=False)
    is_corrected = models.BooleanField(_("corrected"), default=False)
    is_backlog = models.BooleanField(_("backlog"), default=False)
    handled_at = models.DateTimeField(_("handled"), null=True, blank=True)
    task = models.ForeignKey(
        Task, models.SET_NULL, null=True, blank=True, related_name="mails", verbose_name=_("task")
    )
    joined_by = models.CharField(max_length=12, choices=_JOIN_REASONS, blank=True)
    is_split = models.BooleanField(default=False)
    # It joined a task that was already answered, so that answer says nothing about this mail.
    is_unseen = models.BooleanField(default=False)

    unrecorded = (
        *("identity", "message_id", "sender", "sender_name", "subject", "sent_at", "attachments"),
        *("features", "account", "folder", "uid", "flags", "is_junk", "judge_at", "failures"),
        *("judged_at", "judged_by", "judged_mark", "judged_group", "judged_due_on", "judged_why"),
        *("summary", "task_title", "particulars", "says_overdue", *JOIN_KEYS, "intake"),
        *("awaits_server", "is_unreviewed", "requests", "judged_unsure", "price_change"),
        *("conversation", "conversation_size", "news", "done_elsewhere"),
        *("arrived_at", "sender_site", "sender_name_key"),
    )

    class Meta:
        verbose_name = pgettext_lazy("one message", "mail")
        verbose_name_plural = _("mails")
        ordering = ["-sent_at", "-pk"]
        constraints = [models.UniqueConstraint(fields=["owner", "identity"], name="mail_once")]
        indexes = [
            models.Index(fields=["owner", "sent_at"]),
            models.Index(fields=["owner", "judge_at"]),
            models.Index(fields=["owner", "mark", "sent_at"]),
            models.Index(fields=["owner", "mark", "handled_at", "is_backlog", "is_junk"]),
            models.Index(fields=["owner", "group", "sent_at"]),
            models.Index(fields=["owner", "sender", "sent_at"]),
            models.Index(fields=["owner", "conversation", "sent_at"]),
            models.Index(fields=["account", "folder", "uid"]),
            *(
                models.Index(
                    fields=["owner", key, "due_on"],
                    condition=models.Q(task__isnull=False),
                    name=f"mail_by_{key}",
                )
                for key in JOIN_KEYS
            ),
            *(
                models.Index(
                    fields=["owner", *keys, "arrived_at"],
                    condition=COUNTS_AS_HISTORY,
                    name="_".join(["mail_past", *keys]),
                )
                for keys in ([], ["sender_site"], ["sender_name_key"])
            ),
            models.Index(
                fields=["is_unreviewed"],
                condition=models.Q(is_unreviewed=True),
                name="mail_unreviewed",
            ),
        ]

    def __str__(self) -> str:
        return self.subject or gettext("(no subject)")

    def get_absolute_url(self) -> str:
        return reverse("mail:detail", args=[self.pk])

    def take_task(self, task: Task | None) -> None:
        """Give the mail a task of its own, or none, and forget what concerned the last one."""
        self.task, self.joined_by, self.is_unseen = task, "", False

    def own_mails_of(self, task: Task) -> "models.QuerySet[Mail]":
        """Return its owner's mails of a task, newest first. A shared task may have others' too."""
        return Mail.objects.filter(owner=self.owner_id, task=task)

    @property
    def who(self) -> str:
        return self.sender_name or self.sender or gettext("Unknown sender")

    @property
    def is_dated(self) -> bool:
        return self.sent_at > UNDATED

    @property
    def group_label(self) -> str:
        return self.group.current.label if self.group else ""

    @property
    def mark_words(self) -> str:
        return str(MARKS.get(self.mark, self.mark))

    @property
    def tone(self) -> str:
        """Return the class that colours its mark."""
        return "" if self.is_unsure else _TONES.get(self.mark, "")

    @property
    def judge(self) -> str:
        return OWNER if self.is_corrected else self.judged_by

    @property
    def why(self) -> str:
        return self.judged_why if self.mark == self.judged_mark else gettext("You marked it so.")

    @property
    def asked(self) -> list[Request]:
        """Return what it asks, while it matters. A corrected due date is the first request's."""
        requests = list(map(read_request, self.requests)) if self.mark == Mark.MATTERS else []
        if requests and requests[0].due_on != self.due_on:
            # The time was read together with the day that turned out wrong.
            requests[0] = replace(requests[0], due_on=self.due_on, due_time=None)
        return requests

    @property
    def due_time(self) -> time | None:
        return next((request.due_time for request in self.asked if self.due_on), None)

    @property
    def visible_task(self) -> Task | None:
        """Return its task, unless that is on a list which is no longer shared with the owner."""
        return self.task if self.task and self.task.is_visible_to(self.owner_id) else None

    @property
    def candidate(self) -> Task | None:
        return self.visible_task if self.task and self.task.status == Status.CANDIDATE else None

    @property
    def open_task(self) -> Task | None:
        return self.visible_task if self.task and self.task.status == Status.OPEN else None

    @property
    def joined_mails(self) -> list["Mail"]:
        """Return the other mails of its conversation or of its task, newest first."""
        joined = models.Q(task=self.task_id) if self.task_id else models.Q(pk__in=[])
        if self.conversation_size > 1:
            joined |= models.Q(conversation=self.conversation)
        others = Mail.objects.filter(joined, owner=self.owner_id).exclude(pk=self.pk)
        return list(others.select_related("task")[:_MOST_LISTED])

    @property
    def is_handled(self) -> bool:
        """Return True if it was handled, or its candidate was confirmed or dropped."""
        return bool(self.handled_at or (self.task and not self.candidate and not self.is_unseen))

    @property
    def needs_answer(self) -> bool:
        return self.mark in (Mark.MATTERS, Mark.SCAM) and not self.is_handled


class KeptText(models.Model):
    """The text of an imported mail, which has no server to return to."""

    mail = models.OneToOneField(
        Mail, models.CASCADE, primary_key=True, related_name="+", verbose_name=_("subject")
    )
    text = models.TextField(_("text"))
    record = models.JSONField()  # Its links and the headers that the judge weighs.

    class Meta:
        verbose_name = _("text of an imported mail")
        verbose_name_plural = _("texts of imported mails")

    def __str__(self) -> str:
        return str(self.mail)

    @property
    def documents(self) -> list[dict[str, Any]]:
        """Return the records of what was read in the mail's attachments."""
        match self.record:  # An export may hold anything.
            case {"documents": list(records)}:
                return [each for each in records if isinstance(each, dict) and each.get("name")]
        return []

    @property
    def text_with_pdfs(self) -> str:
        return "\n".join([self.text, *(str(each.get("printed", "")) for each in self.documents)])


class Batch(models.Model):
    """One attempt to judge some mails, and how it ended."""

    class Outcome(models.TextChoices):
        JUDGED = "judged", _("Judged")
        OUT_OF_SHAPE = "out of shape", _("Out of shape")
        FAILED = "failed", _("Failed")

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    ended_at = models.DateTimeField(_("time"), default=timezone.now)
    judge = models.CharField(_("judge"), max_length=200, blank=True)
    size = models.PositiveIntegerField(_("mails"))
    outcome = models.CharField(_("outcome"), max_length=12, choices=Outcome)
    reason = models.CharField(_("reason"), max_length=400, blank=True)
    # Set when the model's server asked to be left alone: that holds for everyone's mail.
    quiet_until = models.DateTimeField(null=True, db_index=True)

    class Meta:
        verbose_name = _("batch")
        verbose_name_plural = _("batches")
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"{self.judge}: {self.get_outcome_display()}"
