"""The files that memories hold. A note that supersedes a memory is given its files too."""

from assistant_site.core.files.holding import HeldFiles
from memory_app.models import MemoryFile
from memory_app.selection import visible_memories

memory_files = HeldFiles(MemoryFile, visible_memories)
