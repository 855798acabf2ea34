"""Get the text of a PDF from a child process, which is limited in time, memory and pages.

One child serves PDF after PDF, so that a mailbox full of them pays for one start.
"""

import atexit
import json
import sys
import time
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen
from threading import Lock
from typing import IO, NamedTuple, cast

from mail_app.attachments.documents import Obstacle
from mail_app.html_text import clean_text

MOST_SECONDS = 10.0
_IDLE_SECONDS = 20
_REMEMBERED = 50  # A fetched mail is read when it is stored, and again when it is judged.
_FEWEST_LETTERS = 20  # A scanner may stamp a page with its name or a number.
_PROGRAM = Path(__file__).with_name("pdf_child.py")


class Pdf(NamedTuple):
    pages: tuple[str, ...] = ()
    embedded: tuple[bytes, ...] = ()  # Its XML files.
    obstacle: Obstacle | None = None


class _Reader:
    def __init__(self) -> None:
        self._lock = Lock()
        self._child: Popen[bytes] | None = None
        self._answered_at = 0.0
        self._latest: dict[bytes, Pdf] = {}
        atexit.register(self._stop)

    def read(self, content: bytes) -> Pdf:
        """Return what a PDF holds, or the obstacle to reading it."""
        key = sha256(content).digest()
        if known := self._latest.get(key):
            return known
        with self._lock:
            pdf = self._latest[key] = self._read(content)
            if len(self._latest) > _REMEMBERED:
                del self._latest[next(iter(self._latest))]
        return pdf

    def _read(self, content: bytes) -> Pdf:
        if time.monotonic() - self._answered_at > _IDLE_SECONDS / 2:
            self._stop()  # It has left, or might do so just as it is asked.
        line = self._ask(content)
        self._answered_at = time.monotonic()
        answer = json.loads(line) if line.endswith(b"\n") else {"obstacle": Obstacle.TOO_DEMANDING}
        if answer.get("obstacle") == Obstacle.TOO_DEMANDING:
            self._stop()  # The next PDF should not inherit a full memory.
        if "obstacle" in answer:
            return Pdf(obstacle=Obstacle(answer["obstacle"]))
        pages = tuple(map(clean_text, answer["pages"]))
        embedded = tuple(xml.encode("latin-1") for xml in answer["embedded"])
        has_text = sum(map(str.isalpha, "".join(pages))) >= _FEWEST_LETTERS
        return Pdf(pages, embedded, None if has_text else Obstacle.SCANNED)

    def _ask(self, content: bytes) -> bytes:
        """Return the child's answer, which is cut short if it has died."""
        if self._child is None:
            command = [sys.executable, "-P", str(_PROGRAM), str(_IDLE_SECONDS)]
            self._child = Popen(command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL)
        requests, answers = cast(IO[bytes], self._child.stdin), cast(IO[bytes], self._child.stdout)
        with suppress(BrokenPipeError):
            requests.write(f"{len(content)} {MOST_SECONDS}\n".encode())
            requests.write(content)
            requests.flush()
        return answers.readline()

    def _stop(self) -> None:
        child, self._child = self._child, None
        if child:
            child.kill()
            child.communicate()


read_pdf = _Reader().read
