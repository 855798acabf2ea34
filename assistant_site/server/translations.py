"""Compiling translations without gettext. The wheel's build runs this file on its own."""

import os
from pathlib import Path


def compile_stale(locale_dir: Path) -> None:
    """Give each .po file a .mo file that is at least as new."""
    for source in locale_dir.glob("*/LC_MESSAGES/*.po"):
        compiled = source.with_suffix(".mo")
        if not compiled.exists() or compiled.stat().st_mtime < source.stat().st_mtime:
            _compile(source, compiled)


def _compile(source: Path, compiled: Path) -> None:
    import polib

    # Another process may be reading the old file, or writing a draft of its own.
    draft = compiled.with_suffix(f".{os.getpid()}.mo")
    polib.pofile(str(source)).save_as_mofile(str(draft))
    draft.replace(compiled)
