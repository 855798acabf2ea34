"""The Series section of Today, which also heads the Series page."""

from datetime import date
from itertools import islice
from typing import Any

from assistant_site.core.web import Request
from series_app import queries
from series_app.detection import NoteKind, State
from series_app.rows import CLOSED, due_rows, keys_in
from series_app.standing import Position, detect, positions

FIRST_ROWS = 3


def context(request: Request, most: int = FIRST_ROWS) -> dict[str, Any]:
    user, address = request.user, request.get_full_path()
    found = positions(queries.series_asking(user).filter(state=State.ACTIVE))
    today, by_id = user.today(), {one.facts.id: one for one in found}
    detected, closed = detect(found, today), set(keys_in(address, CLOSED))
    warnings = [warning for warning in detected.warnings if warning.key not in closed]
    stuck = [note.series_id for note in detected.notes if note.kind is NoteKind.TAKEN]
    return {
        "count": len(warnings),
        "rows": due_rows(user, found, warnings[:most], address),
        "more": len(warnings[most:]),
        "keys": ",".join(str(warning.key) for warning in warnings),
        "catches_up": any(_would_skip(by_id[one.series_id], today) for one in warnings),
        "closed_count": len(detected.warnings) - len(warnings),
        "stuck_ids": stuck + [diagnostic.series_id for diagnostic in detected.diagnostics],
        "following": None if detected.warnings else _following(found),
        "is_new": not found and not queries.visible_series(user).exists(),
    }


def _would_skip(position: Position, today: date) -> bool:
    return position.is_frequent and len(list(islice(position.coming(date.min, today), 2))) > 1


def _following(found: list[Position]) -> Position | None:
    coming = {(key.day, key.series_id): one for one in found if (key := one.key)}
    return coming[min(coming)] if coming else None
