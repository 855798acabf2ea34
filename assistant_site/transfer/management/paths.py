"""Where a command is told to write."""

from pathlib import Path

from django.utils.translation import gettext as _

from assistant_site.core.errors import Refused


def destination(typed: str) -> Path:
    """A closing slash asks for a folder, which is made here, since a Path forgets the slash."""
    if typed.endswith("/"):
        try:
            Path(typed).mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise cannot_write(typed, error) from error
    return Path(typed)


def cannot_write(path: Path | str, error: OSError) -> Refused:
    return Refused(_("Cannot write %(path)s: %(cause)s.") % {"path": path, "cause": error.strerror})
