"""Everything but a full cap that can keep a Job from starting, in the order of `ReasonCode`."""

from collections.abc import Iterator

from msgspec.structs import replace

from owl_desktop.core import idleness, remedies, usage
from owl_desktop.core.accounts import Account, FaultKind, ModelHold
from owl_desktop.core.inspections.records import Inspection
from owl_desktop.core.jobs import STATE_WORDS, Job, JobState
from owl_desktop.core.machine import Presence
from owl_desktop.core.projects import Project
from owl_desktop.core.queue_index import Line, awaited_parent, line_of
from owl_desktop.core.reasons import LIFTED_BY_SHIFT, LIFTED_BY_START, Reason, ReasonCode
from owl_desktop.core.runs import Launch
from owl_desktop.core.text import counted, first_line
from owl_desktop.core.units import describe_duration, describe_time, format_size
from owl_desktop.core.world import World

_LIFTED = {Launch.IDLE: frozenset(), Launch.SHIFT: LIFTED_BY_SHIFT, Launch.USER: LIFTED_BY_START}
# The user may be checking whether a broken setup is mended.
_LIFTED_FOR_INSPECTIONS = {**_LIFTED, Launch.USER: LIFTED_BY_START | {ReasonCode.PROJECT_HELD}}


class Gates:
    def __init__(self, world: World, now: float) -> None:
        self._world = world
        self._now = now
        self._shared: dict[Line, list[Reason]] = {}
        self._of_account: dict[tuple[int, Launch], list[Reason]] = {}
        self._of_owl: list[Reason] | None = None

    def launch_for(self, account_id: int) -> Launch:
        """What would start this Account's Jobs from the queue."""
        on_shift = self._world.mode.shifts and self._world.shift_for(account_id, self._now)
        return Launch.SHIFT if on_shift else Launch.IDLE

    def awaited_parent(self, job: Job) -> Job | None:
        return awaited_parent(job, self._world.jobs)

    def shared_reasons(self, job: Job) -> list[Reason]:
        """Those that hold for every Job of its Project and Account, so worked out only once."""
        line = line_of(job)
        if (reasons := self._shared.get(line)) is None:
            launch = self.launch_for(job.account_id)
            reasons = self._shared[line] = self._shared_reasons(job, launch)
        return reasons

    def found_closed(self) -> dict[Line, list[Reason]]:
        """The shared reasons that have been worked out so far, by Project and Account."""
        return {line: reasons for line, reasons in self._shared.items() if reasons}

    def ready_at(self, job: Job) -> float:
        """When its backoff and any limit on its model are over."""
        hold = usage.model_hold(self._world.account_status[job.account_id], job, self._now)
        return max(job.ready_at, hold.until) if hold else job.ready_at

    def is_open(self, job: Job) -> bool:
        is_held = self.awaited_parent(job) or self._world.mode.talk_in(job.id)
        return not (is_held or self.ready_at(job) > self._now or self.shared_reasons(job))

    def reason(self, job: Job) -> Reason | None:
        """Why the queue does not start this Job."""
        return next(self.own_reasons(job), None) or next(iter(self.shared_reasons(job)), None)

    def as_told(self, job: Job, reason: Reason) -> Reason:
        """A reason says when the Job starts only if nothing else stands in the way."""
        if reason.timeless_text and (other := self.obstacle(job, beyond=reason)):
            text = f"{reason.timeless_text}. {other.timeless_text or other.text}"
            return Reason(reason.code, text, reason.until, other.remedy or reason.remedy)
        if reason.code is ReasonCode.BACKOFF and any(
            each.code is ReasonCode.MACHINE_IN_USE for each in self.shared_reasons(job)
        ):
            return replace(reason, text=f"{reason.text}, if the machine is idle")
        return reason

    def obstacle(self, job: Job, beyond: Reason | None = None) -> Reason | None:
        """What would still hold the Job with the user away, and once `beyond` has lifted."""
        for reason in (*self.own_reasons(job), *self.shared_reasons(job)):
            if reason.code is ReasonCode.MACHINE_IN_USE or reason == beyond:
                continue
            if not (beyond and beyond.until and reason.until and reason.until <= beyond.until):
                return reason
        return None

    def refusals(self, job: Job) -> list[Reason]:
        """Why the user cannot start this Job either."""
        own = [reason for reason in self.own_reasons(job) if reason.code not in LIFTED_BY_START]
        return own + self._shared_reasons(job, Launch.USER)

    def inspection_reasons(self, inspection: Inspection) -> list[Reason]:
        """It makes no work to review, so `review_limit` does not hold it back."""
        if inspection.is_urgent:
            return []
        reasons = [
            *self.project_reasons(self._world.projects[inspection.project_id]),
            *self._agent_reasons(inspection),
            *self._disk_reasons(),
            *self._app_reasons(),
            *self._machine_reasons(),
        ]
        lifted = _LIFTED_FOR_INSPECTIONS[inspection.launch]
        return [reason for reason in reasons if reason.code not in lifted]

    def _agent_reasons(self, inspection: Inspection) -> Iterator[Reason]:
        if inspection.account_id is None:
            return
        world, account = self._world, self._world.accounts[inspection.account_id]
        if hold := usage.model_hold(world.account_status[account.id], inspection, self._now):
            yield self._model_limit(account, hold)
        yield from self._tool_reasons(account, world.projects[inspection.project_id])
        yield from self._account_reasons(account, inspection.launch)

    def account_reason(self, account: Account) -> Reason | None:
        """What keeps the Account from working, whichever the Job."""
        own = self._account_reasons(account, self.launch_for(account.id))
        return next(self._tool_reasons(account, None), None) or next(own, None)

    def _shared_reasons(self, job: Job, launch: Launch) -> list[Reason]:
        project, account_id = self._world.projects[job.project_id], job.account_id
        account = self._world.accounts[account_id]
        if (of_account := self._of_account.get((account_id, launch))) is None:
            of_account = list(self._account_reasons(account, launch))
            self._of_account[account_id, launch] = of_account
        if self._of_owl is None:
            self._of_owl = [*self._app_reasons(), *self._machine_reasons()]
        reasons = [
            *self.project_reasons(project),
            *self._tool_reasons(account, project),
            *of_account,
            *self._room_reasons(project),
            *self._of_owl,
        ]
        if reasons and (lifted := _LIFTED[launch]):
            return [reason for reason in reasons if reason.code not in lifted]
        return reasons

    def _at(self, moment: float) -> str:
        return describe_time(moment, self._now, self._world.zone)

    def own_reasons(self, job: Job) -> Iterator[Reason]:
        if self._world.mode.talk_in(job.id):
            text = "You have its conversation open in a terminal; it can start once you close that"
            yield Reason(ReasonCode.TALKING, text)
        if job.manual:
            text = "In the Backlog: it starts only when you start it"
            yield Reason(ReasonCode.MANUAL, text, remedy=remedies.start_job(job.id))
        if parent := self.awaited_parent(job):
            is_set_aside = parent.manual and parent.state is JobState.PENDING
            state = "in the Backlog" if is_set_aside else STATE_WORDS[parent.state]
            text = f"Starts after #{parent.id} reaches review; that Job is {state}"
            yield Reason(ReasonCode.WAITS_FOR_JOB, text, remedy=remedies.show_job(parent.id))
        if job.ready_at > self._now:
            cause = first_line(job.detail, 120).rstrip(".") or "Its last Run ended early"
            retry = f"retry {job.failures} of {job.policy.retries}" if job.failures else "starts"
            text = f"{cause}; {retry} at {self._at(job.ready_at)}"
            remedy = remedies.start_job(job.id)
            fact = f"{cause}; waits for {retry}" if job.failures else cause
            yield Reason(ReasonCode.BACKOFF, text, job.ready_at, remedy, timeless_text=fact)
        if hold := usage.model_hold(self._world.account_status[job.account_id], job, self._now):
            yield self._model_limit(self._world.accounts[job.account_id], hold)

    def model_limits(self, account: Account) -> list[Reason]:
        holds = self._world.account_status[account.id].model_holds
        return [self._model_limit(account, hold) for hold in holds if hold.until > self._now]

    def _model_limit(self, account: Account, hold: ModelHold) -> Reason:
        model = hold.limited or hold.wanted or "its default model"
        text = f"{account.name} has hit its usage limit for {model}; resets {self._at(hold.until)}"
        return Reason(ReasonCode.MODEL_LIMIT, text, hold.until)

    def project_reasons(self, project: Project) -> Iterator[Reason]:
        status = self._world.project_status[project.id]
        if status.problem:
            change = (
                ("base", "--base", "BRANCH") if status.lacks_base else ("path", "--path", "PATH")
            )
            remedy = remedies.edit_project(project.name, *change)
            yield Reason(ReasonCode.PROJECT_MISSING, status.problem, remedy=remedy)
        if status.held:
            text = (
                f"The setup of {project.name} failed for two Jobs in a row "
                f"({first_line(status.setup_failure, 120)}); edit the Project or try it again"
            )
            yield Reason(ReasonCode.PROJECT_HELD, text, remedy=remedies.try_project(project.name))
        if project.sandbox_checks and status.sandbox_problem:
            remedy = remedies.edit_project(project.name, "sandbox_checks", "--no-sandbox-checks")
            yield Reason(ReasonCode.PROJECT_HELD, status.sandbox_problem, remedy=remedy)
        elif project.sandbox_checks and status.sandbox_failure:
            remedy = remedies.try_project(project.name)
            yield Reason(ReasonCode.PROJECT_HELD, status.sandbox_failure, remedy=remedy)

    def _tool_reasons(self, account: Account, project: Project | None) -> Iterator[Reason]:
        """With no Project given, a broken sandbox counts, since Projects want it by default."""
        tool = self._world.account_status[account.id].tool
        if tool.problem:
            yield Reason(ReasonCode.AGENT_MISSING, tool.problem, remedy=tool.remedy)
        elif tool.sandbox_problem and (project is None or project.sandbox.enabled):
            project = project or self._sandboxed_project(account)
            option = ("sandbox", "--no-sandbox")
            remedy = remedies.edit_project(project.name, *option) if project else None
            yield Reason(ReasonCode.AGENT_MISSING, tool.sandbox_problem, remedy=remedy)

    def _sandboxed_project(self, account: Account) -> Project | None:
        live = (each for each in self._world.projects.values() if not each.removed)
        return next((p for p in live if p.account_id == account.id and p.sandbox.enabled), None)

    def _account_reasons(self, account: Account, launch: Launch) -> Iterator[Reason]:
        world, now, name = self._world, self._now, account.name
        status = world.account_status[account.id]
        hold = status.hold and usage.hold_in_force(status, now)
        if hold and hold.kind is FaultKind.INCOMPATIBLE:
            text = usage.describe_incompatible(account, status.tool, hold)
            remedy = remedies.edit_account(
                name, "program", "--program", "PATH", label="Use another version"
            )
            until = None if status.tool.can_probe else hold.until
            yield Reason(ReasonCode.INCOMPATIBLE, text, until, remedy)
        if hold and hold.kind is FaultKind.SIGN_IN:
            text = f"{name} needs you to sign in again ({first_line(hold.detail, 120)})"
            until = None if status.tool.can_probe else hold.until
            yield Reason(ReasonCode.SIGN_IN, text, until, remedies.sign_in(account))
        if usage.lacks_money_ceiling(account, status.billing):
            text = f"{name} pays by use, so it needs a daily ceiling in money"
            option = ("daily_usd", "--daily-usd", "USD")
            remedy = remedies.edit_account(name, *option, label="Set a ceiling")
            yield Reason(ReasonCode.NEEDS_CEILING, text, remedy=remedy)
        if ceiling := usage.ceiling_reached(world, account, launch, now, usage.START_MARGIN_POINTS):
            yield ceiling
        if hold and hold.kind is FaultKind.USAGE_LIMIT:
            text = f"{name} has hit its usage limit; resets {self._at(hold.until)}"
            yield Reason(ReasonCode.ACCOUNT_HELD, text, hold.until)
        if hold and hold.kind is FaultKind.OUTAGE:
            retry = f"at {self._at(hold.until)}" if hold.until > now else "before the next start"
            text = f"{name} is not answering ({first_line(hold.detail, 120)}); tried again {retry}"
            yield Reason(ReasonCode.ACCOUNT_HELD, text, max(hold.until, now))

    def _room_reasons(self, project: Project) -> Iterator[Reason]:
        settings = self._world.settings
        in_review = len(self._world.in_review.get(project.id, ()))
        in_review += self._world.more_in_review.get(project.id, 0)
        if in_review >= settings.review_limit:
            text = (
                f"{project.name} has {counted(in_review, 'Job')} in review, and the review limit "
                f"is {settings.review_limit}; accept or drop some"
            )
            yield Reason(ReasonCode.REVIEW_LIMIT, text, remedy=remedies.review_jobs(project.name))
        yield from self._disk_reasons()

    def _disk_reasons(self) -> Iterator[Reason]:
        settings, free = self._world.settings, self._world.free_bytes
        if free is not None and free < settings.min_free_disk:
            text = (
                f"The disk has {format_size(free)} free, and Owl needs "
                f"{format_size(settings.min_free_disk)}; make room, or accept or drop some Jobs"
            )
            yield Reason(
                ReasonCode.LOW_DISK, text, remedy=remedies.change_setting("min_free_disk", "SIZE")
            )

    def _app_reasons(self) -> Iterator[Reason]:
        world, hours = self._world, self._world.settings.hours
        if world.mode.paused:
            yield Reason(
                ReasonCode.PAUSED, "Owl is paused until you resume it", remedy=remedies.RESUME
            )
        if not world.serving:
            yield Reason(ReasonCode.APP_STOPPED, "The app is not running", remedy=remedies.OPEN_APP)
        if hours and not hours.contain(self._now, world.zone):
            opens = hours.next_opening(self._now, world.zone)
            fact = f"Owl's hours are {hours}"
            text = f"{fact}; it starts at {self._at(opens)}, or with a Shift"
            yield Reason(
                ReasonCode.OUTSIDE_HOURS, text, opens, remedies.START_SHIFT, timeless_text=fact
            )

    def _machine_reasons(self) -> Iterator[Reason]:
        machine = self._world.machine
        if machine.presence is Presence.UNKNOWN:
            cause = f" ({machine.idle_problem.rstrip('.')})" if machine.idle_problem else ""
            text = f"Owl cannot tell whether you are away{cause}; a Shift works regardless"
            yield Reason(ReasonCode.IDLE_UNKNOWN, text, remedy=remedies.START_SHIFT)
        elif in_use := self._in_use():
            yield in_use
        if idleness.lacks_power(self._world):
            text = "On battery; plug in, or let Owl work on battery"
            remedy = remedies.change_setting("require_power", "false")
            yield Reason(ReasonCode.ON_BATTERY, text, remedy=remedy)

    def _in_use(self) -> Reason | None:
        world = self._world
        wait = idleness.wait_before_start(world)
        idle_at = idleness.idle_from(world, wait)
        if idle_at is not None and idle_at <= self._now:
            return None
        if world.machine.screen_held:
            fact = "A call or a video is keeping the screen on"
            text = f"{fact}; starts after that, or with a Shift"
            return Reason(
                ReasonCode.MACHINE_IN_USE, text, idle_at, remedies.START_SHIFT, timeless_text=fact
            )
        when = f"when the machine has been idle for {describe_duration(wait)}"
        if world.mode.after_short_break:
            when += ", longer than usual since your last break was short"
        return Reason(
            ReasonCode.MACHINE_IN_USE,
            f"Starts {when}",
            idle_at,
            remedies.START_SHIFT,
            queue_text=f"Work starts {when}",
            timeless_text="The machine is in use",
        )
