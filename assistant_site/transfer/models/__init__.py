from assistant_site.transfer.models.backup import DailyBackup
from assistant_site.transfer.models.feed import Feed
from assistant_site.transfer.models.imports import Baseline, TaskImport, Upload

__all__ = ["Baseline", "DailyBackup", "Feed", "TaskImport", "Upload"]
