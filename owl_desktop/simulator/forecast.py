"""What the queue will do between the time the user leaves and the time they are back."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from datetime import datetime

from msgspec.structs import replace

from owl_desktop.control.forecast import (
    EstimateView,
    Finish,
    Forecast,
    ForecastRun,
    ForecastWait,
    JobName,
    Lane,
    Leftover,
)
from owl_desktop.core import idleness, lifecycle
from owl_desktop.core.evening.records import Night
from owl_desktop.core.jobs import Job, JobState
from owl_desktop.core.plan import Plan, plan
from owl_desktop.core.queue_index import Line, line_of
from owl_desktop.core.reasons import ReasonCode
from owl_desktop.core.remedies import is_for_morning_ceiling
from owl_desktop.core.runs import Cause, Run
from owl_desktop.core.text import counted
from owl_desktop.core.units import describe_duration, describe_time
from owl_desktop.core.world import World
from owl_desktop.simulator.estimates import Estimate, figures_of
from owl_desktop.simulator.past import NO_PAST, Past
from owl_desktop.simulator.playback import Playback
from owl_desktop.simulator.span import Span
from owl_desktop.simulator.waits import Wait

_WAIT_LABELS = {
    ReasonCode.PROJECT_MISSING: "Its Project is missing",
    ReasonCode.PROJECT_HELD: "Its Project is on hold",
    ReasonCode.AGENT_MISSING: "Its tool cannot run",
    ReasonCode.INCOMPATIBLE: "Its tool rejects Owl's options",
    ReasonCode.SIGN_IN: "Needs you to sign in",
    ReasonCode.NEEDS_CEILING: "Needs a ceiling in money",
    ReasonCode.CEILING: "At its ceiling",
    ReasonCode.ACCOUNT_HELD: "On hold",
    ReasonCode.REVIEW_LIMIT: "Too many Jobs in review",
    ReasonCode.LOW_DISK: "The disk is nearly full",
    ReasonCode.PAUSED: "Owl is paused",
    ReasonCode.OUTSIDE_HOURS: "Outside Owl's hours",
    ReasonCode.IDLE_UNKNOWN: "Owl cannot tell whether you are away",
}


def forecast(
    world: World, now: float, span: Span, estimate: Callable[[Job], Estimate], past: Past = NO_PAST
) -> Forecast:
    return _play(world, now, span, estimate, past).forecast(estimate)


def forecast_and_night(
    world: World, now: float, span: Span, estimate: Callable[[Job], Estimate], past: Past = NO_PAST
) -> tuple[Forecast, Night]:
    """With the same night as the evening's rules take it."""
    telling = _play(world, now, span, estimate, past)
    return telling.forecast(estimate), telling.night()


def _play(
    world: World, now: float, span: Span, estimate: Callable[[Job], Estimate], past: Past
) -> "_Telling":
    played = Playback(world, now, span, estimate, past)
    played.play()
    return _Telling(world, now, span, played)


class _Telling:
    """Puts a night that has been played into views and words."""

    def __init__(self, world: World, now: float, span: Span, played: Playback) -> None:
        self._world, self._now, self._span, self._played = world, now, span, played
        self._times: dict[float, datetime] = {}
        running = [run.job_id for run in world.runs if run.job_id in world.jobs]
        yet_to_add = [job_id for job_id in played.jobs if job_id < 0]
        ids = dict.fromkeys([*running, *(job.id for job in world.queue), *yet_to_add])
        self._jobs = [played.jobs[job_id] for job_id in ids]
        self._names = {job.id: _name(job, world) for job in self._jobs}
        self._still_open = [work.run for work in played.open.values()]
        self._last_plan = plan(replace(played.world, runs=self._still_open), played.now)

    def night(self) -> Night:
        runs = (*(each.run for each in self._played.ended), *self._still_open)
        stuck = (job for job in self._jobs if job.state in (JobState.BLOCKED, JobState.EXHAUSTED))
        return Night(
            back_at=self._span.back_at,
            jobs=self._jobs,
            morning=self._last_plan,
            worked_on={(run.project_id, run.account_id) for run in runs},
            fates={job.id: self._fate(job) for job in stuck if not lifecycle.is_orphan(job)},
        )

    def forecast(self, estimate: Callable[[Job], Estimate]) -> Forecast:
        finishing = tuple(
            Finish(self._names[run.job_id], self._time(at))
            for run, at, cause in self._played.ended
            if cause is Cause.PASSED
        )
        one_of_each = {job.project_id: job for job in self._jobs}.values()
        estimates = tuple(_view(self._names[job.id].project, estimate(job)) for job in one_of_each)
        return Forecast(
            leave_at=self._time(self._span.leave_at),
            back_at=self._time(self._span.back_at),
            summary=self._summary(len(finishing)),
            basis=_basis(estimates),
            assumptions=tuple(self._assumptions()) if self._jobs else (),
            lanes=self._lanes(),
            finishing=finishing,
            unfinished=self._unfinished(),
            estimates=estimates,
            reviews=tuple(self._played.review_costs()),
        )

    def _time(self, moment: float) -> datetime:
        """Most moments are told three times: as a Run's end, a finish and the next start."""
        if (told := self._times.get(moment)) is None:
            told = self._times[moment] = datetime.fromtimestamp(round(moment), self._world.zone)
        return told

    def _at(self, moment: float) -> str:
        return describe_time(moment, self._span.leave_at, self._world.zone)

    def _summary(self, finishing: int) -> str:
        total, (leave_at, back_at) = len(self._jobs), self._span
        if not total:
            return "Nothing is queued, so there is nothing to forecast."
        leave = "now" if leave_at <= self._now else f"at {self._at(leave_at)}"
        if total == 1:
            outcome = "the one Job should finish" if finishing else "the one Job will not finish"
        elif finishing == total:
            outcome = f"{'both' if total == 2 else f'all {total:,}'} Jobs should finish"
        elif finishing:
            outcome = f"about {finishing:,} of {total:,} Jobs finish{'es' * (finishing == 1)}"
        else:
            outcome = f"none of the {total:,} Jobs will finish"
        return f"If you leave {leave}, {outcome} by {self._at(back_at)}."

    def _assumptions(self) -> Iterator[str]:
        if not self._world.serving:
            yield "The app is not running: open it before you leave."
        if idleness.lacks_power(self._world):
            yield "The machine is on battery: plug it in before you leave."
        inspected = self._played.inspected
        if any(each.job_id for each, _ in inspected):  # no Job's finish rests on a rehearsal
            seconds = describe_duration(round(sum(seconds for _, seconds in inspected)))
            yield f"{counted(len(inspected), 'Inspection')} should take about {seconds}, and pass."

    def _lanes(self) -> tuple[Lane, ...]:
        played = self._played
        runs: dict[int, list[ForecastRun]] = {job.account_id: [] for job in self._jobs}
        stretches: list[tuple[Run, float, Cause | None]] = [*played.ended]
        stretches += [(work.run, played.now, None) for work in played.open.values()]
        for run, ends_at, cause in sorted(stretches, key=lambda each: each[0].started_at):
            name = self._names[run.job_id]
            runs[run.account_id].append(
                ForecastRun(name, self._time(run.started_at), self._time(ends_at), cause)
            )
        return tuple(
            Lane(account.name, tuple(runs[account.id]), self._waits(account.id))
            for account in self._world.accounts.values()
            if account.id in runs
        )

    def _waits(self, account_id: int) -> tuple[ForecastWait, ...]:
        waits = self._played.waits.by_account[account_id]
        return tuple(self._wait(wait) for wait in waits if wait.ends_at > wait.starts_at)

    def _wait(self, wait: Wait) -> ForecastWait:
        reason = wait.reason
        label = _WAIT_LABELS.get(reason.code, reason.text)
        if is_for_morning_ceiling(reason.remedy):
            label = "At the morning ceiling"
        if reason.until:
            label += f" until {self._at(reason.until)}"
        starts_at, ends_at = self._time(wait.starts_at), self._time(wait.ends_at)
        return ForecastWait(starts_at, ends_at, reason.code, label, reason.text)

    def _unfinished(self) -> tuple[Leftover, ...]:
        last_plan = self._last_plan
        groups = defaultdict(list)
        shared: dict[Line, tuple[str, str]] = {}
        pending, review = JobState.PENDING, JobState.REVIEW
        for job in [job for job in self._jobs if job.state is not review]:
            pair = line_of(job)
            own = (
                self._own_reason(job, last_plan)
                if job.state is pending
                else (job.state, self._fate(job))
            )
            why = own or shared.get(pair)
            if why is None:
                why = shared[pair] = _shared_reason(job, last_plan)
            groups[why].append(self._names[job.id])
        return tuple(Leftover(code, text, tuple(names)) for (code, text), names in groups.items())

    def _own_reason(self, job: Job, last_plan: Plan) -> tuple[str, str] | None:
        if last_plan.world.mode.talk_in(job.id):
            return ReasonCode.TALKING, "You have its conversation open in a terminal"
        if job.waits_for_parent and (parent := last_plan.gates.awaited_parent(job)):
            fate = "does not finish" if parent.holds_position else "is not in the queue"
            return ReasonCode.WAITS_FOR_JOB, f"Comes after a Job that {fate}"
        if job.ready_at > last_plan.now:
            return ReasonCode.BACKOFF, "Still waits to be retried when you are back"
        if last_plan.gates.ready_at(job) > last_plan.now:
            return ReasonCode.MODEL_LIMIT, "Its model is still at its limit when you are back"
        return None

    def _fate(self, job: Job) -> str:
        if job.state is JobState.ACTIVE:
            work = next(work for work in self._played.open.values() if work.job.id == job.id)
            more = describe_duration(work.needs - work.run.worked_seconds(self._played.now))
            return f"Still running when you are back, with about {more} to go"
        if job.state is JobState.EXHAUSTED:
            return "Uses up its last Run before it is done; extend it"
        if lifecycle.is_orphan(job):
            return job.detail
        return f"{job.detail}, and uses up its retries"


def _name(job: Job, world: World) -> JobName:
    origin = str(job.origin) if job.origin else None
    project = world.projects[job.project_id].name
    return JobName(job.id if job.id >= 0 else None, job.title, project, origin)


def _shared_reason(job: Job, last_plan: Plan) -> tuple[str, str]:
    if reasons := last_plan.gates.shared_reasons(job):
        return reasons[0].code, reasons[0].text
    if cap := last_plan.slots.binding_cap(job):
        return cap.code, f"No slot comes free in time: {last_plan.slots.limit(cap, job)}"
    return job.state, "Could start only as you are back"


def _view(project: str, estimate: Estimate) -> EstimateView:
    earlier = estimate.earlier_jobs
    source = f"from {counted(earlier, 'earlier Job')}" if earlier else "the default"
    return EstimateView(
        project=project,
        seconds=estimate.seconds,
        five_hour_percent=estimate.five_hour_percent,
        weekly_percent=estimate.weekly_percent,
        usd=estimate.usd,
        earlier_jobs=earlier,
        text=f"{figures_of(estimate)} a Job ({source})",
    )


def _basis(estimates: tuple[EstimateView, ...]) -> str:
    guessed = [each for each in estimates if not each.earlier_jobs]
    if not guessed:
        return "Estimated from earlier Runs." if estimates else ""
    default = f"{describe_duration(guessed[0].seconds)} a Job"
    if len(guessed) == len(estimates):
        return f"Assumes the default {default}."
    which = guessed[0].project if len(guessed) == 1 else counted(len(guessed), "Project")
    return f"Estimated from earlier Runs, and {default} for {which}."
