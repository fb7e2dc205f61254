"""Finds which Jobs clash with which, in few passes of the checks."""

from bisect import bisect_left
from collections.abc import Collection, Mapping, Sequence
from typing import Protocol

from msgspec.structs import replace

from owl_desktop.core.evidence.findings import Code, Finding, Names


class Trials(Protocol):
    """Merges Jobs onto the base in the order given. Asking twice costs nothing."""

    def conflicts(self, jobs: Sequence[int]) -> Sequence[str]:
        """The files of the first merge that conflicts."""

    def new_failure(self, jobs: Sequence[int]) -> Finding | None:
        """What fails on the result and not on the base."""

    def files_of(self, job: int) -> Collection[str]: ...


class Sorter:
    """Sets aside the later Job of each clash, and whatever builds on it."""

    def __init__(self, trials: Trials, parents: Mapping[int, int]) -> None:
        """`parents` has the Job that each builds on, if the base lacks that one's work."""
        self.merged: list[int] = []
        self.aside: dict[int, Finding] = {}
        self._trials = trials
        self._parents = parents

    def add(self, jobs: Sequence[int]) -> None:
        """With no clash, this costs one pass. Afterwards `merged` shows no new failure."""
        waiting = list(jobs)
        while True:
            stack, aside = self._stack(waiting)
            is_sound = stack == self.merged or not self._trials.new_failure(stack)
            end = len(stack) if is_sound else self._first_failing(stack)
            # A later Job may have conflicted only with the one that fails, so it is tried again.
            settled = len(waiting) if is_sound else waiting.index(stack[end]) + 1
            self.aside |= {job: aside[job] for job in waiting[:settled] if job in aside}
            self.merged = stack[:end]
            if is_sound:
                return
            self.aside[stack[end]] = self._blame(stack[end])
            waiting = waiting[settled:]

    def _stack(self, jobs: Sequence[int]) -> tuple[list[int], dict[int, Finding]]:
        stack, aside = list(self.merged), {}
        for job in jobs:
            parent = self._parents.get(job)
            if parent is not None and parent not in stack:
                aside[job] = Finding(code=Code.WAITS_FOR_JOB, jobs=(parent,))
            elif files := self._trials.conflicts([*stack, job]):
                aside[job] = self._conflict(job, stack, files)
            else:
                stack.append(job)
        return stack, aside

    def _conflict(self, job: int, stack: Sequence[int], files: Sequence[str]) -> Finding:
        trials, chain = self._trials, self._chain(job)
        if with_base := trials.conflicts(chain):
            return Finding(code=Code.CONFLICTS, files=Names.of(with_base))
        others = [each for each in stack if each not in chain]
        rivals = [each for each in others if set(files).intersection(trials.files_of(each))]
        # Edits to different lines of one file are no clash.
        paired = [each for each in rivals or others if trials.conflicts(self._with(job, [each]))]
        return Finding(
            code=Code.CONFLICTS, files=Names.of(files), jobs=tuple(paired or rivals or others)
        )

    def _first_failing(self, stack: list[int]) -> int:
        def fails(place: int) -> bool:
            return self._trials.new_failure(stack[: place + 1]) is not None

        return bisect_left(range(len(stack)), True, len(self.merged), len(stack) - 1, key=fails)

    def _blame(self, job: int) -> Finding:
        """Names the earliest Job with which it fails, or none if it fails on the base alone."""
        earlier = self.merged

        def failure(count: int) -> Finding | None:
            jobs = self._with(job, earlier[:count])
            return None if self._trials.conflicts(jobs) else self._trials.new_failure(jobs)

        count = 0
        if not failure(0):
            count = bisect_left(range(len(earlier)), True, 1, key=lambda each: bool(failure(each)))
        finding = failure(count)
        assert finding, "it failed after all the earlier ones"
        return replace(finding, jobs=(earlier[count - 1],) if count else ())

    def _chain(self, job: int) -> list[int]:
        parent = self._parents.get(job)
        return [job] if parent is None else [*self._chain(parent), job]

    def _with(self, job: int, others: Sequence[int]) -> list[int]:
        """`job` last, and each after what it builds on."""
        return list(dict.fromkeys(link for each in (*others, job) for link in self._chain(each)))
