"""One import from start to finish, for the page and the command alike."""

from collections.abc import Sequence
from pathlib import Path

from django.utils.translation import gettext as _

from assistant_site.core.errors import Refused
from assistant_site.core.models import DateOrder, User
from assistant_site.transfer.formats.entries import DateHabits, TooLarge
from assistant_site.transfer.importing.attachments import notes_to_hold
from assistant_site.transfer.importing.contents import Contents, read_files
from assistant_site.transfer.importing.exports import check_export, store_export
from assistant_site.transfer.importing.job import ImportJob
from assistant_site.transfer.importing.mail import store_mail
from assistant_site.transfer.importing.memories import store_memories
from assistant_site.transfer.importing.tasks import plan_tasks, store_tasks
from assistant_site.transfer.report import Progress, Report, Stage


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
    """Read everything, then store it. Raise Refused if it is too large or all unreadable."""
    habits = DateHabits(user.zone, user.today(), user.date_order == DateOrder.DAY_FIRST)
    job = ImportJob(user, ", ".join(path.name for path in paths), dry_run, progress)
    try:
        with read_files(
            paths,
            habits,
            format_name=format_name,
            on_file=lambda done, total: progress(Stage.FILES, done, total),
        ) as found:
            _require_something(found)
            job.report.formats = list(dict.fromkeys(found.formats))
            job.report.skipped += found.skipped
            job.report.remarks += found.remarks
            checked = [check_export(job, name, export) for name, export in found.exports]
            store_tasks(job, plan_tasks(found.task_files, habits.today))
            for export in checked:
                store_export(job, export)
            store_memories(job, [*found.notes, *notes_to_hold(job, found.left_over)])
            store_mail(job, found.mail, folder=folder, is_upload=is_upload)
    except TooLarge as error:
        raise Refused(_("%(cause)s Nothing was imported.") % {"cause": error}) from error
    return job.report


def _require_something(found: Contents) -> None:
    if found.formats:
        return
    if not found.skipped:
        raise Refused(_("There is no file to import there."))
    first = found.skipped[0]
    raise Refused(_("%(cause)s Nothing was imported.") % {"cause": f"{first.where}: {first.why}"})
