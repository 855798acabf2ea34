"""The abstract model that Task and Series share: notes, weight, list, assignee and so on."""

import re
from datetime import UTC, date, datetime

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import MaxLengthValidator, MaxValueValidator, MinValueValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from assistant_site.core.models import Audience, Owned, TagsField, User, Values
from assistant_site.core.text.date_words import FIRST_DAY, LAST_DAY
from tasks_app.models.lists import Membership, TaskList, list_label
from tasks_app.reminding import LONGEST_LEAD, NO_REMINDER, lead_words

LONGEST_TEXT = 1_000
LONGEST_NOTES = 100_000

_ALARMS = re.compile(r"(\nBEGIN:VALARM\n.*?\nEND:VALARM)", re.IGNORECASE | re.DOTALL)
_ALARM_WORDS = re.compile(r"(\nSUMMARY|\nDESCRIPTION)[;:].*", re.IGNORECASE)


def validate_day(day: date) -> None:
    if not FIRST_DAY <= day <= LAST_DAY:
        raise ValidationError(_("Use a year from 1900 to 2200."))


def derived_uid(kind: str, row_id: int, created_at: datetime) -> str:
    """Return a UID for a row. An id alone may be used again after a restore, or on another site."""
    return f"{kind}-{row_id}-{created_at.astimezone(UTC):%y%m%d%H%M%S%f}"


class Weight(models.IntegerChoices):
    NONE = 0, _("Normal")
    SOME = 1, _("Fairly important")
    IMPORTANT = 2, _("Important")
    URGENT = 3, _("Urgent")


class Plan(Owned):
    """A task or a series.

    On a list it belongs to that list's owner, so it stays with them when the sharing ends.
    """

    notes = models.TextField(
        _("notes"),
        blank=True,
        validators=[MaxLengthValidator(LONGEST_NOTES)],
        help_text=_("Markdown works here."),
    )
    weight = models.PositiveSmallIntegerField(_("weight"), choices=Weight, default=Weight.NONE)
    task_list = models.ForeignKey(
        TaskList,
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="+",
        db_index=False,  # With one, SQLite sorts all of a person's tasks to show the latest few.
        verbose_name=_("list"),
    )
    tags = TagsField(_("tags"), help_text=_("Separated by spaces."))
    assignee = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="+",
        verbose_name=_("assignee"),
        help_text=_("On a shared list, keeps it off everyone else’s Today."),
    )
    added_by = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.SET_NULL,
        null=True,
        blank=True,
        editable=False,
        related_name="+",
        db_index=False,
        verbose_name=_("added by"),
        help_text=_("The member who put it on someone else’s list, and may take it back."),
    )
    # Its CalDAV address and UID, unless they come from its id, and the iCalendar text that a phone
    # sent for it, with whatever has no field here.
    phone_name = models.TextField(blank=True, editable=False)
    phone_uid = models.TextField(blank=True, editable=False)
    phone_text = models.TextField(blank=True, editable=False)
    # In minutes. Empty leaves it to each person's own setting.
    remind_before = models.IntegerField(
        _("reminder"),
        null=True,
        blank=True,
        validators=[
            MinValueValidator(NO_REMINDER),
            MaxValueValidator(LONGEST_LEAD, _("A reminder can come at most 30 days before.")),
        ],
    )
    reminder_set_by = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.SET_NULL,
        null=True,
        blank=True,
        editable=False,
        related_name="+",
        db_index=False,
        verbose_name=_("reminder set by"),
    )

    added_by_id: int | None
    reminder_set_by_id: int | None

    wording = (*Owned.wording, "phone_text")
    audience_columns = ("owner_id", "task_list_id")

    class Meta:
        abstract = True

    @classmethod
    def audience(cls, values: Values) -> Audience:
        list_id = values["task_list_id"]
        members = Membership.objects.filter(task_list=list_id).values_list("member", flat=True)
        return {**dict.fromkeys(members if list_id else (), list_id), values["owner_id"]: None}

    def clean(self) -> None:
        if self.task_list:
            self.owner_id = self.task_list.owner_id
        if not self.assignee_can_see():
            raise ValidationError({"assignee": _("First put it on a list that they share.")})

    def drop_old_wording(self) -> None:
        """Take out a phone's copies of the title, notes and tags. It is sent the row's own."""
        names = "SUMMARY|CATEGORIES|X-ALT-DESC"
        if len(self.notes) < LONGEST_NOTES:  # Otherwise their end is nowhere else.
            names += "|DESCRIPTION"
        copies = re.compile(rf"\n(?:{names})[;:].*", re.IGNORECASE)
        parts = _ALARMS.split(self.phone_text)
        parts[::2] = [copies.sub("", each) for each in parts[::2]]
        parts[1::2] = [_ALARM_WORDS.sub(r"\1:Forenoon", alarm) for alarm in parts[1::2]]
        self.phone_text = "".join(parts)
        self.save(update_fields=["phone_text"])

    def list_label(self, viewer: User) -> str:
        """Return the name of its list as the viewer should read it, or "" if it is on none."""
        if self.task_list is None:
            return ""
        return list_label(self.task_list.name, owner=self.owner, viewer_id=viewer.pk)

    @property
    def reminder_words(self) -> str:
        return "" if self.remind_before is None else lead_words(self.remind_before)

    def settle_reminder(self, *, editor: User) -> None:
        """Note who asked for the reminder, if it is new or has changed."""
        if self.remind_before is None:
            self.reminder_set_by = None
        elif self._state.adding:
            self.reminder_set_by_id = self.reminder_set_by_id or editor.pk
        elif not type(self)._base_manager.filter(pk=self.pk, remind_before=self.remind_before):
            self.reminder_set_by = editor

    def assignee_can_see(self) -> bool:
        return self.assignee_id is None or self.is_visible_to(self.assignee_id)

    def is_visible_to(self, user_id: int) -> bool:
        if user_id == self.owner_id:
            return True
        return Membership.objects.filter(task_list=self.task_list, member=user_id).exists()

    def settle_owner(self, *, mover_id: int) -> None:
        """Give the row to the owner of its list, or to the mover if it is on none.

        Raise ValidationError if that takes from its owner something that the mover did not add.
        """
        stored = type(self)._base_manager.filter(pk=self.pk).first()
        owner_id, added_by_id = (
            (stored.owner_id, stored.added_by_id) if stored else (mover_id, None)
        )
        new_owner_id = self.task_list.owner_id if self.task_list else mover_id
        if new_owner_id != owner_id:
            if mover_id not in (owner_id, added_by_id):
                message = _("Only its owner can take it off their lists.")
                raise ValidationError({"task_list": message})
            added_by_id = None if new_owner_id == mover_id else mover_id
        self.owner_id, self.added_by_id = new_owner_id, added_by_id
