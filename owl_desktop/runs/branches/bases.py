"""The commit that a Job's work should stand on."""

from collections.abc import Iterable

from owl_desktop.git.merging import is_merged
from owl_desktop.git.repo import HEADS, Ref, Repo, UnfitError
from owl_desktop.runs.branches.branch import JobBranch
from owl_desktop.runs.orders import Parent


def missing_base(repo: Repo, base: str) -> UnfitError:
    elsewhere = list(
        repo.refs(*(f"refs/remotes/{remote}/{base}" for remote in repo.remotes or "-"))
    )
    start = f" with “git branch {base} {elsewhere[0].split('/', 2)[2]}”" if elsewhere else ""
    return UnfitError(
        f"{repo.path} has no branch named “{base}”. Create it{start}, or choose another base. "
        "A Job that has run takes a new base at its next Run.",
        field="base",
    )


def local_base(repo: Repo, base: str) -> Ref:
    if ref := repo.refs(HEADS + base).get(HEADS + base):
        return ref
    raise missing_base(repo, base)


def upstream_tips(repo: Repo, local: Ref, fetched_ref: str) -> list[str]:
    """What is known of the base's upstream, from the user's fetches and from Owl's."""
    if not local.upstream.startswith("refs/remotes/"):
        return []
    refs = repo.refs(local.upstream, fetched_ref)
    return [refs[name].commit for name in (local.upstream, fetched_ref) if name in refs]


def freshest(repo: Repo, local: Ref, upstream: Iterable[str]) -> str:
    """The upstream's tip where the local branch is merely behind it, and else the local one."""
    tip = local.commit
    for candidate in upstream:
        if repo.contains(candidate, tip):
            tip = candidate
    return tip


def freshest_known(repo: Repo, local: Ref) -> str:
    """The commit that a new Job would start from, as far as is known without a fetch."""
    return freshest(repo, local, upstream_tips(repo, local, local.upstream))


def was_taken_off(repo: Repo, base: str, local: Ref, commit: str) -> bool:
    """Whether `commit` would bring back what was removed from the base or its upstream."""
    brought = set(repo.git("rev-list", f"{local.commit}..{commit}").split())
    refs = repo.refs(HEADS + base, *filter(None, [local.upstream]))
    return bool(brought) and any(repo.once_held(ref, brought) for ref in refs)


def unmerged_tip(repo: Repo, parent: Parent | None, base: str) -> str | None:
    """The end of the parent's work, while `base` lacks it."""
    if parent is None or parent.changes is None:
        return None
    if parent.landed and repo.contains(base, parent.landed):
        return None
    fork, head = parent.changes.fork, parent.changes.head
    tip = JobBranch(repo, parent.workspace).tip() or repo.commit_at(head)
    return None if tip is None or is_merged(repo, fork, tip, base) else tip
