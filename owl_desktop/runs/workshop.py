"""The slow work that the Scheduler asks for. All but `launch` and `inspect` may block.

Failures are raised as `OwlError`, in words for the user.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Protocol

from owl_desktop.core.accounts import Account, Billing, Probe, Tool
from owl_desktop.core.errors import OwlError
from owl_desktop.core.evening.bases import BaseLook
from owl_desktop.core.evidence.findings import Finding
from owl_desktop.core.inspections.records import TryNewBase
from owl_desktop.core.kit import Item
from owl_desktop.core.landing.feedback import Feedback
from owl_desktop.core.landing.records import Landed
from owl_desktop.core.landing.unmerging import Unmerge
from owl_desktop.core.projects import Delivery, MergeStyle, Project
from owl_desktop.core.record import Record
from owl_desktop.core.review.records import Comment, Lines, PlacedComment, Reading, Side, View
from owl_desktop.core.runs import Ending
from owl_desktop.core.work import DiskUse, FileDiff, Standing, StepResult, Workspace
from owl_desktop.runs.orders import (
    FileOrder,
    InspectionOrder,
    Reporter,
    RunHandle,
    RunOrder,
    Stack,
    Work,
)

__all__ = ["Delivered", "Draft", "FileContents", "Repository", "Work", "Workshop"]


class Repository(Record, frozen=True, kw_only=True):
    """A folder that could become a Project, with what its files suggest."""

    path: str  # the top of the checkout
    base: str
    folder: str = ""  # the one that the suggestions are for
    setup: tuple[str, ...] = ()
    checks: tuple[str, ...] = ()
    copy: tuple[str, ...] = ()


class Delivered(Record, frozen=True):
    message: str
    url: str | None = None  # the pull request, or the host's page for opening one


class Draft(Record, frozen=True, kw_only=True):
    """What merging a `Stack` would give. No check has run, and nothing has changed."""

    tip: str  # the base's, as it is
    style: MergeStyle  # the one that the repository allows
    trees: dict[int, str]  # the result up to each Job that merges, in their order
    present: tuple[int, ...] = ()  # the Jobs that would change nothing
    aside: dict[int, Finding] = {}
    pulls: bool = False  # the base is first brought up to commits of its upstream
    squashed: tuple[int, ...] = ()  # they cannot keep their history, whatever the style
    untracked: dict[int, list[str]] = {}  # the new files in a Job's worktree, which do not land
    as_checked: tuple[int, ...] = ()  # those whose result is the tree of their own commit


class FileContents(Record, frozen=True):
    commit: str
    path: str
    data: bytes

    def lines(self) -> list[str]:
        """As git counts them."""
        if b"\0" in self.data[:8000]:  # git's own test
            raise OwlError(f"{self.path} is not a text file.", field="path")
        text = self.data.decode(errors="replace").replace("\r\n", "\n")
        return text.removesuffix("\n").split("\n") if text else []


class Workshop(Protocol):
    def launch(self, order: RunOrder, reporter: Reporter) -> RunHandle:
        """Starts a Run on a thread of its own, and returns at once."""

    def recover(self, order: RunOrder) -> Ending:
        """Ends what a dead Owl left of an open Run and saves its work. Never raises."""

    def inspect(self, order: InspectionOrder, reporter: Reporter) -> RunHandle:
        """Starts an Inspection on a thread of its own, and returns at once."""

    def recover_inspection(self, order: InspectionOrder) -> Ending:
        """Ends what a dead Owl left of an open Inspection. Never raises."""

    def close(self) -> None:
        """Cuts short every other call that is in flight, since Owl is quitting."""

    def find_tool(self, account: Account) -> Tool:
        """Cheap once the program has been found: every safety pass calls it."""

    def probe(self, account: Account) -> Probe: ...

    def read_billing(self, account: Account) -> Billing:
        """Asks the tool how the Account pays, which costs nothing."""

    def list_kit(self, project: Project, account: Account) -> tuple[Item, ...]:
        """The skills, servers and the like that the Project's next Agent would have."""

    def load_secret(self, account: Account) -> None:
        """Reads the Account's secret while the user is there to unlock the keyring."""

    def store_secret(self, account: Account, secret: str) -> None: ...

    def forget_sign_in(self, account: Account) -> None:
        """Deletes the Account's secret and its separate login."""

    def describe_repository(
        self, path: str, base: str | None, folder: str | None = None
    ) -> Repository:
        """Refuses a path that is no repository, has no commit, or lacks that base or folder."""

    def files_and_branches(
        self, project: Project, base: str
    ) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The files of this base, and the repository's branches."""

    def unseen_files(
        self, project: Project, base: str, names: Sequence[str], cwd: str | None
    ) -> tuple[str, ...]:
        """Those that the user's checkout has, and a worktree of this base will lack."""

    def project_problem(self, project: Project) -> str | None:
        """Starts no process while all is well: every safety pass calls it."""

    def sandbox_problem(self) -> str | None:
        """Why checks cannot be sandboxed here. Starts no process while all is well."""

    def try_project(
        self, project: Project, timeout_seconds: float, cancelled: Callable[[], bool]
    ) -> tuple[StepResult, ...]:
        """Runs the setup, then the checks, in a fresh worktree of the base."""

    def free_bytes(self) -> int:
        """Room on the disk that holds the worktrees."""

    def standings(self, works: Sequence[Work]) -> Mapping[int, Standing]:
        """By Job id; of those with changes that it can judge. Cheap while no ref has moved."""

    def new_bases(self, works: Sequence[Work]) -> Mapping[int, TryNewBase]:
        """By Job id; where the base has commits that it lacks. Cheap while no ref has moved."""

    def diff(self, work: Work, view: View | None = None) -> tuple[FileDiff, ...]:
        """Also for a Job that is active, merged or dropped, while its commits exist.

        Shows `work.changes`, or without them the branch as it is now.
        """

    def reading(self, work: Work, view: View, comments: Sequence[Comment]) -> Reading:
        """`diff`, with each file's kind and digest, and where the comments lie in it."""

    def place_comments(self, work: Work, comments: Sequence[Comment]) -> tuple[PlacedComment, ...]:
        """Where they lie in the Job's whole diff."""

    def read_file(self, work: Work, wanted: FileOrder) -> FileContents:
        """Refuses a file that is missing or too large."""

    def find_test(self, work: Work, test: str, side: Side) -> Lines | None:
        """Takes a test's id, as the evidence has it."""

    def keep_review(self, work: Work) -> None:
        """Keeps the commit of `work.changes` from git's gc for as long as the Job's others."""

    def deliver(self, work: Work, delivery: Delivery) -> Delivered:
        """Merges or opens a pull request, or refuses and changes nothing. Safe to repeat."""

    def look_at_base(self, project: Project, base: str) -> BaseLook:
        """Runs none of the Project's commands."""

    def sleep_risk(self) -> str | None:
        """Why this machine cannot be kept awake, if it cannot."""

    def base_tips(self, works: Sequence[Work]) -> Mapping[tuple[int, str], str]:
        """By Project and base. Cheap while no ref has moved."""

    def hand_edits(self, work: Work) -> Sequence[str]:
        """The tracked files that were edited or committed since the Job's reviewed commit."""

    def draft(self, stack: Stack) -> Draft: ...

    def prepare_landing(self, stack: Stack, draft: Draft) -> dict[int, Landed] | None:
        """Makes the commits, and moves no branch. `None` if the draft is out of date."""

    def advance(self, stack: Stack, landed: Landed) -> None:
        """Moves the base in one step, or refuses and changes nothing."""

    def reopen(self, work: Work) -> Workspace:
        """Makes sure that an accepted Job has its branch, perhaps under a new name."""

    def feedback(self, work: Work) -> Feedback:
        """The failed checks and the open comments of the Job's pull request."""

    def require_unmergeable(self, work: Work, move: Unmerge) -> None:
        """Refuses if the merge was pushed, or uncommitted work is in the way."""

    def unmerge(self, work: Work, move: Unmerge) -> str:
        """Moves the base back in one step, or refuses. Returns the ref that keeps its old tip."""

    def free(self, work: Work, *, drop_branch: bool) -> str | None:
        """Saves the work, removes the worktree, and says what it kept. Safe to repeat."""

    def restore(self, work: Work) -> Workspace | None:
        """Brings back a dropped branch, perhaps under a new name. The next Run makes a worktree."""

    def give_up(self, work: Work) -> bool:
        """Removes the worktree if nothing is lost with it. Says whether it did."""

    def disk_use(self, project_id: int, works: Sequence[Work]) -> DiskUse:
        """What Owl's own files for a Project take."""

    def bring_back(self, work: Work) -> None:
        """Makes the worktree of an unfinished Job again, if it is gone."""

    def prune(self, work: Work) -> bool:
        """Has git forget the worktree if its folder is gone. Says whether it did."""

    def delete_if_merged(self, work: Work) -> bool:
        """Deletes a finished Job's branch if its base has all of it. Says whether it did."""

    def forget(self, work: Work) -> None:
        """Deletes the hidden refs and the kept files of a Job that was finished long ago."""

    def sweep(self) -> None:
        """Removes the scratch files that a dead Owl left, and checkouts that are long unused."""
