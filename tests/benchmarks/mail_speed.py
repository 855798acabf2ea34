"""Import and judge a corpus, against bogofilter: `python -m tests.benchmarks.mail_speed`.

Both run as real commands, start-up included, on the same 1,500 mails; bogofilter has been trained
on them first. Times are CPU seconds, the best of three. Exits with an error above the limit.
"""

import gzip
import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.support.outside import REFERENCE_DATA, ROOT

LIMIT = 10
CORPUS = {"-n": "ham.mbox.gz", "-s": "spam.mbox.gz"}
FOLDER = REFERENCE_DATA / "mail" / "corpus"


def seconds(*command, **options):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, check=True, capture_output=True, **options)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def bogofilter(scratch):
    mboxes = {flag: gzip.decompress((FOLDER / name).read_bytes()) for flag, name in CORPUS.items()}
    for flag, mbox in mboxes.items():
        seconds("bogofilter", "-d", scratch, "-M", flag, input=mbox)
    return seconds("bogofilter", "-d", scratch, "-M", "-T", "-e", input=b"".join(mboxes.values()))


def forenoon(scratch):
    environment = {**os.environ, "FORENOON_DATA_DIR": str(Path(scratch, "data"))}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed copy is compiled once.

    def manage(*arguments):
        return seconds(sys.executable, ROOT / "manage.py", *arguments, env=environment)

    manage("migrate")
    manage("user", "add", "nadia", "--no-password")
    importing = manage("import", *(FOLDER / name for name in CORPUS.values()))
    return importing, manage("mail", "judge"), manage("mail", "judge")  # The last has no work.


def main():
    theirs, ours = [], []
    for _ in range(3):
        with tempfile.TemporaryDirectory() as scratch:
            theirs.append(bogofilter(scratch))
            ours.append(forenoon(scratch))
    importing, judging, starting = min(ours, key=sum)
    ratio = (importing + judging) / min(theirs)
    print(f"bogofilter {min(theirs):.2f} s; import {importing:.2f} s, judge {judging:.2f} s")
    print(
        f"{ratio:.1f} times bogofilter, of which {2 * starting / min(theirs):.1f} is starting twice"
    )
    if ratio > LIMIT:
        sys.exit(f"That is more than {LIMIT} times.")


if __name__ == "__main__":
    main()
