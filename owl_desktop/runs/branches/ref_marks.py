"""Tells whether a Project's refs may have moved, without starting git."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

from owl_desktop.core.projects import Project
from owl_desktop.git.repo import common_folder, file_mark, refs_fingerprint
from owl_desktop.system.encoding import path_on_disk


class RefMarks:
    """For one look at many Jobs, in which each file that they share is read once."""

    def __init__(self) -> None:
        self._common = cache(lambda path: common_folder(Path(path_on_disk(path))))
        self._mark = cache(file_mark)

    def of(self, project: Project, refs: Iterable[str]) -> tuple[Path, object]:
        """Take them before asking git, so that no move is missed."""
        common = self._common(project.path)
        return common, refs_fingerprint(common, refs, self._mark)
