"""Finds the Jobs that may take a slot, without a look at those that wait behind them."""

from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from heapq import heappop, heappush
from math import inf
from typing import overload

from owl_desktop.core.jobs import Job, JobState, queue_order
from owl_desktop.core.reasons import Reason

Line = tuple[int, int]
_Order = tuple[float, int]
_Entry = tuple[_Order, Line, int, Job]  # the int is the Job's index in its line

_STRETCH = 100
# In Python 3.11, reading an enum's member takes longer than calling a function.
_PENDING, _REVIEW = JobState.PENDING, JobState.REVIEW


def line_of(job: Job) -> Line:
    """The Jobs of one line meet the same shared reasons and the same caps."""
    return job.project_id, job.account_id


def awaited_parent(job: Job, unfinished: Mapping[int, Job]) -> Job | None:
    """Every Job waits while its parent is mended, since that work may yet be undone."""
    if job.parent_id is None or (parent := unfinished.get(job.parent_id)) is None:
        return None
    return parent if _is_awaited(parent) and (job.waits_for_parent or parent.is_mending) else None


def _is_awaited(parent: Job) -> bool:
    return parent.state is not _REVIEW


def candidates(
    queue: Sequence[Job],
    unfinished: Mapping[int, Job],
    refused: Container[Line],
    only: Container[Line] | None = None,
) -> Iterator[Job]:
    """The pending Jobs that await no parent, in order. A line ends once it is put in `refused`."""
    if isinstance(queue, IndexedQueue):
        return queue.candidates(refused, only)
    return (
        job
        for job in (queue.until_refused(refused) if isinstance(queue, FixedQueue) else queue)
        if (line := line_of(job)) not in refused
        and (only is None or line in only)
        and job.state is _PENDING
        and not awaited_parent(job, unfinished)
    )


class FixedQueue(list[Job]):
    """A copy that nobody changes, so that one scan of it serves every plan made from it."""

    @cached_property
    def _lines(self) -> set[Line]:
        return set(map(line_of, self))

    def until_refused(self, refused: Container[Line]) -> Iterator[Job]:
        """Its Jobs, a stretch at a time, until every line is in `refused`."""
        for start in range(0, len(self), _STRETCH):
            if start and all(line in refused for line in self._lines):
                return
            yield from self[start : start + _STRETCH]


class IndexedQueue(Sequence[Job]):
    """A queue for a caller that plans many times, and changes a few Jobs in between.

    `plan` gives the same result as for a list, at a cost that grows with the lines, not the Jobs.
    """

    def __init__(self, queue: Iterable[Job], unfinished: Mapping[int, Job]) -> None:
        self.jobs = list(queue)
        self.by_id = dict(unfinished)
        self._orders = list(map(queue_order, self.jobs))
        self._lines: dict[Line, list[tuple[_Order, Job]]] = defaultdict(list)  # the candidates
        self._children: dict[int, dict[int, Job]] = defaultdict(dict)  # by the parent they await
        self._parents: set[int | None] = set()  # of the Jobs that were filed as coming after one
        self._heads: list[_Entry] = []  # the first of each line that is not closed, sorted
        self._closed: dict[Line, float] = {}  # until when
        self._reopens_at = inf
        for order, job in zip(self._orders, self.jobs, strict=True):
            if job.state is _PENDING:
                self._file(job, order)

    def __len__(self) -> int:
        return len(self.jobs)

    def __iter__(self) -> Iterator[Job]:
        return iter(self.jobs)

    @overload
    def __getitem__(self, index: int) -> Job: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Job]: ...
    def __getitem__(self, index: int | slice) -> Job | Sequence[Job]:
        return self.jobs[index]

    def candidates(self, refused: Container[Line], only: Container[Line] | None) -> Iterator[Job]:
        """Merges the lines. A line's next Job is looked up only if its last was not refused."""
        heads = self._heads  # a sorted list is a heap
        heap = heads.copy() if only is None else [head for head in heads if head[1] in only]
        while heap:
            _, line, index, job = heappop(heap)
            if line not in refused:
                yield job
                if line not in refused and index + 1 < len(self._lines[line]):
                    order, job = self._lines[line][index + 1]
                    heappush(heap, (order, line, index + 1, job))

    def first_candidates(self) -> Iterator[Job]:
        """The first of each line, closed or not."""
        return (jobs[0][1] for jobs in self._lines.values() if jobs)

    def awaiting_parents(self) -> Iterator[Job]:
        return (job for children in self._children.values() for job in children.values())

    def put(self, job: Job) -> None:
        """Adds an unfinished Job, or takes its new form. A Job in the queue must keep its rank."""
        old = self.by_id.get(job.id)
        self.by_id[job.id] = job
        index = bisect_left(self._orders, order := queue_order(job))
        was_queued = old is not None and old.holds_position
        if old and was_queued and old.state is _PENDING:
            self._unfile(old, order)
        if job.holds_position:
            if not was_queued:
                self._orders.insert(index, order)
                self.jobs.insert(index, job)
            self.jobs[index] = job
            if job.state is _PENDING:
                self._file(job, order)
        elif was_queued:
            del self._orders[index], self.jobs[index]
        if job.id in self._parents:
            self._refile_children(old, job)

    @property
    def reopens_at(self) -> float:
        return self._reopens_at

    def close(self, found: Mapping[Line, Sequence[Reason]]) -> None:
        """Spares later plans the lines that the gates found closed, until a reason runs out.

        Call `reopen(inf)` after any change that could lift a reason sooner.
        """
        for line, reasons in found.items():
            if line not in self._closed and (jobs := self._lines[line]):
                self._drop_head(jobs[0][0])
            until = self._closed[line] = min(reason.until or inf for reason in reasons)
            self._reopens_at = min(self._reopens_at, until)

    def reopen(self, now: float) -> None:
        if self._reopens_at <= now:
            for line in [line for line, until in self._closed.items() if until <= now]:
                del self._closed[line]
                self._add_head(line)
            self._reopens_at = min(self._closed.values(), default=inf)

    def _refile_children(self, old: Job | None, parent: Job) -> None:
        if not _is_awaited(parent):
            for child in self._children.pop(parent.id, {}).values():
                self._file(child, queue_order(child))
        elif not (old and _is_awaited(old)):  # restored, or sent back from review
            for child in [each for each in self.jobs if each.parent_id == parent.id]:
                self.put(child)

    def _file(self, job: Job, order: _Order) -> None:
        if job.parent_id is not None:
            self._parents.add(job.parent_id)
            if parent := awaited_parent(job, self.by_id):
                self._children[parent.id][job.id] = job
                return
        jobs = self._lines[line := line_of(job)]
        if jobs and jobs[-1][0] < order:
            jobs.append((order, job))
            return
        insort(jobs, (order, job))
        if jobs[0][1] is job and line not in self._closed:
            if len(jobs) > 1:
                self._drop_head(jobs[1][0])
            self._add_head(line)

    def _unfile(self, job: Job, order: _Order) -> None:
        if job.parent_id is not None and job.id in self._children.get(job.parent_id, ()):
            del self._children[job.parent_id][job.id]
            return
        jobs = self._lines[line := line_of(job)]
        index = 0 if jobs[0][1] is job else bisect_left(jobs, (order,))
        del jobs[index]
        if index == 0 and line not in self._closed:
            self._drop_head(order)
            self._add_head(line)

    def _drop_head(self, order: _Order) -> None:
        del self._heads[bisect_left(self._heads, (order,))]

    def _add_head(self, line: Line) -> None:
        if jobs := self._lines[line]:
            order, job = jobs[0]
            insort(self._heads, (order, line, 0, job))
