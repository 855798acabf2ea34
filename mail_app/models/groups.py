from django.core.exceptions import ValidationError
from django.db import models
from django.utils.translation import gettext_lazy as _

from assistant_site.core.models import Owned
from assistant_site.core.text.folding import fold
from mail_app.judge.llm import MAX_GROUP_LENGTH


class Group(Owned):
    """A merged group stays, as another name for the one it joined: judges still answer with it."""

    label = models.CharField(_("label"), max_length=MAX_GROUP_LENGTH)
    key = models.CharField(max_length=30, blank=True, editable=False)  # The built-in judge's name.
    merged_into = models.ForeignKey(
        "self",
        models.SET_NULL,
        null=True,
        blank=True,
        editable=False,
        related_name="+",
        verbose_name=_("merged into"),
    )

    class Meta:
        verbose_name = _("mail group")
        verbose_name_plural = _("mail groups")
        ordering = ["label"]
        constraints = [models.UniqueConstraint(fields=["owner", "label"], name="mail_group_once")]

    def __str__(self) -> str:
        return self.label

    def clean(self) -> None:
        others = Group.objects.filter(owner=self.owner_id).exclude(pk=self.pk)
        if fold(self.label) in map(fold, others.values_list("label", flat=True)):
            raise ValidationError({"label": _("There is already a group with this label.")})

    def check_restored(self) -> None:
        if self.merged_into and self.merged_into.merged_into_id:
            raise ValidationError(_("That group has since been merged into another."))

    @property
    def current(self) -> "Group":
        return self.merged_into or self
