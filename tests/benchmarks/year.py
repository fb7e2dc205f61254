"""What a year of finished Jobs weighs."""

import time
from statistics import median

from msgspec.structs import replace

from owl_desktop.control.app import CollectGarbage
from owl_desktop.control.jobs import ListJobs
from owl_desktop.core.evidence.findings import Findings
from owl_desktop.core.history import Event
from owl_desktop.core.jobs import FINISHED, Job, JobState
from owl_desktop.core.runs import Cause, Ending, Launch, Run
from owl_desktop.core.work import Changes, FileChange, StepResult
from owl_desktop.service.wiring import open_store
from tests.benchmarks.rig import ms_since, run
from tests.support.findings import PROVED

JOBS, RUNS_EACH, PAGE, ROUNDS = 5_000, 4, 200, 9
YEAR_SECONDS = 365 * 86_400
FILES = tuple(FileChange(path=f"src/module_{n}.py", status="modified", added=9) for n in range(6))
ENDING = Ending(
    Cause.PASSED,
    "2 checks passed.",
    summary="What the Agent said of its work. " * 12,
    checks=(StepResult(command="make test", passed=True, output="tests/test_a.py ..\n" * 420),) * 2,
    changes=Changes(fork="0" * 40, head="1" * 40, commits=1, files=FILES),
    findings=Findings(commit="1" * 40, items=PROVED),
)


def finish_all(owl):
    """Running that many Jobs would take hours, so their records are written directly."""
    with open_store(owl.paths) as store, store.transaction():
        jobs = store.all(Job)
        for job in jobs.values():
            at = time.time() - YEAR_SECONDS * (len(jobs) - job.id) / JOBS
            work = {"changes": ENDING.changes, "findings": ENDING.findings}
            store.save_job(replace(job, state=JobState.DONE, changed_at=at, **work), job.state)
            ids = {"job_id": job.id, "project_id": job.project_id, "account_id": job.account_id}
            for number in range(1, RUNS_EACH + 1):
                times = {"started_at": at, "ended_at": at}
                store.add(
                    Run(id=0, number=number, launch=Launch.IDLE, ending=ENDING, **ids, **times)
                )
                for state in (JobState.ACTIVE, JobState.REVIEW):
                    store.add_event(Event(job.id, at, state, ENDING.detail))


def medians_ms(act, owls):
    """They take turns, so that a change in the machine's speed falls on both alike."""

    def once(owl):
        began = time.perf_counter()
        act(owl)
        return ms_since(began)

    rounds = [[once(owl) for owl in owls] for _ in range(ROUNDS)]
    return [median(times) for times in zip(*rounds, strict=True)]


def after_jobs(bench, name, jobs):
    owl = bench.owl("--hidden", name=name, jobs=jobs)
    owl.quit()
    finish_all(owl)
    owl.start_app("--hidden")
    owl.client.send(CollectGarbage())
    return owl


def measure(bench):
    owls = after_jobs(bench, "new", PAGE), after_jobs(bench, "old", JOBS)
    page = ListJobs(states=tuple(FINISHED), limit=PAGE)
    history = medians_ms(lambda owl: owl.client.send(page), owls)
    for owl in owls:
        owl.quit()
    megabytes = owls[1].paths.database.stat().st_size / 1e6
    status = medians_ms(lambda owl: owl.run("status"), owls)
    bench.judge("The database", megabytes, "MB", megabytes <= 50, "at most 50 MB")
    timed = {"Status with the app closed": status, "A page of History": history}
    for name, (at_first, now) in timed.items():
        bench.show(f"{name}, with {PAGE} Jobs", at_first, "ms")
        bench.show(f"{name}, after the year", now, "ms")
        bench.ratio("The one against the other", now, at_first, 1.5)


if __name__ == "__main__":
    run(f"A year of {JOBS:,} Jobs and {JOBS * RUNS_EACH:,} Runs", measure)
