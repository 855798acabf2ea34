"""Read one typed line as a task, a series or a memory, in English or Russian.

parser             finds the parts of a line, and returns a `Capture`
line               the line while it is being read
english, russian   the phrases of each language; `language` says what one must provide
notation           how phrases are written down and matched
doubt              turns away a phrase that is really part of the title
leftovers          turns away a phrase that is only part of a longer one
reminder           finds "remind me 15 minutes before"
schedule           turns the facts of a phrase into a date, a time or a rule
"""

from assistant_site.capture.grammar.line import Part
from assistant_site.capture.grammar.parser import (
    Capture,
    Kind,
    Reading,
    Schedule,
    is_mark,
    read,
    read_schedule,
)

__all__ = ["Capture", "Kind", "Part", "Reading", "Schedule", "is_mark", "read", "read_schedule"]
