"""The worker's bookkeeping."""

from django.db import models


class JobFailure(models.Model):
    """A lane of a background job that raised or got stuck, and rests while the others carry on."""

    job = models.CharField(max_length=100)
    lane = models.CharField(max_length=100, blank=True, default="")
    count = models.PositiveIntegerField()
    retry_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["job", "lane"], name="one_failure_a_lane")]

    def __str__(self) -> str:
        return self.job


class Turn(models.Model):
    """A piece of background work that is under way. One that outlasts `ends_by` is stuck."""

    job = models.CharField(max_length=100)
    ends_by = models.DateTimeField()

    def __str__(self) -> str:
        return self.job
