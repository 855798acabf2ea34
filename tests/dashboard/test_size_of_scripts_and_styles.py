"""The pages stay light enough for an old phone on a slow link."""

from pathlib import Path

from django.contrib.staticfiles import finders

BUDGET_BYTES = 130_000
_DJANGOS_OWN = ("admin/", "ninja/", "django_htmx/")


def test_all_scripts_and_styles_with_htmx_fit_the_budget():
    ours = {
        name: Path(storage.path(name))
        for finder in finders.get_finders()
        for name, storage in finder.list([])
        if name.endswith((".js", ".css")) and not name.startswith(_DJANGOS_OWN)
    }
    htmx = Path(finders.find("django_htmx/htmx-2.min.js"))
    assert {"forenoon.js", "forenoon.css", "series/schedule.css"} <= ours.keys()
    assert sum(path.stat().st_size for path in [htmx, *ours.values()]) < BUDGET_BYTES
