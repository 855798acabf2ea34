"""Memory at rest after Today, and the time from a restart to that page. Linux only.

python -m tests.benchmarks.host
"""

import os
import re
import statistics
import tempfile
import time
from contextlib import closing
from pathlib import Path

from tests.support.server import PASSWORD, Site, wait_for

RESTARTS = 5
FILL = f"""
from assistant_site.server import demo
demo.fill()
nadia = User.objects.get(username=demo.VISITOR)
nadia.set_password({PASSWORD!r})
nadia.save()
"""


def megabytes_at_rest(site, visitor):
    for _ in range(20):  # So that every thread has its connection.
        visitor.get("/").raise_for_status()
    time.sleep(2)
    wait_for(lambda: site.health()["worker"] == "idle", "the worker to finish")
    status = Path(f"/proc/{site.process.pid}/status").read_text()
    return int(re.search(r"VmRSS:\s+(\d+)", status)[1]) * 1024 / 1e6


def restart(site, visitor):
    """Seconds by the clock, and of the processor, which a busy machine hardly changes."""
    site.stop()
    began = time.perf_counter()
    site.start()
    visitor.get("/").raise_for_status()
    elapsed = time.perf_counter() - began
    user, system = Path(f"/proc/{site.process.pid}/stat").read_text().split()[13:15]
    return elapsed, (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def main():
    with tempfile.TemporaryDirectory() as folder, closing(Site(Path(folder))) as site:
        site.run("migrate")
        site.python(FILL)
        visitor = site.start().logged_in()
        print(f"At rest after the first start: {megabytes_at_rest(site, visitor):.0f} MB")
        timings = zip(*(restart(site, visitor) for _ in range(RESTARTS)), strict=True)
        clock, processor = map(statistics.median, timings)
        print(f"At rest after a restart: {megabytes_at_rest(site, visitor):.0f} MB")
        print(f"Restart to Today: {clock:.2f} s ({processor:.2f} s of processor time)")


if __name__ == "__main__":
    main()
