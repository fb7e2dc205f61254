"""A Project as the user set it up, and what Owl has learned about it since."""

import posixpath
from collections.abc import Collection
from enum import StrEnum

from msgspec.structs import replace

from owl_desktop.core import option_kinds as kinds
from owl_desktop.core.landing.records import Mishaps
from owl_desktop.core.limits import MAX_PARALLEL, MAX_REVIEW_NOTES_CHARS
from owl_desktop.core.options import Option, OptionTable
from owl_desktop.core.record import Record

SETUP_FAILURES_THAT_HOLD = 2


class Delivery(StrEnum):
    """What accepting a Job does with its branch."""

    KEEP = "keep"
    MERGE = "merge"
    PULL_REQUEST = "pr"


class MergeStyle(StrEnum):
    MERGE = "merge"
    SQUASH = "squash"
    REBASE = "rebase"


class Sandbox(Record, frozen=True, kw_only=True):
    enabled: bool = True
    hosts: tuple[str, ...] = ()
    writable: tuple[str, ...] = ()
    commands: tuple[str, ...] = ()
    readable: tuple[str, ...] = ()
    local_ports: bool = False


class Project(Record, frozen=True, kw_only=True):
    id: int
    name: str
    path: str
    account_id: int
    base: str
    folder: str = ""  # where the Agent, setup and checks start, from the top of a worktree
    checks: tuple[str, ...] = ()
    setup: tuple[str, ...] = ()
    copy: tuple[str, ...] = ()  # globs of untracked files, relative to `path`
    env: dict[str, str] = {}
    sandbox: Sandbox = Sandbox()
    junit: tuple[str, ...] = ()  # globs of the reports that the checks write, from `folder`
    proof: bool = True
    sandbox_checks: bool = False
    skills: bool = True  # and commands, subagents, and the user's notes and rules
    mcp: tuple[str, ...] = ()  # the names of the user's MCP servers that are on
    max_parallel: int = 1
    delivery: Delivery = Delivery.MERGE  # the one that the review offers first
    merge_style: MergeStyle = MergeStyle.MERGE
    reviewer_id: int | None = None  # the Account that gives a second opinion
    review_model: str | None = None
    review_notes: str = ""
    removed: bool = False  # the record stays, since finished Jobs name it

    @property
    def folders_from_top(self) -> tuple[str, ...]:
        """The top, as the empty text, and each folder on the way down to `folder`."""
        return folders_down_to(self.folder)


def after_accepting(project: Project, delivery: Delivery) -> Project:
    """Remembers the usual way to accept. Keeping a branch is only the default of a bare accept."""
    return project if delivery is Delivery.KEEP else replace(project, delivery=delivery)


def at_each_level(names: Collection[str], folder: str) -> list[str]:
    """The paths of these names at the top, and in each folder on the way down to `folder`."""
    return [posixpath.join(each, name) for each in folders_down_to(folder) for name in names]


def folders_down_to(folder: str) -> tuple[str, ...]:
    parts = folder.split("/") if folder else []
    return tuple("/".join(parts[:depth]) for depth in range(len(parts) + 1))


class ProjectSection(StrEnum):
    REPOSITORY = "Repository"
    OPTIONS = "Options"
    SKILLS = "Skills"
    REVIEWER = "Reviewer"
    SANDBOX = "Sandbox"


PROJECT_OPTIONS = OptionTable(
    Project(id=0, name="", path="", account_id=0, base=""),
    Option(
        "account",
        kinds.AccountName(),
        ProjectSection.REPOSITORY,
        label="Account",
        about="The Account that its Jobs use.",
        hint="",
        flag="-a --account",
    ),
    Option(
        "folder",
        kinds.RepositoryFolder("FOLDER"),
        ProjectSection.REPOSITORY,
        label="Start in",
        about="Where the Agent, setup and checks start, from the repository's top.",
        hint="",
        example="The top, or in a monorepo such as: apps/web",
        title="Starts in",
        flag="--in",
    ),
    Option(
        "setup",
        kinds.Many(kinds.Text("SHELL")),
        ProjectSection.REPOSITORY,
        label="Setup",
        about="A command that readies a new worktree.",
        hint="One command a line. They prepare each new worktree.",
        example="Such as: npm ci",
        if_empty="None",
    ),
    Option(
        "checks",
        kinds.Many(kinds.Text("SHELL"), rows=3),
        ProjectSection.REPOSITORY,
        label="Checks",
        about="A command that must pass before review.",
        hint="One command a line. They run the Agent’s code outside the sandbox.",
        example="Such as: npm test",
        if_empty="None, so nothing tests the work",
        warn_if_off=True,
        flag="--check",
    ),
    Option(
        "copy",
        kinds.Many(kinds.RepositoryPath("GLOB"), rows=1),
        ProjectSection.REPOSITORY,
        label="Copied files",
        about="Untracked files to copy into a new worktree, such as .env.",
        hint="Untracked files that a worktree needs. They are never committed.",
        example="Such as: .env",
    ),
    Option(
        "delivery",
        kinds.Choice(
            {
                Delivery.KEEP: "Keep branch",
                Delivery.MERGE: "Merge",
                Delivery.PULL_REQUEST: "Open pull request",
            }
        ),
        ProjectSection.OPTIONS,
        label="Usual way to accept",
        about="What the main button in Review does.",
        hint="",
    ),
    Option(
        "merge_style",
        kinds.Choice(
            {MergeStyle.MERGE: "Merge", MergeStyle.SQUASH: "Squash", MergeStyle.REBASE: "Rebase"}
        ),
        ProjectSection.OPTIONS,
        label="Merge style",
        about="How “owl land” and the window merge its Jobs.",
        hint="",
    ),
    Option(
        "proof",
        kinds.Switch(),
        ProjectSection.OPTIONS,
        label="Prove that the tests need the change",
        about="Run the new tests on the old code and the old tests on the new, or not.",
        hint="It runs the checks up to twice more for each Job.",
        title="Proof",
    ),
    Option(
        "junit",
        kinds.Many(kinds.RepositoryPath("PATH"), rows=1),
        ProjectSection.OPTIONS,
        label="JUnit reports",
        about="A JUnit XML report that a check writes, or a glob of them.",
        hint="Owl needs none for pytest, node:test, Jest, Vitest, go test or cargo test.",
        example="Such as: build/test-results/**/*.xml",
    ),
    Option(
        "max_parallel",
        kinds.Count(1, MAX_PARALLEL),
        ProjectSection.OPTIONS,
        label="Runs at once",
        about="Its Runs at once.",
        hint="",
    ),
    Option(
        "env",
        kinds.Variables(),
        ProjectSection.OPTIONS,
        label="Variables",
        about="Set a variable for the Agent. Not for secrets.",
        hint="For its setup, Agents and checks. Stored as plain text.",
    ),
    Option(
        "skills",
        kinds.Switch(),
        ProjectSection.SKILLS,
        label="Give Agents what you taught their tool",
        about="Give the Agent its tool's skills, commands and subagents and your notes, or not.",
        hint="Your skills, commands, subagents, notes and rules, and the repository’s. "
        "Hooks and wider permissions stay off.",
        title="Skills",
    ),
    Option(
        "mcp",
        kinds.Servers(),
        ProjectSection.SKILLS,
        label="MCP servers",
        about="An MCP server of yours that the Agent may use. It runs outside the sandbox.",
        hint="They run outside the sandbox, and nobody is asked before a tool is used. "
        "With none ticked, Claude Code has none, and Codex has all that it has by day.",
    ),
    Option(
        "reviewer",
        kinds.AccountName(),
        ProjectSection.REVIEWER,
        label="Reviewer",
        about="An Account whose Agent gives a second opinion on each Job that passes its checks.",
        hint="Its Agent reads each Job that passes its checks, under that Account’s ceilings. "
        "Serious findings go back to the Job’s Agent once.",
    ),
    Option(
        "review_model",
        kinds.Word("MODEL"),
        ProjectSection.REVIEWER,
        label="Model",
        about="The model that the reviewer uses.",
        hint="",
        example="The one that its tool would choose",
        title="Review model",
    ),
    Option(
        "review_notes",
        kinds.Prose(MAX_REVIEW_NOTES_CHARS),
        ProjectSection.REVIEWER,
        label="Your standards",
        about="Your own standards, which the reviewer is given.",
        hint="The reviewer is given these with every Job.",
        example="Such as: Money is never a float. Every migration can be undone.",
        title="Review notes",
    ),
    Option(
        "sandbox",
        kinds.Switch(on="On, if the Account’s tool has one"),
        ProjectSection.SANDBOX,
        label="Keep Agents in their tool’s sandbox",
        about="Use the tool's sandbox, or not.",
        hint="It blocks the network and local services, and writing outside the worktree.",
        title="Sandbox",
        warn_if_off=True,
        field="sandbox.enabled",
    ),
    Option(
        "sandbox_checks",
        kinds.Switch(),
        ProjectSection.SANDBOX,
        label="Run the checks in a sandbox",
        about="Run the checks with no network and no sight of keys or logins, or not.",
        hint="They get no network and no sight of your keys or logins. Setup runs outside it.",
        title="Sandboxed checks",
    ),
    Option(
        "allow_hosts",
        kinds.Many(kinds.Text("HOST")),
        ProjectSection.SANDBOX,
        label="Hosts",
        about="A host that the Agent may reach.",
        hint="An Agent may reach these.",
        example="Such as: api.example.com",
        title="May reach",
        flag="--allow-host",
        field="sandbox.hosts",
    ),
    Option(
        "allow_write",
        kinds.Many(kinds.LocalPath("DIR")),
        ProjectSection.SANDBOX,
        label="Folders",
        about="A folder that it may write.",
        hint="An Agent or a sandboxed check may also write in these.",
        example="Such as: ~/fixtures",
        title="May write in",
        field="sandbox.writable",
    ),
    Option(
        "allow_read",
        kinds.Many(kinds.LocalPath("DIR"), rows=1),
        ProjectSection.SANDBOX,
        label="Secrets",
        about="A folder or file that it may read, though Owl hides it.",
        hint="Owl hides well-known secrets. An Agent or a check may read these.",
        example="Such as: ~/.aws",
        title="May read",
        field="sandbox.readable",
    ),
    Option(
        "allow_commands",
        kinds.Many(kinds.Text("COMMAND")),
        ProjectSection.SANDBOX,
        label="Commands",
        about="A command that it may run.",
        hint="An Agent may always run these.",
        example="Such as: docker compose",
        title="May run",
        flag="--allow",
        field="sandbox.commands",
    ),
    Option(
        "local_ports",
        kinds.Switch(),
        ProjectSection.SANDBOX,
        label="Let Agents use local ports",
        about="Let the Agent listen on localhost, or not. This can open your local services to it.",
        hint="For tests that start a server. This can open your local services too.",
        title="Local ports",
        field="sandbox.local_ports",
    ),
)


class ProjectStatus(Record, frozen=True, kw_only=True):
    problem: str | None = None  # why the repository cannot be used, and the fix
    lacks_base: bool = False  # the repository is there, so the problem is its base
    setup_failed_for: tuple[int, ...] = ()  # the Jobs in a row whose setup failed
    setup_failure: str = ""
    rehearsal_mishaps: dict[str, Mishaps] = {}  # by base
    rehearsals_yield_until: float = 0  # until then, the queue goes before them
    sandbox_problem: str | None = None  # why no check can be sandboxed on this machine
    sandbox_failure: str | None = None  # why this Project's did not start; holds until it is tried

    @property
    def held(self) -> bool:
        return len(self.setup_failed_for) >= SETUP_FAILURES_THAT_HOLD
