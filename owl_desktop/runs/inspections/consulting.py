"""Has an Agent read a commit in a throwaway checkout, and answer in a form."""

import dataclasses
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from owl_desktop.agents.driver import Assignment, Failed
from owl_desktop.agents.registry import driver_named
from owl_desktop.core.inspections.forms import Answer, Form, Role
from owl_desktop.core.runs import Cause, Ending, Outcome, Phase
from owl_desktop.git.guard import guard_steps
from owl_desktop.git.throwaway import throwaway_checkout
from owl_desktop.runs.execution import attached
from owl_desktop.runs.execution.agent import Agent
from owl_desktop.runs.execution.assignment import checked_billing, private_files
from owl_desktop.runs.execution.briefing import Briefing
from owl_desktop.runs.execution.control import EndedError
from owl_desktop.runs.execution.output import storable
from owl_desktop.runs.inspections.site import Site
from owl_desktop.runs.orders import PhaseBegan

_NO_ANSWER = "It did not answer in the form that was asked for."


class Consulted(NamedTuple):
    ending: Ending  # `PASSED` only if it finished with an answer
    answer: Answer | None  # one that failed may have given part of it
    top: Path  # where its checkout was


def consult(
    site: Site, role: Role, briefing: Briefing, form: Form, commit: str, since: str | None = None
) -> Consulted:
    """`since` is as for `throwaway_checkout`. Raises `EndedError` if the Agent is interrupted."""
    order, control, scratch = site.order, site.commands.control, site.commands.scratch
    account, project = order.account, order.project
    assert account, "an Inspection with an Agent has an Account"
    driver = driver_named(account.driver)
    identity = site.tools.identities.signed_in(account, control.must_end)
    billing = checked_billing(driver, identity, project, control, site.reporter)
    control.proceed()
    checkout = throwaway_checkout(site.repo, scratch.resolve() / "checkout", commit, since)
    (scratch / "driver").mkdir()
    attachments = order.job.attachments if order.job and role is Role.REVIEW else ()
    files = attached.lay_out(site.tools.paths, attachments, scratch / "attached")
    briefing = attached.naming(briefing, files)
    (site.commands.logs / "briefing.md").write_bytes(briefing.text.encode(errors="replace"))
    search_path = (identity.env | project.env | account.env)["PATH"]
    assignment = Assignment(
        identity=identity,
        project=project,
        worktree=checkout.path,
        git_folders=(checkout.common,),
        git_env=guard_steps(checkout, scratch / "guard", search_path),
        scratch=scratch / "driver",
        instructions=briefing.instructions,
        prompt=briefing.prompt,
        job_id=order.job.id if order.job else 0,
        run_number=order.job.last_run_number if order.job else 0,
        model=order.inspection.model,
        budget_usd=order.budget_usd,
        billing=billing,
        private=private_files(site.tools.paths, account.id),
        attached=files,
        role=role,
        form=form,
    )
    control.proceed()
    site.reporter.tell(PhaseBegan(Phase.AGENT))
    commands = dataclasses.replace(site.commands, secret=identity.secret)
    agent = Agent(driver, assignment, commands, site.reporter, order.stall_seconds)
    agent.limit_seconds = order.check_timeout_seconds
    ending = _work(agent)
    answer = agent.progress.answer
    if ending.cause is not Cause.PASSED:
        ending = replace(ending, detail=storable(ending.detail, identity.secret))
        return Consulted(ending, answer and replace(answer, is_whole=False), checkout.path)
    return Consulted(
        ending if answer else Ending(Cause.AGENT_ERROR, _NO_ANSWER), answer, checkout.path
    )


def _work(agent: Agent) -> Ending:
    try:
        verdict = agent.work("agent.log")
    except EndedError as error:
        if error.cause.outcome is not Outcome.FAILED:
            raise
        return Ending(error.cause, error.detail)
    if isinstance(verdict, Failed):
        return Ending(Cause.AGENT_ERROR, verdict.detail)
    return Ending(Cause.PASSED)
