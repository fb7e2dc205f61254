"""Decides which new files are plainly not work, so that Owl's own commits leave them out."""

import json
import os
from collections.abc import Collection, Iterator, Mapping
from itertools import islice
from pathlib import Path

from owl_desktop.core.limits import MAX_NEW_FILE_BYTES, MIB
from owl_desktop.core.work import Omission
from owl_desktop.git.runner import LONG_DEADLINE_SECONDS
from owl_desktop.git.staging import is_within, nested_files
from owl_desktop.git.status import Status
from owl_desktop.git.worktree import Worktree
from owl_desktop.runs.branches.loose_files import folders_of, is_cache, walk

_MIN_SECRET_BYTES = 6  # less, such as `{}`, turns up in files that copy nothing
MAX_SECRET_BYTES = MIB
_MOST_SECRETS_IN_A_FOLDER = 50  # a folder with more holds data or packages


class Withholding:
    def __init__(self, worktree: Worktree, copied: Collection[str]) -> None:
        self._worktree = worktree
        self._copied = copied
        self._file = worktree.private / "withheld.json"

    @property
    def paths(self) -> dict[str, Omission]:
        text = self._file.read_text("ascii") if self._file.exists() else ""
        return {path: Omission(why) for path, why in json.loads(text or "{}").items()}

    def record(self, paths: Mapping[str, Omission]) -> None:
        if paths:
            self._file.write_text(json.dumps(paths), "ascii")
        else:
            self._file.unlink(missing_ok=True)

    def judge(self, status: Status) -> dict[str, Omission]:
        git, top = self._worktree.git, self._worktree.path
        new = [*status.untracked, *status.added, *nested_files(git, status)]
        # What has taken the place of a tracked folder is at a tracked path.
        replaced = {folder.rstrip("/") for path in status.changed for folder in folders_of(path)}
        new = [path for path in new if not (path in replaced or is_within(path, self._copied))]
        secrets = self.secrets() if new else ()
        found = {path: why for path in new if (why := fault_of(top, path, secrets))}
        if found:
            query = ("check-attr", "-z", "--stdin", "filter")
            fields = git(*query, stdin="\0".join(found) + "\0").split("\0")
            filters = dict(zip(fields[::3], fields[2::3], strict=False))
            found = {path: why for path, why in found.items() if filters[path] != "lfs"}
        return {path: why for path, why in found.items() if not self._was_moved(path, status)}

    def secrets(self) -> set[bytes]:
        """What the copied files hold, here and in the user's checkout."""
        return secrets_in((self._worktree.path, self._worktree.repo.path), self._copied)

    def _was_moved(self, path: str, status: Status) -> bool:
        """A tracked file under a new name is still tracked."""
        if not status.deleted_blobs:
            return False
        git, file = self._worktree.git, self._worktree.path / path
        if file.is_symlink():
            blob = git("hash-object", "--stdin", stdin=os.readlink(file))  # noqa: PTH115 (as written)
        else:
            blob = git("hash-object", "--", path, seconds=LONG_DEADLINE_SECONDS)
        return blob in status.deleted_blobs


def secrets_in(tops: Collection[Path], copied: Collection[str]) -> set[bytes]:
    files = (file for top in tops for path in copied for file in _files_at(top, path))
    held = (file.read_bytes().strip() for file in files if _is_small(file))
    return {secret for secret in held if len(secret) >= _MIN_SECRET_BYTES}


def fault_of(top: Path, path: str, secrets: Collection[bytes]) -> Omission | None:
    file = top / path
    if file.is_symlink():
        target = os.path.normpath(Path(path).parent / file.readlink())
        is_outside = Path(target).is_absolute() or Path(target).parts[:1] == ("..",)
        return Omission.OUTSIDE_LINK if is_outside else None
    if file.is_file() and file.stat().st_size > MAX_NEW_FILE_BYTES:
        return Omission.TOO_LARGE
    if secrets and _is_small(file):
        held = file.read_bytes()
        return Omission.SECRET if any(secret in held for secret in secrets) else None
    return None


def _files_at(top: Path, path: str) -> Iterator[Path]:
    if not (top / path).is_dir():
        yield top / path
    elif not is_cache(path):
        files = list(islice(walk(top, f"{path}/"), _MOST_SECRETS_IN_A_FOLDER + 1))
        if len(files) <= _MOST_SECRETS_IN_A_FOLDER:
            yield from (top / name for name, _ in files)


def _is_small(file: Path) -> bool:
    return file.is_file() and file.stat().st_size <= MAX_SECRET_BYTES and os.access(file, os.R_OK)
