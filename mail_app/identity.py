"""Compute the hash by which a mail is known again, on any server and in any file.

The hash is stored, and the text of a fetched mail is not, so it cannot be computed anew. Any change
to what is hashed would make every fetch and import store old mail a second time.
"""

import hashlib
from collections.abc import Iterator
from email.message import Message

from mail_app.mime import as_sent

# Servers add other headers on the way. A Message-ID alone can be missing or reused.
_HEADERS = ("message-id", "from", "to", "subject", "date")
_HEADER_LENGTH = 4000
_PIECE_LENGTH = 64 * 1024
# Files and servers change line ends, and an mbox puts ">" before "From ".
_IGNORED_BYTES = b"> \t\r\n"


def identify(mail: Message, content: bytes = b"") -> str:
    """Return the hash of a mail's own headers and of its `content_digest`, if it has been read."""
    first_values = {name.lower(): value for name, value in reversed(list(mail.raw_items()))}
    values = (as_sent(first_values.get(name, "")[:_HEADER_LENGTH]) for name in _HEADERS)
    headers = b"\n".join(b"".join(value.split()) for value in values)
    return hashlib.sha256(headers + b"\n" + content).hexdigest()


def content_digest(mail: Message) -> bytes:
    """Return the hash of what the parts hold. The mail's policy must leave headers as written."""
    digest = hashlib.sha256()
    for content in _contents(mail):
        digest.update(content.translate(None, _IGNORED_BYTES))
    return digest.digest()


def _contents(mail: Message) -> Iterator[bytes]:
    for part in mail.walk():
        if part.is_multipart():
            continue
        has_charset = "charset" in part.get("content-type", "").lower()
        is_text = has_charset or part.get_content_maintype() == "text"
        is_base64 = part.get("content-transfer-encoding", "").lower() == "base64"
        if is_base64 and not is_text:  # Decoding an attachment takes five times its size in memory.
            encoded = str(part.get_payload())
            for start in range(0, len(encoded), _PIECE_LENGTH):
                yield as_sent(encoded[start : start + _PIECE_LENGTH])
        elif isinstance(content := part.get_payload(decode=True), bytes):
            yield content
