"""The most tasks and rows in one import. A reader that must hold all its rows counts them first."""

from django.utils.translation import gettext as _

from assistant_site.transfer.errors import TooLarge

MOST_TASKS = 100_000
MOST_ROWS = 500_000


def refuse_too_many_rows(rows: int) -> None:
    if rows > MOST_ROWS:
        raise TooLarge(_("A file has more than 500,000 rows. Import it in parts."))


def refuse_too_many(tasks: int) -> None:
    if tasks > MOST_TASKS:
        raise TooLarge(_("There are more than 100,000 tasks. Import them in parts."))
