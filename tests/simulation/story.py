"""What people, Agents and providers do in a simulated night, and the calm that follows it."""

from itertools import count

from msgspec.structs import replace

from owl_desktop.control import jobs
from owl_desktop.control.accounts import AccountOptions, AddAccount
from owl_desktop.control.app import CollectGarbage, GetStatus, Pause, Resume, StartShift, StopShift
from owl_desktop.control.automation import AddRoutine, AddRule, RemoveRoutine
from owl_desktop.control.landing import LandJobs, RehearseNow, StopLanding
from owl_desktop.control.projects import AddProject, EditProject, ProjectOptions, SetFocus
from owl_desktop.control.review import DismissFinding, ReviewJob
from owl_desktop.core.accounts import Fault, FaultKind, Probe, Reading, SignIn, Window
from owl_desktop.core.automation import RULE_STATES
from owl_desktop.core.jobs import JobState
from owl_desktop.core.machine import Presence
from owl_desktop.core.projects import Delivery
from owl_desktop.core.runs import Cause, Launch
from tests.support.night import HOUR, MINUTE
from tests.support.scripted_work import Attempt

_EVENTS = 30
_ACCOUNTS = {"work": "claude", "spare": "command"}
_PROJECTS = {"api": "work", "web": "work", "docs": "spare"}
_ENDINGS = {
    Cause.PASSED: 8,
    Cause.NO_CHANGES: 1,
    Cause.AGENT_ERROR: 2,
    Cause.CHECK_FAILED: 2,
    Cause.BASE_FAILS: 4,
    Cause.SETUP_FAILED: 1,
    Cause.STALL: 1,
    Cause.ASKED: 1,
    Cause.USAGE_LIMIT: 1,
    Cause.SIGN_IN: 1,
    Cause.OUTAGE: 1,
    Cause.DISK_FULL: 0.5,
}
_INSPECTION_ENDINGS = {
    Cause.PASSED: 3,
    Cause.CHECK_FAILED: 1,
    Cause.BASE_FAILS: 2,
    Cause.CONFLICT: 1,
    Cause.OWL_ERROR: 1,
    Cause.DISK_FULL: 0.5,
}
_REVIEW_ENDINGS = {
    Cause.PASSED: 12,
    Cause.AGENT_ERROR: 1,
    Cause.STALL: 1,
    Cause.USAGE_LIMIT: 1,
    Cause.SIGN_IN: 1,
    Cause.OWL_ERROR: 0.5,
}


class Story:
    def __init__(self, rig):
        self.rig, self.random = rig, rig.random
        self._titles = (f"Task {number}" for number in count(1))

    @staticmethod
    def settings(random, global_cap):
        return (
            f"max_parallel = {global_cap}\n"
            f"review_limit = {random.choice([2, 20])}\n"
            f'grace = "{random.choice(["0s", "15m", "1h"])}"\n'
            f'hours = "{random.choice(["any time", "any time", "20:00-08:00"])}"\n'
            f'back_at = "{random.choice(["none", "08:00"])}"\n'
            'safety_pass = "2h"\n'
        )

    def tell(self):
        self._evening()
        self._night()
        self._calm()

    def _evening(self):
        rig, random = self.rig, self.random
        for name, driver in _ACCOUNTS.items():
            way = {"command": "true"} if driver == "command" else {"sign_in": SignIn.SEPARATE}
            options = AccountOptions(max_parallel=random.randint(1, 2), **way)
            rig.send(AddAccount(name, driver, options))
        rig.turn()
        for name, account in _PROJECTS.items():
            cap = random.randint(1, 2)
            options = ProjectOptions(path=f"/{name}", account=account, max_parallel=cap)
            options = replace(options, reviewer=random.choice([None, *_ACCOUNTS]))
            rig.send(AddProject(replace(options, checks=random.choice([(), ("test",)]))))
        rig.turn()
        rig.send(AddRule(project="api", when=random.choice(RULE_STATES), prompt="After {id}"))
        if random.random() < 0.3:
            rig.send(AddRoutine(name="often", project="web", cron="0 */3 * * *", prompt="Tidy"))
        for _ in range(4):
            self._add()
        rig.turn()

    def _night(self):
        rig, random = self.rig, self.random
        rig.is_faulty = True
        rig.workshop.attempt_for, rig.workshop.probe_for = self._attempt, self._probe
        rig.workshop.inspection_for, rig.workshop.review_for = self._inspection, self._review
        events = {
            self._move_the_base: 3,
            self._check_a_job: 2,
            self._land: 2,
            self._add: 4,
            self._command_on_a_job: 10,
            self._command_on_owl: 3,
            self._leave: 6,
            self._come_back: 3,
            self._report_usage: 2,
            self._mishap: 3,
            rig.restart: 0.5,
            rig.die: 0.5,
        }
        self._leave()
        for event in random.choices(list(events), list(events.values()), k=_EVENTS):
            event()
            rig.pass_time(random.choice([0, 0, 1, 5 * MINUTE, 20 * MINUTE, HOUR]))

    def _attempt(self, order):
        random = self.random
        (cause,) = random.choices(list(_ENDINGS), list(_ENDINGS.values()))
        seconds = random.choice([1, 5 * MINUTE, 40 * MINUTE, 4 * HOUR])  # the last one hangs
        resets_at = random.choice([None, self.rig.clock.now() + seconds + HOUR])
        return Attempt(seconds, cause, resets_at=resets_at)

    def _inspection(self, order):
        (cause,) = self.random.choices(
            list(_INSPECTION_ENDINGS), list(_INSPECTION_ENDINGS.values())
        )
        return Attempt(self.random.choice([1, 5 * MINUTE, HOUR]), cause)

    def _review(self, order):
        random = self.random
        (cause,) = random.choices(list(_REVIEW_ENDINGS), list(_REVIEW_ENDINGS.values()))
        finds = random.choice([(), ("minor",), ("serious",), ("serious", "minor")])
        return Attempt(random.choice([1, 5 * MINUTE, 30 * MINUTE]), cause, finds=finds)

    def _move_the_base(self):
        self.rig.workshop.base += "'"

    def _check_a_job(self):
        """Often with a decision on that Job right after."""
        stuck = [job.id for job in self.rig.snapshot.world.outside_queue]
        job = self.random.choice(stuck or [self._any_job()])
        self.rig.send(self.random.choice([jobs.CheckJob, jobs.CheckJob, ReviewJob])(job))
        if self.random.random() < 0.5:
            self.rig.pass_time(self.random.choice([0, 1]))
            self._command_on_a_job(job)

    def _land(self):
        random = self.random
        in_review = [job.id for jobs in self.rig.snapshot.world.in_review.values() for job in jobs]
        named = LandJobs(ids=tuple(random.sample(in_review, random.randint(0, len(in_review)))))
        self.rig.send(random.choice([named, named, RehearseNow(), StopLanding()]))

    def _reading(self):
        now, percent = self.rig.clock.now(), self.random.choice([5, 40, 78, 95])
        window = self.random.choice(list(Window))
        return Reading(window, percent, now + self.random.uniform(0.1, 3) * HOUR, now)

    def _probe(self, account):
        if self.random.random() < 0.2:
            return Probe(fault=Fault(self.random.choice(list(FaultKind)), "As scripted"))
        return Probe(readings=(self._reading(),))

    def _any_job(self):
        return self.random.randint(1, len(self.rig.audit.jobs) + 1)

    def _add(self):
        random = self.random
        options = jobs.JobOptions(
            ttl=random.choice([1, 2, 3, 10]),
            retries=random.randint(0, 2),
            manual=random.random() < 0.15,
            after=self._any_job() if random.random() < 0.2 else None,
        )
        project = random.choice(list(_PROJECTS))
        self.rig.send(jobs.AddJob(prompt=next(self._titles), project=project, options=options))

    def _command_on_a_job(self, job=None):
        random, job = self.random, job or self._any_job()
        manual = jobs.JobOptions(manual=random.random() < 0.5)
        commands = [
            jobs.ReorderJob(job, random.randint(1, 4)),
            jobs.MoveJobs((job, self._any_job()), random.choice([None, self._any_job()])),
            jobs.ExtendJob(job, random.randint(1, 3)),
            jobs.RetryJob(job),
            jobs.AcceptJob(job, random.choice(list(Delivery))),
            jobs.DropJob(job),
            jobs.RestoreJob(job),
            jobs.StartJob(job, end_frozen=random.random() < 0.5),
            jobs.StopJob(job),
            jobs.CheckJob(job),
            ReviewJob(job),
            DismissFinding(job, 1),
            jobs.EditJob(id=job, options=manual),
        ]
        for command in random.choices(commands, k=random.choice([1, 1, 3])):
            self.rig.send(command)

    def _command_on_owl(self):
        random = self.random
        commands = [
            Pause(),
            Resume(),
            Resume(),
            StartShift(account=random.choice([None, *_ACCOUNTS])),
            StopShift(),
            SetFocus(random.choice(list(_PROJECTS))),
            CollectGarbage(),
            GetStatus(),
        ]
        self.rig.send(random.choice(commands))

    def _leave(self):
        rig = self.rig
        rig.pass_time(0 if rig.machine.presence is Presence.AWAY else 10 * MINUTE)
        left_at = rig.clock.now() - 10 * MINUTE
        rig.tell_machine(presence=Presence.AWAY, last_input_at=left_at, on_power=True)

    def _come_back(self):
        rig = self.rig
        rig.tell_machine(presence=Presence.HERE)
        # Before the Scheduler has turned, and whether or not it ever hears of it.
        by_idleness = {e.id for e in rig.snapshot.world.executions if e.launch is Launch.IDLE}
        for work in rig.workshop.open_work:
            assert work.frozen or work.execution.id not in by_idleness, "work did not freeze"

    def _report_usage(self):
        for run in self.rig.workshop.open_runs:
            run.report(self._reading())

    def _mishap(self):
        rig, random, workshop = self.rig, self.random, self.rig.workshop
        random.choice(
            [
                lambda: rig.clock.sleep(random.choice([MINUTE, 8 * HOUR])),
                lambda: rig.clock.jump(random.choice([-HOUR, HOUR])),
                lambda: rig.tell_machine(on_power=False),
                lambda: rig.tell_machine(presence=Presence.UNKNOWN),
                lambda: workshop.missing_tools.symmetric_difference_update({"work"}),
                lambda: workshop.missing_projects.symmetric_difference_update({"web"}),
                lambda: workshop.merged.add(self._any_job()),
            ]
        )()

    def _calm(self):
        """The faults stop, the user answers whatever waits for them, and the queue must drain."""
        rig, workshop = self.rig, self.rig.workshop
        rig.is_faulty = False
        workshop.attempt_for, workshop.probe_for = lambda _: Attempt(MINUTE), lambda _: Probe()
        workshop.inspection_for = lambda _: Attempt(MINUTE)
        workshop.review_for = lambda _: Attempt(MINUTE, finds=("serious",))  # never content
        workshop.missing_tools.clear()
        workshop.missing_projects.clear()
        self._leave()
        rig.pass_time(MINUTE)
        rig.send(Resume())
        rig.send(RemoveRoutine("often"))
        for _ in range(40):
            rig.pass_time(2 * HOUR)
            world = rig.snapshot.world
            if not (world.jobs or world.runs or world.inspections or rig.unanswered):
                return
            self._answer_what_waits()
        left = [rig.snapshot.job(job) for job in rig.snapshot.world.jobs.values()]
        raise AssertionError(
            f"the queue did not drain: {[(j.id, j.state, j.reason) for j in left]},"
            f" with {list(rig.unanswered.values())} unanswered"
        )

    def _answer_what_waits(self):
        rig, world = self.rig, self.rig.snapshot.world
        for project in world.projects.values():
            if world.project_status[project.id].held:
                rig.send(EditProject(project.name, ProjectOptions()))
        for job in world.jobs.values():
            if job.state is JobState.REVIEW:
                rig.send(jobs.AcceptJob(job.id))
            elif job.state is JobState.BLOCKED:
                rig.send(jobs.RetryJob(job.id))
            elif job.state is JobState.EXHAUSTED:
                rig.send(jobs.ExtendJob(job.id))
            elif job.manual:
                rig.send(jobs.EditJob(id=job.id, options=jobs.JobOptions(manual=False)))
