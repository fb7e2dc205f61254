"""A checkout that is a repository of its own, so that nothing done in it reaches the user's."""

import os
import shutil
from pathlib import Path

from owl_desktop.git.repo import OWL_IDENTITY, Repo
from owl_desktop.git.reused_checkout import ReusedCheckout

_BRANCH = "owl-reading"
_SHA1_CHARS = 40


def throwaway_checkout(repo: Repo, path: Path, commit: str, since: str | None = None) -> Repo:
    """Has the files of `commit`. Deleting the folder that holds `path` leaves no trace.

    With `since`, the commits after that one are squashed, so that their messages are not seen.
    """
    checkout = ReusedCheckout(repo, path)
    checkout.return_to(commit)
    (path / ".git").unlink()
    git, own = repo.git.at(path), path / ".git"
    hashes = "sha1" if len(commit) == _SHA1_CHARS else "sha256"
    git("init", "--quiet", "--template=", f"--object-format={hashes}", "-b", _BRANCH)
    borrowed = (repo.common / "objects").as_posix()
    (own / "objects/info/alternates").write_bytes(os.fsencode(f"{borrowed}\n"))
    for file in (checkout.admin / "index", repo.common / "shallow"):
        if file.exists():
            shutil.copy2(file, own)
    throwaway = Repo(git.using(OWL_IDENTITY))
    head = throwaway.commit_tree(f"{commit}^{{tree}}", [since], "The change") if since else commit
    git("update-ref", "HEAD", head)
    return throwaway
