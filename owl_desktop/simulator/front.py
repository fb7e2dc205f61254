"""Spares a forecast from scanning the whole queue at each of its steps."""

from bisect import bisect_left, insort
from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from math import inf

from owl_desktop.core.gates import Gates
from owl_desktop.core.jobs import Job, JobState, queue_order
from owl_desktop.core.world import World


class Front:
    """The part of the queue that can matter to the next plan, in the queue's order.

    Three kinds of Job cannot, and are kept back until they can: one behind as many ready Jobs of
    its own Project and Account as there are slots, one that waits for a queued Job of its Account,
    and one that a plan has already found to be shut out until later.
    """

    def __init__(self, world: World, now: float) -> None:
        self.jobs: list[Job] = []
        self._behind: dict[tuple[int, int], deque[Job]] = defaultdict(deque)
        self._children: dict[int, list[Job]] = defaultdict(list)
        self._shut_out: dict[float, list[Job]] = defaultdict(list)  # by when that may end
        gates = Gates(world, now)
        ready = Counter[tuple[int, int]]()
        for job in world.queue:
            pair = job.project_id, job.account_id
            parent = gates.awaited_parent(job)
            if job.state is not JobState.PENDING:
                self.jobs.append(job)
            elif parent and parent.holds_position and parent.account_id == job.account_id:
                self._children[parent.id].append(job)
            elif job.ready_at > now or job.waits_for_parent:
                self.jobs.append(job)
            elif ready[pair] < world.settings.max_parallel:
                ready[pair] += 1
                self.jobs.append(job)
            else:
                self._behind[pair].append(job)

    @property
    def reopens_at(self) -> float:
        return min(self._shut_out, default=inf)

    def with_shut_out(self) -> Iterator[Job]:
        yield from self.jobs
        for jobs in self._shut_out.values():
            yield from jobs

    def shut_out(self, gates: Gates) -> None:
        """Only for a time in which nobody is there to lift a reason before it lifts by itself."""
        if not (closed := gates.found_closed()):
            return
        jobs, self.jobs[:] = self.jobs[:], []
        for job in jobs:
            reasons = closed.get((job.project_id, job.account_id))
            if reasons and job.state is JobState.PENDING:
                self._shut_out[reasons[0].until or inf].append(job)
            else:
                self.jobs.append(job)

    def reopen(self, now: float) -> None:
        while (moment := self.reopens_at) <= now:
            for job in self._shut_out.pop(moment):
                self.add(job)

    def add(self, job: Job) -> None:
        insort(self.jobs, job, key=queue_order)

    def update(self, job: Job) -> None:
        """For a Job of the front whose state has changed."""
        index = bisect_left(self.jobs, queue_order(job), key=queue_order)
        if not job.holds_position:
            del self.jobs[index]
            for child in self._children.pop(job.id, ()):
                self.add(child)
            return
        self.jobs[index] = job
        behind = self._behind.get((job.project_id, job.account_id))
        if behind and job.state is JobState.ACTIVE:
            self.add(behind.popleft())
