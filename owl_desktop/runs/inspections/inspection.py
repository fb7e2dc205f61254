"""One Inspection from start to end, on a thread of its own and under a warden."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from owl_desktop.core import judging
from owl_desktop.core.inspections.records import (
    AskFirst,
    AskReviewer,
    CheckBase,
    CheckLanding,
    CheckWork,
    Goal,
    Rehearse,
    TryNewBase,
)
from owl_desktop.core.runs import Cause, Ending
from owl_desktop.core.work import Changes
from owl_desktop.git.runner import CutShortError
from owl_desktop.runs.execution import endings, recovery
from owl_desktop.runs.execution.commands import Commands
from owl_desktop.runs.execution.control import Control
from owl_desktop.runs.execution.disk_watch import DiskWatch
from owl_desktop.runs.execution.worker import Worker
from owl_desktop.runs.inspections import jobs
from owl_desktop.runs.inspections.asking import ask_first
from owl_desktop.runs.inspections.base import check_base
from owl_desktop.runs.inspections.opinion import ask_reviewer
from owl_desktop.runs.inspections.rehearsal import rehearse
from owl_desktop.runs.inspections.site import Site
from owl_desktop.runs.orders import (
    CommandBegan,
    InspectionOrder,
    ProcessesStarted,
    Reporter,
    RunEnded,
)
from owl_desktop.runs.tools import Tools, open_repo, step_env


def _work(site: Site, goal: Goal) -> Ending:
    match goal:
        case AskFirst():
            return ask_first(site)
        case CheckBase():
            return check_base(site, goal)
        case CheckWork():
            return jobs.check_work(site)
        case TryNewBase():
            return jobs.try_new_base(site, goal)
        case AskReviewer():
            return ask_reviewer(site)
        case Rehearse() | CheckLanding():
            return rehearse(site)


class LocalInspection(Worker):
    """It has no timeout of its own, since each of its commands has `check_timeout`."""

    def __init__(self, tools: Tools, order: InspectionOrder, reporter: Reporter) -> None:
        control = Control(tools.clock, None)
        self._tools = tools
        self._order = order
        self._reporter = reporter
        self._remarks: list[str] = []
        self._saved: list[Changes] = []
        self._disk = DiskWatch(order.min_free_bytes)
        control.obstacle = self._disk.obstacle
        super().__init__(f"inspection-{order.inspection.id}", control, self._main)

    def _main(self) -> None:
        control = self._control
        try:
            ending = self._inspect()
        except Exception as error:
            told = control.ended if isinstance(error, CutShortError) else None
            ending = endings.ending_for(told or error, self._tools.paths.data)
        if control.ended:
            ending = judging.excused_by_quit(ending, control.ended.cause, control.ended.detail)
        if self._remarks:
            ending = endings.with_remark(ending, "\n".join(dict.fromkeys(self._remarks)))
        changes = self._saved[-1] if self._saved else None
        ending = replace(ending, changes=changes, worked_seconds=control.worked_seconds)
        account = self._order.account
        secret = self._tools.identities.known_secret(account) if account else None
        self._reporter.tell(RunEnded(endings.fit_to_store(ending, secret)))

    def _inspect(self) -> Ending:
        order, control = self._order, self._control
        logs = _logs_of(self._tools, order)
        logs.mkdir(parents=True, exist_ok=True)
        with control.warden() as warden, self._tools.scratch.folder() as scratch:
            control.proceed()
            repo = open_repo(order.project, control.must_end)
            repo = repo.through(repo.git.giving_way(control.is_frozen))
            self._disk.watch(repo.common, own=(scratch, logs))
            commands = Commands(
                control=control,
                warden=warden,
                scratch=scratch,
                logs=logs,
                folder=order.project.folder,
                step_env=step_env(order.project, repo, scratch),
                step_seconds=order.check_timeout_seconds,
                repo=repo,
                disk=self._disk,
                remarks=self._remarks,
                on_step=lambda command: self._reporter.tell(CommandBegan(command)),
            )
            warden.mind_locks_in(repo.common)
            self._reporter.record(ProcessesStarted(warden.mark))
            site = Site(
                order=order,
                tools=self._tools,
                reporter=self._reporter,
                repo=repo,
                commands=commands,
                saved=self._saved,
            )
            return _work(site, order.inspection.goal)


def recover_inspection(
    tools: Tools, order: InspectionOrder, cancelled: Callable[[], bool]
) -> Ending:
    """There is no work to save. What is in the Job's worktree is the user's, and stays as it is."""
    inspection, logs = order.inspection, _logs_of(tools, order)
    last_seen_at = recovery.last_sign_of_life(logs) or inspection.started_at
    recovery.end_processes(inspection)
    if inspection.processes:
        with suppress(Exception):
            repo = open_repo(order.project, cancelled)
            recovery.put_back_shared_files(repo, logs, last_seen_at)
    detail = "Owl stopped unexpectedly during this check."
    return Ending(Cause.CRASHED, detail, worked_seconds=inspection.worked_seconds(last_seen_at))


def _logs_of(tools: Tools, order: InspectionOrder) -> Path:
    return tools.paths.inspection_folder(order.inspection.job_id, order.inspection.id)
