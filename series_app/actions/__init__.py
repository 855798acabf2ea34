"""Every write to series. Each is one transaction, and says which dates it skipped."""

from series_app.actions.answering import (
    defer_occurrence,
    finish_occurrence,
    generate_all,
    generate_occurrence,
    ignore_occurrence,
)
from series_app.actions.editing import (
    add_series,
    change_several,
    delete_series,
    edit_series,
    end_series,
    keep_paused,
    move_series_on,
    pause_series,
    resume_series,
    store_series,
)

__all__ = [
    "add_series",
    "change_several",
    "defer_occurrence",
    "delete_series",
    "edit_series",
    "end_series",
    "finish_occurrence",
    "generate_all",
    "generate_occurrence",
    "ignore_occurrence",
    "keep_paused",
    "move_series_on",
    "pause_series",
    "resume_series",
    "store_series",
]
