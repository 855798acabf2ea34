"""/healthz, for monitors and containers: no login, any host name, nothing personal."""

import logging

from django.db import DatabaseError, InterfaceError
from django.http import JsonResponse

from assistant_site.server.models import JobFailure
from assistant_site.server.watcher import Watcher

logger = logging.getLogger(__name__)


def report() -> JsonResponse:
    """503 when the database cannot be read. A failing job leaves 200, as pages still work."""
    watcher = Watcher.running()
    worker = watcher.state if watcher else "not watched"
    try:
        failing = list(JobFailure.objects.order_by("job").values_list("job", flat=True))
    except (DatabaseError, InterfaceError):
        logger.exception("The health check could not read the database.")
        return _answer(status="down", database="unreadable", worker=worker, failing_jobs=[])
    return _answer(
        status="degraded" if failing or worker == "failing" else "ok",
        database="ok",
        worker=worker,
        failing_jobs=failing,
    )


def _answer(**fields: object) -> JsonResponse:
    code = 503 if fields["status"] == "down" else 200
    return JsonResponse(fields, status=code, headers={"Cache-Control": "no-store"})
