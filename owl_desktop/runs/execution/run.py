"""One Run, on a thread of its own: prepare, Agent, checkpoint, checks."""

import threading
from collections.abc import Callable
from pathlib import Path

from msgspec.structs import replace

from owl_desktop.agents.driver import Assignment, Failed, Finished, Identity
from owl_desktop.agents.registry import driver_named
from owl_desktop.core.runs import Cause, Ending, Phase
from owl_desktop.core.work import Changes, Workspace
from owl_desktop.git.guard import guard_agent
from owl_desktop.git.repo import Repo
from owl_desktop.git.runner import CutShortError
from owl_desktop.runs.branches import handoff
from owl_desktop.runs.branches.branch import Conflict, Position
from owl_desktop.runs.branches.checkpoint import Borrower, Checkpointer
from owl_desktop.runs.execution import endings
from owl_desktop.runs.execution.agent import Agent
from owl_desktop.runs.execution.briefing import brief, last_handoff
from owl_desktop.runs.execution.commands import Commands
from owl_desktop.runs.execution.control import Control
from owl_desktop.runs.execution.output import without_secret
from owl_desktop.runs.execution.preparation import Preparation
from owl_desktop.runs.orders import PhaseBegan, ProcessesStarted, Reporter, RunEnded, RunOrder
from owl_desktop.runs.tools import Tools, open_repo, step_env

SUMMARY_FILE = "summary.md"  # written once only the checks are left, for a recovery to find


class LocalRun:
    """A `RunHandle`."""

    def __init__(self, tools: Tools, order: RunOrder, reporter: Reporter) -> None:
        self._tools = tools
        self._order = order
        self._reporter = reporter
        self._control = Control(tools.clock, order.job.policy.timeout)
        self._preparation = Preparation(order, tools.paths.worktrees, self._control, reporter)
        self._logs = tools.paths.run_folder(order.job.id, order.run.number)
        self._only_checks_left = order.job.resume_at_checks
        resumed = order.earlier[-1:] if order.job.resume_at_checks else ()
        self._summary = "".join(ending.summary for ending in resumed)
        self._thread = threading.Thread(target=self._main, name=f"run-{order.run.id}")
        self._thread.start()

    def freeze(self) -> None:
        self._control.freeze()

    def thaw(self) -> None:
        self._control.thaw()

    def end(self, cause: Cause, detail: str) -> None:
        self._control.end(cause, detail)

    def join(self) -> None:
        self._thread.join()

    def _main(self) -> None:
        try:
            ending = self._work()
        except Exception as error:
            ending = self._interrupted(error)
        ending = endings.excused_by_quit(ending, self._control.ended)
        if workspace := self._preparation.workspace:
            ending = endings.with_agent_files(ending, workspace)
        ending = replace(
            ending,
            summary=self._summary,
            handoff=ending.handoff or last_handoff(self._order.earlier),
            worked_seconds=self._control.worked_seconds,
        )
        secret = self._tools.identities.known_secret(self._order.account)
        self._reporter.tell(RunEnded(endings.fit_to_store(ending, secret)))

    def _interrupted(self, error: Exception) -> Ending:
        if isinstance(error, CutShortError):
            error = self._control.ended or error
        ending = endings.ending_for(error, self._tools.paths.data)
        resume = self._only_checks_left and ending.cause is not Cause.TIMEOUT
        ending = replace(ending, resume_at_checks=resume)
        if (workspace := self._preparation.workspace) is None:
            return ending
        try:
            self._reporter.tell(PhaseBegan(Phase.CHECKPOINT))
            repo = self._open_repo(self._control.is_overdue)
            return endings.with_work_saved(ending, repo, workspace)
        except Exception as failure:
            return endings.unsaved(ending, failure, workspace)

    def _open_repo(self, cancelled: Callable[[], bool]) -> Repo:
        repo = open_repo(self._order.project, cancelled)
        return repo.through(repo.git.giving_way(self._control.is_frozen))

    @property
    def _workspace(self) -> Workspace:
        assert self._preparation.workspace
        return self._preparation.workspace

    def _work(self) -> Ending:
        order, control = self._order, self._control
        self._logs.mkdir(parents=True, exist_ok=True)
        # The warden comes first, since it boots while the worktree is being made.
        with control.warden() as warden, self._tools.scratch.folder() as scratch:
            control.proceed()
            identity = self._tools.identities.signed_in(order.account, control.must_end)
            repo = self._open_repo(control.must_end)
            position, conflict = self._preparation.prepare(repo)
            handoff.lay_out(Path(self._workspace.path), last_handoff(order.earlier))
            self._reporter.record(ProcessesStarted(warden.mark))
            commands = Commands(
                control=control,
                warden=warden,
                scratch=scratch,
                logs=self._logs,
                step_env=step_env(order.project, repo, scratch),
                step_seconds=order.check_timeout_seconds,
                secret=identity.secret,
            )
            self._preparation.set_up(repo, commands, position)
            verdict: Finished | Failed = Finished(self._summary)
            if conflict or not self._only_checks_left:
                verdict = self._run_agent(repo, commands, identity, conflict)
            return self._conclude(repo, commands, verdict, conflict)

    def _run_agent(
        self, repo: Repo, commands: Commands, identity: Identity, conflict: Conflict | None
    ) -> Finished | Failed:
        order, paths = self._order, self._tools.paths
        self._only_checks_left, self._summary = False, ""
        site = Checkpointer(repo, self._workspace)
        worktree, driver = site.worktree, driver_named(order.account.driver)
        left = without_secret(handoff.read(worktree.path, handoff.HANDOFF), identity.secret)
        briefing = brief(order, site.branch.name, left, conflict)
        paths.briefing(order.job.id, order.run.number).write_bytes(briefing.text.encode())
        guard = guard_agent(
            worktree,
            commands.scratch / "guard",
            branch=site.branch.name,
            withheld=self._workspace.copied,
            ignored=[*site.ignored, *driver.placeholders],
            search_path=(identity.env | order.project.env | order.account.env)["PATH"],
        )
        (commands.scratch / "driver").mkdir()
        assignment = Assignment(
            identity=identity,
            project=order.project,
            worktree=worktree.path,
            git_folders=worktree.written_by_commits(),
            git_env=guard,
            scratch=commands.scratch / "driver",
            instructions=briefing.instructions,
            prompt=briefing.prompt,
            job_id=order.job.id,
            run_number=order.run.number,
            model=order.job.model,
            effort=order.job.effort,
            budget_usd=order.budget_usd,
        )
        self._control.proceed()
        self._reporter.tell(PhaseBegan(Phase.AGENT))
        agent = Agent(driver, assignment, commands, self._reporter, order.stall_seconds)
        return agent.work(paths.agent_log(order.job.id, order.run.number).name)

    def _conclude(
        self, repo: Repo, commands: Commands, verdict: Finished | Failed, conflict: Conflict | None
    ) -> Ending:
        """Saves the Agent's work even if the Run is being ended, and then judges it."""
        self._summary = verdict.summary if isinstance(verdict, Finished) else ""
        self._control.wait_for_thaw()
        site = Checkpointer(repo.through(repo.git.until(self._control.is_overdue)), self._workspace)
        changes = site.save()
        assert changes, "preparation made the branch"
        ending = self._judge_agent(site, verdict, changes, conflict)
        if ending is None:
            self._only_checks_left = True
            (self._logs / SUMMARY_FILE).write_bytes(self._summary.encode(errors="replace"))
            ending = self._run_checks(repo, commands, changes)
        return endings.with_evidence(ending, site, changes)

    def _judge_agent(
        self,
        site: Checkpointer,
        verdict: Finished | Failed,
        changes: Changes,
        conflict: Conflict | None,
    ) -> Ending | None:
        """`None` if it is for the checks to say."""
        if question := handoff.read(site.worktree.path, handoff.QUESTION):
            return Ending(Cause.ASKED, question)
        if isinstance(verdict, Failed):
            return Ending(Cause.AGENT_ERROR, verdict.detail)
        if self._order.job.needs_plan:
            return endings.after_planning(
                handoff.read(site.worktree.path, handoff.HANDOFF), verdict
            )
        if ending := endings.remaining_conflict(site, changes, conflict, self._workspace.base):
            return ending
        if changes.files:
            return None
        if verdict.denials:
            return endings.denied(verdict.denials)
        return Ending(Cause.NO_CHANGES, "The Agent finished without changing anything.")

    def _run_checks(self, repo: Repo, commands: Commands, changes: Changes) -> Ending:
        project, base = self._order.project, self._workspace.base
        if not project.checks:
            return endings.after_checks([], base)
        self._control.proceed()
        # The Agent may have rebased onto a base that needs other dependencies.
        self._preparation.set_up(repo, commands, Position(changes.fork, changes.head))
        self._reporter.tell(PhaseBegan(Phase.CHECKS))
        site = Checkpointer(repo, self._workspace)
        left = handoff.read(site.worktree.path, handoff.HANDOFF)  # a check may delete it
        site.lend(Borrower.CHECKS, changes.head)
        checks = commands.check(project.checks, site.worktree.path)
        site.take_back()
        checks = self._tools.baselines.compare(repo, project, changes.fork, checks, commands)
        return replace(endings.after_checks(checks, base), handoff=left)
