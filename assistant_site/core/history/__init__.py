"""One mechanism behind every Undo: actions record the rows that they touch, before and after."""

from assistant_site.core.history.readers import readable_entries
from assistant_site.core.history.recording import Log, Outcome, acting, recording
from assistant_site.core.history.undoing import redo, undo

__all__ = [
    "Log",
    "Outcome",
    "acting",
    "readable_entries",
    "recording",
    "redo",
    "undo",
]
