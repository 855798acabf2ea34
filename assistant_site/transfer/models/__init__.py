from assistant_site.transfer.models.backup import DailyBackup
from assistant_site.transfer.models.baseline import Baseline
from assistant_site.transfer.models.feed import Feed
from assistant_site.transfer.models.task_import import TaskImport
from assistant_site.transfer.models.upload import Upload

__all__ = ["Baseline", "DailyBackup", "Feed", "TaskImport", "Upload"]
