"""Read one typed line as a task, a series or a memory, in English or Russian.

`english` and `russian` hold the phrases, in the notation of `patterns`. `finding` locates them in
a line, `doubt` turns away those that only look the part, and `dates` and `repeats` say what the
rest mean.
"""

from assistant_site.capture.grammar.line import Part
from assistant_site.capture.grammar.parser import (
    Capture,
    Kind,
    Reading,
    Schedule,
    read,
    read_schedule,
)

__all__ = ["Capture", "Kind", "Part", "Reading", "Schedule", "read", "read_schedule"]
