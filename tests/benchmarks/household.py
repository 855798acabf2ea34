"""Every figure of speed and size. It reports, and never fails on a missed target.

    python -m tests.benchmarks.household [--keep FOLDER] [--rounds N] [PART ...]

Linux only. A part whose peer or outside data is missing says so and is left out.
"""

import argparse
import hashlib
import json
import os
import shutil
import statistics
import tempfile
import time
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path

from tests.benchmarks import host, mail_speed, transfer
from tests.support.outside import ROOT
from tests.support.server import PASSWORD, Site

SIZES = {"usual": "Size()", "tenfold": "Size().times(10)", "tasks": "Size(10_000, 0, 0, 0, 0)"}
FILL = f"""
from django.db import connection
from assistant_site.server import static_files
from tests.support.household import Size, fill
static_files.collect()
connection.cursor().execute("PRAGMA cache_size = -500000")  # For the filling alone.
nadia = User.objects.create_user("nadia", password={PASSWORD!r})
fill(nadia, User.objects.create_user("tom"), %s)
"""
COSTS = """
import json
from tests.support.household import PAGES
from tests.support.page_timing import costs
print(json.dumps(costs(User.objects.get(username="nadia"), %s, %d)))
"""
IMPORTED_MAILS = 10_000


class Households:
    """Each is built once a day, and again when the schema or the way of filling it changes."""

    def __init__(self, folder, rounds):
        digest = hashlib.sha256(str(datetime.now(UTC).date()).encode())
        for pattern in ("*_app/migrations/0*.py", "assistant_site/*/migrations/0*.py"):
            digest.update(b"".join(path.read_bytes() for path in sorted(ROOT.glob(pattern))))
        digest.update((ROOT / "tests/support/household.py").read_bytes())
        self.folder, self.rounds = folder.resolve() / digest.hexdigest()[:12], rounds

    def built(self, name):
        if not (folder := self.folder / name).exists():
            self.folder.mkdir(parents=True, exist_ok=True)
            site = Site(unfinished := Path(tempfile.mkdtemp(dir=self.folder)))
            site.run("migrate")
            assert site.spawn("shell", "--command", FILL % SIZES[name]).wait() == 0, site.log
            unfinished.rename(folder)
        return Site(folder)

    def costs(self, name, pages="PAGES"):
        return json.loads(self.built(name).python(COSTS % (pages, self.rounds)))

    @contextmanager
    def served(self):
        """A copy of the usual household behind a real server, and Nadia logged in to it."""
        with tempfile.TemporaryDirectory() as folder, closing(Site(Path(folder))) as site:
            shutil.copytree(self.built("usual").data_dir, site.data_dir)
            yield site, site.start().logged_in()


def report(measure, figure, target, holds):
    print(f"{measure:<32} {figure:<50} {target:<20} {'holds' if holds else 'MISSES'}", flush=True)


def pages(households):
    usual, tenfold = households.costs("usual"), households.costs("tenfold")
    for name, large in tenfold.items():
        small = usual[name]
        figure = f"{small['ms']:.0f} ms; {large['ms'] / small['ms']:.1f}x at ten times the data"
        print(f"{name:<32} {figure:<50} {small['queries']} and {large['queries']} queries")


def importing(households):
    """By the clock, since waiting is what an import could cause."""
    with households.served() as (site, visitor):

        def today():
            time.sleep(0.05)
            return 1000 * transfer.timed(lambda: visitor.get("/").raise_for_status())

        mbox = transfer.write(site, "mail.mbox", IMPORTED_MAILS)
        rest, during = statistics.median(today() for _ in range(40)), []
        process = site.spawn("import", mbox, "--user=nadia")
        while process.poll() is None:
            during.append(today())
        assert process.returncode == 0, site.log
    busy = statistics.median(during)
    figure = f"{busy / rest:.1f}x ({busy:.0f} / {rest:.0f} ms; slowest {max(during):.0f} ms)"
    report("Today during an import", figure, "at most 2x", busy <= 2 * rest)


def taskwarrior(households):
    if not shutil.which("task"):
        return print("Taskwarrior is not installed.")
    ours = households.costs("tasks", {"Tasks": "/tasks/"})["Tasks"]["ms"]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "rc").write_text(f"data.location={folder}\n")
        Path(folder, "pending.data").write_text(_pending(households.built("tasks")))
        environment = os.environ | {"TASKRC": f"{folder}/rc", "TASKDATA": folder}
        runs = [mail_speed.seconds("task", "next", "limit:25", env=environment) for _ in range(7)]
    theirs = 1000 * statistics.median(runs)
    figure = f"{theirs / ours:.1f}x faster ({ours:.1f} ms; task next {theirs:.0f} ms)"
    return report("First of 10,000 open tasks", figure, "4x faster", theirs >= 4 * ours)


def _pending(site):
    """The same tasks in Taskwarrior 2's own file, since its import takes minutes over so many."""
    rows = site.query(
        """SELECT printf('00000000-0000-4000-8000-%012d', task.id), 'pending', text, name,
            replace(trim(tags), ' ', ','), substr('LMH', weight, weight > 0),
            strftime('%s', created_at), strftime('%s', due_on), strftime('%s', hidden_until)
        FROM tasks_app_task AS task
        LEFT JOIN tasks_app_tasklist AS list ON list.id = task_list_id"""
    )
    names = ("uuid", "status", "description", "project", "tags", "priority", "entry", "due", "wait")
    lines = (" ".join(f'{n}:"{v}"' for n, v in zip(names, row, strict=True) if v) for row in rows)
    return "".join(f"[{line}]\n" for line in lines)


def footprint(households):
    with households.served() as (site, visitor):
        timings = zip(*(host.restart(site, visitor) for _ in range(host.RESTARTS)), strict=True)
        clock, processor = map(statistics.median, timings)
        megabytes = host.megabytes_at_rest(site, visitor)
    report("Memory at rest after Today", f"{megabytes:.0f} MB", "at most 90 MB", megabytes <= 90)
    figure = f"{clock:.2f} s ({processor:.2f} s of CPU)"
    report("Restart to Today", figure, "at most 2 s", clock <= 2)


def main():
    parts = {part.__name__: part for part in (pages, importing, taskwarrior, footprint)}
    parser = argparse.ArgumentParser(description=__doc__.split("\n")[0])
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep the households here")
    parser.add_argument("--rounds", type=int, default=31, help="times that each page is loaded")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(parts):
        parser.error(f"there is no part called {unknown.pop()}")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed copy is compiled once.
    with tempfile.TemporaryDirectory() as scratch:
        households = Households(options.keep or Path(scratch), options.rounds)
        for name in options.parts or parts:
            parts[name](households)


if __name__ == "__main__":
    main()
