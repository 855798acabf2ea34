"""Bring new mail in from IMAP accounts. Killed at any point, the next check carries on."""

from mail_app.fetching.accounts import check_account, list_folders
from mail_app.fetching.folders import Check

__all__ = ["Check", "check_account", "list_folders"]
