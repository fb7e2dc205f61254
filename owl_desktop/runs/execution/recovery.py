"""Closes a Run that a dead Owl left open."""

from collections.abc import Callable
from contextlib import suppress

from msgspec.structs import replace

from owl_desktop.core.runs import Cause, Ending, Phase
from owl_desktop.runs.execution import endings
from owl_desktop.runs.execution.briefing import last_handoff
from owl_desktop.runs.execution.run import SUMMARY_FILE
from owl_desktop.runs.orders import RunOrder
from owl_desktop.runs.tools import Tools, open_repo
from owl_desktop.system.processes import end_leftovers


def recover(tools: Tools, order: RunOrder, cancelled: Callable[[], bool]) -> Ending:
    ending = Ending(Cause.CRASHED, "Owl stopped unexpectedly during this Run.")
    if order.run.processes:
        with suppress(Exception):  # whatever is left of it, the work is still to be saved
            end_leftovers(order.run.processes)
    if workspace := order.job.workspace:
        try:
            ending = endings.with_work_saved(ending, open_repo(order.project, cancelled), workspace)
        except Exception as error:
            ending = endings.unsaved(ending, error, workspace)
        ending = endings.with_agent_files(ending, workspace)
    summary = _summary_if_finished(tools, order)
    ending = replace(
        ending,
        summary=summary or "",
        handoff=ending.handoff or last_handoff(order.earlier),
        resume_at_checks=summary is not None,
    )
    return endings.fit_to_store(ending, _secret(tools, order, cancelled))


def _summary_if_finished(tools: Tools, order: RunOrder) -> str | None:
    """The Agent's last message if only the checks were left, and else `None`."""
    with suppress(OSError):
        folder = tools.paths.run_folder(order.job.id, order.run.number)
        return (folder / SUMMARY_FILE).read_text("utf-8", errors="replace")
    if order.run.phase is Phase.CHECKS:
        return ""
    if order.job.resume_at_checks and order.run.phase in (Phase.PREPARING, Phase.SETUP):
        return order.earlier[-1].summary if order.earlier else ""
    return None


def _secret(tools: Tools, order: RunOrder, cancelled: Callable[[], bool]) -> str | None:
    """The Agent may have written it into its handoff. A locked keyring is not waited for."""
    give_up_at = tools.clock.awake() + 2
    with suppress(Exception):
        return tools.identities.signed_in(
            order.account, lambda: cancelled() or tools.clock.awake() > give_up_at
        ).secret
    return None
