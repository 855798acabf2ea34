"""The figures of speed and size. It reports, and never fails on a missed target.

    python -m tests.benchmarks.household [--keep FOLDER] [--rounds N] [PART ...]

It needs Linux, and a clone that holds the earlier release. `importing` and `taskwarrior` run only
when they are named.
"""

import argparse
import hashlib
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.benchmarks import host, mail_speed, transfer
from tests.support.household_pages import PAGES
from tests.support.outside import ROOT, program
from tests.support.server import PASSWORD, Site

RELEASE = "d428ca3"
FILL = f"""
from django.db import connection
from tests.support.household import Size, fill
connection.cursor().execute("PRAGMA cache_size = -500000")  # For the filling alone.
nadia = User.objects.create_user("nadia", password={PASSWORD!r})
fill(nadia, User.objects.create_user("tom"), %s)
"""
FILL_DEMO = f"""
from assistant_site.server import demo
demo.fill()
nadia = User.objects.get(username=demo.VISITOR)
nadia.set_password({PASSWORD!r})
nadia.save()
"""
FILLINGS = {
    "tenfold": FILL % "Size().times(10)",
    "usual": FILL % "Size()",
    "release": FILL % "Size()",  # By that release's own code, which makes the same rows.
    "tasks": FILL % "Size(10_000, 0, 0, 0, 0)",
    "demo": FILL_DEMO,
}
# Milliseconds from a click until the answer is in the page and has been drawn.
TICK = """() => new Promise((resolve) => {
    const circle = document.querySelector("main button.circle[formaction$='/done/']");
    const row = circle.closest("li").id, began = performance.now();
    document.addEventListener("htmx:afterSettle", () => {
        if (document.getElementById(row)) return;
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - began)));
    });
    circle.click();
})"""
RESTARTS = 3
IMPORTED_MAILS = 10_000


class Households:
    """Each is built once a day, and again when the schema or the way of filling it changes."""

    def __init__(self, folder, rounds):
        digest = hashlib.sha256(str(datetime.now(UTC).date()).encode())
        for pattern in ("*_app/migrations/0*.py", "assistant_site/*/migrations/0*.py"):
            digest.update(b"".join(path.read_bytes() for path in sorted(ROOT.glob(pattern))))
        digest.update((ROOT / "tests/support/household.py").read_bytes())
        self.folder, self.rounds = folder.resolve() / digest.hexdigest()[:12], rounds
        self.release = self.folder / RELEASE
        self.folder.mkdir(parents=True, exist_ok=True)

    def built(self, name):
        if not (folder := self.folder / name).exists():
            site = self._site(name, unfinished := Path(tempfile.mkdtemp(dir=self.folder)))
            site.run("migrate")
            site.python("from assistant_site.server import static_files; static_files.collect()")
            assert site.spawn("shell", "--command", FILLINGS[name]).wait() == 0, site.log
            unfinished.rename(folder)
        return self._site(name, folder)

    @contextmanager
    def served(self, name):
        """A copy of a household behind a real server, and Nadia logged in to it."""
        with (
            tempfile.TemporaryDirectory() as folder,
            closing(self._site(name, Path(folder))) as site,
        ):
            shutil.copytree(self.built(name).data_dir, site.data_dir)
            site.run("worker")  # So that no job runs beside the measuring.
            yield site, site.start().logged_in()

    def page_costs(self, names, pages):
        """Return by page the median milliseconds in each household. The servers take turns."""
        with ThreadPoolExecutor(2) as builders:
            list(builders.map(self.built, names))
        with ExitStack() as stack:
            servers = [stack.enter_context(self.served(name)) for name in names]
            return {
                page: self.medians(servers, lambda one, url=url: host.page_milliseconds(*one, url))
                for page, url in pages.items()
            }

    def medians(self, subjects, measure):
        """Measure each subject in turn, round after round. The first round only warms them."""
        _first, *rounds = ([measure(one) for one in subjects] for _ in range(1 + self.rounds))
        return [statistics.median(figures) for figures in zip(*rounds, strict=True)]

    def _site(self, name, folder):
        site = Site(folder)
        if name == "release":
            if not self.release.exists():
                archive = self.folder / "release.tar"
                subprocess.run(["git", "archive", "-o", archive, RELEASE], cwd=ROOT, check=True)
                shutil.unpack_archive(archive, self.release)
            site.program = [sys.executable, str(self.release / "manage.py")]
        return site


def report(measure, figure, target, holds):
    print(f"{measure:<36} {figure:<46} {target:<16} {_verdict(holds)}", flush=True)


def _verdict(holds):
    return "holds" if holds else "MISSES"


def pages(households):
    costs = households.page_costs(["tenfold", "release", "usual"], PAGES)
    print(f"{'Processor time':<24}{RELEASE:>10}{'Usual':>10}{'No slower':>16}{'Tenfold, 1.5x':>16}")
    for name, (tenfold, release, usual) in costs.items():
        print(
            f"{name:<24}{release:>7.1f} ms{usual:>7.1f} ms"
            f"{usual / release:>8.2f}x {_verdict(usual <= release):<6}"
            f"{tenfold / usual:>8.2f}x {_verdict(tenfold <= 1.5 * usual)}",
            flush=True,
        )


def tick(households):
    """By the clock, so this figure needs a machine that is otherwise idle."""

    def measure(page):
        page.goto("/")
        page.wait_for_timeout(100)
        return page.evaluate(TICK)

    with ExitStack() as stack:
        chromium = stack.enter_context(sync_playwright()).chromium
        browser = chromium.launch(executable_path=program("chromium"), args=["--disable-gpu"])
        tabs = []
        for name in ("release", "usual"):
            site, visitor = stack.enter_context(households.served(name))
            tabs.append(browser.new_page(base_url=site.url))
            tabs[-1].context.add_cookies(
                [{"name": n, "value": v, "url": site.url} for n, v in visitor.cookies.items()]
            )
        release, usual = households.medians(tabs, measure)
    figure = f"{usual / release:.2f}x ({usual:.0f} ms; {RELEASE} {release:.0f} ms)"
    report("A tick on Today", figure, "at most 0.5x", usual <= release / 2)


def memory(households):
    """The demo has every kind of page, and the usual household fills the caches."""
    for name in ("demo", "usual", "release"):
        first = ["/", "/search/?q=boiler"] if name == "demo" else PAGES.values()
        with households.served(name) as (site, visitor):
            for measure, but in (("without the admin", ("/admin/",)), ("every page", ())):
                count, megabytes = host.visit_every_page(visitor, first, but), host.megabytes(site)
                figure = f"{megabytes:.0f} MB after {count} pages"
                report(f"Memory, {name}, {measure}", figure, "at most 90 MB", megabytes <= 90)


def restart(households):
    with households.served("usual") as (site, visitor):
        timings = zip(*(host.restart(site, visitor) for _ in range(RESTARTS)), strict=True)
        clock, processor = map(statistics.median, timings)
    figure = f"{clock:.2f} s ({processor:.2f} s of processor time)"
    report("Restart to Today", figure, "at most 2 s", clock <= 2)


def importing(households):
    """By the clock, since waiting is what an import could cause."""
    with households.served("usual") as (site, visitor):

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
    [ours] = households.page_costs(["tasks"], {"Tasks": "/tasks/"})["Tasks"]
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


def main():
    usual = {part.__name__: part for part in (pages, tick, memory, restart)}
    parts = usual | {part.__name__: part for part in (importing, taskwarrior)}
    parser = argparse.ArgumentParser(description=__doc__.split("\n")[0])
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep the households here")
    parser.add_argument("--rounds", type=int, default=11, help="times that each page is loaded")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(parts):
        parser.error(f"there is no part called {unknown.pop()}")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed copy is compiled once.
    with tempfile.TemporaryDirectory() as scratch:
        households = Households(options.keep or Path(scratch), options.rounds)
        for name in options.parts or usual:
            parts[name](households)


if __name__ == "__main__":
    main()
