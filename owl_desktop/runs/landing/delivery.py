"""Hands accepted work over: as a merge, as a pull request, or as the branch that it is."""

import itertools
from collections.abc import Iterable, Mapping
from pathlib import Path

from owl_desktop.core import remedies
from owl_desktop.core.errors import OwlError
from owl_desktop.core.landing.messages import edited_since, outcome, refusal
from owl_desktop.core.omissions import push_advice
from owl_desktop.core.projects import MergeStyle
from owl_desktop.core.text import counted, first_line, name_paths
from owl_desktop.core.work import Changes
from owl_desktop.git import merging, remotes
from owl_desktop.git.repo import Repo
from owl_desktop.git.runner import GitError
from owl_desktop.runs.branches import bases, naming
from owl_desktop.runs.branches.branch import JobBranch
from owl_desktop.runs.landing.description import describe
from owl_desktop.runs.landing.hand_edits import hand_edits
from owl_desktop.runs.landing.stacking import Stacker, require_commit
from owl_desktop.runs.orders import Stack
from owl_desktop.runs.workshop import Delivered, Work


def keep(work: Work) -> Delivered:
    return Delivered(f"The work is on the branch {work.workspace.branch}.")


def merge(repo: Repo, work: Work) -> Delivered:
    """One Job, with no check. The engine takes these steps itself, and checks between them."""
    base = work.workspace.base
    stack = Stack(project=work.project, base=base, style=MergeStyle.MERGE, groups=((work,),))
    if paths := hand_edits(repo, work):
        raise edited_since(work.job_id, paths)
    stacker = Stacker(repo, stack)
    draft = stacker.draft()
    if finding := draft.aside.get(work.job_id):
        raise refusal(work.job_id, finding, base)
    if landed := stacker.make_commits(draft).get(work.job_id):
        merging.advance(repo, base, landed.before, landed.after)
    return Delivered(outcome(work.workspace, work.changes, draft.style if landed else None))


def open_pull_request(repo: Repo, work: Work, description_file: Path) -> Delivered:
    branch, changes = work.workspace.branch, work.changes
    if changes is None or not changes.files:
        raise OwlError(f"#{work.job_id} has no changes to offer. Accept it without a pull request.")
    require_commit(repo, changes)
    remote = remotes.push_remote(repo, work.workspace.base)
    target = _target(repo, work, remote)
    title, body = first_line(work.title), describe(work, changes)
    left_out = "".join(f" {push_advice(each)}" for each in changes.submodules)
    on_host = _branches_on(repo, remote)
    _require_published_foundation(repo, work, changes, on_host.values())
    branch = _name_on_host(repo, work, changes, on_host)
    remotes.push(repo, remote, changes.head, branch)
    repo.set_refs({f"{work.workspace.refs}/pushed/{branch}": changes.head})
    if url := remotes.open_with_gh(repo, branch, target, title, body):
        return Delivered(f"Opened a pull request for {branch}.{left_out}", url)
    description_file.parent.mkdir(parents=True, exist_ok=True)
    description_file.write_bytes(body.encode())
    address = repo.config[f"remote.{remote}.url"]
    url = remotes.pull_request_page(address, branch, target, title, body)
    advice = "Open the pull request on the host's page" if url else "Open a pull request for it"
    pushed = f"Pushed {branch} to {remote}.{left_out}"
    return Delivered(f"{pushed} {advice}; its description is in {description_file}", url)


def _branches_on(repo: Repo, remote: str) -> dict[str, str]:
    try:
        return remotes.branches_on(repo, remote)
    except GitError as error:
        refusal = f"Owl cannot reach {remote}, so it pushed nothing, and the Job is as it was."
        raise OwlError(f"{refusal}\n{error.message}") from error


def _require_published_foundation(
    repo: Repo, work: Work, changes: Changes, on_host: Iterable[str]
) -> None:
    """A push takes along every commit beneath the work, and the review showed none of them."""
    known = [JobBranch(repo, work.workspace).upstream_ref, "refs/remotes"]
    known += [f"{work.parent.workspace.refs}/pushed"] if work.parent else []
    published = {*on_host, *(ref.commit for ref in repo.refs(*known).values())}
    revisions = "".join(f"^{commit}\n" for commit in published) + f"{changes.fork}\n"
    listing = ("rev-list", "--ignore-missing", "--no-commit-header", "--format=“%s”", "--stdin")
    if not (subjects := repo.git(*listing, stdin=revisions).splitlines()):
        return
    base = work.workspace.base
    refusal = (
        f"Pushing #{work.job_id} would also publish {counted(len(subjects), 'commit')} that its "
        f"review did not show: {name_paths(subjects)}. Nothing was pushed."
    )
    if repo.contains(bases.local_base(repo, base).commit, changes.fork):
        raise OwlError(f"{refusal} Push {base} first, or accept the Job with a merge.")
    advice = f"Retry the Job to move it onto {base}."
    raise OwlError(f"{refusal} {advice}", remedy=remedies.retry_job(work.job_id))


def _name_on_host(repo: Repo, work: Work, changes: Changes, on_host: Mapping[str, str]) -> str:
    """The branch's own name, unless the host has other work under it or cannot take it."""
    short = naming.short_name(work.job_id, work.title)

    def holds_this_work(name: str) -> bool:
        commit = on_host.get(name)
        is_ancestor = commit is not None and repo.contains(changes.head, commit)
        return is_ancestor and not repo.contains(changes.fork, on_host[name])

    names = itertools.chain([work.workspace.branch], naming.candidates(short, on_host))
    return next(name for name in names if holds_this_work(name) or naming.is_free(name, on_host))


def _target(repo: Repo, work: Work, remote: str) -> str:
    """The branch on the host to merge into: the parent's, while that is unmerged."""
    base = work.workspace.base
    local = bases.local_base(repo, base)
    tips = bases.upstream_tips(repo, local, JobBranch(repo, work.workspace).upstream_ref)
    if work.parent and all(
        bases.unmerged_tip(repo, work.parent, tip) for tip in (local.commit, *tips)
    ):
        parent = work.parent.workspace.branch
        pushed = f"{work.parent.workspace.refs}/pushed/"
        if names := [ref.removeprefix(pushed) for ref in repo.refs(pushed)]:
            return names[0]
        if repo.commit_at(f"refs/remotes/{remote}/{parent}"):
            return parent
        raise OwlError(f"#{work.job_id} builds on {parent}. Merge that, or open its pull request.")
    upstream = remotes.upstream_of(repo, base)
    return upstream[1].removeprefix("refs/heads/") if upstream else base
