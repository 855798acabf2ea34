"""Copies of the whole installation: the SQLite database with the key to its secrets."""

from assistant_site.transfer.backups.archive import BackupFailed
from assistant_site.transfer.backups.restoring import restore
from assistant_site.transfer.backups.taking import back_up, back_up_daily, before_migration

__all__ = ["BackupFailed", "back_up", "back_up_daily", "before_migration", "restore"]
