"""Find a model's files on this machine, or download them. A model is a folder or a repository."""

from collections.abc import Sequence
from pathlib import Path

from django.conf import settings

from assistant_site.core.text.clipping import one_line


class Unavailable(Exception):
    """The model cannot be used now. Search goes on without it."""


def folder_of(model: str) -> Path:
    if _is_folder(model):
        return Path(model).expanduser()
    return Path(settings.DATA_DIR, "models", model.replace("/", "--"))


def download(model: str, all_of: Sequence[str], first_of: Sequence[str] = ()) -> None:
    """Download some files of a repository, and the first of some others that it has."""
    if _is_folder(model):
        return
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import RemoteEntryNotFoundError

    try:
        for name in all_of:
            hf_hub_download(model, name, local_dir=folder_of(model))
        for name in first_of:
            try:
                hf_hub_download(model, name, local_dir=folder_of(model))
            except RemoteEntryNotFoundError:
                continue
            return
    except Exception as error:  # The hub's errors, its HTTP client's and the disk's share no base.
        reason = one_line(str(error), 200)
        raise Unavailable(f"{model} could not be downloaded: {reason}") from error


def _is_folder(model: str) -> bool:
    path = Path(model).expanduser()
    return path.is_absolute() or path.is_dir()
