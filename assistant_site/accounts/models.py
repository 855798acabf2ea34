from django.db import models


class SetupLink(models.Model):
    """The one link that may make the first account. Using it deletes it."""

    token_hash = models.CharField(max_length=64, unique=True)

    class Meta:
        app_label = "server"  # Its table and migrations belong to that app.

    def __str__(self) -> str:
        return "set-up link"
