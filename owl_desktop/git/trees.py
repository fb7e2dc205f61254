"""Reads and makes trees, with no checkout."""

import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from owl_desktop.git.repo import Repo
from owl_desktop.git.runner import LONG_DEADLINE_SECONDS, Git

PLAIN_INDEX = {"core.splitIndex": "false", "core.sparseCheckout": "false", "index.sparse": "false"}


class Blob(NamedTuple):
    """What a tree has at a path."""

    mode: str
    id: str

    @property
    def is_file(self) -> bool:
        return self.mode.startswith("100")


def tree_of(repo: Repo, commit: str) -> str:
    return repo.git("rev-parse", f"{commit}^{{tree}}")


def files_of(repo: Repo, commit: str) -> dict[str, Blob]:
    listing = repo.git("ls-tree", "-r", "-z", "--full-tree", commit, seconds=LONG_DEADLINE_SECONDS)
    rows = (row.partition("\t") for row in listing.split("\0") if row)
    return {path: Blob(*fields.split(" ")[::2]) for fields, _, path in rows}


def read(repo: Repo, blob: Blob | None) -> str:
    """Empty unless it is a file. `write` gives back the same bytes, text or not."""
    if not (blob and blob.is_file):
        return ""
    answer = repo.git.attempt("cat-file", "blob", blob.id)
    if answer.status:
        raise repo.git.failure("cat-file", answer)
    return answer.out


def write(repo: Repo, text: str, mode: str) -> Blob:
    return Blob(mode, repo.git("hash-object", "-w", "--no-filters", "--stdin", stdin=text))


def set_in_index(git: Git, commit: str, files: Mapping[str, Blob | None]) -> None:
    """`None` takes a path out. Any `commit` will do: it gives the length of an id."""
    absent = Blob("0", "0" * len(commit))
    rows = [f"{' '.join(blob or absent)}\t{path}\0" for path, blob in files.items()]
    git("update-index", "-z", "--index-info", stdin="".join(sorted(rows)))


def with_files(repo: Repo, commit: str, files: Mapping[str, Blob | None]) -> str:
    """The commit's tree with these in place of its own. `None` takes a path out."""
    with tempfile.TemporaryDirectory() as folder:
        git = repo.git.using(PLAIN_INDEX).with_env(GIT_INDEX_FILE=str(Path(folder, "index")))
        git("read-tree", commit, seconds=LONG_DEADLINE_SECONDS)
        set_in_index(git, commit, files)
        return git("write-tree", "--missing-ok", seconds=LONG_DEADLINE_SECONDS)
