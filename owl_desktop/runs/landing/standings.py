"""Remembers how each Job's work stands, through restarts too, so that reading needs no git."""

import threading
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

import msgspec

from owl_desktop.core.digests import digest
from owl_desktop.core.errors import OwlError
from owl_desktop.core.record import Record
from owl_desktop.core.work import Standing
from owl_desktop.git.repo import HEADS
from owl_desktop.runs.branches.ref_marks import RefMarks
from owl_desktop.runs.landing.look import Look
from owl_desktop.runs.landing.merge_status import Judgement, judge
from owl_desktop.runs.tools import open_repo
from owl_desktop.runs.workshop import Work


class _Known(Record, frozen=True):
    judgement: Judgement | None  # None while its base is missing
    subject: str  # a digest of the work that was judged
    upstream: str  # the ref that tracks the base's
    marks: str  # a digest of the files that hold its refs


class Standings:
    """Judges a Job again only when one of the refs that matter to it has moved."""

    def __init__(self, cancelled: Callable[[], bool], file: Path | None = None) -> None:
        self._file = file
        self._cancelled = cancelled
        self._known: dict[int, _Known] | None = None
        self._lock = threading.Lock()

    def of(self, works: Sequence[Work]) -> dict[int, Standing]:
        with self._lock:
            before = self._load() if self._known is None else self._known
            self._known = known = self._bring_up_to_date(works, before)
            if self._file and known != before:
                with suppress(OSError):  # they will merely be judged again
                    self._file.write_bytes(msgspec.json.encode(known))
        return {key: each.judgement.standing for key, each in known.items() if each.judgement}

    def _load(self) -> dict[int, _Known]:
        try:
            stored = self._file.read_bytes() if self._file else b"{}"
            return msgspec.json.decode(stored, type=dict[int, _Known])
        except (OSError, msgspec.DecodeError):
            return {}

    def _bring_up_to_date(
        self, works: Sequence[Work], before: dict[int, _Known]
    ) -> dict[int, _Known]:
        known, stale, ref_marks = {}, [], RefMarks()
        for work in works:  # every mark is taken before git is asked, so that no move is missed
            with suppress(OwlError, OSError):
                last = before.get(work.job_id)
                last = last if last and last.subject == _subject(work) else None
                refs = _refs(work, last.upstream if last else "")
                marks = digest(*ref_marks.of(work.project, refs))
                if last and last.marks == marks:
                    known[work.job_id] = last
                elif work.changes and work.changes.files:
                    stale.append((work, work.changes, last, marks))
        looks: dict[int, Look] = {}
        with ExitStack() as stack:
            for work, changes, last, marks in stale:
                with suppress(OwlError, OSError):
                    if (project := work.project).id not in looks:
                        repo = open_repo(project, self._cancelled)
                        looks[project.id] = stack.enter_context(Look(repo))
                    look, judgement, upstream = looks[project.id], None, ""
                    if base := look.branch(work.workspace.base):
                        judgement = judge(look, work, changes, last.judgement if last else None)
                        upstream = base.upstream
                    known[work.job_id] = _Known(judgement, _subject(work), upstream, marks)
        return known


def _subject(work: Work) -> str:
    return digest(
        work.workspace.base,
        [
            (each.workspace.branch, each.landed, each.changes.fork, each.changes.head)
            for each in (work, work.parent)
            if each and each.changes
        ],
    )


def _refs(work: Work, upstream: str) -> tuple[str, ...]:
    branches = (HEADS + each.workspace.branch for each in (work, work.parent) if each)
    return HEADS + work.workspace.base, *filter(None, [upstream]), *branches
