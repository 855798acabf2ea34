"""Reads of one person's memories. None of them records a recall; `actions.recall` does."""

from memory_app.queries.neighbours import older_overlap, overlapping_note, related
from memory_app.queries.proposals import (
    Offer,
    eligible_episodes,
    language_model_for,
    offers,
    visible_proposals,
    waiting_proposals,
)
from memory_app.queries.rows import (
    Filters,
    active_memories,
    options_of,
    predecessors,
    projects,
    put_away_memories,
    unembedded_memories,
    visible_memories,
)
from memory_app.queries.searching import Hit, block_of, hit_for, search
from memory_app.queries.wording import nearest_spelling

__all__ = [
    "Filters",
    "Hit",
    "Offer",
    "active_memories",
    "block_of",
    "eligible_episodes",
    "hit_for",
    "language_model_for",
    "nearest_spelling",
    "offers",
    "older_overlap",
    "options_of",
    "overlapping_note",
    "predecessors",
    "projects",
    "put_away_memories",
    "related",
    "search",
    "unembedded_memories",
    "visible_memories",
    "visible_proposals",
    "waiting_proposals",
]
