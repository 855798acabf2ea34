"""The admin, as a place where every member enters their own data."""

from assistant_site.core.admin import members
from assistant_site.core.admin.base import OwnedAdmin, ReadOnlyAdmin

__all__ = ["OwnedAdmin", "ReadOnlyAdmin", "members"]
