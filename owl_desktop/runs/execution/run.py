"""One attempt at a Job: goes through the stages, and saves the work however they end."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from msgspec.structs import replace

from owl_desktop.core import judging
from owl_desktop.core.errors import OwlError
from owl_desktop.core.opinions import mending
from owl_desktop.core.runs import Cause, Ending, Phase
from owl_desktop.git.repo import Repo
from owl_desktop.git.runner import CutShortError
from owl_desktop.runs.branches.hand_edits import is_edited
from owl_desktop.runs.execution import endings, resuming, undoing
from owl_desktop.runs.execution.attempt import Attempt
from owl_desktop.runs.execution.briefing import last_handoff
from owl_desktop.runs.execution.commands import Commands
from owl_desktop.runs.execution.control import Control
from owl_desktop.runs.execution.disk_watch import DiskWatch
from owl_desktop.runs.execution.pipeline import Pipeline
from owl_desktop.runs.execution.ports import reporting_ports
from owl_desktop.runs.execution.preparation import Preparation
from owl_desktop.runs.execution.stages import AGENT, CHECKPOINT, EXAMINATION, STAGES
from owl_desktop.runs.execution.worker import Worker
from owl_desktop.runs.orders import PhaseBegan, Reporter, RunEnded, RunEvent, RunOrder
from owl_desktop.runs.tools import Tools, open_repo, step_env


class LocalRun(Worker):
    def __init__(self, tools: Tools, order: RunOrder, reporter: Reporter) -> None:
        control = Control(tools.clock, order.job.policy.timeout)
        self._tools = tools
        self._order = order
        self._reporter = _PhaseTracker(reporter)
        self._preparation = Preparation(order, tools.paths.worktrees, control, self._reporter)
        self._remarks: list[str] = []
        self._has_begun = False  # to change the Job's branch
        self._disk = DiskWatch(order.min_free_bytes)
        control.obstacle = self._disk.obstacle
        self._pipeline = Pipeline(self._reporter, resuming.inherited(order))
        super().__init__(f"run-{order.run.id}", control, self._main)

    def _main(self) -> None:
        try:
            ending = self._go_through_stages()
        except Exception as error:
            ending = self._cut_short(error)
        if told := self._control.ended:
            ending = judging.excused_by_quit(ending, told.cause, told.detail)
        if self._remarks:
            ending = endings.with_remark(ending, "\n".join(dict.fromkeys(self._remarks)))
        if workspace := self._preparation.workspace:
            ending = endings.with_remarks(endings.with_agent_files(ending, workspace), workspace)
            if self._has_begun and mending.is_undone(self._order.job, ending):
                repo = partial(self._open_repo, self._control.is_overdue)
                ending = undoing.undone(ending, self._order, workspace, repo)
        if self._pipeline.has_result(AGENT):
            ending = replace(ending, summary=self._pipeline.result(AGENT).summary)
        ending = replace(
            ending,
            handoff=ending.handoff or last_handoff(self._order.earlier),
            worked_seconds=self._control.worked_seconds,
        )
        secret = self._tools.identities.known_secret(self._order.account)
        self._reporter.tell(RunEnded(endings.fit_to_store(ending, secret)))

    def _go_through_stages(self) -> Ending:
        order, control = self._order, self._control
        logs = self._tools.paths.run_folder(order.job.id, order.run.number)
        logs.mkdir(parents=True, exist_ok=True)
        # The warden comes first, since it boots while the worktree is being made.
        with control.warden() as warden, self._tools.scratch.folder() as scratch:
            control.proceed()
            identity = self._tools.identities.signed_in(order.account, control.must_end)
            repo = self._open_repo(control.must_end)
            if order.job.is_mending and is_edited(repo, order.project, order.job):
                return undoing.LEFT_TO_THE_USER
            self._has_begun = True
            self._disk.watch(repo.common, own=(scratch, logs))
            attempt = Attempt(
                order=order,
                tools=self._tools,
                reporter=self._reporter,
                control=control,
                pipeline=self._pipeline,
                preparation=self._preparation,
                repo=repo,
                identity=identity,
                disk=self._disk,
                commands=Commands(
                    control=control,
                    warden=warden,
                    scratch=scratch,
                    logs=logs,
                    folder=order.project.folder,
                    step_env=step_env(order.project, repo, scratch),
                    step_seconds=order.check_timeout_seconds,
                    secret=identity.secret,
                    repo=repo,
                    disk=self._disk,
                    remarks=self._remarks,
                ),
            )
            warden.mind_locks_in(repo.common)
            ports = partial(reporting_ports, warden, self._reporter, order.account.driver)
            with control.during_freezes(ports):
                ending = self._pipeline.run(STAGES, attempt)
        ending = ending or judging.judge_examination(
            self._pipeline.result(EXAMINATION), attempt.workspace.base
        )
        saved = self._pipeline.result(CHECKPOINT)
        ending = replace(ending, handoff=ending.handoff or saved.left.handoff)
        return replace(ending, changes=saved.left.changes)

    def _cut_short(self, error: Exception) -> Ending:
        if isinstance(error, CutShortError):
            error = self._control.ended or error
        ending = endings.ending_for(error, self._tools.paths.data)
        if ending.cause is Cause.DISK_FULL and self._preparation.workspace:
            with suppress(OSError, OwlError):
                repo = self._open_repo(self._control.is_overdue)
                ending = self._disk.blame(ending, self._preparation.checkpointer(repo))
        finished, phase = self._pipeline.finished, self._reporter.phase
        results = resuming.results_that_hold(self._order, finished, phase)
        ending = resuming.with_results(ending, results)
        if (workspace := self._preparation.workspace) is None:
            return ending
        try:
            self._reporter.tell(PhaseBegan(Phase.CHECKPOINT))
            repo = self._open_repo(self._control.is_overdue)
            return endings.with_work_saved(ending, self._preparation.checkpointer(repo))
        except Exception as failure:
            with suppress(OSError, OwlError):
                self._disk.remove_half_written(self._open_repo(self._control.is_overdue))
            return endings.unsaved(ending, failure, workspace)

    def _open_repo(self, cancelled: Callable[[], bool]) -> Repo:
        repo = open_repo(self._order.project, cancelled)
        return repo.through(repo.git.giving_way(self._control.is_frozen))


class _PhaseTracker:
    """A `Reporter` that remembers the phase, as the Scheduler does for a recovery."""

    def __init__(self, reporter: Reporter) -> None:
        self.phase = Phase.PREPARING
        self._reporter = reporter

    def tell(self, event: RunEvent) -> None:
        if isinstance(event, PhaseBegan):
            self.phase = event.phase
        self._reporter.tell(event)

    def record(self, event: RunEvent) -> None:
        self._reporter.record(event)
