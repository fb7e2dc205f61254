"""What Owl can say about a Job in review from its own evidence, not from the Agent's word."""

import re
from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from functools import lru_cache
from itertools import islice
from typing import TYPE_CHECKING

from owl_desktop.core.evidence.findings import Code
from owl_desktop.core.jobs import Job, JobState
from owl_desktop.core.landing.lapsing import CLASHES
from owl_desktop.core.record import Record
from owl_desktop.core.text import first_line
from owl_desktop.core.work import Changes, FileChange, Standing

if TYPE_CHECKING:  # every command imports this module, and few need a World
    from owl_desktop.core.world import World


class LabelCode(StrEnum):
    NO_CHANGES = "no_changes"
    NO_CHECKS = "no_checks"
    TESTS_EDITED = "tests_edited"
    BASE_MOVED = "base_moved"
    BRANCH_MOVED = "branch_moved"
    BRANCH_MISSING = "branch_missing"
    OVERLAPS = "overlaps"
    FILES_LEFT_OUT = "files_left_out"
    FILES_IN_HISTORY = "files_in_history"
    WORK_SET_ASIDE = "work_set_aside"
    SUBMODULE_UNPUSHED = "submodule_unpushed"
    BASE_NOT_FETCHED = "base_not_fetched"


class Level(StrEnum):
    NOTE = "note"
    CAUTION = "caution"


class Label(Record, frozen=True):
    code: LabelCode
    level: Level
    text: str


NO_CHANGES = "no changes"
NO_CHECKS = "no checks"

_BEYOND_THE_EVIDENCE = frozenset(
    {LabelCode.BASE_MOVED, LabelCode.OVERLAPS, LabelCode.BRANCH_MISSING, LabelCode.BASE_NOT_FETCHED}
)
_OF_REHEARSAL = frozenset({Code.PASSES_TOGETHER, Code.MERGES_CLEANLY, *CLASHES})
_SETTLED_BY_REHEARSAL = (LabelCode.BASE_MOVED, LabelCode.OVERLAPS)
_MOST_OVERLAPS_NAMED = 5
_LONGEST_PATH_CHARS = 60
# Compiled at first use, since every command imports this module.
_TEST = r"""(?x)
    (^|/)(tests?|specs?|__tests__|__snapshots__|testdata|e2e)/
    | (^|/)(test_[^/]*|tests?\.\w+)$
    | [._-](test|spec)\.\w+$ | [a-z]Tests?\.\w+$
"""
_TEST_CONFIGURATION = r"""(?x)
    (^|/)(\.github/workflows|\.ci)/
    | (^|/)(conftest\.py|pytest\.ini|tox\.ini|noxfile\.py|setup\.cfg|\.coveragerc)$
    | (^|/)(\.mocharc[^/]*|\.rspec|phpunit\.xml[^/]*|\.gitlab-ci\.yml)$
    | (^|/)(jest|vitest|karma|playwright|cypress)\.conf[^/]*$
"""
# What a shell command runs: its programs, and the scripts that it gives to an interpreter.
_SCRIPT = r"""(?x)
    (?: ^ | [;&|(] | \b(?:sh|bash|zsh|python[\d.]*|node|ruby|perl|php|run)\s )
    (?= \s* (?:-\S+\s+|\w+=\S*\s+)* ['"]? (?:\./)? ([^\s;&|)'"]+) )
"""


def labels_of(job: Job, world: "World") -> list[Label]:
    changes = job.changes
    if job.state is not JobState.REVIEW or changes is None:
        return []
    if not changes.files:
        return [Label(LabelCode.NO_CHANGES, Level.NOTE, NO_CHANGES), *_unseen(job, changes)]
    standing = world.standings.get(job.id, Standing())
    edits_tests = _edits_tests(tuple(changes.files), tuple(world.projects[job.project_id].checks))
    cautions = [
        (not _was_checked(job, changes), LabelCode.NO_CHECKS, NO_CHECKS),
        (edits_tests, LabelCode.TESTS_EDITED, "tests or their configuration edited"),
        (standing.base_moved, LabelCode.BASE_MOVED, "base has moved"),
        (standing.branch_moved, LabelCode.BRANCH_MOVED, "branch changed since its checks"),
        (standing.branch_missing, LabelCode.BRANCH_MISSING, "branch is missing"),
    ]
    overlapping = islice(_overlapping(job, changes, world), _MOST_OVERLAPS_NAMED)
    cautions += [(True, LabelCode.OVERLAPS, f"overlaps #{other.id}") for other in overlapping]
    return [*_cautions(cautions), *_unseen(job, changes)]


def beyond_the_evidence(labels: Iterable[Label], evidence: Iterable[Code] = ()) -> list[Label]:
    """The labels that people are shown. The evidence says the rest, and says it better."""
    settled = _SETTLED_BY_REHEARSAL if _OF_REHEARSAL.intersection(evidence) else ()
    return [each for each in labels if each.code in _BEYOND_THE_EVIDENCE.difference(settled)]


def _was_checked(job: Job, changes: Changes) -> bool:
    """Work can reach review with no check passed, if it fails only as its base does."""
    found = job.findings
    is_excused = found and found.commit == changes.head and found.has(Code.FAILS_AS_ON_BASE)
    return bool(job.checks_passed or is_excused)


def _cautions(candidates: Iterable[tuple[object, LabelCode, str]]) -> list[Label]:
    return [Label(code, Level.CAUTION, text) for holds, code, text in candidates if holds]


def _unseen(job: Job, changes: Changes) -> list[Label]:
    """What the diff cannot show."""
    left_out, history = [each.path for each in changes.left_out], changes.history_only
    inner = [each.path for each in changes.submodules]
    unfetched = job.workspace and job.workspace.unfetched
    return _cautions(
        [
            (left_out, LabelCode.FILES_LEFT_OUT, f"left out: {_first(left_out)}"),
            (history, LabelCode.FILES_IN_HISTORY, f"only in its history: {_first(history)}"),
            (changes.set_aside, LabelCode.WORK_SET_ASIDE, "work set aside"),
            (inner, LabelCode.SUBMODULE_UNPUSHED, f"unpushed commit in {_first(inner)}"),
            (unfetched, LabelCode.BASE_NOT_FETCHED, "base could not be fetched"),
        ]
    )


def _first(paths: Sequence[str]) -> str:
    more = f" and {len(paths) - 1:,} more" if len(paths) > 1 else ""
    return first_line(paths[0], _LONGEST_PATH_CHARS) + more if paths else ""


def review_labels(job: Job, world: "World") -> list[str]:
    """The labels' texts alone."""
    return [label.text for label in labels_of(job, world)]


def _paths(files: Iterable[FileChange]) -> set[str]:
    return {path for file in files for path in (file.path, file.old_path) if path}


@lru_cache(maxsize=16)  # the Job on screen is labelled again for each snapshot
def _edits_tests(files: tuple[FileChange, ...], checks: tuple[str, ...]) -> bool:
    """A new test cannot weaken the checks, but new configuration or a check's script can."""
    scripts = {script for check in checks for script in re.findall(_SCRIPT, check)}
    edited = _paths(file for file in files if file.status != "added")
    return any(re.search(_TEST, path) for path in edited) or any(
        path in scripts or re.search(_TEST_CONFIGURATION, path) for path in _paths(files)
    )


def _overlapping(job: Job, changes: Changes, world: "World") -> Iterator[Job]:
    paths = _paths(changes.files)
    for other in world.in_review.get(job.project_id, ()):
        for file in other.changes.files if other.changes else ():
            if file.path in paths or file.old_path in paths:
                if other.id not in (job.id, job.parent_id) and other.parent_id != job.id:
                    yield other
                break
