from bisect import bisect_left, insort
from collections.abc import Iterable
from typing import NamedTuple

from owl_desktop.core.jobs import FINISHED, Job, JobState, queue_order
from owl_desktop.core.queue_index import FixedQueue


class Copies(NamedTuple):
    by_id: dict[int, Job]
    queue: FixedQueue
    outside_queue: list[Job]


class JobIndex:
    """The unfinished Jobs, in the orders that the rules read them. No change scans them all."""

    def __init__(self, jobs: Iterable[Job]) -> None:
        self._copies: Copies | None = None
        self.ranked = sorted(jobs, key=queue_order)
        self.by_id = {job.id: job for job in self.ranked}
        self.queue = [job for job in self.ranked if job.holds_position]
        self.outside_queue = [job for job in self.ranked if not job.holds_position]
        self.on_red_base = {job.id: job for job in self.ranked if job.awaits_new_base}
        self.in_review: dict[int, tuple[Job, ...]] = {}
        for job in self.ranked:
            if job.state is JobState.REVIEW:
                self.in_review[job.project_id] = (*self.in_review.get(job.project_id, ()), job)

    def copies(self) -> Copies:
        """To be read only. Most turns change no Job, and so share the copies of the last one."""
        if self._copies is None:
            self._copies = Copies(self.by_id.copy(), FixedQueue(self.queue), [*self.outside_queue])
        return self._copies

    def put(self, job: Job) -> None:
        self._copies = None
        if old := self.by_id.pop(job.id, None):
            self._remove(old)
        if job.state in FINISHED:
            return
        self.by_id[job.id] = job
        if job.awaits_new_base:
            self.on_red_base[job.id] = job
        insort(self.ranked, job, key=queue_order)
        insort(self._list_for(job), job, key=queue_order)
        if job.state is JobState.REVIEW:
            self.in_review[job.project_id] = (*self.in_review.get(job.project_id, ()), job)

    def _list_for(self, job: Job) -> list[Job]:
        return self.queue if job.holds_position else self.outside_queue

    def _remove(self, job: Job) -> None:
        self.on_red_base.pop(job.id, None)
        for jobs in (self.ranked, self._list_for(job)):
            del jobs[index_of(job, jobs)]
        if job.state is JobState.REVIEW:
            others = (each for each in self.in_review[job.project_id] if each is not job)
            self.in_review[job.project_id] = tuple(others)


def index_of(job: Job, jobs: list[Job]) -> int:
    return bisect_left(jobs, queue_order(job), key=queue_order)
