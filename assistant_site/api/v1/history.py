from functools import partial

from ninja import Query, Router

from assistant_site.api.callers import Call
from assistant_site.api.queries import page_of
from assistant_site.api.schemas import Done, EntryOut, Page, done
from assistant_site.api.v1.access import READ
from assistant_site.api.v1.inputs import Window
from assistant_site.today.actions import undo_entry
from assistant_site.today.queries import visible_history

router = Router(tags=["History"])


@router.get("/history", response=Page[EntryOut], auth=READ)
def list_history(request: Call, window: Query[Window]) -> Page[EntryOut]:
    """What was done, by whom and through which token, newest first."""
    entries = visible_history(request.caller.user).prefetch_related("actor")
    return page_of(entries, partial(map, EntryOut.of), window.limit, window.offset)


@router.post("/history/{int:entry_id}/undo", response=Done[EntryOut])
def undo(request: Call, entry_id: int) -> Done[EntryOut]:
    """Take a change back. It is 409 if that was already done, or if a later change conflicts."""
    outcome = undo_entry(user=request.caller.user, entry_id=entry_id)
    return done(outcome, EntryOut.of(outcome.subject))
