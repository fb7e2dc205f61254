"""What Owl had to move in a worktree, held on the disk until the user has been told."""

import os
from pathlib import Path

from owl_desktop.core.work import Workspace
from owl_desktop.git.changes import as_text
from owl_desktop.git.worktree import private_folder


class Remarks:
    def __init__(self, workspace: Workspace) -> None:
        worktree = Path(workspace.path)
        # Outside the private folder, which goes whenever the worktree is made again.
        self._file = private_folder(worktree).with_suffix(".remarks")

    def add(self, sentence: str) -> None:
        with self._file.open("ab") as file:
            file.write(os.fsencode(f"{sentence}\n"))

    def take(self) -> str:
        if not self._file.exists():
            return ""
        lines = as_text(os.fsdecode(self._file.read_bytes())).splitlines()
        self._file.unlink()
        return "\n".join(dict.fromkeys(lines))
