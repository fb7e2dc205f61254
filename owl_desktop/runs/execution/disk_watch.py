"""Ends a Run before the disk fills, and works out whether the Run was what filled it."""

import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from owl_desktop.core import omissions
from owl_desktop.core.errors import NO_ROOM, OwlError
from owl_desktop.core.limits import MIB
from owl_desktop.core.runs import Cause, Ending
from owl_desktop.core.units import format_size
from owl_desktop.core.work import LeftOut, Omission
from owl_desktop.git.repo import Repo
from owl_desktop.git.runner import NO_ROOM_ERRORS
from owl_desktop.runs.branches import growth
from owl_desktop.runs.branches.job_tree import JobTree
from owl_desktop.runs.execution.control import EndedError
from owl_desktop.system.folders import delete_folder

_SHARE_THAT_BLAMES = 1 / 3  # of the room that was lost while the Run worked
_LEAST_BLAMED = MIB
_HALF_WRITTEN = ("objects/??/tmp_obj_*", "objects/pack/tmp_*", "lfs/tmp/*")


def is_for_lack_of_room(error: BaseException | None) -> bool:
    if isinstance(error, EndedError):
        return error.cause is Cause.DISK_FULL
    if isinstance(error, OwlError):
        return error.code == NO_ROOM or is_for_lack_of_room(error.__cause__)
    return isinstance(error, OSError) and error.errno in NO_ROOM_ERRORS


class DiskWatch:
    def __init__(self, min_free_bytes: int) -> None:
        self._min_free_bytes = min_free_bytes
        self._free_at_first: dict[Path, int] = {}
        self._own_folders: list[Path] = []
        self._began_at = self._work_began_at = time.time()
        self._lost = 0
        self._grown_beside: dict[str, int] = {}
        self._grown_in_checks: dict[str, int] = {}

    def watch(self, *folders: Path, own: tuple[Path, ...]) -> None:
        """`own` are the Run's folders other than its worktree."""
        self._free_at_first = {each: shutil.disk_usage(each).free for each in (*folders, *own)}
        self._own_folders = list(own)

    def work_begins(self) -> None:
        """The files that were checked out are not what grew."""
        self._work_began_at = time.time() - 0.01

    @contextmanager
    def borrowing(self, checkout: Path) -> Iterator[None]:
        """For Owl's own checkout, which is deleted if the disk fills, since it holds no work."""
        began_at = time.time() - 0.01
        try:
            yield
        except Exception as error:
            if self._grown_beside or is_for_lack_of_room(error):
                self._note_loss()
                self._grown_in_checks = growth.written_since(checkout, began_at)
                delete_folder(checkout.parent)
            raise

    def obstacle(self) -> EndedError | None:
        for folder, at_first in self._free_at_first.items():
            # The user may start a Job by hand with less than the least.
            floor = self._min_free_bytes if at_first >= self._min_free_bytes else at_first // 2
            with suppress(OSError):
                if (free := shutil.disk_usage(folder).free) < floor:
                    self._note_loss()
                    detail = (
                        f"The disk that holds {folder} has only {format_size(free)} free. "
                        "The Job carries on once there is room."
                    )
                    return EndedError(Cause.DISK_FULL, detail)
        return None

    def _note_loss(self) -> None:
        with suppress(OSError):
            at_first = self._free_at_first.items()
            self._lost = max((n - shutil.disk_usage(each).free for each, n in at_first), default=0)
        for folder in self._own_folders:  # now, since some of them go when the Run ends
            self._grown_beside[f"{folder}/"] = sum(growth.written_since(folder, 0).values())

    def blame(self, ending: Ending, tree: JobTree) -> Ending:
        """For a Run that ended for lack of room. What it filled the disk with is withheld."""
        if not self._grown_beside:
            self._note_loss()
        self.remove_half_written(tree.repo)
        if sum(self._grown_in_checks.values()) >= max(
            self._lost * _SHARE_THAT_BLAMES, _LEAST_BLAMED
        ):
            names = omissions.name_largest(list(growth.largest(self._grown_in_checks).values()))
            detail = (
                f"The checks were filling the disk with {names}.\nOwl ended them, and deleted that."
            )
            return Ending(Cause.FILLED_DISK, detail)
        written = growth.written_since(tree.worktree.path, self._work_began_at)
        grown = sum(written.values()) + sum(self._grown_beside.values())
        if not grown or grown < self._lost * _SHARE_THAT_BLAMES or self._lost < _LEAST_BLAMED:
            return ending
        largest = {
            path: entry
            for path, entry in growth.largest(written).items()
            if sum(written.values()) > grown / 10
        }
        beside = [
            LeftOut(path=path, why=Omission.FILLED_DISK, size=size)
            for path, size in self._grown_beside.items()
            if size > grown / 10
        ]
        growth.withhold(tree, list(largest))
        names = omissions.name_largest([*largest.values(), *beside])
        detail = (
            f"The Run was filling the disk with {names}.\n"
            "Owl ended it, and kept that out of its own commit. "
            f"Delete it from {tree.worktree.path} and retry the Job, or drop the Job."
        )
        return Ending(Cause.FILLED_DISK, detail)

    def remove_half_written(self, repo: Repo) -> None:
        """Git leaves these when it is killed or runs out of room. One in use keeps growing."""

        def sizes() -> dict[Path, int]:
            files = (file for pattern in _HALF_WRITTEN for file in repo.common.glob(pattern))
            stats = {file: file.lstat() for file in files}
            return {
                file: s.st_size for file, s in stats.items() if s.st_mtime >= self._began_at - 1
            }

        with suppress(OSError):
            if earlier := sizes():
                time.sleep(1)
                for file, _ in sizes().items() & earlier.items():
                    file.unlink()
