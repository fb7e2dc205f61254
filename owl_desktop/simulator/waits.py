"""Notes, as a forecast plays, the times in which an Account has Jobs and can start none."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import inf
from typing import NamedTuple

from owl_desktop.core.gates import Gates
from owl_desktop.core.jobs import Job, queue_order
from owl_desktop.core.plan import Plan
from owl_desktop.core.queue_index import IndexedQueue
from owl_desktop.core.reasons import Reason, ReasonCode
from owl_desktop.core.runs import Run
from owl_desktop.simulator.span import Span


class Wait(NamedTuple):
    starts_at: float
    ends_at: float
    reason: Reason


class Waits:
    def __init__(self, span: Span, front: IndexedQueue) -> None:
        self.by_account: dict[int, list[Wait]] = defaultdict(list)
        self._span = span
        self._queue = front
        self._known_until: dict[int, float] = {}  # by Account; looking at every step is slow

    def forget(self, account_id: int) -> None:
        """Something has happened that could change what keeps this Account waiting."""
        self._known_until.pop(account_id, None)

    def forget_all(self) -> None:
        self._known_until.clear()

    def note(self, plan: Plan, runs: Sequence[Run]) -> None:
        """`runs` are those that are open once the plan is carried out."""
        now = plan.now
        for run in runs:
            self._cut(run.account_id, now)
            self._known_until[run.account_id] = inf
        for account_id in plan.world.accounts:
            if self._known_until.get(account_id, now) <= now:
                self._look(plan, account_id)

    def _cut(self, account_id: int, now: float) -> None:
        waits = self.by_account.get(account_id)
        if waits and waits[-1].ends_at > now:
            waits[-1] = waits[-1]._replace(ends_at=now)

    def _look(self, plan: Plan, account_id: int) -> None:
        reason = _soonest_to_lift(plan.gates, self._queue, account_id)
        until = self._known_until[account_id] = (reason.until or inf) if reason else inf
        if not reason or reason.code is ReasonCode.MACHINE_IN_USE:
            return
        waits = self.by_account[account_id]
        if not (waits and waits[-1].ends_at > plan.now and waits[-1].reason.code is reason.code):
            self._cut(account_id, plan.now)
            waits.append(Wait(plan.now, min(until, self._span.back_at), reason))


def _soonest_to_lift(gates: Gates, queue: IndexedQueue, account_id: int) -> Reason | None:
    """None if the Account has no Job, or one that only its own state or a cap holds back."""
    firsts = []
    for job in _next_up(gates, queue, account_id):
        if not (reasons := gates.shared_reasons(job)):
            return None
        firsts.append((reasons[0].until or inf, queue_order(job), reasons[0]))
    return min(firsts)[-1] if firsts else None


def _next_up(gates: Gates, queue: IndexedQueue, account_id: int) -> Iterator[Job]:
    """The Account's pending Jobs, without those that come after another of its own."""
    for job in queue.first_candidates():
        if job.account_id == account_id:
            yield job
    for job in queue.awaiting_parents():
        parent = gates.awaited_parent(job) if job.account_id == account_id else None
        if parent and not (parent.holds_position and parent.account_id == account_id):
            yield job
