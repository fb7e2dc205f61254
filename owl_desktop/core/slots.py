"""The three caps on parallel Runs."""

from collections.abc import Iterator
from typing import NamedTuple

from owl_desktop.core import remedies
from owl_desktop.core.inspections.records import Inspection, is_base_check, is_rehearsal
from owl_desktop.core.jobs import Job
from owl_desktop.core.reasons import Reason, ReasonCode
from owl_desktop.core.remedy import Remedy
from owl_desktop.core.runs import Run
from owl_desktop.core.text import counted, name_paths
from owl_desktop.core.world import World


class Holder(NamedTuple):
    job_id: int | None
    project_id: int
    account_id: int | None
    frozen: bool = False
    ahead_of: int | None = None
    has_agent: bool = True
    rehearses: bool = False
    checks_base: bool = False


class Cap(NamedTuple):
    code: ReasonCode
    size: int
    holders: list[Holder]


class Slots:
    """Who holds a slot. A frozen Run keeps its own."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._holders = [
            Holder(
                run.job_id,
                run.project_id,
                run.account_id,
                bool(run.freeze),
                run.ahead_of,
                isinstance(run, Run),
                is_rehearsal(run),
                is_base_check(run),
            )
            for run in world.executions
        ]

    @property
    def all_taken(self) -> bool:
        return len(self._holders) >= self._world.settings.max_parallel

    def take(self, job: Job, ahead_of: int | None = None) -> None:
        self._holders.append(Holder(job.id, job.project_id, job.account_id, False, ahead_of))

    def take_for(self, work: Inspection) -> None:
        holder = Holder(work.job_id, work.project_id, work.account_id, has_agent=False)
        self._holders.append(
            holder._replace(rehearses=is_rehearsal(work), checks_base=is_base_check(work))
        )

    def binding_cap(self, job: Job | Inspection) -> Cap | None:
        return next(self.full_caps(job), None) if self._holders else None

    def full_caps(self, job: Job | Inspection) -> Iterator[Cap]:
        """An Inspection with no Agent has no Account, whose cap neither binds nor counts it."""
        world, everyone = self._world, self._holders
        in_project = [each for each in everyone if each.project_id == job.project_id]
        if len(in_project) >= (size := world.projects[job.project_id].max_parallel):
            yield Cap(ReasonCode.PROJECT_CAP, size, in_project)
        if job.account_id is not None:
            on_account = [each for each in everyone if each.account_id == job.account_id]
            if len(on_account) >= (size := world.accounts[job.account_id].max_parallel):
                yield Cap(ReasonCode.ACCOUNT_CAP, size, on_account)
        if self.all_taken:
            yield Cap(ReasonCode.GLOBAL_CAP, world.settings.max_parallel, everyone)

    def limit(self, cap: Cap, job: Job | Inspection) -> str:
        owner = "Owl"
        if cap.code is ReasonCode.PROJECT_CAP:
            owner = f"Project {self._world.projects[job.project_id].name}"
        elif cap.code is ReasonCode.ACCOUNT_CAP and job.account_id is not None:
            owner = f"Account {self._world.accounts[job.account_id].name}"
        return f"{owner} allows {counted(cap.size, 'Run')} at once"

    def reason(self, job: Job | Inspection) -> Reason | None:
        cap = self.binding_cap(job)
        if cap is None:
            return None
        holders = ", ".join(_describe(holder) for holder in cap.holders)
        text = f"Waits for {holders}: {self.limit(cap, job)}"
        return Reason(cap.code, text, remedy=self.raising(cap, job))

    def raising(self, cap: Cap, job: Job | Inspection) -> Remedy:
        frozen = [each.job_id for each in cap.holders if each.frozen and each.job_id]
        if frozen and isinstance(job, Inspection):  # the user is waiting, and it will not thaw
            return remedies.stop_job(frozen[0])
        world, size = self._world, str(cap.size + 1)
        option = ("max_parallel", "--max-parallel", size)
        if cap.code is ReasonCode.PROJECT_CAP:
            return remedies.edit_project(world.projects[job.project_id].name, *option)
        if cap.code is ReasonCode.ACCOUNT_CAP and job.account_id is not None:
            return remedies.edit_account(world.accounts[job.account_id].name, *option)
        return remedies.change_setting("max_parallel", size)


def lower_caps(world: World) -> Reason | None:
    """The caps of Projects and Accounts that still bind below the global one."""
    most = world.settings.max_parallel
    option = ("max_parallel", "--max-parallel", str(most))
    projects = [p for p in world.projects.values() if not p.removed and p.max_parallel < most]
    accounts = [a for a in world.accounts.values() if not a.removed and a.max_parallel < most]
    caps = [f"Project {each.name} ({each.max_parallel})" for each in projects]
    caps += [f"Account {each.name} ({each.max_parallel})" for each in accounts]
    text = f"Lower caps still apply to {name_paths(caps)}."
    if projects:
        return Reason(
            ReasonCode.PROJECT_CAP, text, remedy=remedies.edit_project(projects[0].name, *option)
        )
    if accounts:
        return Reason(
            ReasonCode.ACCOUNT_CAP, text, remedy=remedies.edit_account(accounts[0].name, *option)
        )
    return None


def _describe(holder: Holder) -> str:
    if holder.job_id is None:
        work = "rehearsal" if holder.rehearses else "check before a merge"
        work = "check of a base" if holder.checks_base else work
        return f"Owl's {work}{' (frozen)' if holder.frozen else ''}"
    if not holder.has_agent:
        work = "check" if holder.account_id is None else "reading"
        return f"Owl's {work} of #{holder.job_id}{' (frozen)' if holder.frozen else ''}"
    if holder.ahead_of is not None:
        return f"#{holder.job_id} (Focus put it ahead of #{holder.ahead_of})"
    return f"#{holder.job_id} (frozen)" if holder.frozen else f"#{holder.job_id}"
