from django.db import models


class SetupLink(models.Model):
    """The one link that may make the first account. Using it deletes it."""

    token_hash = models.CharField(max_length=64, unique=True)

    def __str__(self) -> str:
        return "set-up link"


class JobFailure(models.Model):
    """A background job that raised, and rests while the others carry on."""

    job = models.CharField(max_length=100, unique=True)
    count = models.PositiveIntegerField()
    retry_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.job
