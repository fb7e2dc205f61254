"""What becomes of a Job's worktree and branch once it is accepted or dropped."""

from msgspec.structs import replace

from owl_desktop.core import omissions
from owl_desktop.core.errors import TOO_MUCH_TO_KEEP, OwlError
from owl_desktop.core.limits import MAX_KEPT_BYTES, MIB
from owl_desktop.core.text import counted, name_paths
from owl_desktop.core.work import LeftOut, Omission, Workspace
from owl_desktop.git.merging import is_merged
from owl_desktop.git.repo import Repo
from owl_desktop.runs.branches import bases, naming
from owl_desktop.runs.branches.branch import JobBranch, Position
from owl_desktop.runs.branches.checkpoint import Checkpointer
from owl_desktop.runs.branches.job_tree import JobTree
from owl_desktop.runs.branches.kept import Kept
from owl_desktop.runs.branches.loose_files import Files
from owl_desktop.runs.workshop import Work

_KEPT_AFTER_A_FULL_DISK = 5 * MIB


def free(repo: Repo, work: Work, *, drop_branch: bool) -> str:
    """Returns what the user must hear of where things went."""
    # What is saved now is soon the only copy, so it must be on the disk first.
    durable = repo.through(repo.git.using({"core.fsync": "committed"}))
    tree = Checkpointer(durable, work.workspace, work.title)
    position = tree.position()
    # With no position the name was recorded, but a branch that has it is not Owl's.
    is_own = position is not None and not tree.branch.is_taken()
    if position and not is_own:
        tree.branch.record(position)
        tree.vacate()
    changes = tree.save() if is_own else None
    if tree.has_committed and not drop_branch:
        tree.remarks.add(f"Changes made since the review are committed on {tree.branch.name}.")
    said = _remove_worktree(tree, may_discard=drop_branch or work.discard)
    if drop_branch and changes and tree.branch.exists:
        tree.branch.delete(changes.head)
    return "\n".join(filter(None, [tree.remarks.take(), said]))


def _remove_worktree(tree: Checkpointer, *, may_discard: bool) -> str:
    """For one that has just been saved or vacated. Keeps what no commit holds."""
    files = tree.loose_files
    if not may_discard and sum(stamp.size for stamp in files.values()) > MAX_KEPT_BYTES:
        stays = omissions.too_much_to_keep(_describe(tree, files))
        raise OwlError(f"{stays}\n{tree.remarks.take()}".strip(), code=TOO_MUCH_TO_KEEP)
    # After a full disk, the user wants the room back.
    limit = _KEPT_AFTER_A_FULL_DISK if may_discard and _filled_disk(tree) else MAX_KEPT_BYTES
    lost = {path: files[path] for path in tree.kept.take(files, limit)}
    kept = {path: stamp for path, stamp in files.items() if path not in lost}
    sentences = []
    if kept:
        sentences.append(f"Kept {_names(tree, kept)} in {tree.kept.folder}")
    if lost:
        sentences.append(f"Deleted {_names(tree, lost)} for good, as too large to keep.")
    tree.worktree.remove()
    return "\n".join(sentences)


def _filled_disk(tree: JobTree) -> bool:
    return Omission.FILLED_DISK in tree.withholding.paths.values()


def _describe(tree: JobTree, files: Files) -> tuple[LeftOut, ...]:
    return tree.loose.describe(files, tree.withholding.paths, tree.copied)


def _names(tree: JobTree, files: Files) -> str:
    return name_paths(
        [
            f"{counted(entry.files, 'file')} of {entry.path}" if entry.files > 1 else entry.path
            for entry in _describe(tree, files)
        ]
    )


def restore(repo: Repo, work: Work) -> Workspace:
    """Returns the workspace, with a new name for the branch if the old one has been taken."""
    workspace = work.workspace
    branch = JobBranch(repo, workspace)
    position = branch.position()
    if position is None and work.changes:
        require_commits(repo, work, work.changes.head)
        position = Position(work.changes.fork, work.changes.head)
        tip = branch.tip()
        branch.is_foreign = tip is not None and not branch.is_own(tip, position)
    if position is None or (branch.exists and not branch.is_foreign):
        return workspace
    taken = naming.branch_names(repo.refs(*naming.rival_refs(work.job_id)))
    local = naming.branch_names(repo.refs(*naming.rival_refs(work.job_id, on_hosts=False)))
    if not naming.is_free(workspace.branch, local):
        short = naming.short_name(work.job_id, work.title)
        workspace = replace(workspace, branch=naming.free_branch(short, taken))
    JobBranch(repo, workspace).create(position, is_new=True)
    return workspace


def require_commits(repo: Repo, work: Work, head: str) -> None:
    if repo.commit_at(head) is None:
        raise OwlError(f"The commits of #{work.job_id} are no longer in {repo.path}.")


def forget(repo: Repo, work: Work) -> None:
    Kept(work.workspace).delete()
    if refs := repo.refs(work.workspace.refs):
        repo.set_refs(dict.fromkeys(refs))


def prune(repo: Repo, work: Work) -> bool:
    """Has git forget a worktree whose folder is gone, and says whether it had to."""
    tree = Checkpointer(repo, work.workspace, work.title)
    if tree.worktree.path.exists() or not tree.worktree.is_registered:
        return False
    changes = tree.save()
    head = repo.commit_at(f"worktrees/{tree.worktree.admin.name}/HEAD")
    if head and not (changes and repo.contains(changes.head, head)):
        tree.branch.keep(head)
    tree.worktree.remove()
    return True


def delete_if_merged(repo: Repo, work: Work) -> bool:
    """Deletes a finished Job's branch if it is Owl's, and its base has all of it."""
    branch = JobBranch(repo, work.workspace)
    tip = repo.commit_at(branch.ref)
    if tip is None or work.changes is None or repo.checkouts_of(branch.name):
        return False
    last = branch.position() or Position(work.changes.fork, work.changes.head)
    if branch.is_foreign or not branch.is_own(tip, last):
        return False
    local = bases.local_base(repo, work.workspace.base)
    tips = (local.commit, *bases.upstream_tips(repo, local, branch.upstream_ref))
    if not any(repo.contains(base, tip) or is_merged(repo, last.fork, tip, base) for base in tips):
        return False
    branch.delete(tip)
    return True
