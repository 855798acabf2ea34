"""An attachment of an imported mail, which has no server to fetch it from."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from assistant_site.core.models import StoredFile
from mail_app.models.mails import Mail


class KeptFile(StoredFile):
    mail = models.ForeignKey(Mail, models.CASCADE, related_name="+", verbose_name=_("subject"))
    position = models.PositiveSmallIntegerField(editable=False)  # Among the mail's `attachments`.

    holder_field = "mail"

    class Meta(StoredFile.Meta):
        verbose_name = _("attachment of an imported mail")
        verbose_name_plural = _("attachments of imported mails")
