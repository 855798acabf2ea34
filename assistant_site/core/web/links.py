"""The address of one row, for lists that link each of theirs several times."""

from functools import lru_cache

from django.urls import get_script_prefix, reverse

_ANY_ID = str(2**63 - 1)


def link(row_id: int, url_name: str) -> str:
    """What `reverse(url_name, args=[row_id])` gives, in a tenth of its time."""
    before, after = _around_the_id(url_name, get_script_prefix())
    return f"{before}{row_id:d}{after}"


@lru_cache(maxsize=256)
def _around_the_id(url_name: str, _prefix: str) -> tuple[str, str]:
    before, _id, after = reverse(url_name, args=[_ANY_ID]).rpartition(_ANY_ID)
    return before, after
