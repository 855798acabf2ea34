from memory_app.models.files import MemoryFile, Original
from memory_app.models.memory import (
    ACTIVE,
    LONGEST_PATH,
    MAX_TEXT_LENGTH,
    Category,
    Kind,
    Memory,
    MentionsField,
    searchable,
)
from memory_app.models.options import Options
from memory_app.models.proposals import Proposal, ProposalSource

__all__ = [
    "ACTIVE",
    "LONGEST_PATH",
    "MAX_TEXT_LENGTH",
    "Category",
    "Kind",
    "Memory",
    "MemoryFile",
    "MentionsField",
    "Options",
    "Original",
    "Proposal",
    "ProposalSource",
    "searchable",
]
