"""Times the forecast of a night with 1,000 queued Jobs. The budget is 100 ms."""

import sys
import time
from datetime import time as time_of_day
from statistics import median

from owl_desktop.core.settings import Settings
from owl_desktop.simulator.estimates import Estimate
from owl_desktop.simulator.forecast import forecast
from owl_desktop.simulator.span import Span
from tests.support.worlds import (
    HERE,
    MINUTE,
    account,
    after,
    at,
    five_hours,
    job,
    status,
    week,
    world,
)

JOBS = 1000
PROJECTS = 6
BUDGET_MS = 100
REPEATS = 15


def queue(chained=False, slots=1):
    """Six Projects on three Accounts, one at its ceiling until 02:00, and one with a Focus."""
    jobs = [
        job(id, id % PROJECTS + 1, id % 3 + 1, **(after(id - PROJECTS) if chained else {}))
        for id in range(1, JOBS + 1)
    ]
    return world(
        *jobs,
        accounts=[account(1, focus_project_id=4)],
        statuses={1: status(five_hours(20, "01:00"), week(10)), 2: status(five_hours(82, "02:00"))},
        settings=Settings(max_parallel=slots, review_limit=JOBS, back_at=time_of_day(8)),
        machine=HERE,
    )


def many_projects():
    """Fifty Projects, each of which reaches its review_limit halfway through its Jobs."""
    jobs = [job(id, (id - 1) // 20 + 1, (id - 1) // 20 % 3 + 1) for id in range(1, JOBS + 1)]
    return world(*jobs, settings=Settings(review_limit=10), machine=HERE)


CASES = {
    "30 min a Job": (queue(), Estimate(30 * MINUTE, 10, 1)),
    "2 min a Job": (queue(), Estimate(2 * MINUTE, 0.5, 0.05)),
    "20 s a Job": (queue(), Estimate(20, 0.05, 0.01)),
    "20 s a Job, in six chains": (queue(chained=True), Estimate(20, 0.05, 0.01)),
    "20 s a Job, in 50 Projects": (many_projects(), Estimate(20, 0.05, 0.01)),
    "1 min a Job, 3 at once": (queue(slots=3), Estimate(MINUTE, 0.05, 0.01)),
}


def measure(queued, estimate):
    """The median time in ms, and how many Runs the night holds."""
    span, times = Span(at("23:00"), at("08:00")), []
    for _ in range(REPEATS):
        began = time.process_time()
        result = forecast(queued, at("22:00"), span, lambda _: estimate)
        times.append(1000 * (time.process_time() - began))
    return median(times), sum(len(lane.runs) for lane in result.lanes)


def main():
    results = {name: measure(*case) for name, case in CASES.items()}
    print(f"Forecast of {JOBS:,} queued Jobs (processor time, median of {REPEATS})")
    for name, (ms, runs) in results.items():
        print(f"  {name:<28}{runs:>6,} Runs{ms:>8.1f} ms")
    return int(any(ms >= BUDGET_MS for ms, _ in results.values()))


if __name__ == "__main__":
    sys.exit(main())
