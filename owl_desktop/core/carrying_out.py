"""What carrying out a plan does to Runs and the Mode, in the Scheduler and the forecast alike."""

from collections.abc import Container
from typing import TypeVar

from msgspec.structs import replace

from owl_desktop.core import idleness, lifecycle
from owl_desktop.core.inspections.records import Inspection, is_review
from owl_desktop.core.jobs import Job
from owl_desktop.core.plan import Start
from owl_desktop.core.runs import Ending, Execution, Freeze, Launch, Phase, Run
from owl_desktop.core.world import Mode, Shift

_Execution = TypeVar("_Execution", bound=Execution)


def begin(
    start: Start, now: float, run_id: int = 0, phase: Phase = Phase.PREPARING
) -> tuple[Job, Run]:
    """The Job, now active, and its new Run."""
    job = lifecycle.begin_run(start.job)
    run = Run(
        id=run_id,
        job_id=job.id,
        project_id=job.project_id,
        account_id=job.account_id,
        number=job.last_run_number,
        launch=start.launch,
        started_at=now,
        ahead_of=start.ahead_of,
        phase=phase,
    )
    return job, run


def begin_inspection(inspection: Inspection, now: float) -> Inspection:
    return replace(inspection, waiting=False, started_at=now)


def mode_after_inspection_start(mode: Mode, inspection: Inspection) -> Mode:
    """The Project has had its turn before the queue, until a Run starts."""
    takes_turn = inspection.is_automatic and not is_review(inspection)
    if takes_turn and inspection.project_id not in mode.inspected:
        return replace(mode, inspected=(*mode.inspected, inspection.project_id))
    return mode


def with_freeze(run: _Execution, freeze: Freeze | None, now: float) -> _Execution:
    """Freezes or thaws. The time spent frozen does not count as work."""
    frozen_for = now - run.freeze.since if run.freeze and not freeze else 0
    return replace(run, freeze=freeze, frozen_seconds=run.frozen_seconds + frozen_for)


def mode_after_start(mode: Mode, launch: Launch) -> Mode:
    """Only a Run that idleness started has sat out the longer wait after a short break."""
    if mode.inspected:
        mode = replace(mode, inspected=())
    if mode.after_short_break and launch is Launch.IDLE:
        return replace(mode, after_short_break=False)
    return mode


def mode_after_ending(mode: Mode, ending: Ending) -> Mode:
    return replace(mode, after_short_break=True) if idleness.was_short_break(ending) else mode


def without_shifts(mode: Mode, over: Container[Shift]) -> Mode:
    return replace(mode, shifts=tuple(each for each in mode.shifts if each not in over))
