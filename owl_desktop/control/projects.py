"""Commands on Projects, and Projects as front ends see them."""

from msgspec import UNSET, UnsetType

from owl_desktop.control.command import Command, Done, Query
from owl_desktop.core.projects import PROJECT_OPTIONS, Delivery
from owl_desktop.core.record import Record
from owl_desktop.core.remedy import Remedy
from owl_desktop.core.text import counted
from owl_desktop.core.work import DiskUse, StepResult


@PROJECT_OPTIONS.add_to_view
class ProjectView(Record, frozen=True, kw_only=True):
    """Has a field for every option. One needs a line here only for code to read it by name."""

    name: str
    path: str
    account: str
    base: str
    folder: str = ""
    checks: tuple[str, ...]
    setup: tuple[str, ...]
    copy: tuple[str, ...]
    env: dict[str, str]
    max_parallel: int
    sandbox: bool
    allow_hosts: tuple[str, ...]
    allow_write: tuple[str, ...]
    allow_commands: tuple[str, ...]
    delivery: Delivery
    focus: bool
    problem: str | None  # missing or held
    remedy: Remedy | None = None  # for the problem


@PROJECT_OPTIONS.add_to_changes
class ProjectOptions(Record, frozen=True, kw_only=True):
    """Has a field for every option. One needs a line here only for code to set it by name.

    What is left unset takes its default when adding, and stays as it is when editing.
    """

    name: str | UnsetType = UNSET
    path: str | UnsetType = UNSET  # absolute
    account: str | UnsetType = UNSET
    base: str | UnsetType = UNSET
    folder: str | UnsetType | None = UNSET
    checks: tuple[str, ...] | UnsetType = UNSET
    junit: tuple[str, ...] | UnsetType = UNSET
    sandbox_checks: bool | UnsetType = UNSET
    mcp: tuple[str, ...] | UnsetType | None = UNSET


class AddProject(Command[ProjectView], frozen=True):
    """Needs `path` and `account`."""

    options: ProjectOptions


class EditProject(Command[ProjectView], frozen=True):
    name: str
    options: ProjectOptions


class RemoveProject(Command[Done], frozen=True):
    name: str


class ListProjects(Query[tuple[ProjectView, ...]], frozen=True):
    pass


class ShowProject(Query[ProjectView], frozen=True):
    name: str


class GetDiskUse(Query[DiskUse], frozen=True):
    """It visits every file, so it is slow for large worktrees."""

    name: str


class Suggestion(Record, frozen=True, kw_only=True):
    name: str
    path: str
    base: str
    setup: tuple[str, ...]
    checks: tuple[str, ...]
    copy: tuple[str, ...]
    folder: str = ""  # where those commands are meant to start


class SuggestProject(Query[Suggestion], frozen=True):
    """What a repository's lock and build files suggest. Owl applies none of it by itself."""

    path: str
    folder: str | None = None  # by default, the package that `path` lies in, or else the top


class Trial(Record, frozen=True, kw_only=True):
    passed: bool
    steps: tuple[StepResult, ...]  # the setup commands, then the checks
    sandboxed: bool = False  # the checks ran, and in the sandbox

    @property
    def about_tests(self) -> str:
        counts = [step.tests for step in self.steps if step.tests is not None]
        if not (counts and self.passed):
            return ""
        if any(counts):
            return f"Owl read the results of {counted(sum(counts), 'test')}."
        return (
            "No check reported its tests one by one, so Owl cannot tell which tests a Job adds "
            "or drops. If a check can write a JUnit report, name it in the Project."
        )

    @property
    def about_sandbox(self) -> str:
        if not self.sandboxed:
            return ""
        if self.passed:
            return "The checks ran in the sandbox."
        return (
            "The checks ran in the sandbox, which has no network: setup must download all that "
            "they need, and the Project must open any other folder that they write to."
        )


class TryProject(Query[Trial], frozen=True):
    """Tries a saved Project, which lifts its hold if the setup works, or an unsaved one."""

    name: str | None = None
    options: ProjectOptions = ProjectOptions()
    ticket: str = ""  # any text of the sender's own, by which it can stop the trial


class StopTrial(Query[None], frozen=True):
    """Ends the commands of the trial with this ticket, if it is still under way."""

    ticket: str


class SetFocus(Command[Done], frozen=True):
    project: str


class ClearFocus(Command[Done], frozen=True):
    project: str | None = None  # None clears every Account's
