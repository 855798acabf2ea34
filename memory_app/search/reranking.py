"""Reorder the best hits of a search with a model that reads each beside the query.

Without the model, or in a language that it cannot read, the hits stay as they are.
"""

import logging
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from django.conf import settings

from memory_app.search.model_files import Unavailable, download, folder_of

if TYPE_CHECKING:
    from memory_app.search.reranker import Reranker

logger = logging.getLogger(__name__)

DEPTH = 30
_LONGEST_TEXT = 500  # Judged by a part, a longer text is placed worse than it was.
_FILES = ("config.json", "model.safetensors", "tokenizer.json")
_LOG_ODDS_WEIGHT = 0.23  # Beside a hit's own score, which is from 0 to 1.


def fetch_model() -> None:
    """Download the model unless it is here already."""
    if settings.RERANKING_MODEL and not _files():
        try:
            download(settings.RERANKING_MODEL, _FILES)
        except Unavailable as error:
            logger.warning("Hits are not reranked. %s", error)


def order(query: str, hits: Sequence[tuple[str, float]]) -> list[int]:
    """Return the positions of (text, score) pairs, best first. A long or foreign one stays put."""
    places = list(range(len(hits)))
    files = _files() if len(hits) > 1 else ()
    reranker = _reranker(*files) if files else None
    query = query.encode(errors="replace").decode()
    if not (reranker and reranker.can_read(query)):
        return places
    short = (place for place in places if len(hits[place][0]) <= _LONGEST_TEXT)
    read = [place for place in short if reranker.can_read(hits[place][0])]
    if len(read) < 2:
        return places
    odds = dict(zip(read, reranker.scores(query, [hits[place][0] for place in read]), strict=True))
    best = iter(sorted(read, key=lambda at: -round(hits[at][1] + _LOG_ODDS_WEIGHT * odds[at], 4)))
    return [next(best) if place in odds else place for place in places]


def _files() -> Sequence[Path]:
    """Return the model's files, or none if it is not wanted or not all here."""
    files = [folder_of(settings.RERANKING_MODEL) / name for name in _FILES]
    return files if settings.RERANKING_MODEL and all(map(Path.is_file, files)) else ()


@cache
def _reranker(config: Path, weights: Path, tokenizer: Path) -> "Reranker | None":
    try:
        from memory_app.search.reranker import Reranker

        reranker = Reranker(config, weights, tokenizer)
        reranker.scores("a first question", ["shows whether the model runs"])
    except Exception:  # The errors of safetensors derive straight from Exception.
        logger.exception("Hits are not reranked, since %s could not be loaded.", weights)
        return None
    return reranker
