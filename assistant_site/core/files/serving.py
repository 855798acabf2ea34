"""Send a browser bytes that anyone may have written, so that they never run in this site."""

from typing import IO

from django.http import FileResponse

from assistant_site.core.files.kinds import HEAD_BYTES, PDF, UNKNOWN, media_type_of, safe_name

_NOTHING_LOADS = "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'"
_POLICY = f"{_NOTHING_LOADS}; img-src 'self'; sandbox"
# A browser's PDF viewer has an origin of its own, and some refuse to start in a sandbox.
_PDF_POLICY = f"{_NOTHING_LOADS}; object-src 'self'"


def untrusted_file(content: IO[bytes], name: str) -> FileResponse:
    """Return a response that shows a picture or PDF in place, and downloads anything else.

    The content decides which it is, never the name or a type that its sender claimed.
    """
    media_type = media_type_of(content.read(HEAD_BYTES))
    content.seek(0)
    return FileResponse(
        content,
        as_attachment=media_type == UNKNOWN,
        filename=safe_name(name),
        content_type=media_type,
        headers={
            "Content-Security-Policy": _PDF_POLICY if media_type == PDF else _POLICY,
            "X-Content-Type-Options": "nosniff",
            "Cross-Origin-Resource-Policy": "same-origin",
            "Cache-Control": "private, no-store",
        },
    )
