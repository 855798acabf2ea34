"""Stream mails out of files: .eml, mbox (plain or gzipped) and Maildir. Nothing here parses one."""

from mail_app.files.filed import Fault, FiledMail, Unreadable
from mail_app.files.maildir import count_maildir, is_maildir, read_maildir
from mail_app.files.streams import is_mail, read_mails

__all__ = [
    "Fault",
    "FiledMail",
    "Unreadable",
    "count_maildir",
    "is_mail",
    "is_maildir",
    "read_maildir",
    "read_mails",
]
