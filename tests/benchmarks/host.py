"""What a running server costs its host: processor time, memory and a restart. Linux only."""

import re
import time
from collections import Counter
from pathlib import Path
from urllib.parse import urljoin, urlsplit

import lxml.html

_DOWNLOAD = re.compile(r"/export/\w+/")


def _thread_seconds(site):
    """Return the processor time of each thread so far, which a busy machine hardly changes."""
    threads = Path(f"/proc/{site.process.pid}/task").glob("*/schedstat")
    return Counter({thread: int(thread.read_text().split()[0]) / 1e9 for thread in threads})


def page_milliseconds(site, visitor, url):
    """Return the processor time of the thread that answered, and not of the one that finds jobs."""
    before = _thread_seconds(site)
    visitor.get(url).raise_for_status()
    time.sleep(0.005)  # The kernel counts a thread's time when the thread comes to rest.
    return 1000 * max((_thread_seconds(site) - before).values())


def visit_every_page(visitor, first, but=()):
    """Follow links from the addresses given, to one page of each kind. Return their number."""
    seen, waiting = set(), list(first)
    for url in waiting:
        kind = url if url in first else re.sub(r"\d+", "0", urlsplit(url).path)
        if kind in seen or kind.startswith(but) or _DOWNLOAD.fullmatch(kind):
            continue
        seen.add(kind)
        response = visitor.get(url, follow_redirects=True).raise_for_status()
        if response.headers["Content-Type"].startswith("text/html"):
            links = lxml.html.fromstring(response.text).xpath("//a/@href")
            waiting += [link for href in links if (link := urljoin(url, href)).startswith("/")]
    return len(seen)


def megabytes(site):
    status = Path(f"/proc/{site.process.pid}/status").read_text()
    return int(re.search(r"VmRSS:\s+(\d+)", status)[1]) * 1024 / 1e6


def restart(site, visitor):
    """Return the seconds from starting to Today, by the clock and of the processor."""
    site.stop()
    began = time.perf_counter()
    site.start()
    visitor.get("/").raise_for_status()
    return time.perf_counter() - began, _thread_seconds(site).total()
