"""How imports scale, what they cost other people, and how much memory a huge mbox takes.

python -m tests.benchmarks.transfer [scale] [household] [mbox]
"""

import json
import os
import sqlite3
import statistics
import sys
import tempfile
import time
from contextlib import closing, contextmanager
from pathlib import Path

from tests.support.server import PASSWORD, Site

WORDS = ["boiler", "garden", "letter", "ticket", "window", "dentist", "insurance", "bicycle"]


def title(n):
    return f"See to the {WORDS[n % 8]} and the {WORDS[n // 8 % 8]}, number {n}"


def day(n):
    return f"2027-{n % 12 + 1:02}-{n % 28 + 1:02}"


def mail(n, attachment_bytes=0):
    return (
        f"From a@mail.example Mon Mar  2 09:00:00 2026\nFrom: Sender <s{n % 50}@mail.example>\n"
        f"Subject: {title(n)}\nMessage-ID: <{n}@mail.example>\n"
        "Date: Mon, 2 Mar 2026 09:00:00 +0000\nContent-Type: multipart/mixed; boundary=b\n\n"
        f"--b\n\n{' '.join(title(n + line) for line in range(30))}\n"
        "--b\nContent-Type: application/pdf; name=a.pdf\nContent-Transfer-Encoding: base64\n\n"
        + ("QUJD" * 19 + "\n") * (attachment_bytes // 77)
        + "--b--\n\n"
    )


def taskwarrior(n):
    task = {"uuid": str(n), "description": title(n), "status": "pending", "project": WORDS[n % 8]}
    return json.dumps(task | {"due": day(n).replace("-", "") + "T000000Z"}) + "\n"


# By file name: the smaller number of rows, the first line, and a row.
FORMATS = {
    "todo.txt": (10_000, "", lambda n: f"(B) {title(n)} +{WORDS[n % 8]} @home due:{day(n)}\n"),
    "taskwarrior.json": (10_000, "", taskwarrior),
    "todoist.csv": (
        10_000,
        "TYPE,CONTENT,PRIORITY,INDENT,DATE\n",
        lambda n: f'task,"{title(n)}",2,{n % 3 + 1},{day(n) if n % 100 else "every monday"}\n',
    ),
    "tasks.ics": (
        10_000,
        "BEGIN:VCALENDAR\n",
        lambda n: f"BEGIN:VTODO\nUID:{n}\nSUMMARY:{title(n)}\nDUE:{day(n)}\nEND:VTODO\n",
    ),
    "notes.jsonl": (5_000, "", lambda n: json.dumps({"text": title(n)}) + "\n"),
    "mail.mbox": (1_000, "", mail),
}


@contextmanager
def installation():
    with tempfile.TemporaryDirectory() as folder, closing(Site(Path(folder))) as site:
        site.run("user", "add", "nadia", "--no-password")
        yield site


def write(site, name, count):
    _count, head, row = FORMATS[name]
    (path := site.data_dir.parent / name).write_text(head + "".join(map(row, range(count))))
    return path


def cost(site, *arguments):
    """The CPU seconds and the peak megabytes of one command."""
    _pid, status, usage = os.wait4(site.spawn(*arguments).pid, 0)
    assert status == 0, site.log
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def scale():
    for name, (count, _head, _row) in FORMATS.items():
        seconds = []
        for rows in (1, count, 10 * count):
            with installation() as site:
                seconds.append(cost(site, "import", write(site, name, rows))[0])
        small, large = (each - seconds[0] for each in seconds[1:])  # Less the start-up.
        print(f"{name}: {count} rows {small:.1f} s, ten times {large:.1f} s, x{large / small:.1f}")


def household():
    """While Nadia imports and undoes 100,000 tasks, Tom loads Today and asks for the write lock."""
    undo = "from tests.support.pages import undo_last; undo_last(User.objects.get(pk=1))"
    with installation() as site:
        site.python(f"User.objects.create_user('tom', password={PASSWORD!r})")
        tom = site.start().logged_in("tom")
        for label, command in {
            "idle": ["shell", "--command", "import time; time.sleep(3)"],
            "100,000 tasks": ["import", write(site, "todo.txt", 100_000), "--user=nadia"],
            "their undo": ["shell", "--command", undo],
            "50,000 memories": ["import", write(site, "notes.jsonl", 50_000), "--user=nadia"],
        }.items():
            process, pages, waits = site.spawn(*command), [], []
            while process.poll() is None:
                pages.append(timed(lambda: tom.get("/").raise_for_status()))
                waits.append(timed(lambda: take_the_write_lock(site)))
                time.sleep(0.1)
            assert process.returncode == 0, site.log
            today = f"median {statistics.median(pages) * 1000:.0f} ms, worst {max(pages):.2f} s"
            print(f"{label}: Today {today}; longest wait to write {max(waits):.2f} s")


def take_the_write_lock(site):
    with closing(sqlite3.connect(site.data_dir / "forenoon.sqlite3", timeout=20)) as database:
        database.execute("BEGIN IMMEDIATE")


def timed(function):
    started = time.monotonic()
    function()
    return time.monotonic() - started


def mbox():
    with installation() as site, (path := site.data_dir.parent / "huge.mbox").open("w") as file:
        count = 0
        while file.tell() < 1024**3:  # Mostly small mails, and now and then a very large one.
            count += 1
            file.write(mail(count, 20_000_000 if count % 2_000 == 0 else count % 5 * 20_000))
        file.flush()
        seconds, megabytes = cost(site, "import", path)
        print(f"1 GB mbox, {count} mails: {seconds:.0f} s, peak {megabytes:.0f} MB")


if __name__ == "__main__":
    for part in (scale, household, mbox):
        if part.__name__ in sys.argv or not sys.argv[1:]:
            part()
