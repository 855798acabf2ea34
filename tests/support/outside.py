"""What the tests need from outside the project: reference data and system programs."""

import itertools
import json
import os
import shutil
import socket
from contextlib import suppress
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
REFERENCE_DATA = Path(os.environ.get("FORENOON_REFERENCE_DATA", ROOT.parent / "shared" / "data"))

# Below the ports that the system hands out, and apart from those of the other test processes.
_FIRST_PORT = 11_000 + int(os.environ.get("PYTEST_XDIST_WORKER", "gw0")[2:]) % 20 * 1000
_turns = itertools.count(os.getpid() * 37)


def reference(name):
    """A file of other people's data, which the project may not ship; skips where it is absent."""
    path = REFERENCE_DATA / name
    if not path.exists():
        pytest.skip(f"needs {name} in the folder that FORENOON_REFERENCE_DATA names")
    return path


def program(*names):
    """The path of a system program. Without it a test skips, except in CI, where it fails."""
    search_path = os.pathsep.join([os.environ.get("PATH", ""), "/usr/sbin"])
    for name in names:
        if found := shutil.which(name, path=search_path):
            return found
    return _give_up(f"needs the program {names[0]}")


def npm_project(folder):
    """A folder whose npm packages are installed. Without them, a test ends as with `program`."""
    if not (folder / "node_modules").exists():
        _give_up(f"needs `npm install --prefix {folder.relative_to(ROOT)}`")
    return folder


def library(name, *, extra):
    """A module that only an extra installs. Without it, a test ends as with `program`."""
    return import_module(name) if find_spec(name) else _give_up(f"needs the {extra} extra")


def _give_up(reason):
    return (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def read_jsonl(path):
    return [json.loads(line) for line in Path(path).read_text("utf-8").split("\n") if line]


def free_port():
    """A port that stays free until the test has started its server."""
    for _try in range(1000):
        port = _FIRST_PORT + next(_turns) % 1000
        with suppress(OSError), socket.socket() as probe:
            probe.bind(("127.0.0.1", port))
            return port
    raise OSError("No port is free.")
