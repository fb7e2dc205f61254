"""What Owl asks of a Driver. A Driver describes an Agent's process and reads its output."""

import threading
from collections.abc import Mapping
from enum import StrEnum
from pathlib import Path
from typing import Protocol

from owl_desktop.core.accounts import Account, Billing, Fault, Probe, Reading, SignIn, Tool
from owl_desktop.core.inspections.forms import Answer, Form, Role
from owl_desktop.core.kit import Item
from owl_desktop.core.projects import Project
from owl_desktop.core.record import Record
from owl_desktop.system.encoding import path_on_disk

# For a sandbox that opens only `git_folders`. To let git make that lock would be to let the Agent
# write anywhere in the user's .git folder.
ABOUT_GIT_IN_A_SANDBOX = (
    "In your sandbox, git's errors about packed-refs.lock are harmless. If git reports a "
    "cherry-pick after a rebase has finished, delete CHERRY_PICK_HEAD from the worktree's git "
    "folder."
)


class Identity(Record, frozen=True, kw_only=True):
    """What it takes to act as an Account."""

    account: Account
    folder: Path  # the Account's own, for a separate login; made when it is needed
    env: dict[str, str]  # the allowlisted environment; a Driver adds the Account's variables
    secret: str | None = None

    def __repr__(self) -> str:
        return f"Identity({self.account.name!r})"


class Attached(Record, frozen=True):
    """A file from the user, outside the worktree. The prompt names it too."""

    path: Path
    image_type: str | None = None  # such as "image/png"
    image_id: str = ""  # the prompt has it, so a conversation shows which images it has had


class Assignment(Record, frozen=True, kw_only=True):
    """One Agent's work."""

    identity: Identity
    project: Project  # a Driver adds its variables
    worktree: Path
    git_folders: tuple[Path, ...]  # a commit writes these: worktrees/NAME, objects, refs and logs
    git_env: dict[str, str] = {}  # must reach every command of the Agent, over any other variable
    scratch: Path  # private to the Run, outside the worktree; the caller makes and removes it
    instructions: str  # Owl's standing ones
    prompt: str
    job_id: int
    run_number: int
    model: str | None = None
    effort: str | None = None
    budget_usd: float | None = None
    billing: Billing = Billing.SUBSCRIPTION
    role: Role = Role.WORK
    form: Form | None = None  # with one, the Agent only reads, and answers in `Progress.answer`
    own_words: tuple[str, ...] = ()  # the user's parts of the prompt; only they may name a file
    is_recorded: bool = False  # the tool should keep the conversation, for resuming
    resumes: str | None = None  # the id of a conversation of Owl's own, to go on in
    private: tuple[Path, ...] = ()  # Owl's own files, to hide with the well-known secrets
    attached: tuple[Attached, ...] = ()

    @property
    def task(self) -> str:
        """The start of the prompt, if the user wrote it. Only that may call a skill or command."""
        return next((words for words in self.own_words[:1] if self.prompt.startswith(words)), "")

    @property
    def folders(self) -> tuple[Path, ...]:
        """The worktree, and each folder on the way down to the one where the Agent starts."""
        return tuple(self.worktree / folder for folder in self.project.folders_from_top)

    @property
    def copies(self) -> tuple[tuple[Path, Path], ...]:
        """Each of `folders`, with the same folder in the user's checkout."""
        checkout = Path(path_on_disk(self.project.path))
        return tuple((self.worktree / at, checkout / at) for at in self.project.folders_from_top)


class Invocation(Record, frozen=True):
    """A process to start. Only `env` may hold a secret."""

    argv: tuple[str, ...]
    env: dict[str, str]  # the whole environment
    stdin: bytes = b""
    hidden: tuple[str, ...] = ()  # what its sandbox hides of the worktree, as in `.gitignore`
    given: tuple[Item, ...] = ()  # the skills, servers and the like that it has

    def __repr__(self) -> str:
        return f"Invocation({self.argv!r})"


class Progress(Record, frozen=True):
    """What is known so far. It compares equal until there is news."""

    readings: tuple[Reading, ...] = ()  # the latest for each window
    usd: float | None = None  # None for a subscription with no ceiling in money
    fault: Fault | None = None  # the Agent would carry on, but must be ended at once
    answered: bool = False  # its final result has come and nothing is pending: it should exit
    answer: Answer | None = None  # to the Assignment's form


class Finished(Record, frozen=True):
    summary: str = ""
    denials: tuple[str, ...] = ()  # the tool calls that were refused


class Failed(Record, frozen=True):
    detail: str


class Unusable(Record, frozen=True):
    """The tool or its sandbox is missing, which is no fault of the Job."""

    detail: str


class OutOfBudget(Record, frozen=True):
    detail: str


Verdict = Finished | Failed | Fault | Unusable | OutOfBudget


class Reader(Protocol):
    """Follows one Agent's output in constant memory. No input makes it raise."""

    def feed(self, line: bytes) -> None:
        """Takes a line of standard output or error, whole or cut short."""

    def poll(self) -> Progress:
        """Also looks at the tool's side files. Call it each second or so, and after the exit."""

    def verdict(self, exit_status: int | None) -> Verdict:
        """`None` asks how it stands if Owl ends the Agent now, or has done so."""


class EntryKind(StrEnum):
    MESSAGE = "message"
    COMMAND = "command"
    OUTPUT = "output"
    EDIT = "edit"
    NOTE = "note"
    ERROR = "error"


class Entry(Record, frozen=True):
    """A piece of a transcript: plain text of bounded length, with no terminal escapes."""

    kind: EntryKind
    text: str


class Transcript(Protocol):
    def feed(self, line: bytes) -> list[Entry]:
        """What a line of an Agent's log adds. A line that is not the tool's own is output."""


class Driver(Protocol):
    """Operates one coding tool. Any thread may call it.

    Only `find_tool`, `log_out`, `look` and `probe` may block.
    """

    name: str
    title: str  # the tool's name, for people
    sign_ins: tuple[SignIn, ...]
    efforts: tuple[str, ...]  # empty if any value is passed on
    credential_variables: frozenset[str]  # refused among an Account's or Project's variables
    placeholders: tuple[str, ...]  # left in each of an Assignment's folders by a killed sandbox

    def check_account(self, account: Account) -> None:
        """Raises `OwlError` for an Account that this Driver cannot operate."""

    def find_tool(self, identity: Identity) -> Tool:
        """Needs no secret. Starts no process once the program and its sandbox were found."""

    def login(self, identity: Identity) -> Invocation:
        """The tool's own login, to run in the user's terminal. Raises `OwlError` if it has none."""

    def log_out(self, identity: Identity) -> None:
        """Ends the login in the Account's own folder, and never the user's. Raises `OwlError`."""

    def look(
        self, identity: Identity, project_env: Mapping[str, str], cancelled: threading.Event
    ) -> Probe:
        """The free part of `probe`: how the Account pays, and its usage if the tool has that."""

    def probe(self, identity: Identity, cancelled: threading.Event) -> Probe:
        """Bounded in time, and leaves no process. Raises `OwlError` if cancelled or toolless."""

    def invocation(self, assignment: Assignment) -> Invocation:
        """To start in the Project's folder. Raises `OwlError` if it lacks a program or a secret."""

    def reader(self, assignment: Assignment) -> Reader: ...

    def transcript(self) -> Transcript: ...
