"""What was done, by whom, and enough of the rows that it touched to take it back."""

from django.conf import settings
from django.db import models
from django.utils import timezone, translation
from django.utils.translation import gettext_lazy as _

OWN_DOING = "Forenoon"  # The `via` of what nobody asked for, such as a judge's suggestion.


class HistoryEntry(models.Model):
    """One action, or the part of one that some of its readers are limited to.

    An action whose rows are seen by different people keeps its changes in `parts`, one for each
    set of readers. Whoever can read them all is shown the whole in their place.
    """

    whole = models.ForeignKey("self", models.CASCADE, null=True, blank=True, related_name="parts")
    actor = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="+", verbose_name=_("who")
    )
    via = models.CharField(
        _("through"), max_length=100, blank=True, help_text=_("The token or program that acted.")
    )
    made_at = models.DateTimeField(_("when"), default=timezone.now, db_index=True)
    undone_at = models.DateTimeField(_("undone"), null=True, blank=True, db_index=True)
    undone_by = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="+",
        db_index=False,
        verbose_name=_("undone by"),
    )
    undone_via = models.CharField(max_length=100, blank=True)
    redone_at = models.DateTimeField(_("redone"), null=True, blank=True, db_index=True)
    redone_by = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="+",
        db_index=False,
        verbose_name=_("redone by"),
    )
    redone_via = models.CharField(max_length=100, blank=True)
    request_key = models.CharField(max_length=64, blank=True, db_index=True)
    summaries = models.JSONField()  # One for each language, since its readers' may differ.
    changes = models.JSONField()  # [{model, id, before, after}]; null where there was no row.
    # These two let a list of entries leave `changes` unread. They cover the parts too.
    row_count = models.PositiveIntegerField(default=0)
    deletes = models.BooleanField(default=False)  # A row of the actor's own, which they may erase.

    class Meta:
        verbose_name = _("history entry")
        verbose_name_plural = _("history")

    def __str__(self) -> str:
        language = (translation.get_language() or "")[:2]
        return str(self.summaries.get(language) or self.summaries[settings.LANGUAGE_CODE])

    @property
    def is_own_doing(self) -> bool:
        return self.via == OWN_DOING


class HistoryReader(models.Model):
    """Someone who could see every row of an entry when it was made.

    Where that took a shared list, they read the entry only while the list is shared with them.
    """

    entry = models.ForeignKey(HistoryEntry, models.CASCADE, related_name="readers")
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="+", db_index=False
    )
    shared_list_id = models.BigIntegerField(null=True)

    class Meta:
        indexes = [models.Index(fields=["user", "entry"], name="history_of_reader")]

    def __str__(self) -> str:
        return f"{self.user}: {self.entry}"
