"""A filter for pages that say what a search by meaning would add."""

from django import template

from assistant_site.core.models import User
from memory_app.queries import options_of

register = template.Library()


@register.filter
def searches_by_meaning(user: User) -> bool:
    return options_of(user).by_meaning
