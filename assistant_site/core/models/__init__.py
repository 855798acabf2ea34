from assistant_site.core.models.user import User

__all__ = ["User"]
