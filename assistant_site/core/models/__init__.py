from assistant_site.core.models.base import Audience, Owned, Recorded, Values
from assistant_site.core.models.fields import SearchField, TagsField
from assistant_site.core.models.files import StoredFile
from assistant_site.core.models.history import HistoryEntry, HistoryReader
from assistant_site.core.models.private_address import PrivateAddress
from assistant_site.core.models.user import DateOrder, User

__all__ = [
    "Audience",
    "DateOrder",
    "HistoryEntry",
    "HistoryReader",
    "Owned",
    "PrivateAddress",
    "Recorded",
    "SearchField",
    "StoredFile",
    "TagsField",
    "User",
    "Values",
]
