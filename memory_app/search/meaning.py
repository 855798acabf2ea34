"""Find, fetch and load the embedding model. Only `fetch` uses the network.

Search by meaning. `embedder` and `fusion` need the `semantic` extra; import them on use.
"""

import hashlib
import os
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from django.conf import settings

from assistant_site.core.text.clipping import one_line

if TYPE_CHECKING:
    from memory_app.search.vectors import Embedder

_WEIGHTS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_TOKENIZER = "tokenizer.json"


class Unavailable(Exception):
    """The model cannot be used now. Search goes on by words."""


@cache
def is_installed() -> bool:
    return all(map(find_spec, ("huggingface_hub", "numpy", "onnxruntime", "tokenizers")))


def identity() -> str:
    """Marks the vectors of the model now set, which no other model's can be compared with."""
    return hashlib.sha256(settings.EMBEDDING_MODEL.encode()).hexdigest()[:16]


def load() -> "Embedder":
    """The model, from files that are already on this machine."""
    if not is_installed():
        raise Unavailable("The semantic extra is not installed.")
    folder = _folder()
    if not (weights := _weights(folder)):
        raise Unavailable(f"{folder} does not hold {_TOKENIZER} and an ONNX model.")
    return _embedder(weights, folder / _TOKENIZER)


def fetch() -> "Embedder":
    """The model, downloaded first if it is named by its repository and is not here yet."""
    if is_installed() and not _is_folder() and not _weights(_folder()):
        _download(settings.EMBEDDING_MODEL, _folder())
    return load()


def _is_folder() -> bool:
    path = Path(settings.EMBEDDING_MODEL).expanduser()
    return path.is_absolute() or path.is_dir()


def _folder() -> Path:
    if _is_folder():
        return Path(settings.EMBEDDING_MODEL).expanduser()
    return Path(settings.DATA_DIR, "models", settings.EMBEDDING_MODEL.replace("/", "--"))


def _weights(folder: Path) -> Path | None:
    found = (folder / name for name in _WEIGHTS if (folder / name).is_file())
    return next(found, None) if (folder / _TOKENIZER).is_file() else None


def _download(repository: str, folder: Path) -> None:
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import RemoteEntryNotFoundError

    try:
        hf_hub_download(repository, _TOKENIZER, local_dir=folder)
        for name in _WEIGHTS:
            try:
                hf_hub_download(repository, name, local_dir=folder)
            except RemoteEntryNotFoundError:
                continue
            return
    except Exception as error:  # The hub's errors, its HTTP client's and the disk's share no base.
        reason = one_line(str(error), 200)
        raise Unavailable(f"{repository} could not be downloaded: {reason}") from error


@cache
def _embedder(weights: Path, tokenizer: Path) -> "Embedder":
    try:
        from memory_app.search.vectors import Embedder

        embedder = Embedder(weights, tokenizer)
        embedder.embed("a first sentence shows whether the model runs")
    except Exception as error:  # onnxruntime's errors derive straight from Exception.
        raise Unavailable(f"{weights} could not be loaded: {one_line(str(error), 200)}") from error
    return embedder


# Both libraries report on their use unless told otherwise before they are imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
