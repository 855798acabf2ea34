"""Make a small picture of a photo, in a child process, since anyone may have written its bytes.

This module is also that child's program, so it imports nothing of Forenoon.
"""

import subprocess
import sys
from pathlib import Path

_SIDE_PIXELS = 168  # Three times the size at which it is shown, for a phone's screen.
_FORMATS = ("JPEG", "PNG", "GIF", "WEBP", "AVIF")
_MOST_MEMORY_BYTES = 500 * 1024**2
_MOST_SECONDS = 10


def small_picture(photo: Path) -> bytes:
    """Return the photo as a small square WebP, or nothing if it cannot be read within limits."""
    command = [sys.executable, "-P", __file__, str(photo)]
    try:
        return subprocess.check_output(command, stderr=subprocess.DEVNULL, timeout=_MOST_SECONDS)
    except subprocess.SubprocessError:
        return b""


def _write_small_picture(photo: str) -> None:
    if sys.platform == "linux":  # Elsewhere only Pillow's own limit on pixels holds.
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (_MOST_MEMORY_BYTES, _MOST_MEMORY_BYTES))
    from PIL import Image, ImageOps

    with Image.open(photo, formats=_FORMATS) as picture:
        picture.thumbnail((3 * _SIDE_PIXELS, 3 * _SIDE_PIXELS))  # A JPEG is not decoded in full.
        upright = ImageOps.exif_transpose(picture).convert("RGBA")
    ImageOps.fit(upright, (_SIDE_PIXELS, _SIDE_PIXELS)).save(sys.stdout.buffer, "WEBP")


if __name__ == "__main__":
    _write_small_picture(sys.argv[1])
