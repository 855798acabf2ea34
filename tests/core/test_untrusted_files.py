"""Bytes from outside are shown only if they cannot run, and their names stay text."""

from io import BytesIO

import pytest

from assistant_site.core.files.kinds import LONGEST_NAME, safe_name
from assistant_site.core.files.serving import untrusted_file

SCRIPT = b"<script>document.title = 1</script>"


@pytest.mark.parametrize(
    ("content", "name", "media_type", "disposition"),
    [
        (b"%PDF-1.7\n", "bill.html", "application/pdf", "inline"),
        (b"\xff\xd8\xff\xe0" + SCRIPT, "meter", "image/jpeg", "inline"),
        (b"RIFF\n\0\0\0WEBPVP8 ", "meter.webp", "image/webp", "inline"),
        (SCRIPT, "bill.pdf", "application/octet-stream", "attachment"),
        (b"<svg>" + SCRIPT, "logo.svg", "application/octet-stream", "attachment"),
        (b"", "empty.png", "application/octet-stream", "attachment"),
    ],
)
def test_the_content_decides_what_opens_in_place(content, name, media_type, disposition):
    response = untrusted_file(BytesIO(content), name)
    assert b"".join(response.streaming_content) == content
    assert response["Content-Type"] == media_type
    assert response["Content-Disposition"] == f'{disposition}; filename="{name}"'
    assert response["X-Content-Type-Options"] == "nosniff"
    assert "default-src 'none'" in response["Content-Security-Policy"]
    assert response["Cache-Control"] == "private, no-store"


@pytest.mark.parametrize(
    ("given", "safe"),
    [
        ("Счёт № 4.pdf", "Счёт № 4.pdf"),
        ("../../etc/passwd", "_.._etc_passwd"),
        ('a"\r\nSet-Cookie: b', "a_ Set-Cookie_ b"),
        ("bill\u202efdp.exe", "billfdp.exe"),
        (" .. ", "file"),
        ("x" * 500 + ".pdf", "x" * (LONGEST_NAME - 5) + "….pdf"),
    ],
)
def test_a_name_is_one_line_and_no_path(given, safe):
    assert safe_name(given) == safe == safe_name(safe)
