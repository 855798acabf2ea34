"""The one way in, for the page and the command alike."""

from collections.abc import Sequence
from pathlib import Path

from django.utils.translation import gettext as _

from assistant_site.core.errors import Refused
from assistant_site.core.models import DateOrder, User
from assistant_site.transfer import planning, reading
from assistant_site.transfer.errors import TooLarge
from assistant_site.transfer.readers.shape import Habits
from assistant_site.transfer.report import Progress, Report, Stage
from assistant_site.transfer.storing import exports, mail, memories, tasks
from assistant_site.transfer.storing.job import ImportJob


def import_files(
    *,
    user: User,
    paths: Sequence[Path],
    dry_run: bool = False,
    folder: str = "",
    format_name: str = "",
    is_upload: bool = False,
    progress: Progress = lambda stage, done, total: None,
) -> Report:
    """Read everything, then store it. Refused if it is too large, or no file can be read."""
    habits = Habits(user.zone, user.today(), user.date_order == DateOrder.DAY_FIRST)
    job = ImportJob(user, ", ".join(path.name for path in paths), dry_run, progress)
    try:
        with reading.read(
            paths,
            habits,
            format_name=format_name,
            on_file=lambda done, total: progress(Stage.FILES, done, total),
        ) as found:
            _require_something(found)
            job.report.formats = list(dict.fromkeys(found.formats))
            job.report.skipped += found.skipped
            job.report.remarks += found.remarks
            checked = [exports.check(job, name, export) for name, export in found.exports]
            tasks.store(job, planning.plan(found.task_files, habits.today))
            for export in checked:
                exports.store(job, export)
            memories.store(job, found.notes)
            mail.store(job, found.mail, folder=folder, is_upload=is_upload)
    except TooLarge as error:
        raise Refused(_("%(cause)s Nothing was imported.") % {"cause": error}) from error
    return job.report


def _require_something(found: reading.Reading) -> None:
    if found.formats:
        return
    if not found.skipped:
        raise Refused(_("There is no file to import there."))
    first = found.skipped[0]
    raise Refused(_("%(cause)s Nothing was imported.") % {"cause": f"{first.where}: {first.why}"})
