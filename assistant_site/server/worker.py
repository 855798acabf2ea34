"""Doing the background work that is due, in lanes that run side by side.

A lane is a job, or one account's part of a job. It takes one turn at a time, in a thread of its
own, so a lane that waits, raises or gets stuck delays no other.
"""

import logging
import threading
import time
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from typing import NamedTuple, NoReturn

from django.db import Error, close_old_connections, connection
from django.db.models import QuerySet
from django.utils import timezone

from assistant_site.core.jobs import retry_at
from assistant_site.server.jobs import Job
from assistant_site.server.models import JobFailure, Turn

logger = logging.getLogger(__name__)

FIRST_REST = timedelta(seconds=15)  # Short, since most failures are passing ones.
LONGEST_REST = timedelta(minutes=30)
MOST_LANES_OF_A_JOB = 32  # Each holds a database connection, of which PostgreSQL allows 100.
# SQLite has no queue for writers: a waiting page gets in only if it looks during a gap.
_GAP_SECONDS = 0.05
_POLL_SECONDS = 1.0
_GRACE_SECONDS = 10.0  # For the pieces in hand, once the worker is asked to stop.


class Lane(NamedTuple):
    job: Job
    key: str = ""


Piece = Callable[[], object]


@dataclass
class _Running:
    stuck_at: float  # By the monotonic clock.
    is_over: bool = False


def has_work(jobs: Sequence[Job]) -> bool:
    """Return True if a lane is due, or a worker that died has left a turn to clear away."""
    return bool(_due_pieces(jobs)) or _overdue_turns().exists()


def stuck_jobs(jobs: Sequence[Job]) -> list[str]:
    overdue = _overdue_turns().values_list("job", flat=True)
    return sorted({*overdue, *(job.name for job in jobs if job.is_stalled())})


def work(jobs: Sequence[Job], *, should_stop: Callable[[], bool]) -> list[str]:
    """Give each due lane turns until none is due, and return the names of the jobs that failed.

    A thread cannot be stopped, so a stuck lane is left behind, for the process's exit to end.
    """
    if Turn.objects.exists():
        Turn.objects.all().delete()  # Only one worker runs at a time, so these are a dead one's.
    lanes = _Lanes()
    while not should_stop():
        lanes.forget_finished()
        for lane, piece in _due_pieces(jobs, skip=lanes.unavailable()).items():
            lanes.start(lane, piece)
        if lanes.are_all_stuck():
            lanes.give_up()
            break
        lanes.wait(_POLL_SECONDS)
    else:
        lanes.finish()
    return sorted(lanes.failed_jobs)


class _Lanes:
    """The threads of one worker."""

    def __init__(self) -> None:
        self.failed_jobs: set[str] = set()
        self._running: dict[Lane, _Running] = {}
        self._resting_until: dict[Lane, float] = {}  # Where the database could not note it.
        self._turn_ended = threading.Event()

    def start(self, lane: Lane, piece: Piece) -> None:
        if sum(other.job is lane.job for other in self._running) < MOST_LANES_OF_A_JOB:
            self._running[lane] = _Running(time.monotonic() + lane.job.patience.total_seconds())
            threading.Thread(target=self._run, args=(lane, piece), daemon=True).start()

    def forget_finished(self) -> None:
        """Call this before asking what is due, so that work just done is not done again."""
        self._turn_ended.clear()
        for lane in [lane for lane, turn in self._running.items() if turn.is_over]:
            del self._running[lane]

    def unavailable(self) -> set[Lane]:
        resting = self._resting_until.copy().items()
        return {*self._running, *(lane for lane, until in resting if until > time.monotonic())}

    def are_all_stuck(self) -> bool:
        """Return True if no lane is worth waiting for, which includes none running."""
        now = time.monotonic()
        return all(turn.stuck_at < now and not turn.is_over for turn in self._running.values())

    def wait(self, seconds: float) -> None:
        self._turn_ended.wait(seconds)

    def give_up(self) -> None:
        for lane in self._running:
            logger.error("The job '%s' is stuck and will be tried again.", lane.job.name)
            self._fail(lane)

    def finish(self) -> None:
        """Wait a little for the pieces in hand. Their leases let the next worker take over."""
        ends_at = time.monotonic() + _GRACE_SECONDS
        while self._running and time.monotonic() < ends_at:
            self.wait(ends_at - time.monotonic())
            self.forget_finished()

    def _run(self, lane: Lane, piece: Piece) -> None:
        try:
            _take_turn(lane, piece)
        except Exception:
            logger.exception("The job '%s' failed and will be tried again.", lane.job.name)
            self._fail(lane)
        finally:
            connection.close()
            self._running[lane].is_over = True
            self._turn_ended.set()

    def _fail(self, lane: Lane) -> None:
        self.failed_jobs.add(lane.job.name)
        try:
            _rest(lane)
        except Error:
            self._resting_until[lane] = time.monotonic() + FIRST_REST.total_seconds()


def _due_pieces(jobs: Sequence[Job], skip: Collection[Lane] = ()) -> dict[Lane, Piece]:
    """Return the next piece of each lane that is due and not resting."""
    failures, now = list(JobFailure.objects.all()), timezone.now()
    pieces: dict[Lane, Piece] = {}
    for job in jobs:
        rests = {Lane(job, each.lane): each.retry_at for each in failures if each.job == job.name}
        unavailable = {*skip, *(lane for lane, moment in rests.items() if moment > now)}
        if Lane(job) not in unavailable:
            # A lane that has rested gets a turn even with nothing to do, to clear its failure.
            due = dict.fromkeys(rests, _do_nothing) | _pieces_of(job)
            pieces |= {lane: piece for lane, piece in due.items() if lane not in unavailable}
    return pieces


def _pieces_of(job: Job) -> dict[Lane, Piece]:
    try:
        if not job.is_due():
            return {}
        if job.lanes is None:
            return {Lane(job): job.run}
        return {Lane(job, str(key)): partial(job.run, key) for key in job.lanes()}
    except Exception as error:  # noqa: BLE001  It is raised in the job's turn, like any failure.
        return {Lane(job): partial(_raise, error)}


def _do_nothing() -> None:
    pass


def _raise(error: Exception) -> NoReturn:
    raise error


def _take_turn(lane: Lane, piece: Piece) -> None:
    turn = Turn.objects.create(job=lane.job.name, ends_by=timezone.now() + lane.job.patience)
    try:
        piece()
    finally:
        close_old_connections()
        turn.delete()
    failure = _failures(lane).first()  # Read first, since a DELETE would take the write lock.
    if failure:
        failure.delete()
    time.sleep(_GAP_SECONDS)


def _rest(lane: Lane) -> None:
    """Note a failure, so that the lane is left alone for a while."""
    close_old_connections()
    failure = _failures(lane).first() or JobFailure(job=lane.job.name, lane=lane.key, count=0)
    failure.count += 1
    failure.retry_at = retry_at(failure.count, first=FIRST_REST, longest=LONGEST_REST)
    failure.save()


def _failures(lane: Lane) -> QuerySet[JobFailure]:
    return JobFailure.objects.filter(job=lane.job.name, lane=lane.key)


def _overdue_turns() -> QuerySet[Turn]:
    return Turn.objects.filter(ends_by__lt=timezone.now())
