"""Writes to one person's memories, shared by the pages, the admin, the commands and the API."""

from memory_app.actions.dates import decline_date, make_task_of_date
from memory_app.actions.editing import (
    add_memory,
    archive_memory,
    delete_memory,
    edit_memory,
    promote_episode,
    restore_memory,
    revise_note,
    supersede_note,
)
from memory_app.actions.importing import Imported, Tally, import_memories
from memory_app.actions.options import set_options
from memory_app.actions.proposals import (
    accept_proposal,
    consolidate,
    reject_proposal,
    request_consolidation,
)
from memory_app.actions.recalling import recall, recall_block, record_recall
from memory_app.actions.sharing import share_note, unshare_note
from memory_app.search.meaning import embed_some
from memory_app.search.rebuilding import rebuild_index

__all__ = [
    "Imported",
    "Tally",
    "accept_proposal",
    "add_memory",
    "archive_memory",
    "consolidate",
    "decline_date",
    "delete_memory",
    "edit_memory",
    "embed_some",
    "import_memories",
    "make_task_of_date",
    "promote_episode",
    "rebuild_index",
    "recall",
    "recall_block",
    "record_recall",
    "reject_proposal",
    "request_consolidation",
    "restore_memory",
    "revise_note",
    "set_options",
    "share_note",
    "supersede_note",
    "unshare_note",
]
