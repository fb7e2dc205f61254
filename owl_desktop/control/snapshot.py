"""One moment of the Scheduler's world, and the views that are made from it."""

from bisect import bisect_left
from collections import Counter
from datetime import datetime
from functools import cached_property
from math import inf

from owl_desktop.control.accounts import AccountView, WindowView
from owl_desktop.control.app import SettingView, ShiftView, Status
from owl_desktop.control.conversations import HandoverView, RunConversationView
from owl_desktop.control.jobs import (
    AttachmentView,
    ChangesView,
    InspectionView,
    JobView,
    ReasonView,
    RunView,
)
from owl_desktop.control.opinion_views import opinion_view
from owl_desktop.control.projects import ProjectView
from owl_desktop.core import idleness, remedies, usage
from owl_desktop.core.accounts import ACCOUNT_OPTIONS, Account, Window
from owl_desktop.core.actions import allowed_actions
from owl_desktop.core.attachments import Attachment
from owl_desktop.core.evidence.verdict import evidence_of, verdict_of
from owl_desktop.core.headline import Headline, headline, headline_remedy
from owl_desktop.core.inspections.records import Inspection
from owl_desktop.core.jobs import Job, JobState, queue_order
from owl_desktop.core.labels import labels_of
from owl_desktop.core.landing.unmerging import taken_off_with
from owl_desktop.core.machine import Presence
from owl_desktop.core.plan import Plan
from owl_desktop.core.projects import PROJECT_OPTIONS, Project
from owl_desktop.core.reasons import Reason
from owl_desktop.core.remedy import Remedy
from owl_desktop.core.runs import Cause, Ending, Run
from owl_desktop.core.settings import SETTINGS, Settings, shown_value
from owl_desktop.core.slots import lower_caps
from owl_desktop.core.work import Changes
from owl_desktop.core.world import Shift
from owl_desktop.system.paths import Paths

_FRESH_SECONDS = 10  # for the times in its views


class Snapshot:
    """Views are made on request, so a table pays only for the rows that it shows."""

    def __init__(
        self, plan: Plan, paths: Paths, problems: tuple[str, ...] = (), review_edits: int = 0
    ) -> None:
        self.plan = plan
        self.world = plan.world
        self.now = plan.now
        self.problems = problems
        self.paths = paths
        self.review_edits = review_edits  # counts edits to comments and marks, which no Job shows
        self.skill_edits = 0  # counts the uses of `owl integrate`
        self.writes = 0  # to the database, which also holds the Jobs that the World lacks

    def repeats(self, earlier: "Snapshot") -> bool:
        """Whether a window that shows `earlier` has nothing to draw again."""
        stale_at = min(earlier.now + _FRESH_SECONDS, earlier.plan.wake_at or inf)
        return earlier.now <= self.now < stale_at and self._facts == earlier._facts

    @property
    def _facts(self) -> object:
        return self.writes, self.review_edits, self.skill_edits, self.problems, self.world

    @cached_property
    def headline(self) -> Headline:
        return headline(self.plan)

    @cached_property
    def remedy(self) -> Remedy | None:
        """For the headline."""
        return headline_remedy(self.plan)

    @cached_property
    def backlog(self) -> list[Job]:
        """The manual Jobs that are pending or active."""
        return self.in_state(JobState.PENDING, JobState.ACTIVE)

    @cached_property
    def stuck(self) -> list[Job]:
        """The Jobs that cannot go on until the user answers or extends them."""
        return self.in_state(JobState.BLOCKED, JobState.EXHAUSTED)

    def in_state(self, *states: JobState) -> list[Job]:
        """The unfinished Jobs in these states that hold no position."""
        return [job for job in self.world.outside_queue if job.state in states]

    def time(self, moment: float) -> datetime:
        return datetime.fromtimestamp(int(moment), self.world.zone)

    def _maybe_time(self, moment: float | None) -> datetime | None:
        return None if moment is None else self.time(moment)

    def _reason(self, reason: Reason | None) -> ReasonView | None:
        if reason is None:
            return None
        return ReasonView(reason.code, reason.text, self._maybe_time(reason.until), reason.remedy)

    def position(self, job: Job) -> int | None:
        if not job.holds_position:
            return None
        return bisect_left(self.world.queue, queue_order(job), key=queue_order) + 1

    def job(self, job: Job) -> JobView:
        world, workspace = self.world, job.workspace
        project, account = world.projects[job.project_id], world.accounts[job.account_id]
        run, labels = world.run_of(job.id), tuple(labels_of(job, world))
        evidence = tuple(evidence_of(job, world))
        inspection = world.inspection_of(job.id)
        return JobView(
            id=job.id,
            title=job.title,
            project=project.name,
            account=account.name,
            driver=account.driver,
            state=job.state,
            position=self.position(job),
            ttl=job.ttl,
            ttl_granted=job.ttl_granted,
            manual=job.manual,
            branch=workspace.branch if workspace else None,
            worktree=workspace.path if workspace and not workspace.freed else None,
            reason=self._reason(self.plan.told_reason(job)),
            detail=job.detail,
            run=self.run(run) if run else None,
            focus=world.is_focused(job),
            labels=tuple(label.text for label in labels),
            changes=_changes(job.changes) if job.changes else None,
            checks_passed=job.checks_passed,
            base=job.base or (workspace.base if workspace else project.base),
            after=job.parent_id,
            key=job.key,
            origin=str(job.origin) if job.origin else None,
            plan=job.needs_plan,
            model=job.model,
            effort=job.effort,
            failures=job.failures,
            retries=job.policy.retries,
            backoff=job.policy.backoff,
            retry_delay_seconds=job.policy.retry_delay,
            timeout_seconds=job.policy.timeout,
            added_at=self.time(job.added_at),
            changed_at=self.time(job.changed_at),
            cause=job.cause,
            coded_labels=labels,
            delivery=project.delivery,
            merge_style=project.merge_style,
            actions=allowed_actions(job, world),
            drafts=job.drafts,
            review=job.wants_review,
            opinion=opinion_view(job, self.plan),
            handover=HandoverView.of(job.handover),
            talking=bool(world.mode.talk_in(job.id)),
            unmerge_with=taken_off_with(job),
            verdict=verdict_of(evidence),
            evidence=evidence,
            inspection=self.inspection(inspection) if inspection else None,
        )

    def run(self, run: Run) -> RunView:
        ending = run.ending or Ending(Cause.PASSED)  # an open Run has only its empty fields
        ports = run.freeze.ports if run.freeze else ()
        return RunView(
            id=run.id,
            number=run.number,
            outcome=ending.cause.outcome if run.ending else None,
            cause=ending.cause if run.ending else None,
            frozen=run.freeze is not None,
            phase=None if run.ending else run.phase,
            launch=run.launch,
            ahead_of=run.ahead_of,
            started_at=self.time(run.started_at),
            ended_at=self._maybe_time(run.ended_at),
            worked_seconds=round(run.worked_seconds(self.now), 1),
            detail=ending.detail,
            summary=ending.summary,
            handoff=ending.handoff,
            question=ending.question,
            checks=ending.checks,
            usd=run.usd,
            five_hour_percent=run.five_hour_percent,
            log=str(self.paths.agent_log(run.job_id, run.number)),
            briefing=str(self.paths.briefing(run.job_id, run.number)),
            ports=ports,
            conversation=RunConversationView.of(run.conversation),
            remedy=remedies.stop_job(run.job_id) if ports else None,
            given=run.given,
            undone=ending.mending and ending.cause is not Cause.PASSED,
        )

    def attachment(self, attachment: Attachment) -> AttachmentView:
        return AttachmentView(
            name=attachment.name,
            path=str(self.paths.attachments / attachment.copy),
            size_bytes=attachment.size_bytes,
            image=attachment.image_type is not None,
        )

    def inspection(self, inspection: Inspection) -> InspectionView:
        ending = inspection.ending
        waiting = inspection.waiting and not ending
        return InspectionView(
            id=inspection.id,
            kind=inspection.goal.kind,
            launch=inspection.launch,
            waiting=waiting,
            reason=self._reason(self.plan.inspection_reason(inspection)) if waiting else None,
            frozen=inspection.freeze is not None,
            phase=None if ending or waiting else inspection.phase,
            outcome=ending.cause.outcome if ending else None,
            cause=ending.cause if ending else None,
            detail=ending.detail if ending else "",
            started_at=self.time(inspection.started_at),
            ended_at=self._maybe_time(inspection.ended_at),
            worked_seconds=0 if waiting else round(inspection.worked_seconds(self.now), 1),
            logs=str(self.paths.inspection_folder(inspection.job_id, inspection.id)),
            account=self._account_name(inspection.account_id) if inspection.account_id else None,
            usd=inspection.usd,
            five_hour_percent=inspection.five_hour_percent,
            command=None if ending else inspection.command,
        )

    def accounts(self) -> tuple[AccountView, ...]:
        return tuple(self.account(a) for a in self.world.accounts.values() if not a.removed)

    def account(self, account: Account) -> AccountView:
        world = self.world
        status, shift = world.account_status[account.id], world.shift_for(account.id, self.now)
        focus = account.focus_project_id
        return AccountView(
            name=account.name,
            driver=account.driver,
            sign_in=account.sign_in,
            found_at=status.tool.path,
            sandboxed=status.tool.sandboxed,
            windows=tuple(self._window(account, window) for window in Window),
            model_limits=tuple(
                filter(None, map(self._reason, self.plan.gates.model_limits(account)))
            ),
            spent_usd=usage.spent_today(status, self.now),
            reason=self._reason(self.plan.gates.account_reason(account)),
            focus=None if focus is None else world.projects[focus].name,
            shift_until=self.time(shift.until) if shift else None,
            billing=usage.billing_of(account, status.billing),
            version=status.tool.version,
            model=status.tool.model,
            effort=status.tool.effort,
            **ACCOUNT_OPTIONS.shown(account, self._account_name),
        )

    def _account_name(self, account_id: int) -> str:
        return self.world.accounts[account_id].name

    def _window(self, account: Account, window: Window) -> WindowView:
        readings = usage.live_readings(self.world.account_status[account.id], self.now)
        reading = next((each for each in readings if each.window is window), None)
        if reading is None:
            usual = usage.usual_ceiling(account, window)
            return WindowView(
                window=window, percent=None, ceiling=usual, resets_at=None, read_at=None
            )
        launch = self.plan.gates.launch_for(account.id)
        return WindowView(
            window=window,
            percent=reading.percent,
            ceiling=usage.ceiling_for(self.world, account, reading, launch, self.now),
            resets_at=self._maybe_time(reading.resets_at),
            read_at=self.time(reading.read_at),
        )

    def projects(self) -> tuple[ProjectView, ...]:
        return tuple(self.project(p) for p in self.world.projects.values() if not p.removed)

    def project(self, project: Project) -> ProjectView:
        account = self.world.accounts[project.account_id]
        reason = next(self.plan.gates.project_reasons(project), None)
        return ProjectView(
            name=project.name,
            path=project.path,
            base=project.base,
            focus=account.focus_project_id == project.id,
            problem=reason.text if reason else None,
            remedy=reason.remedy if reason else None,
            **PROJECT_OPTIONS.shown(project, self._account_name),
        )

    def shift(self, shift: Shift) -> ShiftView:
        account = None if shift.account_id is None else self.world.accounts[shift.account_id].name
        return ShiftView(account, self.time(shift.until), shift.until_empty)

    def shifts(self) -> tuple[ShiftView, ...]:
        return tuple(self.shift(each) for each in self.world.mode.shifts if each.until > self.now)

    def setting(self, key: str) -> SettingView:
        caps = lower_caps(self.world) if key == "max_parallel" else None
        return SettingView(
            key=key,
            value=shown_value(self.world.settings, key),
            default=shown_value(Settings(), key),
            about=SETTINGS[key].about,
            choices=SETTINGS[key].kind.choices,
            remark=caps.text if caps else "",
            remedy=caps.remedy if caps else None,
        )

    def status(self, limit: int | None = None) -> Status:
        world = self.world
        active = [world.jobs[run.job_id] for run in world.runs if run.job_id in world.jobs]
        backlog = self.in_state(JobState.PENDING)
        groups = (
            sorted(active, key=queue_order),
            [job for job in world.queue if job.state is JobState.PENDING],
            backlog,
            self.in_state(JobState.REVIEW),
            self.in_state(JobState.BLOCKED),
            self.in_state(JobState.EXHAUSTED),
        )
        is_known = world.machine.presence is not Presence.UNKNOWN
        return Status(
            running=world.serving,
            paused=world.mode.paused,
            idle=idleness.is_idle(world, self.now) if is_known else None,
            on_power=world.machine.on_power,
            activity=self.headline.activity,
            headline=self.headline.text,
            problems=self.problems,
            shifts=self.shifts(),
            counts=dict(Counter(job.state for job in world.jobs.values())),
            backlog=len(backlog),
            jobs=tuple(self.job(job) for group in groups for job in group[:limit]),
            accounts=self.accounts(),
            remedy=self.remedy,
        )


def _changes(changes: Changes) -> ChangesView:
    return ChangesView(
        commit=changes.head,
        commits=changes.commits,
        files=len(changes.files),
        added=sum(file.added for file in changes.files),
        removed=sum(file.removed for file in changes.files),
    )
