"""Send a browser bytes that anyone may have written, so that they never run in this site."""

from io import BytesIO
from typing import IO

from django.http import FileResponse, HttpRequest, HttpResponseBase
from django.utils.cache import get_conditional_response

from assistant_site.core.files import store
from assistant_site.core.files.kinds import HEAD_BYTES, PDF, UNKNOWN, media_type_of, safe_name
from assistant_site.core.files.shrinking import small_picture
from assistant_site.core.models import StoredFile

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


def stored_file(request: HttpRequest, row: StoredFile) -> HttpResponseBase:
    """Send a file that this person may see, or for `?small` a small picture of a photo.

    A browser may keep a picture, but must ask before each use whether it may still show it.
    """
    if not row.is_picture:
        return untrusted_file(store.open_bytes(row), row.name)
    etag = f'"{row.digest}"'
    response: HttpResponseBase | None = get_conditional_response(request, etag)
    if response is None:
        small = small_picture(store.path_of(row.digest)) if "small" in request.GET else b""
        response = untrusted_file(BytesIO(small) if small else store.open_bytes(row), row.name)
    response["ETag"], response["Cache-Control"] = etag, "private, no-cache"
    response["Content-Security-Policy"] = _POLICY  # A 304's headers replace those that were kept.
    return response
