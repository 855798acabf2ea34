from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _


class Options(models.Model):
    """What a person has switched on, and how the background work for them last went.

    Options are not in the history, since Undo must never give back a withdrawn consent.
    """

    owner = models.OneToOneField(
        settings.AUTH_USER_MODEL,
        models.CASCADE,
        primary_key=True,
        related_name="+",
        verbose_name=_("owner"),
    )
    model_host = models.CharField(
        _("language model allowed at"),
        max_length=300,
        blank=True,
        help_text=_("Episodes are sent to a language model only while it is at this host."),
    )
    consolidated_at = models.DateTimeField(_("last consolidation"), null=True)
    consolidation_requested = models.BooleanField(default=False)
    consolidating_until = models.DateTimeField(null=True)  # The worker's lease.
    consolidation_error = models.TextField(_("why it failed"), blank=True)
    by_meaning = models.BooleanField(_("search by meaning"), default=False)
    embed_after = models.DateTimeField(null=True)  # A lease, or the wait after a failure.
    embedding_error = models.TextField(_("why it is unavailable"), blank=True)

    class Meta:
        verbose_name = verbose_name_plural = _("memory options")

    def __str__(self) -> str:
        return str(self.owner)
