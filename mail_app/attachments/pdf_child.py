"""The program that opens strangers' PDFs. `pdf.py` runs it, and it imports nothing of Forenoon.

It reads a line with a length and a time limit, then that many bytes, and answers with a line of
JSON. It ends when one PDF takes too long, or when none comes for the seconds in its argument.
"""

import faulthandler
import json
import sys
from io import BytesIO
from itertools import islice
from typing import Any

from pypdf import PdfReader
from pypdf.errors import FileNotDecryptedError, LimitReachedError

_MOST_MEMORY_BYTES = 400 * 1024 * 1024
_MOST_PAGES = 12
_MOST_PAGE_CHARACTERS = 40_000
_MOST_EMBEDDED_FILES, _MOST_XML_BYTES = 10, 2 * 1024 * 1024


def read(content: bytes) -> dict[str, Any]:
    reader = PdfReader(BytesIO(content))  # It tries the empty password, which many bills have.
    pages = [
        # The layout keeps a label beside its value, but misses turned and nested text.
        page.extract_text(extraction_mode="layout").rstrip() or page.extract_text()
        for page in islice(reader.pages, _MOST_PAGES)
        if "/Contents" in page
    ]
    files = islice(reader.attachment_list, _MOST_EMBEDDED_FILES)
    embedded = (file.content for file in files if file.name.lower().endswith(".xml"))
    return {
        "pages": [page[:_MOST_PAGE_CHARACTERS] for page in pages],
        "embedded": [xml.decode("latin-1") for xml in embedded if len(xml) <= _MOST_XML_BYTES],
    }


def answer(content: bytes) -> dict[str, Any]:
    try:
        return read(content)
    except FileNotDecryptedError:
        return {"obstacle": "encrypted"}
    except (MemoryError, RecursionError, LimitReachedError):
        return {"obstacle": "too_demanding"}
    except Exception:  # noqa: BLE001 - pypdf raises many kinds on a damaged file.
        return {"obstacle": "damaged"}


def main() -> None:
    if sys.platform == "linux":  # Elsewhere only pypdf's own limits on sizes hold.
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (_MOST_MEMORY_BYTES, _MOST_MEMORY_BYTES))
    while request := sys.stdin.buffer.readline():
        length, seconds = request.split()
        faulthandler.dump_traceback_later(float(seconds), exit=True)
        content = sys.stdin.buffer.read(int(length))
        sys.stdout.write(json.dumps(answer(content)) + "\n")
        sys.stdout.flush()
        faulthandler.dump_traceback_later(float(sys.argv[1]), exit=True)


if __name__ == "__main__":
    main()
