from mail_app.models.accounts import Account, Consent, Correspondent, Cursor
from mail_app.models.charges import Charge
from mail_app.models.files import KeptFile
from mail_app.models.groups import Group
from mail_app.models.lessons import Lesson
from mail_app.models.mails import BUILT_IN, MARKS, Batch, KeptText, Mail
from mail_app.models.offers import Offer
from mail_app.models.search import SearchKey

__all__ = [
    "BUILT_IN",
    "MARKS",
    "Account",
    "Batch",
    "Charge",
    "Consent",
    "Correspondent",
    "Cursor",
    "Group",
    "KeptFile",
    "KeptText",
    "Lesson",
    "Mail",
    "Offer",
    "SearchKey",
]
