"""The groups that mail is sorted into, and finding or making the one that a label means."""

from django.core.exceptions import ValidationError
from django.db import models
from django.utils.translation import gettext_lazy as _

from assistant_site.core.models import Owned, User
from assistant_site.core.text.clipping import one_line
from assistant_site.core.text.folding import fold
from mail_app.judge.llm import MAX_GROUP_LENGTH


class Group(Owned):
    """A label for mails. A merged group stays as another name for the one that it joined."""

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


class GroupFinder:
    """One person's groups, for the length of a transaction.

    A new group is not in the history: a judge may use it at once, and no undo should hang on that.
    """

    def __init__(self, user: User) -> None:
        self._user = user
        groups = list(Group.objects.filter(owner=user))
        self._by_label = {fold(group.label): group for group in groups}
        self._by_key = {group.key: group for group in groups if group.key}

    def named(self, label: str, key: str = "") -> Group | None:
        """Return the group with this key or else this label, making it if there is none."""
        if key in self._by_key:
            return self._by_key[key]
        label = one_line(label, MAX_GROUP_LENGTH)
        if not label:
            return None
        group = self._by_label.get(fold(label))
        if group is None:
            group = Group.objects.create(owner=self._user, label=label, key=key)
            self._by_label[fold(label)] = group
        elif key and not group.key:
            group.key = key
            group.save(update_fields=["key"])
        return group
