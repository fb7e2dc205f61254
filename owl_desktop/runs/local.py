"""The `Workshop` that does its work on this machine."""

import shutil
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from msgspec.structs import replace

from owl_desktop.agents.kits import list_kit
from owl_desktop.agents.registry import driver_named
from owl_desktop.core.accounts import Account, Billing, Fault, FaultKind, Probe, Tool
from owl_desktop.core.errors import OwlError
from owl_desktop.core.evening.bases import BaseLook
from owl_desktop.core.inspections.records import TryNewBase
from owl_desktop.core.kit import Item
from owl_desktop.core.landing.feedback import Feedback
from owl_desktop.core.landing.records import Landed
from owl_desktop.core.landing.unmerging import Unmerge
from owl_desktop.core.projects import Delivery, Project
from owl_desktop.core.review.records import Comment, Lines, PlacedComment, Reading, Side, View
from owl_desktop.core.runs import Ending
from owl_desktop.core.work import DiskUse, FileDiff, Standing, StepResult, Workspace
from owl_desktop.git.repo import Repo
from owl_desktop.git.runner import git_at
from owl_desktop.runs.branches import cleanup, on_demand
from owl_desktop.runs.branches.hand_edits import hand_edits, new_files
from owl_desktop.runs.identities import MissingSecretError
from owl_desktop.runs.inspections.new_bases import NewBases
from owl_desktop.runs.landing import delivery as deliveries
from owl_desktop.runs.landing import reopening
from owl_desktop.runs.landing.base_tips import BaseTips
from owl_desktop.runs.landing.stacking import Stacker
from owl_desktop.runs.landing.standings import Standings
from owl_desktop.runs.orders import FileOrder, InspectionOrder, Reporter, RunHandle, RunOrder, Stack
from owl_desktop.runs.projects import named_files, repositories
from owl_desktop.runs.pull_requests.feedback import read_feedback
from owl_desktop.runs.pull_requests.opening import open_pull_request
from owl_desktop.runs.review import files, reading, spans
from owl_desktop.runs.scratch import Scratch
from owl_desktop.runs.tools import Tools, open_repo
from owl_desktop.runs.workshop import Delivered, Draft, FileContents, Repository, Work
from owl_desktop.system.clock import Clock, SystemClock
from owl_desktop.system.encoding import path_on_disk, readable
from owl_desktop.system.folders import delete_folder, size_of
from owl_desktop.system.paths import Paths
from owl_desktop.system.sandbox import command as sandbox


class LocalWorkshop:
    """What runs checks is imported at its first use, since it slows every start by a tenth."""

    def __init__(self, paths: Paths, clock: Clock | None = None) -> None:
        self._paths = paths
        self._tools = Tools(paths, clock or SystemClock())
        self._closed = threading.Event()
        self._standings = Standings(self._closed.is_set, paths.data / "standings.json")
        self._new_bases = NewBases(self._closed.is_set)
        self._inspector = repositories.Inspector(self._closed.is_set)
        self._base_tips = BaseTips(self._closed.is_set)
        self._merging = threading.Lock()

    def launch(self, order: RunOrder, reporter: Reporter) -> RunHandle:
        from owl_desktop.runs.execution.run import LocalRun

        return LocalRun(self._tools, order, reporter)

    def recover(self, order: RunOrder) -> Ending:
        from owl_desktop.runs.execution import recovery

        return recovery.recover(self._tools, order, self._closed.is_set)

    def inspect(self, order: InspectionOrder, reporter: Reporter) -> RunHandle:
        from owl_desktop.runs.inspections.inspection import LocalInspection

        return LocalInspection(self._tools, order, reporter)

    def recover_inspection(self, order: InspectionOrder) -> Ending:
        from owl_desktop.runs.inspections.inspection import recover_inspection

        return recover_inspection(self._tools, order, self._closed.is_set)

    def close(self) -> None:
        self._closed.set()

    def find_tool(self, account: Account) -> Tool:
        identity = self._tools.identities.without_secret(account)
        return driver_named(account.driver).find_tool(identity)

    def probe(self, account: Account) -> Probe:
        try:
            identity = self._tools.identities.signed_in(account, self._closed.is_set)
        except MissingSecretError as error:
            return Probe(fault=Fault(FaultKind.SIGN_IN, error.message))
        with _in_words():
            return driver_named(account.driver).probe(identity, self._closed)

    def read_billing(self, account: Account) -> Billing:
        identity = self._tools.identities.signed_in(account, self._closed.is_set)
        with _in_words():
            look = driver_named(account.driver).look(identity, {}, self._closed)
        return look.billing or Billing.UNKNOWN

    def list_kit(self, project: Project, account: Account) -> tuple[Item, ...]:
        with _in_words():
            return list_kit(self._tools.identities.without_secret(account), project)

    def load_secret(self, account: Account) -> None:
        self._tools.identities.signed_in(account, self._closed.is_set)

    def store_secret(self, account: Account, secret: str) -> None:
        self._tools.identities.store(account, secret)

    def forget_sign_in(self, account: Account) -> None:
        with _in_words():
            self._tools.identities.forget(account)

    def describe_repository(
        self, path: str, base: str | None, folder: str | None = None
    ) -> Repository:
        with _in_words():
            named = Path(path_on_disk(path)).expanduser().absolute()
            return repositories.describe(git_at(named, self._closed.is_set), base, folder)

    def files_and_branches(
        self, project: Project, base: str
    ) -> tuple[tuple[str, ...], tuple[str, ...]]:
        with _in_words():
            return named_files.files_and_branches(open_repo(project, self._closed.is_set), base)

    def unseen_files(
        self, project: Project, base: str, names: Sequence[str], cwd: str | None
    ) -> tuple[str, ...]:
        with _in_words():
            repo = open_repo(project, self._closed.is_set)
            return named_files.unseen(repo, project, base, names, cwd)

    def project_problem(self, project: Project) -> str | None:
        return self._inspector.problem(project)

    def sandbox_problem(self) -> str | None:
        return sandbox.problem()

    def try_project(
        self,
        project: Project,
        timeout_seconds: float,
        cancelled: Callable[[], bool] = lambda: False,
    ) -> tuple[StepResult, ...]:
        def is_unwanted() -> bool:
            return self._closed.is_set() or cancelled()

        with _in_words():
            from owl_desktop.runs.projects import trial

            return trial.try_project(self._tools, project, is_unwanted, timeout_seconds)

    def free_bytes(self) -> int:
        worktrees = self._paths.worktrees
        with _in_words():
            nearest = next(path for path in (worktrees, *worktrees.parents) if path.exists())
            return shutil.disk_usage(nearest).free

    def standings(self, works: Sequence[Work]) -> Mapping[int, Standing]:
        return self._standings.of(works)

    def new_bases(self, works: Sequence[Work]) -> Mapping[int, TryNewBase]:
        return self._new_bases.of(works)

    def diff(self, work: Work, view: View | None = None) -> tuple[FileDiff, ...]:
        with self._repo(work) as repo:
            return reading.diff(repo, work, view or View())

    def reading(self, work: Work, view: View, comments: Sequence[Comment]) -> Reading:
        with self._repo(work) as repo:
            return reading.reading(repo, work, view, comments)

    def place_comments(self, work: Work, comments: Sequence[Comment]) -> tuple[PlacedComment, ...]:
        with self._repo(work) as repo:
            return reading.place(repo, work, comments)

    def read_file(self, work: Work, wanted: FileOrder) -> FileContents:
        with self._repo(work) as repo:
            return files.read_file(repo, work, wanted)

    def find_test(self, work: Work, test: str, side: Side) -> Lines | None:
        with self._repo(work) as repo:
            return files.find_test(repo, work, test, side)

    def keep_review(self, work: Work) -> None:
        with self._repo(work) as repo:
            spans.keep_review(repo, work)

    def deliver(self, work: Work, delivery: Delivery) -> Delivered:
        if delivery is Delivery.KEEP:
            return deliveries.keep(work)
        with self._repo(work) as repo:
            if delivery is Delivery.PULL_REQUEST:
                description = self._paths.job_logs(work.job_id) / "pull-request.md"
                return open_pull_request(repo, work, description)
            with self._merging:
                return deliveries.merge(repo, work)

    def look_at_base(self, project: Project, base: str) -> BaseLook:
        try:
            with _in_words():
                from owl_desktop.runs.inspections.base import look_at_base

                return look_at_base(self._tools, project, base, self._closed.is_set)
        except OwlError as error:
            return BaseLook(problem=error.message)

    def sleep_risk(self) -> str | None:
        from owl_desktop.system.keep_awake import KeepAwake  # it loads D-Bus

        return KeepAwake().problem()

    def base_tips(self, works: Sequence[Work]) -> Mapping[tuple[int, str], str]:
        return self._base_tips.of(works)

    def hand_edits(self, work: Work) -> Sequence[str]:
        with self._repo(work) as repo:
            return hand_edits(repo, work)

    def draft(self, stack: Stack) -> Draft:
        with self._repo(stack) as repo:
            untracked = {work.job_id: new_files(repo, work) for work in stack.works}
            return replace(Stacker(repo, stack).draft(), untracked=untracked)

    def prepare_landing(self, stack: Stack, draft: Draft) -> dict[int, Landed] | None:
        with self._repo(stack) as repo:
            stacker = Stacker(repo, stack)
            return stacker.make_commits(draft) if stacker.tip == draft.tip else None

    def advance(self, stack: Stack, landed: Landed) -> None:
        with self._repo(stack) as repo, self._merging:
            deliveries.advance(repo, stack, landed)

    def reopen(self, work: Work) -> Workspace:
        with self._repo(work) as repo:
            return reopening.reopen(repo, work)

    def feedback(self, work: Work) -> Feedback:
        with self._repo(work) as repo:
            return read_feedback(repo, work)

    def require_unmergeable(self, work: Work, move: Unmerge) -> None:
        with self._repo(work) as repo:
            reopening.require_unmergeable(repo, work, move)

    def unmerge(self, work: Work, move: Unmerge) -> str:
        with self._repo(work) as repo, self._merging:
            return reopening.unmerge(repo, work, move)

    def free(self, work: Work, *, drop_branch: bool) -> str:
        with self._repo(work) as repo:
            return cleanup.free(repo, work, drop_branch=drop_branch)

    def restore(self, work: Work) -> Workspace:
        with self._repo(work) as repo:
            return cleanup.restore(repo, work)

    def give_up(self, work: Work) -> bool:
        with self._repo(work) as repo:
            return on_demand.give_up(repo, work)

    def disk_use(self, project_id: int, works: Sequence[Work]) -> DiskUse:
        def size(folders: Iterable[str | Path]) -> int:
            return sum(size_of(Path(each), self._closed.is_set) for each in folders)

        return DiskUse(
            worktrees=size(work.workspace.path for work in works if not work.workspace.freed),
            checkouts=size(self._tools.checkouts.of(project_id)),
            kept=size(work.workspace.kept for work in works),
            logs=size(self._paths.job_logs(work.job_id) for work in works),
        )

    def bring_back(self, work: Work) -> None:
        with self._repo(work) as repo:
            on_demand.bring_back(repo, work)

    def prune(self, work: Work) -> bool:
        if Path(work.workspace.path).exists():
            return False
        with self._repo(work) as repo:
            return cleanup.prune(repo, work)

    def delete_if_merged(self, work: Work) -> bool:
        with self._repo(work) as repo:
            return cleanup.delete_if_merged(repo, work)

    def forget(self, work: Work) -> None:
        with self._repo(work) as repo:
            cleanup.forget(repo, work)

    def sweep(self) -> None:
        git = git_at(self._paths.data, self._closed.is_set)
        self._tools.scratch.sweep(git)
        if (former := self._paths.data / "scratch") != self._tools.scratch.root:
            Scratch(former).sweep(git)
        self._tools.checkouts.sweep()
        self._tools.passes.sweep()
        delete_folder(self._paths.data / "baselines")  # of format 0001

    @contextmanager
    def _repo(self, work: Work | Stack) -> Iterator[Repo]:
        with _in_words():
            yield open_repo(work.project, self._closed.is_set)


@contextmanager
def _in_words() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        place = f" {error.filename}" if error.filename else " a file"
        raise OwlError(readable(f"Owl cannot use{place}: {error.strerror or error}.")) from error
    except OwlError as error:
        error.message = readable(error.message)
        raise
