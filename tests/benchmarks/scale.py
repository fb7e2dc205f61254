"""How the Scheduler's own work grows with the queue, on SQLite with every commit synced."""

import random
import time
from statistics import median

from owl_desktop.control.jobs import AddJob, ImportJobs, ReorderJob
from tests.benchmarks.rig import ms_since, run, tasks
from tests.support.night import Night

ROUNDS = 100
SIZES = (1_000, 10_000)
TARGETS = {"add": 2, "reorder": 2, "pass": 12}


def ms_until_answered(night, command):
    answers = []
    began = time.perf_counter()
    night.scheduler.submit(command, lambda answer: answers.append((answer, ms_since(began))))
    night.settle()
    ((job, ms),) = answers
    assert job.position
    return ms


def one_round(night, size):
    """The user is at the machine, so a pass looks at every Job and starts none."""
    add = ms_until_answered(night, AddJob(prompt="A task", project="api"))
    move = ms_until_answered(night, ReorderJob(random.randint(1, size), random.randint(1, size)))
    jobs = night.scheduler._ctx.ledger.jobs
    jobs.put(jobs.queue[0])  # or the pass would reuse the last one's scan
    began = time.perf_counter()
    night.scheduler.turn()
    return add, move, ms_since(began)


def measure(bench):
    nights = {size: bench.enter_context(Night(bench.folder / str(size))) for size in SIZES}
    for size, night in nights.items():
        night.add_account("work")
        night.add_project("api", "work")
        night.send(ImportJobs(tasks=tasks(size), project="api"))
    rounds = [[one_round(night, size) for size, night in nights.items()] for _ in range(ROUNDS)]
    for index, (name, most) in enumerate(TARGETS.items()):
        small, large = (median(each[which][index] for each in rounds) for which in (0, 1))
        bench.show(f"{name} at {SIZES[0]:,} Jobs", small, "ms")
        bench.show(f"{name} at {SIZES[1]:,} Jobs", large, "ms")
        bench.ratio(f"{name}, the one against the other", large, small, most)


if __name__ == "__main__":
    run(f"Add, reorder and a scheduling pass, median of {ROUNDS}", measure)
