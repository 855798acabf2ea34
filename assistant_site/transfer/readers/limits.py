"""The most tasks in one import. A reader that must hold all its rows counts them first."""

from django.utils.translation import gettext as _

from assistant_site.transfer.errors import TooLarge

MOST_TASKS = 100_000


def refuse_too_many(tasks: int) -> None:
    if tasks > MOST_TASKS:
        raise TooLarge(_("There are more than 100,000 tasks. Import them in parts."))
