"""A token lets one program act for one person."""

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from assistant_site.core.models.history import OWN_DOING

LONGEST_NAME = 100


def validate_program_name(name: str) -> None:
    if name.casefold() == OWN_DOING.casefold():
        raise ValidationError(_("History keeps that name for what Forenoon does by itself."))


class Scope(models.TextChoices):
    """In order: each allows all that the ones before it do."""

    READ = "read", _("Read only")
    SUGGEST = "suggest", _("Read and suggest")
    FULL = "full", _("Full access")


DEVICE = "device"
"""The scope of a phone's token, which works for CalDAV and for nothing else."""

_SCOPES = dict(Scope.choices) | {DEVICE: _("CalDAV only")}


class Token(models.Model):
    """The history does not record these, so that no Undo can bring back a revoked one."""

    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="+", editable=False
    )
    name = models.CharField(
        _("name"),
        max_length=LONGEST_NAME,
        validators=[validate_program_name],
        help_text=_("The program that will use it. History shows this beside what it does."),
    )
    scope = models.CharField(
        _("access"),
        max_length=7,
        choices=_SCOPES,
        default=Scope.READ,
        help_text=_("A program that suggests can add only episodes, and tasks for you to confirm."),
    )
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField(_("created"), default=timezone.now, editable=False)
    last_used_at = models.DateTimeField(_("last used"), null=True, blank=True, editable=False)

    class Meta:
        verbose_name = _("token")
        verbose_name_plural = _("tokens")
        constraints = [
            models.UniqueConstraint(fields=["owner", "name"], name="token_name_once"),
            models.CheckConstraint(
                condition=models.Q(scope__in=list(_SCOPES)), name="token_of_known_scope"
            ),
        ]

    def __str__(self) -> str:
        return self.name
