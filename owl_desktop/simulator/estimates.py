"""What a Job will need, judged by what its Project's earlier Jobs needed."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from statistics import median
from typing import NamedTuple

from owl_desktop.core.accounts import SignIn
from owl_desktop.core.inspections.records import Inspection
from owl_desktop.core.jobs import Job
from owl_desktop.core.runs import Cause, Ending, Execution, Run
from owl_desktop.core.units import describe_duration
from owl_desktop.core.world import World

RUNS_CONSULTED = 300

_JOBS_MEASURED = 10
_LEAST_SECONDS = 1


class Estimate(NamedTuple):
    seconds: float
    five_hour_percent: float = 0
    weekly_percent: float = 0
    usd: float = 0
    earlier_jobs: int = 0  # how many it was measured on


_DEFAULT = Estimate(30 * 60)
_DEFAULT_FOR_SUBSCRIPTION = _DEFAULT._replace(five_hour_percent=10, weekly_percent=1)
_DEFAULT_USD = 2


class Estimates:
    def __init__(self, world: World, earlier_runs: Iterable[Run]) -> None:
        self._world = world
        self._measured = {
            project_id: typical(jobs)
            for project_id, jobs in _needs_by_project(earlier_runs).items()
        }
        self._defaults = {
            account_id: default_for(world, account_id) for account_id in world.accounts
        }

    def __call__(self, job: Job) -> Estimate:
        return self._measured.get(job.project_id) or self._defaults[job.account_id]


def default_for(world: World, account_id: int) -> Estimate:
    account, status = world.accounts[account_id], world.account_status[account_id]
    reports_usage = status.tool.can_probe or status.readings
    has_windows = reports_usage and account.sign_in is not SignIn.API_KEY
    estimate = _DEFAULT_FOR_SUBSCRIPTION if has_windows else _DEFAULT
    return estimate if account.daily_usd is None else estimate._replace(usd=_DEFAULT_USD)


def figures_of(estimate: Estimate) -> str:
    figures = {
        describe_duration(estimate.seconds): True,
        f"{round(estimate.five_hour_percent, 1):g}% of five hours": estimate.five_hour_percent,
        f"{round(estimate.weekly_percent, 1):g}% of the week": estimate.weekly_percent,
        f"${estimate.usd:.2f}": estimate.usd,
    }
    return ", ".join(text for text, shown in figures.items() if shown)


def _is_complete(ending: Ending) -> bool:
    return ending.cause is Cause.PASSED or ending.findings is not None


def inspection_seconds(newest_first: Iterable[Inspection]) -> dict[int, float]:
    """By Project, the median length of its last Inspections that got through the checks."""
    lengths: dict[int, list[float]] = defaultdict(list)
    for each in newest_first:
        ending = None if each.account_id else each.ending
        if ending and ending.worked_seconds and _is_complete(ending):
            lengths[each.project_id].append(ending.worked_seconds)
    return {
        key: max(median(each[:_JOBS_MEASURED]), _LEAST_SECONDS) for key, each in lengths.items()
    }


def _needs_by_project(runs: Iterable[Run]) -> dict[int, list[Estimate]]:
    """What each Job took to reach review, oldest first, with every Run that failed or mended it."""
    finished: dict[int, list[list[Run]]] = defaultdict(list)
    so_far: dict[int, list[Run]] = defaultdict(list)
    last_finish: dict[int, list[Run]] = {}
    for run in sorted(runs, key=lambda run: run.id):
        if run.ending is None or run.ending.cause is Cause.PLANNED:
            continue
        if run.ending.mending:
            last_finish.get(run.job_id, []).append(run)
            continue
        so_far[run.job_id].append(run)
        if run.ending.cause in (Cause.PASSED, Cause.NO_CHANGES):
            last_finish[run.job_id] = so_far.pop(run.job_id)
            finished[run.project_id].append(last_finish[run.job_id])
    return {key: list(map(total_of, jobs[-_JOBS_MEASURED:])) for key, jobs in finished.items()}


def total_of(runs: Sequence[Execution]) -> Estimate:
    return Estimate(
        sum(run.ending.worked_seconds for run in runs if run.ending),
        sum(run.five_hour_percent for run in runs),
        sum(run.weekly_percent for run in runs),
        sum(run.usd for run in runs),
    )


def typical(jobs: list[Estimate]) -> Estimate:
    """The median length, at the mean rates of use: tools report use in coarse steps."""
    jobs = jobs[-_JOBS_MEASURED:]
    seconds = max(median(job.seconds for job in jobs), _LEAST_SECONDS)
    share = seconds / sum(max(job.seconds, _LEAST_SECONDS) for job in jobs)
    return Estimate(
        seconds,
        share * sum(job.five_hour_percent for job in jobs),
        share * sum(job.weekly_percent for job in jobs),
        share * sum(job.usd for job in jobs),
        len(jobs),
    )
