"""Where each base is now."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from owl_desktop.core.errors import OwlError
from owl_desktop.git.repo import HEADS
from owl_desktop.runs.branches.ref_marks import RefMarks
from owl_desktop.runs.orders import Work
from owl_desktop.runs.tools import open_repo


class BaseTips:
    """Asks git again only when a base has moved."""

    def __init__(self, cancelled: Callable[[], bool]) -> None:
        self._cancelled = cancelled
        self._known: dict[tuple[int, str], tuple[object, str | None]] = {}

    def of(self, works: Sequence[Work]) -> dict[tuple[int, str], str]:
        projects = {(work.project.id, work.workspace.base): work.project for work in works}
        found, ref_marks = {}, RefMarks()
        for key, project in projects.items():
            with suppress(OwlError, OSError):
                ref = HEADS + key[1]
                marks, known = ref_marks.of(project, [ref]), self._known.get(key)
                if not known or known[0] != marks:
                    known = marks, open_repo(project, self._cancelled).commit_at(ref)
                found[key] = known
        self._known = found
        return {key: tip for key, (_, tip) in found.items() if tip}
