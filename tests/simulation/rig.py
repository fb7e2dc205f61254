"""The real Scheduler on real SQLite, in a world where anything can be late, lost or fatal."""

from contextlib import contextmanager, suppress
from itertools import count

from msgspec.structs import replace
from sqlalchemy.util import LRUCache

from owl_desktop.control.jobs import AddJob
from owl_desktop.control.wire import SHUTTING_DOWN
from owl_desktop.core.accounts import Reading, Window
from owl_desktop.core.errors import OwlError
from owl_desktop.core.inspections.records import is_review
from owl_desktop.core.machine import Machine, Presence
from owl_desktop.core.runs import Launch, Phase
from owl_desktop.engine.context import Listener, Ports
from owl_desktop.engine.scheduler import Scheduler
from owl_desktop.store.database import open_database
from owl_desktop.store.store import CannotSave, Store
from tests.simulation.audit import Audit
from tests.support.night import MadeUpClock, kill
from tests.support.scripted_work import (
    ScriptedInspection,
    ScriptedRehearsal,
    ScriptedReview,
    ScriptedRun,
)
from tests.support.scripted_workshop import ScriptedWorkshop

_FAULT_RATES = {"death": 0.006, "full disk": 0.004, "lost signal": 0.1, "slow work": 0.3}
_SECONDS_PER_RESPONSE, _POINTS_PER_RESPONSE = 120, 15


class Died(BaseException):
    """Nothing in Owl catches it, as nothing catches SIGKILL."""


class _FragileStore(Store):
    # Compiling the same SQL again for each new Owl would take a third of a night's time.
    _dialect, _compiled = None, LRUCache(500)

    def __init__(self, rig):
        connection = open_database(rig.paths.database)
        connection.dialect = _FragileStore._dialect = self._dialect or connection.dialect
        super().__init__(connection.execution_options(compiled_cache=self._compiled))
        self._rig = rig

    @contextmanager
    def transaction(self):
        writes, rig = self.writes, self._rig
        with super().transaction():
            yield
            if self.writes == writes:
                return
            if rig.strikes("death"):
                raise Died
            if rig.strikes("full disk"):
                raise CannotSave("The disk is full.")
        rig.audit.check(list(rig.unanswered.values()), rig.workshop.open_work)
        if rig.strikes("death"):
            raise Died


class _SlowToEnd(ScriptedRun):
    told = None

    def end(self, cause, detail):
        if not self.is_ending:
            self.is_ending, self.told = True, cause
            self.later(lambda: ScriptedRun.end(self, cause, detail))


class _SlowInspection(_SlowToEnd, ScriptedInspection):
    pass


class _SlowRehearsal(_SlowToEnd, ScriptedRehearsal):
    pass


class _SlowReview(_SlowToEnd, ScriptedReview):
    """Each response of its model uses up some of its Account's five hours."""

    responses = 0

    @property
    def seconds_left(self):
        next_response = (self.responses + 1) * _SECONDS_PER_RESPONSE
        return min(self.attempt.seconds, next_response) - self.worked

    def work(self, seconds):
        self.worked += seconds
        if self.worked >= self.attempt.seconds - 1e-6:
            self.end(self.attempt.cause, self.attempt.detail)
        elif self.seconds_left <= 1e-6:
            self.responses += 1
            self.report(self.rig.use_up(self.execution.account_id))


class _Workshop(ScriptedWorkshop):
    def launch(self, order, reporter):
        is_asked_for = order.run.launch is Launch.USER
        self.rig.expect(is_asked_for or not order.job.manual, "a manual Job was started")
        if order.job.is_mending:
            self._vet_mending(order.job)
        self.runs.append(run := self._vetted(_SlowToEnd(order, reporter, self.attempt_for(order))))
        run.begin()
        return run

    def _vet_mending(self, job):
        children = (each for each in self.runs if each.order.job.parent_id == job.id)
        states = {self.rig.audit.jobs[each.order.job.id].state for each in children}
        self.rig.expect("active" not in states, "a Job is mended under one that builds on it")

    def _review(self, order, reporter):
        rig = self.rig
        is_full = order.account.id in rig.audit.at_a_ceiling(rig.clock.now())
        rig.expect(not is_full, "a review started at its Account's ceiling")
        review = self._vetted(_SlowReview(order, reporter, self.review_for(order)))
        review.rig = rig
        self.reviews.append(review)
        review.begin()
        return review

    def inspect(self, order, reporter):
        if is_review(order.inspection):
            return self._review(order, reporter)
        attempt = self.inspection_for(order)
        if order.stack:
            inspection = _SlowRehearsal(order, reporter, attempt, self.base)
        else:
            inspection = _SlowInspection(order, reporter, attempt)
        self.inspections.append(self._vetted(inspection))
        return inspection

    def _vetted(self, work):
        rig = self.rig
        is_away = rig.machine.presence is Presence.AWAY
        rig.expect(work.execution.launch is not Launch.IDLE or is_away, "work started on the user")
        is_twin = (job_id := work.execution.job_id) and self._is_worked_on(job_id)
        rig.expect(not is_twin, "a Job is worked on twice at once")
        work.is_ending, work.later = False, rig.submit
        return work

    def free(self, work, *, drop_branch):
        state = self.rig.audit.jobs[work.job_id].state
        self.rig.expect(state in ("done", "cancelled"), f"the worktree of a {state} Job was freed")
        self.rig.expect(not self._is_worked_on(work.job_id), "a worktree was freed while in use")

    def advance(self, stack, landed):
        noted = self.rig.audit.noted_as_landing()
        self.rig.expect(noted.issuperset(landed.jobs), "a base moved off the record")
        super().advance(stack, landed)

    def _is_worked_on(self, job_id):
        return any(each.execution.job_id == job_id for each in self.open_work)


class Rig(Listener):
    """It is the Scheduler's host, its background threads, and the clients of its socket."""

    def __init__(self, paths, random, start, global_cap):
        self.paths, self.random = paths, random
        self.clock = MadeUpClock(start)
        self.workshop = _Workshop()
        self.workshop.rig = self
        self.machine = Machine(presence=Presence.HERE)
        self.audit = Audit(paths.database, global_cap)
        self.is_faulty = False
        self.faults = dict.fromkeys(_FAULT_RATES, 0)
        self.unanswered = {}  # commands, by request id
        self._request_ids = count()
        self._broken = []
        self._used = {}  # what the reviewers' providers have counted, by Account
        self._open()

    def close(self):
        kill(self.scheduler, self.workshop)
        self.store.close()
        self.audit.close()

    def strikes(self, fault):
        struck = self.is_faulty and self.random.random() < _FAULT_RATES[fault]
        self.faults[fault] += struck
        return struck

    def expect(self, holds, otherwise):
        """For checks in code that Owl calls, where it would catch an exception."""
        if not holds:
            self._broken.append(otherwise)

    def use_up(self, account_id):
        """Returns the reading that comes with one response."""
        now = self.clock.now()
        percent, resets_at = self._used.get(account_id, (0, now))
        if resets_at <= now:
            percent, resets_at = self.random.choice([0, 60]), now + Window.FIVE_HOUR.seconds
        self._used[account_id] = percent + _POINTS_PER_RESPONSE, resets_at
        return Reading(Window.FIVE_HOUR, percent + _POINTS_PER_RESPONSE, resets_at, now)

    def _no_reviewer_is_past_its_ceiling(self):
        """Once Owl has stored the response that reached a ceiling, there is no other."""
        working = [each for each in self.workshop.reviews if not (each.over or each.is_ending)]
        full = self.audit.at_a_ceiling(self.clock.now()) if working else ()
        for each in working:
            has_begun = self.snapshot.world.inspection_of(each.order.job.id).phase is Phase.AGENT
            assert not (has_begun and each.execution.account_id in full), "a ceiling was passed"

    def _open(self):
        self._slow_work, self._due_at = [], self.clock.awake()
        self.store = _FragileStore(self)
        is_faulty, self.is_faulty = self.is_faulty, False
        ports = Ports(self.paths, self.clock, self.workshop, self, self)
        self.scheduler = Scheduler(self.store, ports)
        self.is_faulty = is_faulty
        self.snapshot = self.scheduler.snapshot()
        self.scheduler.machine_changed(self.machine)
        for request_id in self.unanswered:
            self._submit_command(request_id)

    def die(self):
        kill(self.scheduler, self.workshop)
        self.store.close()
        self._open()

    def restart(self):
        scheduler = self.scheduler
        scheduler.shut_down()
        for _ in range(100):
            self._finish_slow_work()
            self.turn()
            if self.scheduler is not scheduler:
                return None  # it died on the way
            if scheduler.is_stopped:
                assert not self.workshop.open_work, "work outlived the shutdown"
                return self.die()
        raise AssertionError("the shutdown never ends")

    def submit(self, work):
        if self.strikes("slow work"):
            self._slow_work.append(work)
        else:
            work()

    def _finish_slow_work(self):
        slow, self._slow_work = self._slow_work, []
        self.random.shuffle(slow)
        for work in slow:
            work()

    def planned(self, snapshot):
        self.snapshot = snapshot

    def send(self, command):
        request_id = str(next(self._request_ids))
        self.unanswered[request_id] = command
        self._submit_command(request_id)

    def _submit_command(self, request_id):
        def respond(answer):
            if isinstance(answer, OwlError):
                self.expect("bug" not in answer.message, answer.message)
                if answer.code == SHUTTING_DOWN:
                    return  # as the CLI does, it is sent again to the next Owl
            elif isinstance(command := self.unanswered[request_id], AddJob):
                self.audit.acknowledged[answer.id] = command.prompt
            del self.unanswered[request_id]

        self.scheduler.submit(self.unanswered[request_id], respond, request_id)

    def tell_machine(self, **changes):
        self.machine = replace(self.machine, **changes)
        self.scheduler.machine_changed(self.machine)

    def turn(self):
        """Turns the Scheduler until it sleeps."""
        for _ in range(1000):
            with suppress(Died):
                seconds = self.scheduler.turn()
                assert not self._broken, self._broken[0]
                if seconds > 0:
                    self._no_reviewer_is_past_its_ceiling()
                    self._due_at = self.clock.awake() + seconds
                    return
                continue
            self.die()
        raise AssertionError("the Scheduler never sleeps")

    def wake(self):
        """The Scheduler turns if its time has come, or a signal gets through."""
        has_mail = not self.scheduler.mailbox.is_empty
        if self._due_at <= self.clock.awake() or (has_mail and not self.strikes("lost signal")):
            self.turn()

    def pass_time(self, seconds):
        end = self.clock.awake() + seconds
        self.wake()
        while (left := end - self.clock.awake()) > 1e-6:
            runs = [run for run in self.workshop.open_work if not run.frozen and not run.is_ending]
            waits = [left, self._due_at - self.clock.awake(), *(run.seconds_left for run in runs)]
            if self._slow_work:
                waits.append(5)
            step = max(min(waits), 1e-6)
            self.clock.run(step)
            self._finish_slow_work()
            for run in runs:
                run.work(step)
            self.wake()
