"""Search by meaning: fetch and load the embedding model, embed memories, and score a query.

It needs the `semantic` extra. Only embedding memories uses the network, to fetch the models.
"""

import hashlib
from collections.abc import Mapping
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from django.conf import settings
from django.db.models import Q, QuerySet

from assistant_site.core.models import User
from assistant_site.core.text.clipping import one_line
from assistant_site.core.transactions import exclusive
from memory_app.models import ACTIVE, Memory, Options
from memory_app.search import reranking
from memory_app.search.model_files import Unavailable, download, folder_of
from memory_app.search.models import Index, Vector
from memory_app.selection import active_memories, notes_of_others, visible_memories

if TYPE_CHECKING:
    from memory_app.search.vectors import Embedder

_EMBEDDED_AT_ONCE = 100
_WEIGHTS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_TOKENIZER = "tokenizer.json"


def is_installed() -> bool:
    return all(map(find_spec, ("huggingface_hub", "numpy", "onnxruntime", "tokenizers")))


def model_digest() -> str:
    """Return the mark on the configured model's vectors. Another model's cannot be compared."""
    return hashlib.sha256(settings.EMBEDDING_MODEL.encode()).hexdigest()[:16]


def fetch_model() -> "Embedder":
    """Return the model, downloading it first if it is named by its repository and is not here."""
    model = settings.EMBEDDING_MODEL
    if is_installed() and not _weights(folder_of(model)):
        download(model, [_TOKENIZER], _WEIGHTS)
    return _load_model()


def unembedded_memories(user: User) -> QuerySet[Memory]:
    return active_memories(user).exclude(vector__model=model_digest())


def has_work(user: User) -> bool:
    """Return True if a memory that this person may search lacks its vector. Cheap to poll."""
    embedded = Vector.objects.filter(owner=user, model=model_digest()).count()
    shared = notes_of_others(user).filter(ACTIVE).exclude(vector__model=model_digest())
    return Index.objects.filter(owner=user, memories__gt=embedded).exists() or shared.exists()


def embed_some(*, user: User) -> int:
    """Give vectors to the newest memories that lack one, and return how many were read.

    Raise `Unavailable` if the model can be neither loaded nor fetched.
    """
    embedder = fetch_model()
    batch = list(unembedded_memories(user).order_by("-pk")[:_EMBEDDED_AT_ONCE])
    directions = {memory.searchable: embedder.embed(memory.searchable) for memory in batch}
    with exclusive():
        # Read again: a memory edited in the meantime must not get its old text's vector.
        current = active_memories(user).filter(pk__in=[memory.pk for memory in batch])
        Vector.objects.filter(memory__in=current).delete()
        Vector.objects.bulk_create(
            Vector(
                memory=m,
                owner_id=m.owner_id,
                model=model_digest(),
                direction=directions[m.searchable],
            )
            for m in current
            if m.searchable in directions
        )
    if not has_work(user):
        reranking.fetch_model()
    return len(batch)


def embed_query(user: User, text: str) -> bytes:
    """Return a query's vector, or b"" if this person cannot search for it by meaning now."""
    if not Options.objects.filter(owner=user, by_meaning=True).exists():
        return b""
    try:
        return _load_model().embed(text)
    except Unavailable:
        return b""


def fused_scores(
    user: User, direction: bytes, by_words: Mapping[int, int], among: Q
) -> dict[int, float]:
    """Return scores by memory id that combine a query's vector with the scores of its words."""
    from memory_app.search.vectors import fuse

    in_sight = Q(owner=user) | Q(memory__in=notes_of_others(user))
    vectors = Vector.objects.filter(in_sight, model=model_digest()).order_by("pk")
    if among:
        vectors = vectors.filter(memory__in=visible_memories(user).filter(among))
    rows = vectors.values_list("pk", "direction")
    readable = [(pk, bytes(vector)) for pk, vector in rows if len(vector) == len(direction)]
    return fuse(by_words, direction, readable)


def _load_model() -> "Embedder":
    """Return the model from files that are already on this machine."""
    if not is_installed():
        raise Unavailable("The semantic extra is not installed.")
    folder = folder_of(settings.EMBEDDING_MODEL)
    weights = _weights(folder)
    if not weights:
        raise Unavailable(f"{folder} does not hold {_TOKENIZER} and an ONNX model.")
    return _embedder(weights, folder / _TOKENIZER)


def _weights(folder: Path) -> Path | None:
    found = (folder / name for name in _WEIGHTS if (folder / name).is_file())
    return next(found, None) if (folder / _TOKENIZER).is_file() else None


@cache
def _embedder(weights: Path, tokenizer: Path) -> "Embedder":
    try:
        from memory_app.search.vectors import Embedder

        embedder = Embedder(weights, tokenizer)
        embedder.embed("a first sentence shows whether the model runs")
    except Exception as error:  # onnxruntime's errors derive straight from Exception.
        raise Unavailable(f"{weights} could not be loaded: {one_line(str(error), 200)}") from error
    return embedder
