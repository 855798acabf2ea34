"""Put a note on a list, whose members then find, read and edit it, or take it off again."""

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from assistant_site.core.errors import Refused, Stale
from assistant_site.core.history import Outcome, recording
from assistant_site.core.models import User
from assistant_site.core.queries import find
from memory_app import queries
from memory_app.models import Memory
from tasks_app.sharing import visible_lists


def share_note(*, user: User, memory_id: int, list_id: int) -> Outcome[Memory]:
    """Put one of this person's own notes on a list. The notes that it replaced do not follow."""
    with recording(user) as log:
        note = find(queries.visible_memories(user), memory_id)
        task_list = find(visible_lists(user), list_id)
        if note.owner_id != user.pk:
            raise Refused(gettext("Only its writer can put a note on a list."))
        if note.task_list_id == list_id or note.replaced_by_id:
            raise Stale
        if note.task_list_id:
            unshare_note(user=user, memory_id=memory_id)
        note.task_list = task_list
        note.clean()
        log.save(note)
        log.say(_("Put “%(text)s” on %(list)s"), text=str(note), list=task_list.name)
    return log.outcome(note)


def unshare_note(*, user: User, memory_id: int) -> Outcome[Memory]:
    """Take a note off its list, with the notes that it replaced. Its writer keeps them."""
    with recording(user) as log:
        note = find(queries.visible_memories(user), memory_id)
        if note.task_list is None:
            raise Stale
        if user.pk not in (note.owner_id, note.task_list.owner_id):
            raise Refused(gettext("Only its writer or the list’s owner can take a note off."))
        earlier = (one for one in queries.predecessors(note) if one.task_list == note.task_list)
        for leaving in [*earlier, note]:
            leaving.task_list = None
            log.save(leaving)
        log.say(_("Took “%(text)s” off its list"), text=str(note))
    return log.outcome(note)
