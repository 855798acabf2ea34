"""The pages stay light enough for an old phone on a slow link."""

import re
from pathlib import Path

import pytest
from django.contrib.staticfiles import finders

BUDGET_BYTES = 130_000


def with_imports(file):
    names = re.findall(r'^import [^"]*"(.+?)"', file.read_text(), re.MULTILINE)
    return {file}.union(*(with_imports((file.parent / name).resolve()) for name in names))


@pytest.mark.parametrize("address", ["/", "/tasks/", "/series/new/", "/upcoming/", "/memory/"])
def test_the_scripts_and_styles_of_a_page_with_htmx_fit_the_budget(as_nadia, address):
    names = re.findall(r'"/static/([^"]+\.(?:js|css))"', as_nadia.get(address).text)
    files = set().union(*(with_imports(Path(finders.find(name)).resolve()) for name in names))
    assert {"htmx-2.min.js", "forenoon.css", "queue.js"} <= {file.name for file in files}
    assert sum(file.stat().st_size for file in files) < BUDGET_BYTES
