"""Makes commits again, on another parent or with a signature, touching no ref and no file."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from owl_desktop.core.errors import OwlError
from owl_desktop.git.merging import MergeConflictError, applied_tree
from owl_desktop.git.repo import Repo
from owl_desktop.git.runner import GitError
from owl_desktop.git.trees import tree_of

_FIELDS = ("%H", "%T", "%P", "%an", "%ae", "%ad", "%B")
_SIGNING_SECONDS = 300  # it may be asking for a passphrase


class Commit(NamedTuple):
    id: str
    tree: str
    parents: list[str]
    author: dict[str, str]  # as git's variables
    message: str


def commits_between(repo: Repo, fork: str, head: str) -> Iterator[Commit]:
    """Parents first."""
    form = ("--format=" + "%x00".join(_FIELDS), "--date=raw", "--encoding=UTF-8", "-z")
    order = ("--reverse", "--topo-order", "--no-show-signature", "--no-mailmap")
    fields = repo.git("log", *form, *order, f"{fork}..{head}", "--").split("\0")
    rows = zip(*[iter(fields)] * len(_FIELDS), strict=False)
    for commit, tree, parents, name, email, date, message in rows:
        author = {"GIT_AUTHOR_NAME": name, "GIT_AUTHOR_EMAIL": email, "GIT_AUTHOR_DATE": date}
        yield Commit(commit, tree, parents.split(), author, message)


class Committer:
    def __init__(self, repo: Repo, *, sign: bool = False) -> None:
        self.signs = sign
        self._repo = repo
        self._git = repo.git.using({**repo.missing_identity, "i18n.commitEncoding": "UTF-8"})

    def commit(self, tree: str, parents: Iterable[str], message: str, **author: str) -> str:
        options = [part for parent in dict.fromkeys(parents) for part in ("-p", parent)]
        options.append("--gpg-sign" if self.signs else "--no-gpg-sign")
        git, text = self._git.with_env(**author), message.rstrip("\n") + "\n"
        try:
            return git("commit-tree", *options, tree, stdin=text, seconds=_SIGNING_SECONDS)
        except GitError as error:
            if not self.signs:
                raise
            said = error.output.strip() or error.message
            raise OwlError(
                f"commit.gpgsign is on, and git could not sign. Nothing was changed.\n{said}"
            ) from error

    def remake(self, fork: str, head: str) -> str:
        """The same history from `fork`, signed if this signs."""
        made = {head: head}
        for each in commits_between(self._repo, fork, head) if self.signs else ():
            parents = [made.get(parent, parent) for parent in each.parents]
            made[each.id] = self.commit(each.tree, parents, each.message, **each.author)
        return made[head]

    def rebase(self, onto: str, fork: str, head: str, tree: str) -> str | None:
        """`None` unless the commits apply one by one, and together give `tree`."""
        commits = list(commits_between(self._repo, fork, head))
        if onto == fork and all(len(each.parents) == 1 for each in commits):
            return self.remake(fork, head)
        # All the trees come first, so that nothing is signed in vain.
        steps, trial, last = [], onto, tree_of(self._repo, onto)
        for each in (each for each in commits if len(each.parents) == 1):
            try:
                applied = applied_tree(self._repo, each.parents[0], each.id, trial)
            except MergeConflictError:
                return None
            if applied != last:
                steps.append((each, last := applied))
                trial = self._repo.commit_tree(applied, [trial], "-")
        if last != tree:
            return None
        for each, applied in steps:
            onto = self.commit(applied, [onto], each.message, **each.author)
        return onto
