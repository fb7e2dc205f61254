"""Runs and Inspections that go as a script says, and take only made-up time."""

from dataclasses import dataclass

from owl_desktop.core.evidence.findings import Code, Finding, Findings
from owl_desktop.core.landing.lapsing import settings_of
from owl_desktop.core.landing.lineups import lineup_key
from owl_desktop.core.landing.records import Entrant, Rehearsed
from owl_desktop.core.opinions.records import Critique, Point, Severity
from owl_desktop.core.runs import Cause, Ending, Phase
from owl_desktop.core.work import Changes, FileChange, StepResult, Workspace
from owl_desktop.runs.orders import PhaseBegan, RunEnded, UsageSeen, WorkspaceChanged

_EXAMINED = (Cause.PASSED, Cause.CHECK_FAILED, Cause.BASE_FAILS)


@dataclass(frozen=True)
class Attempt:
    """How a scripted Run goes if nothing ends it first."""

    seconds: float = 30 * 60
    cause: Cause = Cause.PASSED
    detail: str = "As scripted"
    resets_at: float | None = None
    readings: tuple = ()  # reported just before it ends
    finds: tuple = ()  # for a review, the severity of each finding


class ScriptedRun:
    def __init__(self, order, reporter, attempt):
        self.order, self.reporter, self.attempt = order, reporter, attempt
        self.worked = 0.0
        self.frozen = self.over = False

    @property
    def execution(self):
        return self.order.run

    def begin(self):
        job = self.order.job
        name = f"{job.id}-scripted"
        base = job.base or self.order.project.base
        workspace = Workspace(branch=f"owl/{name}", path=f"/{name}", refs=name, base=base)
        self.reporter.tell(WorkspaceChanged(workspace))
        if self.attempt.cause is not Cause.SETUP_FAILED:
            self.reporter.tell(PhaseBegan(Phase.AGENT))

    @property
    def seconds_left(self):
        return self.attempt.seconds - self.worked

    def report(self, *readings, usd=None):
        self.reporter.tell(UsageSeen(readings, usd))

    def work(self, seconds):
        self.worked += seconds
        if self.seconds_left <= 1e-6:
            self.report(*self.attempt.readings)
            self.end(self.attempt.cause, self.attempt.detail)

    def freeze(self):
        self.frozen = True

    def thaw(self):
        self.frozen = False

    def end(self, cause, detail):
        if self.over:
            return
        self.over = True
        self.reporter.tell(RunEnded(self.ending(cause, detail)))

    def ending(self, cause, detail):
        file = FileChange(path=f"job{self.order.job.id}.py", status="added", added=1)
        files = () if cause is Cause.NO_CHANGES else (file,)
        check = StepResult(command="test", passed=True, output="")
        return Ending(
            cause,
            detail,
            checks=(check,) if cause is Cause.PASSED else (),
            changes=Changes(fork="base", head=f"run{self.order.run.id}", files=files),
            resets_at=self.attempt.resets_at,
            worked_seconds=self.worked,
        )

    def join(self):
        assert self.over


class ScriptedInspection(ScriptedRun):
    @property
    def execution(self):
        return self.order.inspection

    def report(self, *readings, usd=None):
        """It uses no Account."""

    def ending(self, cause, detail):
        changes = self.order.job.changes
        if cause not in _EXAMINED or changes is None:
            return Ending(cause, detail, worked_seconds=self.worked)
        passed = cause is Cause.PASSED
        findings = Findings(
            commit=changes.head,
            items=(Finding(code=Code.CHECKS_PASSED if passed else Code.CHECKS_FAILED),),
            merged_onto=getattr(self.execution.goal, "base", None),
        )
        check = StepResult(command="test", passed=passed, output=f"Inspection {self.execution.id}")
        return Ending(cause, detail, checks=(check,), findings=findings, worked_seconds=self.worked)


class ScriptedBaseCheck(ScriptedInspection):
    has_passed = False

    def ending(self, cause, detail):
        self.has_passed = cause is Cause.PASSED
        return Ending(cause, detail, worked_seconds=self.worked)


class ScriptedReview(ScriptedInspection):
    report = ScriptedRun.report

    def begin(self):
        self.reporter.tell(PhaseBegan(Phase.AGENT))

    def ending(self, cause, detail):
        place = {"path": "job.py", "line": 1, "commit": self.execution.goal.head}
        finds = self.attempt.finds
        points = tuple(Point(severity=Severity(each), text=f"So {each}", **place) for each in finds)
        return Ending(
            cause,
            detail,
            critique=Critique(points=points) if cause is Cause.PASSED else None,
            resets_at=self.attempt.resets_at,
            worked_seconds=self.worked,
        )


def tree_of(jobs):
    return "tree-" + "-".join(map(str, jobs))


class ScriptedRehearsal(ScriptedInspection):
    """If it passes, no Job clashes."""

    def __init__(self, order, reporter, attempt, tip):
        super().__init__(order, reporter, attempt)
        self.tip = tip

    def ending(self, cause, detail):
        stack = self.order.stack
        heads = {work.job_id: work.changes.head for work in stack.works if cause is Cause.PASSED}
        entrants, settings = [Entrant(*each) for each in heads.items()], settings_of(stack.project)
        rehearsed = {
            job: Rehearsed(
                head=head,
                base_tip=self.tip,
                settings=settings,
                lineup=lineup_key(settings, self.tip, heads.items()),
                after=tuple(entrants[:place]),
                finding=Finding(code=Code.PASSES_TOGETHER),
                checked_tree=tree_of(list(heads)[: place + 1]),
            )
            for place, (job, head) in enumerate(entrants)
        }
        return Ending(cause, detail, rehearsed=tuple(rehearsed.items()), worked_seconds=self.worked)
