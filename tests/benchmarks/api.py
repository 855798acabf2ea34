"""What the API and MCP add to a real web process at first use. It reads /proc, so needs Linux."""

import os
import re
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support.server import Site


def report(stage, site):
    process = Path("/proc", str(site.process.pid))
    kilobytes = int(re.search(r"VmRSS:\s+(\d+)", (process / "status").read_text())[1])
    ticks = sum(map(int, (process / "stat").read_text().split()[13:15]))
    print(f"{stage:<22}{kilobytes / 1024:5.0f} MB{ticks / os.sysconf('SC_CLK_TCK'):6.1f} s of CPU")


def main():
    with TemporaryDirectory() as folder, closing(Site(Path(folder))) as site:
        site.run("user", "add", "nadia", "--no-password")
        token = site.run("token", "add", "Benchmark").stdout.strip()
        program = site.start().visitor(headers={"Authorization": f"Bearer {token}"})
        program.get("/", follow_redirects=True).raise_for_status()
        report("after a page", site)
        program.get("/api/v1/today").raise_for_status()
        report("after an API call", site)
        call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "today"}}
        program.post("/mcp", json=call).raise_for_status()
        report("after an MCP call", site)


if __name__ == "__main__":
    main()
