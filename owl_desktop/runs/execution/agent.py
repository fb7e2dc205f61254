"""Follows one Agent from its start to its verdict."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from owl_desktop.agents.driver import (
    Assignment,
    Driver,
    Failed,
    Finished,
    OutOfBudget,
    Progress,
    Unusable,
)
from owl_desktop.core.accounts import Fault, FaultKind
from owl_desktop.core.errors import OwlError
from owl_desktop.core.kit import Item
from owl_desktop.core.runs import Cause, Phase, has_timed_out
from owl_desktop.core.units import describe_duration
from owl_desktop.runs.execution.commands import Commands
from owl_desktop.runs.execution.control import EndedError
from owl_desktop.runs.execution.lines import Lines
from owl_desktop.runs.execution.start_folder import start_folder
from owl_desktop.runs.orders import KitGiven, PhaseBegan, Reporter, UsageSeen

_SECONDS_TO_EXIT = 5  # after its final result
_POLL_SECONDS = 1
_FAULT_CAUSES = {
    FaultKind.USAGE_LIMIT: Cause.USAGE_LIMIT,
    FaultKind.OUTAGE: Cause.OUTAGE,
    FaultKind.SIGN_IN: Cause.SIGN_IN,
    FaultKind.INCOMPATIBLE: Cause.INCOMPATIBLE,
}


def ended_by(fault: Fault) -> EndedError:
    return EndedError(_FAULT_CAUSES[fault.kind], fault.detail, fault.resets_at, fault.model)


class Agent:
    def __init__(
        self,
        driver: Driver,
        assignment: Assignment,
        commands: Commands,
        reporter: Reporter,
        stall_seconds: float,
        mask: Callable[[Sequence[str]], None] = lambda patterns: None,
        also_given: Sequence[Item] = (),
    ) -> None:
        self._driver = driver
        self._assignment = assignment
        self._commands = commands
        self._reporter = reporter
        self._stall_seconds = stall_seconds
        self._mask = mask
        self._also_given = also_given
        self._reader = driver.reader(assignment)
        self._lines = Lines(self._take_line)
        self._progress = Progress()
        self._heard_at = self._polled_at = commands.control.worked_seconds
        self._answered_at: float | None = None
        self._began_at = self._heard_at
        self.limit_seconds: float | None = None  # for one that is not in a Run, with its timeout
        self.overhear: Callable[[bytes], None] = lambda line: None

    @property
    def progress(self) -> Progress:
        return self._progress

    def work(self, log_name: str) -> Finished | Failed:
        """Raises `EndedError` for an end that is no doing of the Agent's."""
        match verdict := self._reader.verdict(self._run(log_name)):
            case Fault():
                raise ended_by(verdict)
            case Unusable():
                raise EndedError(Cause.AGENT_MISSING, verdict.detail)
            case OutOfBudget():
                raise EndedError(Cause.CEILING, verdict.detail)
            case _:
                return verdict

    def _run(self, log_name: str) -> int | None:
        try:
            invocation = self._driver.invocation(self._assignment)
        except OwlError as error:
            raise EndedError(Cause.AGENT_MISSING, error.message) from error
        self._mask(invocation.hidden)
        if given := (*invocation.given, *self._also_given):
            self._reporter.tell(KitGiven(tuple(replace(item, about="") for item in given)))
        stdin = self._commands.scratch / "stdin"
        stdin.write_bytes(invocation.stdin)
        try:
            return self._commands.run(
                invocation.argv,
                cwd=start_folder(self._assignment.worktree, self._assignment.project.folder),
                env=invocation.env,
                log=self._commands.logs / log_name,
                stdin=stdin,
                heard=self._hear,
                enough=self._should_end,
            )
        finally:
            # First, so that a last reading at the ceiling does not interrupt finished work.
            self._reporter.tell(PhaseBegan(Phase.CHECKPOINT))
            self._lines.finish()
            self._poll()

    def _hear(self, chunk: bytes) -> None:
        self._heard_at = self._commands.control.worked_seconds
        self._lines.feed(chunk)

    def _take_line(self, line: bytes) -> None:
        self._reader.feed(line)
        self.overhear(line)

    def _poll(self) -> None:
        before, now = self._progress, self._reader.poll()
        self._progress, self._polled_at = now, self._commands.control.worked_seconds
        if (now.readings, now.usd) != (before.readings, before.usd):
            self._reporter.tell(UsageSeen(now.readings, now.usd))
        if now.answered != before.answered:
            self._answered_at = self._polled_at if now.answered else None

    def _should_end(self) -> bool:
        now = self._commands.control.worked_seconds
        if self._heard_at >= self._polled_at or now - self._polled_at > _POLL_SECONDS:
            self._poll()
        if self._progress.fault:
            return True
        if self._answered_at is not None:
            return now - self._answered_at > min(_SECONDS_TO_EXIT, self._stall_seconds)
        budget, spent = self._assignment.budget_usd, self._progress.usd
        if budget is not None and spent is not None and spent > budget:
            detail = f"The Run spent ${spent:.2f}, and ${budget:.2f} was left for today."
            raise EndedError(Cause.CEILING, detail)
        if (limit := self.limit_seconds) and has_timed_out(now - self._began_at, limit):
            raise EndedError(Cause.TIMEOUT, f"It had not finished in {describe_duration(limit)}.")
        if not has_timed_out(now - self._heard_at, self._stall_seconds):
            return False
        if isinstance(self._reader.verdict(None), Finished):
            return True  # only something that it left in the background keeps it alive
        silence = describe_duration(self._stall_seconds)
        raise EndedError(Cause.STALL, f"The Agent printed nothing for {silence}.")
