"""The stages of a Run, in their order. To add one, write a `Stage` and put it in `STAGES`."""

from pathlib import Path
from typing import Any

from owl_desktop.core import judging
from owl_desktop.core.evidence.findings import Examination
from owl_desktop.core.judging import AgentResult, LeftBehind
from owl_desktop.core.record import Record
from owl_desktop.core.runs import Ending, Launch, Phase
from owl_desktop.git.guard import has_hook_passed
from owl_desktop.runs.branches import handoff
from owl_desktop.runs.branches.branch import Conflict, Position
from owl_desktop.runs.evidence.examiner import Examiner
from owl_desktop.runs.execution.assignment import run_agent
from owl_desktop.runs.execution.attempt import Attempt
from owl_desktop.runs.execution.briefing import last_handoff
from owl_desktop.runs.execution.control import EndedError
from owl_desktop.runs.execution.output import without_secret
from owl_desktop.runs.execution.pipeline import Stage
from owl_desktop.runs.orders import PhaseBegan, ProcessesStarted


class Prepared(Record, frozen=True):
    position: Position
    conflict: Conflict | None


class Saved(Record, frozen=True):
    left: LeftBehind


def _prepare(attempt: Attempt) -> Prepared:
    position, conflict = attempt.preparation.prepare(attempt.repo)
    handoff.lay_out(Path(attempt.workspace.path), last_handoff(attempt.order.earlier))
    attempt.reporter.record(ProcessesStarted(attempt.commands.warden.mark))
    attempt.disk.work_begins()
    return Prepared(position, conflict)


def _set_up(attempt: Attempt) -> bool:
    position = attempt.pipeline.result(PREPARE).position
    return attempt.preparation.set_up(attempt.repo, attempt.commands, position)


def _conflict(attempt: Attempt) -> Conflict | None:
    return attempt.pipeline.result(PREPARE).conflict


def _run_agent(attempt: Attempt) -> AgentResult:
    conflict = _conflict(attempt)
    attempt.control.proceed()
    if not conflict:  # a rebase needs a clean worktree
        attempt.preparation.reopen_checkpoint(attempt.repo)
    # Unless the user is known to be away, they may be installing hooks of their own.
    is_alone = attempt.order.run.launch is Launch.IDLE
    with attempt.commands.guarding(None if is_alone else Path(attempt.workspace.path)):
        return run_agent(attempt, conflict)


def _save(attempt: Attempt) -> Saved:
    """Saves the Agent's work even if the Run is being ended."""
    attempt.control.wait_for_thaw()
    if no_room := attempt.disk.obstacle():
        raise no_room
    repo = attempt.repo.through(attempt.repo.git.until(attempt.control.is_overdue))
    checkpointer = attempt.preparation.checkpointer(repo)
    changes = checkpointer.save()
    assert changes, "the first stage made the branch"
    conflicts = checkpointer.conflicts
    if not checkpointer.unfinished:
        handed = _conflict(attempt)
        conflicts = checkpointer.branch.unresolved(handed, changes) if handed else []
    worktree, secret = checkpointer.worktree.path, attempt.identity.secret
    left = LeftBehind(
        changes=changes,
        question=without_secret(handoff.read(worktree, handoff.QUESTION), secret),
        handoff=without_secret(handoff.read(worktree, handoff.HANDOFF), secret),
        unfinished=checkpointer.unfinished,
        conflicts=tuple(conflicts),
    )
    return Saved(left)


def _judge_agent(attempt: Attempt, saved: Saved) -> Ending | None:
    planning, base = attempt.order.job.needs_plan, attempt.workspace.base
    result = attempt.pipeline.result(AGENT)
    return judging.judge_agent(result, saved.left, planning=planning, base=base)


def _position(attempt: Attempt) -> Position:
    changes = attempt.pipeline.result(CHECKPOINT).left.changes
    return Position(changes.fork, changes.head)


def _examine(attempt: Attempt) -> Examination:
    """A result holds only for the commit, so an edit during a freeze is saved and examined too."""
    control, project = attempt.control, attempt.order.project
    examiner = Examiner(attempt.tools, attempt.repo, project, attempt.commands)
    while True:
        position, freezes = _position(attempt), control.freezes - control.is_frozen()
        if not project.checks:
            return examiner.examine(*position, run_hook=False)
        control.proceed()
        attempt.reporter.tell(PhaseBegan(Phase.CHECKS))
        was_asked = has_hook_passed(attempt.checkpointer().worktree, *position)
        examination = examiner.examine(*position, run_hook=not was_asked)
        if control.freezes != freezes and (ending := attempt.pipeline.run([CHECKPOINT], attempt)):
            raise EndedError(ending.cause, ending.detail)
        if _position(attempt) == position:
            return examination


PREPARE = Stage("prepare", Prepared, _prepare)
SETUP = Stage("setup", bool, _set_up, applies=lambda attempt: bool(attempt.order.project.setup))
AGENT: Stage[Attempt, AgentResult] = Stage(
    "agent",
    AgentResult,
    _run_agent,
    inputs=lambda attempt: None if _conflict(attempt) else (),
)
# A later Run resumes this one only if it got past this stage.
CHECKPOINT = Stage("checkpoint", Saved, _save, judge=_judge_agent, durable=True)
EXAMINATION: Stage[Attempt, Examination] = Stage(
    "examination",
    Examination,
    _examine,
    inputs=lambda attempt: (_position(attempt), attempt.order.project),
)

STAGES: tuple[Stage[Attempt, Any], ...] = (PREPARE, SETUP, AGENT, CHECKPOINT, EXAMINATION)
