"""Every write to series: one transaction each, safe to repeat, kept in the history.

Close is not here, because it writes nothing.
"""

from series_app.actions.answers import (
    defer_occurrence,
    generate_all,
    generate_occurrence,
    ignore_occurrence,
)
from series_app.actions.editing import add_series, delete_series, edit_series, store_series
from series_app.actions.states import end_series, move_series_on, pause_series, resume_series

__all__ = [
    "add_series",
    "defer_occurrence",
    "delete_series",
    "edit_series",
    "end_series",
    "generate_all",
    "generate_occurrence",
    "ignore_occurrence",
    "move_series_on",
    "pause_series",
    "resume_series",
    "store_series",
]
