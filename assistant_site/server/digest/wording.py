"""What the digest says."""

from django.utils.formats import date_format
from django.utils.translation import gettext as _

from assistant_site.core.models import User


def title(user: User) -> str:
    return _("Forenoon, %(day)s") % {"day": date_format(user.today(), "l j E")}


def text(user: User) -> str:
    return ""
