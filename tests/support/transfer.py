"""Reading import files in tests, without a database."""

import zipfile
from datetime import date
from types import SimpleNamespace
from zoneinfo import ZoneInfo

from assistant_site.transfer.formats.entries import DateHabits
from assistant_site.transfer.importing import contents
from assistant_site.transfer.importing.tasks import plan_tasks
from tests.support.outside import ROOT

SAMPLES = ROOT / "tests" / "data" / "transfer"
TODAY = date(2026, 3, 4)


def understand(*paths, zone="Europe/Berlin", today=TODAY, day_first=True):
    with contents.read_files(paths, DateHabits(ZoneInfo(zone), today, day_first)) as found:
        plan = plan_tasks(found.task_files, today)
    return SimpleNamespace(
        formats=found.formats,
        tasks=plan.tasks,
        series=plan.series,
        notes=found.notes,
        skipped=found.skipped + plan.skipped,
        remarks=found.remarks,
        task={task.text: task for task in plan.tasks},
        repeating={series.entry.text: series for series in plan.series},
    )


def write_zip(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def mbox(*raws):
    return b"".join(b"From a@mail.example Mon Mar  2 09:00:00 2026\n%b\n" % raw for raw in raws)
