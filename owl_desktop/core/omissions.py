"""Says what a Job's commit leaves out, and why."""

from collections.abc import Sequence

from owl_desktop.core.limits import MAX_KEPT_BYTES, MAX_NEW_FILE_BYTES, MIB
from owl_desktop.core.text import counted, name_paths
from owl_desktop.core.units import format_size
from owl_desktop.core.work import LeftOut, Omission, SubmoduleWork

_REASONS = {
    Omission.IGNORED: "git ignores it",
    Omission.EDITED_COPY: "changed after Owl copied it or setup made it",
    Omission.HIDDEN_EDIT: "edited, but marked assume-unchanged or skip-worktree",
    Omission.REPOSITORY: "the history of a repository made in the worktree",
    Omission.SECRET: "a copy of a copied file, which may hold secrets",
    Omission.OUTSIDE_LINK: "a link that leads out of the repository",
    Omission.TOO_LARGE: f"over {MAX_NEW_FILE_BYTES // MIB} MiB, which hosts refuse",
    Omission.FILLED_DISK: "it filled the disk",
}


def explain(entry: LeftOut) -> str:
    """Why it was left out, and how much it is."""
    files = f"{counted(entry.files, 'file')}, " if entry.path.endswith("/") else ""
    return f"{_REASONS[entry.why]} ({files}{format_size(entry.size)})"


def name_largest(entries: Sequence[LeftOut]) -> str:
    largest = sorted(entries, key=lambda entry: -entry.size)
    return name_paths([f"{entry.path} ({format_size(entry.size)})" for entry in largest])


def too_much_to_keep(entries: Sequence[LeftOut]) -> str:
    return (
        f"The worktree stays, since it holds more than {MAX_KEPT_BYTES // MIB} MiB "
        f"that no commit has: {name_largest(entries)}.\n"
        "Removing it keeps the smallest files, up to that limit, and deletes the others for good."
    )


def push_advice(work: SubmoduleWork) -> str:
    return (
        f"The submodule {work.path} is at a commit that no host has. Before you share this "
        f"work, push {work.commit[:12]} from your checkout of {work.path}."
    )
