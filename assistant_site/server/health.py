"""/healthz, for monitors and containers: no login, any host name, nothing personal."""

import logging

from django.db import DatabaseError, InterfaceError
from django.http import JsonResponse

from assistant_site.server.jobs import JOBS
from assistant_site.server.models import JobFailure
from assistant_site.server.watcher import Watcher
from assistant_site.server.worker import stuck_jobs

logger = logging.getLogger(__name__)


def report() -> JsonResponse:
    """Answer 503 if the database cannot be read. A failing job leaves 200, as pages still work."""
    watcher = Watcher.running()
    worker = watcher.state if watcher else "not watched"
    try:
        failing = sorted(set(JobFailure.objects.values_list("job", flat=True)))
        stuck = stuck_jobs(JOBS)
    except (DatabaseError, InterfaceError):
        logger.exception("The health check could not read the database.")
        return _answer(
            status="down", database="unreadable", worker=worker, failing_jobs=[], stuck_jobs=[]
        )
    return _answer(
        status="degraded" if failing or stuck or worker == "failing" else "ok",
        database="ok",
        worker=worker,
        failing_jobs=failing,
        stuck_jobs=stuck,
    )


def _answer(**fields: object) -> JsonResponse:
    code = 503 if fields["status"] == "down" else 200
    return JsonResponse(fields, status=code, headers={"Cache-Control": "no-store"})
