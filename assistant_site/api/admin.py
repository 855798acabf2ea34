from django.contrib import admin
from django.db.models import QuerySet

from assistant_site.api.models import Token
from assistant_site.api.tokens import visible_tokens
from assistant_site.core.admin import ReadOnlyAdmin
from assistant_site.core.models import User


@admin.register(Token)
class TokenAdmin(ReadOnlyAdmin[Token]):
    """Made and revoked under Settings, where the secret can be shown."""

    list_display = fields = ("name", "scope", "created_at", "last_used_at")
    list_filter = ("scope",)
    search_fields = ("name",)

    def visible(self, user: User) -> QuerySet[Token]:
        return visible_tokens(user)
