"""Single files of a Job's work, as they are before or after it."""

import re
from contextlib import suppress
from pathlib import Path

from owl_desktop.core.errors import OwlError
from owl_desktop.core.limits import MAX_SHOWN_FILE_BYTES, MIB
from owl_desktop.core.review import finding_tests
from owl_desktop.core.review.records import WORKTREE, Lines, Side
from owl_desktop.core.text import first_line
from owl_desktop.git import contents, trees
from owl_desktop.git.changes import as_text
from owl_desktop.git.repo import Repo
from owl_desktop.runs.orders import FileOrder, Work
from owl_desktop.runs.review.spans import position_of
from owl_desktop.runs.workshop import FileContents

_OBJECT_ID = re.compile("[0-9a-f]{40}|[0-9a-f]{64}")


def read_file(repo: Repo, work: Work, wanted: FileOrder) -> FileContents:
    commit, path = wanted.commit or _commit_of(repo, work, wanted.side), wanted.path
    if commit != WORKTREE and not (_OBJECT_ID.fullmatch(commit) and contents.exists(repo, commit)):
        raise OwlError(f"That version of #{work.job_id} is not in {repo.path}.", field="commit")
    for name in _names_of(work, wanted) if path and "\0" not in path else ():
        data = _in_worktree(work, name) if commit == WORKTREE else _in_commit(repo, commit, name)
        if data is not None:
            return FileContents(commit, name, data)
    where = "The base of" if wanted.side is Side.OLD else "The work of"
    raise OwlError(
        f"{where} #{work.job_id} has no file “{first_line(path)}”. "
        "Give its path from the top of the repository.",
        field="path",
    )


def _commit_of(repo: Repo, work: Work, side: Side) -> str:
    position = position_of(repo, work)
    if position is None:
        raise OwlError(f"#{work.job_id} has no commit yet.")
    return position.fork if side is Side.OLD else position.head


def _names_of(work: Work, wanted: FileOrder) -> list[str]:
    """The old side of a renamed file goes by either name."""
    files = work.changes.files if work.changes and wanted.side is Side.OLD else ()
    return [wanted.path, *(f.old_path for f in files if f.old_path and f.path == wanted.path)]


def _in_commit(repo: Repo, commit: str, path: str) -> bytes | None:
    found = contents.file_at(repo, commit, path)
    if found is None:
        return None
    _require_size(path, found[1])
    return contents.bytes_of(repo, found[0])


def _in_worktree(work: Work, path: str) -> bytes | None:
    """Follows no link, which an Agent could point at any file of the user's."""
    top = Path(work.workspace.path).resolve()
    file = top / path
    if not (file.is_relative_to(top) and file.is_file() and file.resolve() == file):
        return None
    with file.open("rb") as source:
        data = source.read(MAX_SHOWN_FILE_BYTES + 1)
    _require_size(path, len(data))
    return data


def _require_size(path: str, size: int) -> None:
    if size > MAX_SHOWN_FILE_BYTES:
        limit = MAX_SHOWN_FILE_BYTES // MIB
        raise OwlError(f"{path} is larger than {limit} MiB, the most that Owl shows.", field="path")


def find_test(repo: Repo, work: Work, test: str, side: Side) -> Lines | None:
    commit, parts = _commit_of(repo, work, side), finding_tests.parts_of(test)
    named = finding_tests.named_file(parts, trees.files_of(repo, commit))
    # A subtest often has a name that the source does not spell out, so its parents are tried too.
    for name in [] if named else [part for part in reversed(parts[1:] or parts) if part]:
        for path in finding_tests.likeliest(parts, contents.files_with(repo, commit, name)):
            if _line_in(repo, commit, path, [name]):
                return Lines(as_text(path), *[_line_in(repo, commit, path, parts) or 1] * 2)
    if named is None:
        return None
    owner = parts[0].rpartition(".")[2]  # a JUnit report ends the first part with the class
    line = _line_in(repo, commit, named, parts[1:] if "/" in parts[0] else [owner, *parts[1:]]) or 1
    return Lines(as_text(named), line, line)


def _line_in(repo: Repo, commit: str, path: str, parts: list[str]) -> int | None:
    with suppress(OwlError):  # it is too large, or not text
        data = _in_commit(repo, commit, path) or b""
        return finding_tests.line_of(parts, FileContents(commit, path, data).lines())
    return None
