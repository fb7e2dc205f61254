"""Gives a Run's Agent its briefing and its guard, and follows it to its end."""

from owl_desktop.agents.driver import Assignment, Driver, Failed
from owl_desktop.agents.registry import driver_named
from owl_desktop.core.judging import AgentResult
from owl_desktop.core.projects import at_each_level
from owl_desktop.core.runs import Phase
from owl_desktop.git.guard import guard_agent
from owl_desktop.runs.branches import handoff
from owl_desktop.runs.branches.branch import Conflict
from owl_desktop.runs.execution.agent import Agent
from owl_desktop.runs.execution.attempt import Attempt
from owl_desktop.runs.execution.briefing import brief
from owl_desktop.runs.execution.output import storable, without_secret
from owl_desktop.runs.orders import PhaseBegan


def run_agent(attempt: Attempt, conflict: Conflict | None) -> AgentResult:
    order, secret = attempt.order, attempt.identity.secret
    driver = driver_named(order.account.driver)
    assignment = _assignment(attempt, driver, conflict)
    attempt.control.proceed()
    attempt.reporter.tell(PhaseBegan(Phase.AGENT))
    agent = Agent(driver, assignment, attempt.commands, attempt.reporter, order.stall_seconds)
    verdict = agent.work(attempt.tools.paths.agent_log(order.job.id, order.run.number).name)
    if isinstance(verdict, Failed):
        return AgentResult(error=storable(verdict.detail, secret))
    denials = tuple(storable(denial, secret) for denial in verdict.denials)
    return AgentResult(summary=storable(verdict.summary, secret), denials=denials)


def _assignment(attempt: Attempt, driver: Driver, conflict: Conflict | None) -> Assignment:
    order, identity, scratch = attempt.order, attempt.identity, attempt.commands.scratch
    checkpointer = attempt.checkpointer()
    worktree, branch = checkpointer.worktree, checkpointer.branch.name
    left = without_secret(handoff.read(worktree.path, handoff.HANDOFF), identity.secret)
    briefing = brief(order, branch, left, conflict, worktree.path)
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
    )
