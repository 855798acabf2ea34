from django.conf import settings
from django.db import models

from assistant_site.transfer.models.task_import import TaskImport


class Baseline(models.Model):
    """What an imported export said of one table's rows, as checksums.

    With it, the next export can tell a change that was made there from one that was made here.
    """

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    # Undoing the import takes its baselines along, and the earlier ones hold again.
    task_import = models.ForeignKey(TaskImport, models.CASCADE, null=True, related_name="+")
    table = models.CharField(max_length=30)
    exported_at = models.DateTimeField()
    aspects = models.JSONField()  # Their names.
    checksums = models.JSONField()  # By the id of the row, one for each aspect.

    def __str__(self) -> str:
        return f"{self.table} as of {self.exported_at}"
