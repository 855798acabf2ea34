import threading
from datetime import timedelta
from importlib import import_module

import pytest
import time_machine
from django.apps import apps
from django.utils import timezone
from django.utils.module_loading import module_has_submodule

from assistant_site.server import worker
from assistant_site.server.jobs import JOBS, Job
from assistant_site.server.models import JobFailure, Turn
from tests.support.server import wait_for

pytestmark = pytest.mark.django_db(transaction=True)


def job_of(name, pieces, done):
    return Job(name, lambda: done.count(name) < pieces, lambda: done.append(name))


def explode():
    raise RuntimeError


def work(*jobs):
    return worker.work(jobs, should_stop=lambda: False)


def test_jobs_get_turns_until_none_is_due():
    done = []
    assert work(job_of("long", 3, done), job_of("short", 1, done)) == []
    assert sorted(done) == ["long", "long", "long", "short"]


def test_a_lane_that_waits_delays_neither_another_job_nor_another_lane_of_its_own():
    due, together = {"job", "a", "b"}, threading.Barrier(3, timeout=60)

    def meet(key):
        together.wait()
        due.remove(key)

    single = Job("single", lambda: "job" in due, lambda: meet("job"))
    split = Job("split", lambda: bool(due), meet, lanes=lambda: due - {"job"})
    assert (work(single, split), due) == ([], set())


def test_a_lane_that_raises_rests_alone():
    due = [1, 2]
    split = Job(
        "split", lambda: True, lambda key: due.remove(key) if key > 1 else explode(), due.copy
    )
    assert (work(split), due) == (["split"], [1])
    due.append(3)
    assert (work(split), due) == ([], [1])


def test_a_stuck_lane_shows_in_the_health_check_and_is_left_behind(client):
    freed, seen = threading.Event(), []
    stuck = Job("stuck", lambda: True, lambda: freed.wait(60), patience=timedelta(0))

    def look():
        wait_for(Turn.objects.filter(job="stuck").exists, "the stuck turn")
        seen.append(client.get("/healthz").json())

    before = set(threading.enumerate())
    assert work(stuck, Job("look", lambda: not seen, look)) == ["stuck"]
    assert (seen[0]["status"], seen[0]["stuck_jobs"]) == ("degraded", ["stuck"])
    assert JobFailure.objects.get().job == "stuck"
    freed.set()
    for thread in set(threading.enumerate()) - before:
        thread.join()


def test_the_turn_of_a_worker_that_died_is_cleared_away():
    Turn.objects.create(job="gone", ends_by=timezone.now())
    assert worker.has_work([])
    work()
    assert worker.stuck_jobs([]) == []


@pytest.mark.parametrize("broken", [Job("bad", lambda: True, explode), Job("bad", explode, list)])
def test_a_job_that_raises_stops_no_other(broken, caplog):
    done = []
    assert work(broken, job_of("good", 2, done)) == ["bad"]
    assert done == ["good", "good"]
    assert caplog.text.count("The job 'bad' failed") == 1


def test_a_failing_job_rests_longer_each_time_and_is_forgiven_when_it_works():
    broken, rests = Job("bad", lambda: True, explode), []
    with time_machine.travel(timezone.now(), tick=False) as clock:
        for _ in range(9):
            work(broken)
            assert not worker.has_work([broken])
            rests.append(JobFailure.objects.get().retry_at - timezone.now())
            clock.shift(rests[-1])
        assert work(job_of("bad", 1, [])) == []
    assert rests[:2] == [timedelta(seconds=15), timedelta(seconds=30)]
    assert rests[-1] == worker.LONGEST_REST
    assert not JobFailure.objects.exists()


def test_a_failure_is_forgotten_when_its_work_has_gone_away():
    JobFailure.objects.create(job="bad", count=1, retry_at=timezone.now())
    idle = job_of("bad", 0, [])
    assert worker.has_work([idle])
    work(idle)
    assert not worker.has_work([idle])


def test_a_worker_that_is_asked_to_stop_finishes_the_piece_in_hand():
    done = []
    worker.work([job_of("long", 5, done)], should_stop=lambda: bool(done))
    assert done == ["long"]
    assert not Turn.objects.exists()


def test_every_job_that_an_app_offers_is_on_the_list():
    offered = set()
    for app in apps.get_app_configs():
        if module_has_submodule(app.module, "jobs"):
            functions = vars(import_module(f"{app.name}.jobs"))
            offered |= {each for name, each in functions.items() if name.endswith("_is_due")}
    assert offered
    assert offered <= {job.is_due for job in JOBS}
