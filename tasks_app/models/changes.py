from django.db import models


class Change(models.Model):
    """One write to a task or a series, as the database's triggers note it.

    `place` is a list's id or, for what is on no list, minus its owner's. Each place numbers its own
    changes, so they tell nothing of another. `mark` is random, and so tells this change from one
    that had the same number before a backup was restored.
    """

    place = models.BigIntegerField()
    number = models.BigIntegerField()
    mark = models.BigIntegerField()
    kind = models.CharField(max_length=6)
    row_id = models.BigIntegerField()
    row_created_at = models.DateTimeField()
    phone_name = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["place", "number"], name="change_once")]

    def __str__(self) -> str:
        return f"{self.number}.{self.mark}"
