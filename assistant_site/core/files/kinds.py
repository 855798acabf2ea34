"""What a file is, told from its first bytes, and a name for it that is safe on any system."""

import re

from assistant_site.core.text.clipping import one_line

PDF = "application/pdf"
UNKNOWN = "application/octet-stream"
HEAD_BYTES = 16
LONGEST_NAME = 120
DIGEST = re.compile("[0-9a-f]{64}")  # SHA-256, by which the bytes are stored.

# Only what a browser shows without running it. SVG and HTML can hold scripts.
_SIGNATURES = {
    "image/jpeg": rb"\xff\xd8\xff",
    "image/png": rb"\x89PNG\r\n\x1a\n",
    "image/gif": rb"GIF8[79]a",
    "image/webp": rb"RIFF....WEBP",
    "image/avif": rb"....ftypavif",
    PDF: rb"\s*%PDF-",
}
_RESERVED = re.compile(r'[/\\:*?"<>|]')
_ENDING = re.compile(r"\.\w{1,10}$")


def media_type_of(head: bytes) -> str:
    """Return the type of a picture or PDF that begins with these bytes, or else UNKNOWN."""
    found = (kind for kind, start in _SIGNATURES.items() if re.match(start, head, re.DOTALL))
    return next(found, UNKNOWN)


def safe_name(name: str) -> str:
    """Return the name as one line that cannot be a path. A long one keeps its ending."""
    line = _RESERVED.sub("_", one_line(name)).strip(". ") or "file"
    ending = "".join(_ENDING.findall(line))
    return one_line(line.removesuffix(ending), LONGEST_NAME - len(ending)) + ending
