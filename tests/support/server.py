"""Forenoon as its owner runs it: real processes on a data folder of their own.

`site` is an installation with one account, nadia; `server` is the same with `serve` running.
Both use PostgreSQL when the suite does.
"""

import json
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
import uuid
from contextlib import closing, suppress
from urllib.parse import urlsplit

import httpx2
import pytest

from tests.support.outside import ROOT, free_port

PASSWORD = "ferns need water 7"
PATIENCE_SECONDS = 180


def wait_for(condition, what):
    """The first true value that the function returns."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (value := condition()):
        if time.monotonic() > deadline:
            pytest.fail(f"gave up waiting for {what}")
        time.sleep(0.05)
    return value


class Visitor(httpx2.Client):
    """An HTTP client that sends forms as a browser would."""

    def submit(self, path, data=None, **options):
        token = self.cookies.get("csrftoken", "")
        return self.post(path, data={"csrfmiddlewaretoken": token, **(data or {})}, **options)

    def log_in(self, name="nadia", password=PASSWORD):
        login_page = self.get("/", follow_redirects=True).url
        return self.submit(login_page, {"username": name, "password": password})


class Site:
    def __init__(self, folder, database_url=""):
        self.data_dir = folder / "data"
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.program = [sys.executable, str(ROOT / "manage.py")]
        self.env = os.environ | {
            "DJANGO_SETTINGS_MODULE": "assistant_site.settings",
            "FORENOON_DATA_DIR": str(self.data_dir),
            "DATABASE_URL": database_url,
            "FORENOON_BACKUPS_KEPT": "0",  # Or each server would begin by starting a worker.
        }
        self.process = None
        self._folder = folder
        self._log = folder / "serve.log"
        self._started = []
        self._visitors = []

    def run(self, *arguments, check=True, **options):
        """Run a command to its end; unless told otherwise, it must succeed."""
        result = subprocess.run(
            [*self.program, *map(str, arguments)],
            env=self.env,
            cwd=self._folder,
            capture_output=True,
            text=True,
            check=False,
            timeout=PATIENCE_SECONDS * 2,
            **options,
        )
        assert not check or result.returncode == 0, result.stderr
        return result

    def json(self, *arguments):
        return json.loads(self.run(*arguments, "--json").stdout)

    def python(self, code):
        """Run code with the models imported, and return what it prints."""
        return self.run("shell", "--verbosity=0", "--command", code).stdout.strip()

    def query(self, statement):
        """Run SQL from outside, as quickly as a test that waits for a moment needs."""
        with closing(self._connect()) as connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else []

    def _connect(self):
        if not self.env["DATABASE_URL"]:
            path = self.data_dir / "forenoon.sqlite3"
            return sqlite3.connect(path, timeout=PATIENCE_SECONDS, isolation_level=None)
        import psycopg

        return psycopg.connect(self.env["DATABASE_URL"], autocommit=True)

    def spawn(self, *arguments, **options):
        """Start a command in a process group of its own, with its output in `log`."""
        with self._log.open("ab") as log:
            process = subprocess.Popen(
                [*self.program, *map(str, arguments)],
                env=self.env,
                cwd=self._folder,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                process_group=0,
                **options,
            )
        self._started.append(process)
        return process

    def start(self, *arguments):
        self.process = self.spawn("serve", "--bind", f"127.0.0.1:{self.port}", *arguments)
        wait_for(self.health, "the server to start")
        return self

    def health(self):
        assert self.process.poll() is None, self.log
        with suppress(httpx2.TransportError):
            return httpx2.get(f"{self.url}/healthz", trust_env=False).json()

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        return self.process.wait(PATIENCE_SECONDS)

    def kill(self):
        """As a power cut would: every process started here, and its worker, with no warning."""
        while self._started:
            process = self._started.pop()
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()

    @property
    def log(self):
        return self._log.read_text()

    def visitor(self, **options):
        visitor = Visitor(base_url=self.url, trust_env=False, timeout=PATIENCE_SECONDS, **options)
        self._visitors.append(visitor)
        return visitor

    def logged_in(self, name="nadia"):
        visitor = self.visitor()
        assert visitor.log_in(name).status_code == 302
        return visitor

    def close(self):
        self.kill()
        for visitor in self._visitors:
            visitor.close()


def _new_database(request, like=""):
    """The address of a new PostgreSQL database, or nothing when the suite runs on SQLite."""
    server_url = os.environ["FORENOON_TEST_DATABASE_URL"]
    if not server_url:
        return ""
    import psycopg

    def execute(statement):
        with psycopg.connect(server_url, autocommit=True) as connection:
            connection.execute(statement)

    name = f"test_site_{uuid.uuid4().hex}"
    execute(f"CREATE DATABASE {name} TEMPLATE {urlsplit(like).path[1:] or 'template1'}")
    request.addfinalizer(lambda: execute(f"DROP DATABASE {name} WITH (FORCE)"))
    return urlsplit(server_url)._replace(path=f"/{name}").geturl()


@pytest.fixture(scope="session")
def prepared_site(request, tmp_path_factory):
    """Migrated and collected once, for other sites to copy."""
    site = Site(tmp_path_factory.mktemp("site"), _new_database(request))
    site.run("user", "add", "nadia", "--no-password")
    site.python(
        "from assistant_site.server import static_files; static_files.collect();"
        f"nadia = User.objects.get(); nadia.set_password({PASSWORD!r}); nadia.save()"
    )
    return site


@pytest.fixture
def new_site(request, tmp_path_factory):
    """An installation that has never been run."""
    site = Site(tmp_path_factory.mktemp("site"), _new_database(request))
    yield site
    site.close()


@pytest.fixture
def site(request, tmp_path_factory, prepared_site):
    database_url = _new_database(request, like=prepared_site.env["DATABASE_URL"])
    site = Site(tmp_path_factory.mktemp("site"), database_url)
    shutil.copytree(prepared_site.data_dir, site.data_dir)
    yield site
    site.close()


@pytest.fixture
def empty_site(site):
    """An installation with no account, without the seconds that a first start takes."""
    site.python("User.objects.all().delete()")
    return site


@pytest.fixture
def server(site):
    return site.start()
