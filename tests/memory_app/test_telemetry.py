"""The libraries of search by meaning report nothing about their use."""

import os
import subprocess
import sys

from tests.support.outside import ROOT


def test_telemetry_is_off_before_the_libraries_of_search_by_meaning_can_be_imported():
    names = ["ORT_DISABLE_TELEMETRY", "HF_HUB_DISABLE_TELEMETRY"]
    script = f"import os, memory_app.search; print(*map(os.getenv, {names}))"
    without = {name: value for name, value in os.environ.items() if name not in names}
    assert (
        subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, env=without) == b"1 1\n"
    )
