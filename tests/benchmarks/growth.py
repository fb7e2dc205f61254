"""Whether memory grows with the Runs that the app has carried out."""

import psutil

from owl_desktop.control.app import StartShift
from owl_desktop.control.jobs import AcceptJob, ImportJobs
from tests.benchmarks.drain import AGENT
from tests.benchmarks.rest import resident_mib
from tests.benchmarks.rig import run, tasks

BATCH = 20
# Until the caches are full, and Python's table of interned strings has taken its one step of 2 MiB.
# That step usually comes near the 450th Run, but can come after the 600th.
WARM_UP_RUNS = 1_200
RUNS = 1_000
NOISE_MIB = 1


def measure(bench):
    owl = bench.owl(agent=AGENT)
    send, app = owl.client.send, psutil.Process(owl.app.pid)
    send(StartShift(seconds=86_400))

    def after_runs(first, count):
        for start in range(first, first + count, BATCH):
            jobs = send(ImportJobs(tasks=tasks(BATCH, start), project="api")).jobs
            owl.wait_for(jobs[-1].id, "review")
            for job in jobs:
                send(AcceptJob(job.id))
        return resident_mib(app.pid), app.num_fds(), app.num_threads()

    before, after = after_runs(0, WARM_UP_RUNS), after_runs(WARM_UP_RUNS, RUNS)
    mib, files, threads = (new - old for new, old in zip(after, before, strict=True))
    bench.show(f"Resident memory after {WARM_UP_RUNS:,} Runs", before[0], "MiB")
    bench.judge("Growth in memory", mib, "MiB", mib <= NOISE_MIB, f"at most {NOISE_MIB} MiB")
    bench.show("Growth in open files", files, "")
    bench.show("Growth in threads", threads, "")


if __name__ == "__main__":
    run(f"Memory over {RUNS:,} Runs, each accepted, with the window open", measure)
