"""When each event of a feed last changed, found by comparing it with what was last served.

An event depends on its row, on a series' answers and on the reader's time zone, so no column could
say when it changed. What was served is kept in a cache on disk, apart from the person's data. If
that is lost, every event is stamped anew, and calendar apps merely read it again.
"""

import hashlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from django.conf import settings
from django.core.cache.backends.filebased import FileBasedCache
from django.utils import timezone

from assistant_site.core.models import User

_SECOND = timedelta(seconds=1)
_FIRST_SEQUENCE_AT = datetime(2025, 1, 1, tzinfo=UTC)  # Seconds since then fit 32 bits until 2093.


def stamp_events(user: User, events: Mapping[str, Sequence[str]]) -> dict[str, datetime]:
    """Return, by UID, when each event was first served with the lines that it has."""
    cache = FileBasedCache(str(Path(settings.DATA_DIR) / "feeds"), {"TIMEOUT": None})
    latest, served = cache.get(user.pk, (_FIRST_SEQUENCE_AT, {}))
    now = max(timezone.now().replace(microsecond=0), latest + _SECOND)
    digests = {uid: _digest([uid, *lines]) for uid, lines in events.items()}
    serving = {digest: served.get(digest, now) for digest in digests.values()}
    if serving != served:
        with suppress(OSError):  # A full disk must not empty anyone's calendar.
            cache.set(user.pk, (now, serving))
    return {uid: serving[digest] for uid, digest in digests.items()}


def sequence(stamp: datetime) -> int:
    """Return the SEQUENCE for a stamp. Unlike a counter, it still rises on a new server."""
    return (stamp - _FIRST_SEQUENCE_AT) // _SECOND


def _digest(lines: Sequence[str]) -> bytes:
    return hashlib.sha256("\n".join(lines).encode()).digest()
