"""Run one of Forenoon's commands in a child process, whose memory is given back when it ends."""

import os
import subprocess
import sys


def start(*arguments: str, stdout: int | None = None) -> subprocess.Popen[bytes]:
    """Start `forenoon` with these arguments, on this process's settings and data folder."""
    python_path = os.pathsep.join(sys.path)  # A checkout may not be installed.
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "assistant_site", *arguments],
        env=os.environ | {"PYTHONPATH": python_path},
        stdin=subprocess.DEVNULL,
        stdout=stdout,
    )


def output(*arguments: str) -> bytes:
    """Return what a command prints. Raise CalledProcessError if it fails."""
    with start(*arguments, stdout=subprocess.PIPE) as child:
        try:
            printed, _errors = child.communicate()
        except KeyboardInterrupt:
            child.terminate()
            child.wait()
            raise
    if child.returncode:
        raise subprocess.CalledProcessError(child.returncode, child.args)
    return printed
