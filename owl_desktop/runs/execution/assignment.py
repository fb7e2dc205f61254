"""Gives a Run's Agent its briefing and its guard, and follows it to its end."""

import threading
from collections.abc import Callable
from functools import partial
from pathlib import Path

from owl_desktop.agents.driver import Assignment, Driver, Failed, Finished, Identity
from owl_desktop.agents.registry import driver_named
from owl_desktop.core import usage
from owl_desktop.core.accounts import Billing
from owl_desktop.core.errors import OwlError
from owl_desktop.core.judging import AgentResult
from owl_desktop.core.projects import Project, at_each_level
from owl_desktop.core.runs import Cause, Phase
from owl_desktop.git import masked
from owl_desktop.git.guard import guard_agent
from owl_desktop.runs.branches import handoff
from owl_desktop.runs.branches.branch import Conflict
from owl_desktop.runs.execution import attached
from owl_desktop.runs.execution.agent import Agent, ended_by
from owl_desktop.runs.execution.attempt import Attempt
from owl_desktop.runs.execution.briefing import brief
from owl_desktop.runs.execution.control import Control, EndedError
from owl_desktop.runs.execution.conversation import converse
from owl_desktop.runs.execution.output import storable, without_secret
from owl_desktop.runs.orders import PhaseBegan, Reporter, UsageSeen
from owl_desktop.system.paths import Paths


def run_agent(attempt: Attempt, conflict: Conflict | None) -> AgentResult:
    order, secret = attempt.order, attempt.identity.secret
    driver = driver_named(order.account.driver)
    attempt.control.proceed()
    control, reporter = attempt.control, attempt.reporter
    billing = checked_billing(driver, attempt.identity, order.project, control, reporter)
    assignment = _assignment(attempt, driver, conflict, billing)
    verdict = converse(attempt, assignment, partial(_work, attempt, driver))
    if isinstance(verdict, Failed):
        return AgentResult(error=storable(verdict.detail, secret))
    denials = tuple(storable(denial, secret) for denial in verdict.denials)
    return AgentResult(summary=storable(verdict.summary, secret), denials=denials)


def _work(
    attempt: Attempt, driver: Driver, assignment: Assignment, overhear: Callable[[bytes], None]
) -> Finished | Failed:
    order = attempt.order
    attempt.control.proceed()
    attempt.reporter.tell(PhaseBegan(Phase.AGENT))
    mask = partial(masked.mask, attempt.checkpointer().worktree)
    files = attached.as_items(order.job.attachments, assignment.attached)
    agent = Agent(
        driver, assignment, attempt.commands, attempt.reporter, order.stall_seconds, mask, files
    )
    agent.overhear = overhear
    return agent.work(attempt.tools.paths.agent_log(order.job.id, order.run.number).name)


class _RunEnded(threading.Event):
    """Counts as set once the Run has been told to end."""

    def __init__(self, control: Control) -> None:
        super().__init__()
        self._control = control

    def is_set(self) -> bool:
        return self._control.ended is not None


def checked_billing(
    driver: Driver, identity: Identity, project: Project, control: Control, reporter: Reporter
) -> Billing:
    """Asks the tool again, since its login or its use of credits may have changed unseen."""
    try:
        look = driver.look(identity, project.env, _RunEnded(control))
    except OwlError as error:
        raise control.ended or EndedError(Cause.AGENT_MISSING, error.message) from error
    billing = look.billing or Billing.UNKNOWN
    if billing is not Billing.UNKNOWN:
        reporter.tell(UsageSeen(look.readings, billing=billing))
    if look.fault:
        raise ended_by(look.fault)
    if usage.lacks_money_ceiling(identity.account, billing):
        detail = f"{identity.account.name} would pay by use, and has no daily ceiling in money."
        raise EndedError(Cause.CEILING, detail)
    return billing


def private_files(paths: Paths, account_id: int) -> tuple[Path, ...]:
    """The database, its side files and backups, all attachments, and the other Accounts' logins."""
    database, own = paths.database, paths.account_folder(account_id)
    copies = (*paths.data.glob(f"{database.name}*"), *paths.data.glob("*.backup"))
    copies += (paths.attachments, paths.pasted)
    return (*copies, *(folder for folder in own.parent.glob("*") if folder != own))


def _assignment(
    attempt: Attempt, driver: Driver, conflict: Conflict | None, billing: Billing
) -> Assignment:
    order, identity, scratch = attempt.order, attempt.identity, attempt.commands.scratch
    checkpointer = attempt.checkpointer()
    worktree, branch = checkpointer.worktree, checkpointer.branch.name
    left = without_secret(handoff.read(worktree.path, handoff.HANDOFF), identity.secret)
    files = attached.lay_out(attempt.tools.paths, order.job.attachments, scratch / "attached")
    briefing = attached.naming(brief(order, branch, left, conflict, worktree.path), files)
    attempt.tools.paths.briefing(order.job.id, order.run.number).write_bytes(briefing.text.encode())
    guard = guard_agent(
        worktree,
        scratch / "guard",
        branch=branch,
        withheld=attempt.workspace.copied,
        ignored=[*checkpointer.ignored, *at_each_level(driver.placeholders, order.project.folder)],
        search_path=(identity.env | order.project.env | order.account.env)["PATH"],
    )
    (scratch / "driver").mkdir()
    return Assignment(
        identity=identity,
        project=order.project,
        worktree=worktree.path,
        git_folders=worktree.written_by_commits(),
        git_env=guard,
        scratch=scratch / "driver",
        instructions=briefing.instructions,
        prompt=briefing.prompt,
        job_id=order.job.id,
        run_number=order.run.number,
        model=order.job.model,
        effort=order.job.effort,
        budget_usd=order.budget_usd,
        billing=billing,
        own_words=briefing.own_words,
        private=private_files(attempt.tools.paths, order.account.id),
        attached=files,
    )
