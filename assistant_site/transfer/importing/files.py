"""Bring back the files of an export. Its JSON only names them, and the bytes lie beside it.

A digest in an export is only a claim. A row is stored only for bytes that came with it, or that the
importer can open here already.
"""

from io import BytesIO
from typing import Any

from django.core.files.base import ContentFile
from django.utils.translation import gettext as _

from assistant_site.core.files import store
from assistant_site.core.files.kinds import safe_name
from assistant_site.transfer.export_format import FILE_TABLES
from assistant_site.transfer.formats.archives import DAMAGE
from assistant_site.transfer.formats.entries import Opener, Skipped, Unreadable
from assistant_site.transfer.formats.own_export import folder_of
from assistant_site.transfer.importing.job import ImportJob
from assistant_site.transfer.importing.merging.drafts import Batch
from assistant_site.transfer.importing.sources import cannot_read
from assistant_site.transfer.report import Stage


def take_in_files(job: ImportJob, batch: Batch, beside: dict[str, Opener]) -> None:
    """Store the bytes that came with an export, and skip each row whose bytes are nowhere."""
    at_hand = {
        facts["digest"]: facts
        for table in FILE_TABLES
        for facts in table.visible_to(job.user).values("digest", "size", "media_type")
        if store.path_of(facts["digest"]).exists()
    }
    for sheet in (batch[table.model] for table in FILE_TABLES):
        for done, draft in enumerate(drafts := list(sheet.drafts.values())):
            job.progress(Stage.FILES, done, len(drafts))
            digest, name = draft.row.digest, safe_name(draft.row.name)
            try:
                if digest not in at_hand:
                    content = _read(beside.get(folder_of(digest)), digest)
                    at_hand[digest] = {} if job.dry_run else _keep(content)
            except Unreadable as error:
                job.report.skipped.append(Skipped(f"{draft.where}, {name}", str(error)))
                sheet.omit([draft])
            else:
                draft.set(**at_hand[digest])
                draft.set(name=name, added_by_id=draft.row.added_by_id or job.user.pk)


def _read(opener: Opener | None, digest: str) -> bytes:
    if opener is None:
        raise Unreadable(_("The file itself is not in this export. The zip export holds files."))
    try:
        with opener() as stream:
            content = stream.read(store.LARGEST_BYTES)
    except DAMAGE as error:
        raise Unreadable(cannot_read(error)) from error
    if not content or store.digest_of(BytesIO(content)) != digest:
        raise Unreadable(_("The file is damaged, or was changed after the export."))
    return content


def _keep(content: bytes) -> dict[str, Any]:
    with store.received(ContentFile(content)) as arrival:
        return arrival.keep()
