"""Lists, and the memberships that share them. A list is private until its owner shares it."""

from collections.abc import Sequence

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from assistant_site.core.models import Audience, Owned, Recorded, User, Values
from assistant_site.core.text.clipping import one_line
from assistant_site.core.text.folding import fold


def name_key(name: str) -> str:
    """Return what all spellings of a name share, so that "#home-repairs" finds "Home repairs"."""
    return "".join(letter for letter in fold(name) if letter not in " -_") or name


def list_label(name: str, *, owner: User, viewer_id: int) -> str:
    """Return a list's name as the viewer should read it: another's list says whose it is."""
    return name if owner.pk == viewer_id else f"{name} ({owner.username})"


class Colour(models.TextChoices):
    GREEN = "green", _("Green")
    AMBER = "amber", _("Amber")
    VIOLET = "violet", _("Violet")
    BLUE = "blue", _("Blue")
    RED = "red", _("Red")
    TEAL = "teal", _("Teal")
    PINK = "pink", _("Pink")
    GREY = "grey", _("Grey")


def least_used_colour(in_use: Sequence[str]) -> str:
    return min(Colour.values, key=in_use.count)


class TaskList(Owned):
    name = models.CharField(_("name"), max_length=100)
    colour = models.CharField(_("colour"), max_length=6, choices=Colour, default=Colour.GREY)
    is_checklist = models.BooleanField(
        _("checklist"),
        default=False,
        help_text=_("For shopping or packing. Items without a date stay off Today."),
    )

    class Meta:
        verbose_name = _("list")
        verbose_name_plural = _("lists")
        ordering = ("name", "pk")
        constraints = [models.UniqueConstraint(fields=["owner", "name"], name="list_name_once")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("tasks:list", args=[self.pk])

    def label_for(self, viewer: User) -> str:
        return self.name_for(viewer.pk)

    def name_for(self, user_id: int) -> str:
        return list_label(self.name, owner=self.owner, viewer_id=user_id)

    def is_visible_to(self, user_id: int) -> bool:
        return user_id == self.owner_id or self.memberships.filter(member=user_id).exists()

    def clean(self) -> None:
        if not self.name:
            return  # The field has said so.
        self.name = one_line(self.name).strip()
        if not self.name:
            raise ValidationError({"name": models.Field.default_error_messages["blank"]})
        others = TaskList.objects.filter(owner=self.owner_id).exclude(pk=self.pk)
        if name_key(self.name) in map(name_key, others.values_list("name", flat=True)):
            raise ValidationError({"name": _("You already have a list of that name.")})

    def check_restored(self) -> None:
        self.clean()


class Membership(Recorded):
    """Lets a member of the household see, edit and answer everything on one list."""

    task_list = models.ForeignKey(
        TaskList, models.CASCADE, related_name="memberships", verbose_name=_("list")
    )
    member = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="+", verbose_name=_("member")
    )

    class Meta:
        verbose_name = _("share")
        verbose_name_plural = _("shares")
        constraints = [
            models.UniqueConstraint(fields=["task_list", "member"], name="list_shared_once")
        ]

    def __str__(self) -> str:
        return f"{self.task_list} → {self.member}"

    @classmethod
    def audience(cls, values: Values) -> Audience:
        """Show the change to no member, since only the list's owner may make it or undo it."""
        return {}
