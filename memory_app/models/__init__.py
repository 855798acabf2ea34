from memory_app.models.index import Index, Posting, Vector, Word
from memory_app.models.memory import ACTIVE, MAX_TEXT_LENGTH, Category, Kind, Memory
from memory_app.models.options import Options
from memory_app.models.proposal import Proposal, ProposalSource

__all__ = [
    "ACTIVE",
    "MAX_TEXT_LENGTH",
    "Category",
    "Index",
    "Kind",
    "Memory",
    "Options",
    "Posting",
    "Proposal",
    "ProposalSource",
    "Vector",
    "Word",
]
