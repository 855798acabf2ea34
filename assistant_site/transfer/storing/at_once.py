"""Store lists, tasks and series in one transaction, as one entry in the history."""

from collections.abc import Sequence

from django.utils.translation import gettext_lazy as _

from assistant_site.core.history import recording
from assistant_site.core.text.clipping import one_line
from assistant_site.transfer.models import TaskImport
from assistant_site.transfer.storing.job import ImportJob
from assistant_site.transfer.storing.loading import Draft, Loader, Sheet


def store_at_once(job: ImportJob, loader: Loader, sheets: Sequence[Sheet]) -> list[list[Draft]]:
    """Returns what was new in each sheet."""
    if job.dry_run or not any(sheet.drafts for sheet in sheets):
        return [loader.new_in(sheet) for sheet in sheets]
    new = []
    record = TaskImport(owner=job.user, name=one_line(job.name, 200))
    with recording(job.user) as log:
        for sheet in sheets:
            new.append(loader.new_in(sheet))
            record.note_made(sheet.stored.model, loader.insert(sheet.stored.model, new[-1]))
        if record.made:
            log.save(record)
        log.say(_("Imported tasks from “%(name)s”"), name=job.name)
    if entry := log.outcome(record).entry:
        job.report.history_entry = entry.pk
    return new
