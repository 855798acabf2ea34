"""What the digest says: the spoken list, the series that are due and the mail that matters."""

from collections.abc import Sequence

from django.utils.formats import date_format
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from assistant_site.core.models import User
from assistant_site.core.text.clipping import one_line
from mail_app.queries import needs_today, visible_mails
from mail_app.urgency import in_order
from series_app.queries import detect_due
from tasks_app.queries import live_tasks, spoken_list

_MOST_NAMED = 5
_LONGEST_NAME = 100


def title(user: User) -> str:
    return f"Forenoon: {date_format(user.today(), 'l, j E')}"


def text(user: User) -> str:
    """Empty when there is nothing to say."""
    parts = [spoken_list(user)] if live_tasks(user).exists() else []
    if due := [warning.name for warning in detect_due(user).warnings]:
        parts.append(_listed(_("Series due:"), due, len(due)))
    needs, _folded = needs_today(user)
    ids = [need.id for need in in_order(needs, user.today()) if not need.is_scam]
    mails = visible_mails(user).in_bulk(ids[:_MOST_NAMED])
    if named := [f"{mails[pk].who}: {mails[pk].subject}" for pk in ids if pk in mails]:
        parts.append(_listed(_("Mail that matters:"), named, len(ids)))
    return "\n\n".join(parts)


def _listed(heading: str, names: Sequence[str], count: int) -> str:
    lines = [f"• {one_line(name, _LONGEST_NAME)}" for name in names[:_MOST_NAMED]]
    if rest := count - len(lines):
        lines.append(
            ngettext("and %(count)d other", "and %(count)d others", rest) % {"count": rest}
        )
    return "\n".join([heading, *lines])
