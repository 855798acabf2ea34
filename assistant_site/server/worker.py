"""Doing the background work that is due. A job that raises rests, and the others carry on."""

import logging
import time
from collections.abc import Callable, Sequence
from datetime import timedelta

from django.db import close_old_connections
from django.utils import timezone

from assistant_site.server.jobs import Job
from assistant_site.server.models import JobFailure

logger = logging.getLogger(__name__)

FIRST_REST = timedelta(seconds=15)  # Short, since most failures are passing ones.
LONGEST_REST = timedelta(minutes=30)
# SQLite has no queue for writers: a waiting page gets in only if it looks during a gap.
_GAP_SECONDS = 0.05


def has_work(jobs: Sequence[Job]) -> bool:
    """A job that has rested counts even if it is no longer due, so that its failure is cleared."""
    failed = set(JobFailure.objects.values_list("job", flat=True))
    return any(job.name in failed or job.is_due() for job in _rested(jobs))


def work(jobs: Sequence[Job], *, should_stop: Callable[[], bool]) -> list[str]:
    """Give each due job a turn until none is due, and return the names of those that raised."""
    failed: set[str] = set()
    busy = True
    while busy:
        busy = False
        for job in _rested(jobs):
            if should_stop():
                return sorted(failed)
            try:
                busy |= _take_turn(job)
            except Exception:
                logger.exception("The job '%s' failed and will be tried again.", job.name)
                failed.add(job.name)
                _rest(job)
    return sorted(failed)


def _take_turn(job: Job) -> bool:
    was_due = job.is_due()
    if was_due:
        job.run()
        time.sleep(_GAP_SECONDS)
    if failure := JobFailure.objects.filter(job=job.name).first():
        failure.delete()
    return was_due


def _rested(jobs: Sequence[Job]) -> list[Job]:
    resting = JobFailure.objects.filter(retry_at__gt=timezone.now())
    names = set(resting.values_list("job", flat=True))
    return [job for job in jobs if job.name not in names]


def _rest(job: Job) -> None:
    close_old_connections()
    failure = JobFailure.objects.filter(job=job.name).first() or JobFailure(job=job.name, count=0)
    failure.retry_at = timezone.now() + min(FIRST_REST * 2 ** min(failure.count, 10), LONGEST_REST)
    failure.count += 1
    failure.save()
