"""Import and judge a corpus: `python -m tests.benchmarks.mail_speed`.

Both are real commands, start-up included. Times are CPU seconds, the best of three.
"""

import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.support.outside import REFERENCE_DATA, ROOT

CORPUS = {"ham.mbox.gz": 1000, "spam.mbox.gz": 500}
FOLDER = REFERENCE_DATA / "mail" / "corpus"


def seconds(*command, **options):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, check=True, capture_output=True, **options)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def forenoon(scratch):
    environment = {**os.environ, "FORENOON_DATA_DIR": str(Path(scratch, "data"))}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed copy is compiled once.

    def manage(*arguments):
        return seconds(sys.executable, ROOT / "manage.py", *arguments, env=environment)

    manage("migrate")
    manage("user", "add", "nadia", "--no-password")
    importing = manage("import", *(FOLDER / name for name in CORPUS))
    return importing, manage("mail", "judge")


def main():
    runs = []
    for _ in range(3):
        with tempfile.TemporaryDirectory() as scratch:
            runs.append(forenoon(scratch))
    importing, judging = min(runs, key=sum)
    rate = sum(CORPUS.values()) / (importing + judging)
    megabytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024 / 1e6
    print(f"import {importing:.1f} s, judge {judging:.1f} s: {rate:.0f} mails a CPU second")
    print(f"the largest process took {megabytes:.0f} MB")


if __name__ == "__main__":
    main()
