"""How a Run ends, given what its Agent left and what its checks found."""

from collections.abc import Sequence

from msgspec.structs import replace

from owl_desktop.core.evidence.findings import Code, Examination
from owl_desktop.core.record import Record
from owl_desktop.core.runs import WORTH_RETRYING, Cause, Ending
from owl_desktop.core.text import counted, first_line, name_paths
from owl_desktop.core.work import Changes, StepResult

_DENIALS_NAMED = 10


class AgentResult(Record, frozen=True, kw_only=True):
    """How the Agent itself said that it went."""

    summary: str = ""  # its last message
    error: str | None = None
    denials: tuple[str, ...] = ()  # the tool calls that were refused


class LeftBehind(Record, frozen=True, kw_only=True):
    """What Owl found in the worktree after the Agent."""

    changes: Changes
    question: str = ""
    handoff: str = ""
    unfinished: str | None = None  # a rebase, merge or the like
    conflicts: tuple[str, ...] = ()


def judge_agent(
    result: AgentResult, left: LeftBehind, *, planning: bool, base: str
) -> Ending | None:
    """`None` if it is for the checks to say."""
    if left.question:
        return Ending(Cause.ASKED, left.question)
    if result.error is not None:
        return Ending(Cause.AGENT_ERROR, result.error)
    if planning:
        return _judge_plan(result, left.handoff)
    if left.unfinished:
        where = f", with conflicts in {name_paths(left.conflicts)}" if left.conflicts else ""
        return Ending(Cause.CONFLICT, f"The Agent left a {left.unfinished} unfinished{where}.")
    if left.conflicts:
        detail = f"The branch still conflicts with {base} in {name_paths(left.conflicts)}."
        return Ending(Cause.CONFLICT, detail)
    if result.denials and (left.changes.only_handed_over or not left.changes.files):
        return _denied(result.denials)
    if left.changes.files:
        return None
    return Ending(Cause.NO_CHANGES, "The Agent finished without changing anything.")


def _judge_plan(result: AgentResult, handoff: str) -> Ending:
    """An Agent that could not write the handoff may have put its plan in its last message."""
    if result.denials and not handoff:
        return _denied(result.denials)
    if plan := handoff or result.summary:
        return Ending(Cause.PLANNED, "The plan is written. The next Run follows it.", handoff=plan)
    return Ending(Cause.AGENT_ERROR, "The Agent wrote no plan in its handoff.")


def _denied(denials: tuple[str, ...]) -> Ending:
    lines = [
        f"The Agent changed nothing, and was denied {counted(len(denials), 'tool call')}.",
        *list(dict.fromkeys(denials))[:_DENIALS_NAMED],
        "Allow what it needs in the Project's sandbox settings, then retry the Job.",
    ]
    return Ending(Cause.DENIED, "\n".join(lines))


def judge_checks(checks: Sequence[StepResult], base: str) -> Ending:
    failed = [check for check in checks if not check.passed]
    commands = ", ".join(first_line(check.command, 80) for check in failed)
    if not failed:
        detail = f"{counted(len(checks), 'check')} passed." if checks else "There are no checks."
        return Ending(Cause.PASSED, detail, checks=tuple(checks))
    if any(check.base_passed is not False for check in failed):
        detail = f"{len(failed)} of {counted(len(checks), 'check')} failed: {commands}"
        return Ending(Cause.CHECK_FAILED, detail, checks=tuple(checks))
    detail = (
        f"The checks that failed also fail on {base}, without this Job's changes: {commands}\n"
        "Fix them there, or change the Project's checks, then retry the Job."
    )
    return Ending(Cause.BASE_FAILS, detail, checks=tuple(checks))


def judge_examination(examination: Examination, base: str) -> Ending:
    checks, findings = examination.checks, examination.findings
    if findings.has(Code.FAILS_AS_ON_BASE):
        detail = f"Only tests that also fail on {base} fail."
        return Ending(Cause.PASSED, detail, checks=checks, findings=findings)
    return replace(judge_checks(checks, base), findings=findings)


def excused_by_quit(ending: Ending, told: Cause | None, detail: str) -> Ending:
    """A logout signals every process, so what fails just as Owl quits is no failure of the Job."""
    if told is Cause.QUIT and ending.cause in WORTH_RETRYING:
        return replace(ending, cause=Cause.QUIT, detail=detail)
    return ending


def may_resume(cause: Cause) -> bool:
    """Whether the next Run may go on from the stages that one cut short in this way finished.

    After a timeout the Agent gets another turn, since its work may be what hangs.
    """
    return cause is not Cause.TIMEOUT
