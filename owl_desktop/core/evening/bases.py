"""Whether setup and the checks pass on the bases that tonight's Jobs start from."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from msgspec.structs import replace

from owl_desktop.core import remedies
from owl_desktop.core.evening.records import Level, Point, Topic
from owl_desktop.core.evidence import checking
from owl_desktop.core.evidence.findings import Code
from owl_desktop.core.evidence.results import Pass, Status
from owl_desktop.core.inspections.records import CheckBase, Inspection
from owl_desktop.core.jobs import Job
from owl_desktop.core.plan import Plan, why_not_now
from owl_desktop.core.projects import Project
from owl_desktop.core.record import Record
from owl_desktop.core.remedy import Remedy
from owl_desktop.core.runs import Cause, Ending, Launch
from owl_desktop.core.text import as_sentence, counted, first_line, name_paths
from owl_desktop.core.world import World

_OUTPUT_LINES = 6
_OUTPUT_COLUMNS = 200


class BaseLook(Record, frozen=True, kw_only=True):
    """What git and the remembered passes say of a base, with nothing run."""

    problem: str = ""  # why it cannot be looked at
    is_missing: bool = False
    commit: str = ""
    key: str = ""  # a digest of all that a pass on it depends on
    has_passed: bool = False


class Base(NamedTuple):
    project: Project
    name: str
    jobs: tuple[int, ...]
    look: BaseLook = BaseLook()

    @property
    def goal(self) -> CheckBase:
        return CheckBase(self.name, self.look.commit, self.look.key)

    @property
    def needs_check(self) -> bool:
        has_commands = self.project.setup or self.project.checks
        return bool(has_commands and self.look.key) and not self.look.has_passed

    def check_among(self, inspections: Iterable[Inspection]) -> Inspection | None:
        """The first of these that checks the same files with the same commands."""
        for each in inspections:
            is_same = isinstance(each.goal, CheckBase) and each.goal.key == self.look.key
            if is_same and each.project_id == self.project.id:
                return each
        return None


def bases_of(world: World, jobs: Iterable[Job]) -> list[Base]:
    """Without those of a Project that is missing, which has a point of its own."""
    groups: dict[tuple[int, str], list[int]] = defaultdict(list)
    for job in jobs:
        if not world.project_status[job.project_id].problem:
            groups[job.project_id, _base_of(job, world)] += [job.id] if job.id > 0 else []
    return [Base(world.projects[key], name, tuple(ids)) for (key, name), ids in groups.items()]


def _base_of(job: Job, world: World) -> str:
    parent = world.jobs.get(job.parent_id or 0)
    inherited = parent and (parent.workspace.base if parent.workspace else parent.base)
    return job.base or inherited or world.projects[job.project_id].base


def inspection_for(base: Base, now: float) -> Inspection:
    return Inspection(
        id=0,
        goal=base.goal,
        project_id=base.project.id,
        launch=Launch.USER,
        started_at=now,
        waiting=True,
    )


def judge_base(result: Pass) -> Ending:
    """How the check of a base ends. Failing tests that hide no others hold no Job back."""
    if step := result.failed_setup:
        detail = f"Setup fails: {first_line(step.command, 80)}"
        return Ending(Cause.SETUP_FAILED, detail, checks=(step,))
    failed = tuple(check.step for check in result.checks if not check.step.passed)
    if not failed:
        return Ending(Cause.PASSED)
    if any(each.code is Code.FAILS_AS_ON_BASE for each in checking.judge(result, result)):
        tests = name_paths(sorted(result.having(Status.FAILED)))
        return Ending(Cause.PASSED, f"Tests fail already: {tests}", checks=failed)
    commands = ", ".join(first_line(step.command, 80) for step in failed)
    return Ending(Cause.BASE_FAILS, f"The checks fail: {commands}", checks=failed)


def base_point(plan: Plan, base: Base, ended: Iterable[Inspection]) -> Point:
    """`ended` has the latest Inspections, newest first."""
    project, look = base.project, base.look
    if look.is_missing:
        text = f"{project.name} has no branch named “{base.name}”."
        edit = remedies.edit_job(base.jobs[0], "base", "--base", "BRANCH") if base.jobs else None
        return _point(base, Level.PROBLEM, text, edit, Topic.BASE_MISSING)
    if look.problem:
        return _point(base, Level.WARNING, f"Not checked. {look.problem}")
    if not base.needs_check:
        return _passing(base)
    if check := base.check_among(plan.world.inspections):
        doing = "Waits for its turn" if check.waiting else "Running setup and the checks"
        return _point(base, Level.CHECKING, f"{doing}…")
    if (check := base.check_among(ended)) and check.ending:
        return _checked(base, check.ending)
    reason = why_not_now(plan, inspection_for(base, plan.now))
    text = f"Not checked. {reason.text}" if reason else "Not checked yet"
    return _point(base, Level.WARNING, text, reason.remedy if reason else None)


def _passing(base: Base) -> Point:
    project = base.project
    if not project.checks:
        text = "It has no checks, so nothing will test the work."
        return _point(base, Level.NOTE, text, _editing_checks(project, "Add a check"))
    setup = "Setup and " if project.setup else ""
    passed = f"{setup}{counted(len(project.checks), 'check')} passed on {base.look.commit[:8]}."
    return _point(base, Level.OK, passed)


def _checked(base: Base, ending: Ending) -> Point:
    project, said = base.project, as_sentence(first_line(ending.detail, 400))
    if ending.cause is Cause.PASSED and not ending.checks:
        return _passing(base)
    if ending.cause is Cause.PASSED:
        text = f"{said} A Job still passes if it breaks no others."
        point = _point(base, Level.WARNING, text, code=Topic.BASE_FAILS)
    elif ending.cause is Cause.SETUP_FAILED:
        text = f"{said} No Agent would start. Mend it on {base.name}, or change the setup."
        edit = remedies.edit_project(project.name, "setup", "--setup", "COMMAND")
        point = _point(base, Level.PROBLEM, text, edit, Topic.SETUP_FAILS)
    elif ending.cause is Cause.BASE_FAILS:
        text = f"{said} That blocks each Job. Mend it on {base.name}, or change the checks."
        edit = _editing_checks(project, "Edit the Project")
        point = _point(base, Level.PROBLEM, text, edit, Topic.BASE_FAILS)
    else:
        return _point(base, Level.WARNING, f"Its check did not get to the end. {said}")
    lines = ending.checks[0].output.strip().splitlines() if ending.checks else []
    tail = (line[:_OUTPUT_COLUMNS] for line in lines[-_OUTPUT_LINES:])
    return replace(point, output="\n".join(tail))


def _editing_checks(project: Project, label: str) -> Remedy:
    return remedies.edit_project(project.name, "checks", "--check", "COMMAND", label=label)


def _point(
    base: Base, level: Level, text: str, remedy: Remedy | None = None, code: Topic = Topic.BASE
) -> Point:
    subject, text = f"{base.name} of {base.project.name}", as_sentence(text)
    return Point(code=code, subject=subject, level=level, text=text, remedy=remedy, jobs=base.jobs)
