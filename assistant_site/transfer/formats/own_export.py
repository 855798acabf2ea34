"""Recognise Forenoon's own export and check its version. `importing.exports` stores it."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from assistant_site.transfer.formats.document import Document
from assistant_site.transfer.formats.entries import DateHabits, Found, OwnExport, Unreadable

FORMAT = "forenoon"
VERSION = 3
# What an exported zip holds. The table and the vault only repeat what is in the JSON.
JSON_NAME, TABLE_NAME, VAULT_NAME = "forenoon-everything.json", "tasks.csv", "Forenoon"
VAULT_MARK = b"Forenoon vaults"  # The comment of a zip whose top folders are each a vault.
FILES_NAME = "Files"


def folder_of(digest: str) -> str:
    """Return the folder inside FILES_NAME that holds the bytes with this digest."""
    return digest[:16]


def recognises(document: Document) -> bool:
    return any(top.text("format") == FORMAT for top in document.first_records[:1])


def read(document: Document, habits: DateHabits) -> Iterator[Found]:
    for top in document.first_records[:1]:
        if not 1 <= top.number("version") <= VERSION:
            raise Unreadable(
                _("This export is of version %(version)s, which needs a newer Forenoon.")
                % {"version": top.text("version") or "?"}
            )
        yield OwnExport(top.fields)
