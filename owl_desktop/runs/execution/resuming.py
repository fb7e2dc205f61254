"""Which results a Run that was cut short hands to the next one."""

from collections.abc import Sequence

from msgspec.structs import replace

from owl_desktop.core.judging import may_resume
from owl_desktop.core.runs import Ending, Phase, StageResult
from owl_desktop.runs.execution.stages import AGENT, CHECKPOINT
from owl_desktop.runs.orders import RunOrder


def inherited(order: RunOrder) -> tuple[StageResult, ...]:
    return order.earlier[-1].stages if order.job.resume_at_checks and order.earlier else ()


def results_that_hold(
    order: RunOrder, finished: Sequence[StageResult], phase: Phase
) -> tuple[StageResult, ...]:
    """An Agent's result holds from when its work is judged until an Agent starts again."""
    if any(result.stage == CHECKPOINT.name for result in finished):
        return tuple(finished)
    return inherited(order) if phase in (Phase.PREPARING, Phase.SETUP) else ()


def with_results(ending: Ending, results: tuple[StageResult, ...]) -> Ending:
    """The Ending of a Run that was cut short, with the Agent's summary and what can be resumed."""
    if agent := AGENT.result_in(results):
        ending = replace(ending, summary=agent.summary)
    if results and may_resume(ending.cause):
        return replace(ending, stages=results, resume_at_checks=True)
    return ending
