"""Static files that work whether or not they were collected.

`serve` collects them, compressed and named by content, so that browsers may keep them for good.
Until then, and whenever a source has changed since, pages link to the sources themselves.
"""

import hashlib
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.staticfiles import finders
from django.core.management import call_command
from whitenoise.storage import CompressedManifestStaticFilesStorage


class Storage(CompressedManifestStaticFilesStorage):  # type: ignore[misc]
    support_js_module_import_aggregation = True  # Scripts import each other by hashed names.

    def url_converter(self, name: str, *args: Any, **kwargs: Any) -> Any:
        """Leave HTMX as it is: its extensions mention modules that are not files."""
        if Path(name).parts[0] == "django_htmx":
            return lambda match: match[0]
        return super().url_converter(name, *args, **kwargs)

    def read_manifest(self) -> Any:
        return super().read_manifest() if are_collected() else None

    def stored_name(self, name: str) -> Any:
        return super().stored_name(name) if self.hashed_files else name


def are_collected() -> bool:
    return _stamp().exists()


def collect() -> None:
    call_command("collectstatic", interactive=False, clear=True, verbosity=0)
    _stamp().touch()


def _stamp() -> Path:
    """Return the path of a marker file, whose name changes when any source does."""
    digest = hashlib.sha256()
    for finder in finders.get_finders():
        for name, storage in sorted(finder.list([]), key=lambda found: found[0]):
            status = Path(storage.path(name)).stat()
            digest.update(f"{name} {status.st_size} {status.st_mtime_ns}\n".encode())
    return Path(settings.STATIC_ROOT, f"collected-{digest.hexdigest()[:16]}")
