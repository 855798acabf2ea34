"""The admin pages for mail. They write through the same actions as the site."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from assistant_site.core.admin import OwnedAdmin, ReadOnlyAdmin
from assistant_site.core.errors import Refused
from assistant_site.core.models import User
from assistant_site.core.web.forms import OwnedForm
from mail_app import actions, queries, search
from mail_app.actions.handling import read_entry
from mail_app.bills.queries import visible_charges
from mail_app.forms import AccountForm, CorrectionForm
from mail_app.models import (
    Account,
    Batch,
    Charge,
    Consent,
    Correspondent,
    Cursor,
    Group,
    KeptFile,
    KeptText,
    Lesson,
    Mail,
    Offer,
)


@admin.register(Account)
class AccountAdmin(OwnedAdmin[Account]):
    form = AccountForm
    list_display = ("name", "username", "host", "checked_at", "is_paused", "trouble")
    list_filter = ("is_paused", "host")
    search_fields = ("name", "username", "host")
    actions = ("test",)

    def visible(self, user: User) -> QuerySet[Account]:
        return queries.visible_accounts(user)

    def get_fieldsets(self, request: HttpRequest, obj: Account | None = None) -> Any:
        reading = ["folders", "junk_folder", "is_paused"] if obj else []
        reading += ["uses_model"] if settings.LANGUAGE_MODEL else []
        fieldsets = [
            (None, {"fields": ("provider", "username", "password", "name")}),
            (_("Outlook.com or Microsoft 365"), {"fields": ("app_id", "tenant")}),
            (_("Another server"), {"fields": ("host", "port", "security")}),
        ]
        return [*fieldsets, (_("Reading"), {"fields": reading})] if reading else fieldsets

    def get_form(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        return super().get_form(request, *args, **{**kwargs, "fields": AccountForm.Meta.fields})

    def store(self, user: User, row: Account, form: Any) -> None:
        password, uses_model = form.cleaned_data["password"], form.cleaned_data.get("uses_model")
        actions.save_account(user=user, account=row, password=password, uses_model=uses_model)

    def remove(self, user: User, rows: Sequence[Account]) -> None:
        for account in rows:
            actions.remove_account(user=user, account_id=account.pk)

    @admin.display(description=_("problem"))
    def trouble(self, account: Account) -> str:
        return account.trouble

    @admin.action(description=_("Test connection"))
    def test(self, request: HttpRequest, accounts: QuerySet[Account]) -> None:
        for account in accounts:
            try:
                words, level = actions.try_account(account=account).message, messages.SUCCESS
            except Refused as error:
                words, level = str(error), messages.ERROR
            self.message_user(request, f"{account}: {words}", level)


class EntryForm(OwnedForm[Mail]):
    sender = forms.CharField(
        label=_("Sender"), max_length=254, help_text="Ana Ruiz &lt;ana@example.com&gt;"
    )
    text = forms.CharField(
        label=_("Text"),
        widget=forms.Textarea,
        help_text=_("It is judged at once, and kept like the text of an imported mail."),
    )

    class Meta:
        model = Mail
        fields = ("sender", "subject")

    def clean(self) -> dict[str, Any]:
        data = super().clean()
        if not self.errors:
            read_entry(user=self.user, **data)
        return data


@admin.register(Mail)
class MailAdmin(OwnedAdmin[Mail]):
    """Adding a mail pastes it in for the built-in judge. Changing one makes a correction."""

    list_display = ("__str__", "sent_by", "sent_at", "mark", "due_on")
    list_filter = ("mark", "is_corrected", "is_junk", "sent_at", "group")
    search_fields = ("subject",)  # This only shows the box: `get_search_results` asks the index.
    actions = ("handle", "judge_again")
    readonly_fields = (
        *("summary", "judged_why", "judged_by", "its_task"),
        *("sent_at", "account", "folder"),
    )

    def visible(self, user: User) -> QuerySet[Mail]:
        return queries.visible_mails(user)

    def get_search_results(
        self, request: Any, queryset: QuerySet[Mail], search_term: str
    ) -> tuple[QuerySet[Mail], bool]:
        if search_term:
            queryset = queryset.filter(search.matching(request.user, search_term))
        return queryset, False

    def get_fieldsets(self, request: HttpRequest, obj: Mail | None = None) -> Any:
        if obj is None:
            return [(None, {"fields": ("sender", "subject", "text")})]
        return [
            (_("Correction"), {"fields": ("mark", "group_label", "due_on")}),
            (_("Judgement"), {"fields": ("summary", "judged_why", "judged_by", "its_task")}),
            (_("Where it is"), {"fields": ("sent_at", "account", "folder")}),
        ]

    def get_form(self, request: HttpRequest, obj: Any = None, *args: Any, **kwargs: Any) -> Any:
        kwargs["form"] = CorrectionForm if obj else EntryForm
        return super().get_form(request, obj, *args, **kwargs)

    def store(self, user: User, row: Mail, form: Any) -> None:
        if isinstance(form, EntryForm):
            row.pk = actions.enter_mail(user=user, **form.cleaned_data).pk
        elif corrections := form.corrections():
            actions.correct_mail(user=user, mail_id=row.pk, **corrections)

    def remove(self, user: User, rows: Sequence[Mail]) -> None:
        actions.delete_mails(user=user, mails=rows)

    @admin.display(description=_("sender"), ordering="sender")
    def sent_by(self, mail: Mail) -> str:
        return mail.sender or mail.who

    @admin.display(description=_("task"))
    def its_task(self, mail: Mail) -> str:
        if task := mail.visible_task:
            return format_html('<a href="{}">{}</a>', task.get_absolute_url(), task)
        return self.get_empty_value_display()

    @admin.action(description=_("Mark the selected mails handled"))
    def handle(self, request: HttpRequest, mails: QuerySet[Mail]) -> None:
        self.offer_undo(request, actions.handle_all(user=self.person(request), mails=mails))

    @admin.action(description=_("Judge the selected mails again"))
    def judge_again(self, request: HttpRequest, mails: QuerySet[Mail]) -> None:
        self.offer_undo(request, actions.judge_again(mails=mails))


@admin.register(Group)
class GroupAdmin(OwnedAdmin[Group]):
    list_display = ("label", "merged_into")
    list_filter = ("merged_into",)
    list_select_related = ("merged_into",)
    search_fields = ("label",)
    fields = ("label",)

    def visible(self, user: User) -> QuerySet[Group]:
        return queries.visible_groups(user)


@admin.register(Lesson)
class LessonAdmin(ReadOnlyAdmin[Lesson]):
    list_display = ("subject", "sender", "mark", "group", "due_on", "made_at", "undone_at")
    list_filter = ("mark", "group", "made_at")
    search_fields = ("sender", "subject")
    fields = (*list_display, "old_mark", "account", "folder")

    def visible(self, user: User) -> QuerySet[Lesson]:
        return queries.visible_lessons(user)


@admin.register(Offer)
class OfferAdmin(ReadOnlyAdmin[Offer]):
    list_display = fields = ("mail", "state", "due_on", "due_time", "made_at")
    list_filter = ("state", "made_at")
    search_fields = ("mail__subject",)

    def visible(self, user: User) -> QuerySet[Offer]:
        return queries.visible_offers(user)


@admin.register(Charge)
class ChargeAdmin(ReadOnlyAdmin[Charge]):
    list_display = fields = ("mail", "kind", "amount", "stated_before", "due_on", "sent_at")
    list_filter = ("kind", "sent_at")
    search_fields = ("mail__subject", "amount")

    def visible(self, user: User) -> QuerySet[Charge]:
        return visible_charges(user)


@admin.register(Batch)
class BatchAdmin(ReadOnlyAdmin[Batch]):
    list_display = fields = ("ended_at", "judge", "size", "outcome", "reason")
    list_filter = ("outcome", "ended_at")
    search_fields = ("judge", "reason")

    def visible(self, user: User) -> QuerySet[Batch]:
        return queries.visible_batches(user)


@admin.register(Cursor)
class CursorAdmin(ReadOnlyAdmin[Cursor]):
    list_display = ("folder", "account", "is_junk", "last_uid")
    list_filter = ("account", "is_junk")
    search_fields = ("folder",)
    fields = (*list_display, "uid_validity", "unreadable_uids")

    def visible(self, user: User) -> QuerySet[Cursor]:
        return queries.visible_cursors(user)


@admin.register(Correspondent)
class CorrespondentAdmin(ReadOnlyAdmin[Correspondent]):
    list_display = ("address", "account")
    list_filter = ("account",)
    search_fields = ("address",)
    fields = list_display

    def visible(self, user: User) -> QuerySet[Correspondent]:
        return queries.visible_correspondents(user)


@admin.register(Consent)
class ConsentAdmin(ReadOnlyAdmin[Consent]):
    list_display = fields = ("host", "account")
    list_filter = ("account",)
    list_select_related = ("account",)
    search_fields = ("host",)

    def visible(self, user: User) -> QuerySet[Consent]:
        return queries.visible_consents(user)


@admin.register(KeptText)
class KeptTextAdmin(ReadOnlyAdmin[KeptText]):
    list_display = ("mail",)
    list_filter = ("mail__mark",)
    search_fields = ("mail__subject", "text")
    fields = ("mail", "text")

    def visible(self, user: User) -> QuerySet[KeptText]:
        return queries.visible_texts(user)


@admin.register(KeptFile)
class KeptFileAdmin(ReadOnlyAdmin[KeptFile]):
    list_display = fields = ("name", "mail", "size")
    search_fields = ("name",)

    def visible(self, user: User) -> QuerySet[KeptFile]:
        return queries.visible_files(user).select_related("mail")
