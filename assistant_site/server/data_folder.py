"""Make the data folder and its secret key, safely even if several commands start at once."""

import os
import secrets
from pathlib import Path

from filelock import FileLock

from assistant_site.server.environment import BadSetting

# Django's own bar for a key, which any example copied from a manual falls under.
_SHORTEST_KEY = 50
_FEWEST_CHARACTERS = 5


def prepare(folder: Path) -> str:
    """Make the folder if need be, and return the secret key that is kept in it."""
    path = folder / "secret_key"
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        for name in ("static", "arriving"):
            (folder / name).mkdir(exist_ok=True)
        if not path.exists():
            _make_key(path)
        key = path.read_text("utf-8", errors="replace").strip()
    except OSError as error:
        raise BadSetting(
            f"Cannot use the data folder {folder}: {error.strerror}. "
            "Fix that, or name another in FORENOON_DATA_DIR."
        ) from error
    too_plain = len(key) < _SHORTEST_KEY or len(set(key)) < _FEWEST_CHARACTERS
    if too_plain or key.startswith("django-insecure-"):
        raise BadSetting(
            f"The key in {path} is too easy to guess. Put back the original, or delete the file "
            "to get a new one and enter saved mail passwords again."
        )
    return key


def _make_key(path: Path) -> None:
    draft = path.with_suffix(".new")
    with FileLock(path.with_suffix(".lock")):
        if path.exists():
            return
        draft.touch(mode=0o600)
        with draft.open("w") as file:
            file.write(secrets.token_urlsafe(48))
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
