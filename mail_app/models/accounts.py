"""Where mail comes from, how far each folder has been read, and where its text may be sent."""

import json
from dataclasses import astuple
from hashlib import sha256

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from assistant_site.core.models import Owned
from assistant_site.core.secrets import WrongKey, seal, unseal
from mail_app.labels import PROBLEMS, problem_words
from mail_app.sources.imap.login import (
    Login,
    MailboxError,
    Problem,
    Security,
    is_loopback,
    needs_oauth,
)
from mail_app.sources.oauth import Registration, Tokens

LONGEST_FOLDER = 255


class Account(Owned):
    name = models.CharField(_("name"), max_length=100)
    username = models.CharField(
        _("user name"), max_length=254, help_text=_("Usually your mail address.")
    )
    sealed_password = models.TextField(editable=False, blank=True)
    app_id = models.CharField(
        _("application (client) ID"),
        max_length=36,
        blank=True,
        validators=[
            RegexValidator(
                r"^[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}\Z",
                _("Copy the whole ID, which has 32 letters and digits and four hyphens."),
            )
        ],
        help_text=_(
            "From your own app registration at Microsoft. With it you sign in there, and need no "
            "password here."
        ),
    )
    tenant = models.CharField(
        _("directory (tenant) ID"),
        max_length=253,
        blank=True,
        validators=[
            RegexValidator(
                r"^[A-Za-z0-9][A-Za-z0-9.-]*\Z", _("Give the directory’s ID or its domain.")
            )
        ],
        help_text=_("Only if the registration admits a single organisation."),
    )
    sealed_tokens = models.TextField(editable=False, blank=True)
    host = models.CharField(
        _("IMAP server"),
        max_length=253,
        validators=[
            RegexValidator(
                r"^(?:[\w-]{1,63}(?:\.[\w-]{1,63})*|[0-9a-f]*:[0-9a-f]*:[0-9a-f:]+)\Z",
                _("Give only the server’s name, such as imap.example.com."),
            )
        ],
    )
    port = models.PositiveIntegerField(
        _("port"), default=993, validators=[MinValueValidator(1), MaxValueValidator(65535)]
    )
    security = models.CharField(
        _("encryption"),
        max_length=8,
        choices=[
            (Security.TLS.value, "TLS"),
            (Security.STARTTLS.value, "STARTTLS"),
            (Security.NONE.value, _("Plain text")),
        ],
        default=Security.TLS.value,
    )
    folders = models.JSONField(_("folders"), default=list, blank=True)
    junk_folder = models.CharField(_("junk folder"), max_length=LONGEST_FOLDER, blank=True)
    is_paused = models.BooleanField(
        _("paused"), default=False, help_text=_("Stop checking for new mail.")
    )

    server_folders = models.JSONField(default=list, blank=True, editable=False)
    # For the Sent folder, the lowest and the highest UID between which all has been read.
    sent_uids_read = models.JSONField(default=dict, blank=True, editable=False)
    checked_at = models.DateTimeField(_("last checked"), null=True, editable=False)
    next_check_at = models.DateTimeField(default=timezone.now, editable=False)
    is_claimed = models.BooleanField(default=False, editable=False)
    failures = models.PositiveIntegerField(default=0, editable=False)
    problem = models.CharField(max_length=16, blank=True, editable=False)
    problem_detail = models.CharField(max_length=200, blank=True, editable=False)

    unrecorded = (
        *("sealed_password", "sealed_tokens", "server_folders", "checked_at", "next_check_at"),
        *("is_claimed", "failures", "problem", "problem_detail", "sent_uids_read"),
    )

    class Meta:
        verbose_name = _("mail account")
        verbose_name_plural = _("mail accounts")
        ordering = ["name", "pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["owner", "host", "port", "username"],
                name="mail_account_once",
                violation_error_message=_("You have already added this mailbox."),
            )
        ]

    def __str__(self) -> str:
        return self.name

    def clean(self) -> None:
        if self.security == Security.NONE and self.host and not self.is_on_this_machine:
            message = _("Plain text is allowed only to this machine. Choose TLS or STARTTLS.")
            raise ValidationError({"security": message})
        if needs_oauth(self.host) and not self.app_id:
            raise ValidationError({"app_id": PROBLEMS[Problem.NEEDS_OAUTH]})

    @property
    def mailbox(self) -> str:
        """Return a name for the mailbox, within which alone its UIDs have a meaning."""
        return f"{self.username}@{self.host}:{self.port}"

    @property
    def is_on_this_machine(self) -> bool:
        return is_loopback(self.host) or self.host == settings.BRIDGE_HOST

    @property
    def is_being_checked(self) -> bool:
        return self.is_claimed or self.next_check_at <= timezone.now()

    @property
    def trouble(self) -> str:
        return problem_words(Problem(self.problem), self.problem_detail) if self.problem else ""

    def set_password(self, password: str) -> None:
        """Seal the password with the host, so that no change or undo sends it to another."""
        self.sealed_password = seal(f"{self.host}\n{password}")

    @property
    def registration(self) -> Registration:
        return Registration(settings.MICROSOFT_LOGIN_URL, self.tenant or "common", self.app_id)

    @property
    def needs_sign_in(self) -> bool:
        if not self.app_id:
            return False
        try:
            self.tokens()
        except MailboxError:
            return True
        return self.problem == Problem.TOKEN

    def seal_tokens(self, tokens: Tokens) -> str:
        """Return the tokens sealed with their place, so that no change sends them to another."""
        return seal(json.dumps([self._place_of_tokens, astuple(tokens)]))

    def tokens(self) -> Tokens:
        try:
            place, values = json.loads(unseal(self.sealed_tokens))
        except WrongKey:
            raise MailboxError(Problem.SIGN_IN) from None
        if place != self._place_of_tokens:
            raise MailboxError(Problem.SIGN_IN)
        return Tokens(*values)

    @property
    def _place_of_tokens(self) -> list[str]:
        return [self.host, self.username, *astuple(self.registration)]

    def release_waiting_mails(self) -> None:
        """Let its mails be judged, but for those that the server still fails to deliver."""
        waiting = self.mail_set.filter(
            owner=self.owner_id, judge_at__isnull=False, awaits_server=True
        )
        for cursor in self.cursors.all():
            waiting = waiting.exclude(folder=cursor.folder, uid__in=cursor.unreadable_uids)
        waiting.update(awaits_server=False, judge_at=timezone.now())

    def let_go_of_mails(self) -> None:
        """Unlink its mails, noting whose they were in case the mailbox comes back."""
        mails = self.mail_set.all()
        FormerPlace.objects.filter(mail__account=self).delete()
        FormerPlace.objects.bulk_create(
            FormerPlace(mail_id=pk, mailbox_hash=self._mailbox_hash, was_waiting=bool(judge_at))
            for pk, judge_at in mails.values_list("pk", "judge_at")
        )
        mails.filter(awaits_server=True).update(awaits_server=False, judge_at=timezone.now())
        mails.update(account=None, uid=None)

    def take_back_mails(self) -> None:
        """Link the mails that came from this mailbox before its account was removed."""
        places = FormerPlace.objects.filter(
            mail__owner=self.owner_id, mail__account=None, mailbox_hash=self._mailbox_hash
        )
        mails = self.mail_set.model.objects
        # Meanwhile these could be judged only on their subjects.
        unread = places.filter(was_waiting=True).values("mail")
        mails.filter(pk__in=unread).update(awaits_server=True, judge_at=timezone.now())
        mails.filter(pk__in=places.values("mail")).update(account=self)
        FormerPlace.objects.filter(mail__account=self).delete()

    def before_unmade(self) -> None:
        """Keep its mails and forget its correspondents, of whom the history must hold no copy."""
        self.let_go_of_mails()
        self.correspondents.all().delete()

    def after_remade(self) -> None:
        self.take_back_mails()

    @property
    def _mailbox_hash(self) -> str:
        return sha256(self.mailbox.casefold().encode()).hexdigest()

    def login(self) -> Login:
        return Login(
            self.host,
            self.port,
            Security(self.security),
            self.username,
            self.tokens().access if self.app_id else self._password(),
            is_bridge=self.host == settings.BRIDGE_HOST,
            is_token=bool(self.app_id),
        )

    def _password(self) -> str:
        try:
            host, _newline, password = unseal(self.sealed_password).partition("\n")
        except WrongKey:
            raise MailboxError(Problem.PASSWORD_LOST) from None
        if host != self.host:
            raise MailboxError(Problem.PASSWORD_LOST)
        return password


class Cursor(models.Model):
    """Every mail of a folder up to `last_uid` has been stored, or is listed as unreadable."""

    account = models.ForeignKey(
        Account, models.CASCADE, related_name="cursors", verbose_name=_("mail account")
    )
    folder = models.CharField(_("folder"), max_length=LONGEST_FOLDER)
    is_junk = models.BooleanField(_("junk"), default=False)
    mailbox = models.TextField()
    uid_validity = models.BigIntegerField("UIDVALIDITY")
    last_uid = models.BigIntegerField(_("last UID"), default=0)
    # What the folder held when it was first opened is read only back to a day, and is backlog.
    backlog_since = models.DateField()
    backlog_until_uid = models.BigIntegerField()
    fresh_after = models.DateTimeField(null=True)  # But on a rescan, what came later is news.
    unreadable_uids = models.JSONField(_("unreadable mails"), default=list)

    class Meta:
        verbose_name = _("mail folder")
        verbose_name_plural = _("mail folders")
        ordering = ["is_junk", "folder"]
        constraints = [
            models.UniqueConstraint(fields=["account", "folder"], name="mail_cursor_once")
        ]

    def __str__(self) -> str:
        return self.folder


class Correspondent(Owned):
    """An address that the owner has written to, from an account or in imported mail."""

    account = models.ForeignKey(
        Account,
        models.CASCADE,
        null=True,
        blank=True,
        related_name="correspondents",
        verbose_name=_("mail account"),
    )
    address = models.CharField(_("address written to"), max_length=254)

    class Meta:
        verbose_name = _("address written to")
        verbose_name_plural = _("addresses written to")
        ordering = ["address", "pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["owner", "address", "account"], name="mail_correspondent_once"
            ),
            models.UniqueConstraint(
                fields=["owner", "address"],
                condition=models.Q(account=None),
                name="mail_imported_correspondent_once",
            ),
        ]

    def __str__(self) -> str:
        return self.address


class FormerPlace(models.Model):
    """Which mailbox a mail came from, while no account reads that mailbox."""

    mail = models.OneToOneField("mail_app.Mail", models.CASCADE, primary_key=True, related_name="+")
    mailbox_hash = models.CharField(max_length=64)  # So that the removed login is not kept.
    was_waiting = models.BooleanField(default=False)

    def __str__(self) -> str:
        return str(self.mail)


class Consent(Owned):
    """The text of an account's mail, or with no account of imported mail, may go to this host."""

    account = models.ForeignKey(
        Account, models.CASCADE, null=True, related_name="+", verbose_name=_("mail account")
    )
    host = models.CharField(_("language model’s server"), max_length=300)

    class Meta:
        verbose_name = _("consent to a language model")
        verbose_name_plural = _("consents to a language model")

    def __str__(self) -> str:
        return self.host
