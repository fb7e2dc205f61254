"""What Owl can say about a Job in review from its own evidence, not from the Agent's word."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from owl_desktop.core.jobs import Job, JobState
from owl_desktop.core.work import Changes, FileChange, Standing
from owl_desktop.core.world import World

NO_CHANGES = "no changes"
NO_CHECKS = "no checks"

_MOST_OVERLAPS_NAMED = 5
_TEST = re.compile(
    r"""
    (^|/)(tests?|specs?|__tests__|__snapshots__|testdata|e2e)/
    | (^|/)(test_[^/]*|tests?\.\w+)$
    | [._-](test|spec)\.\w+$ | [a-z]Tests?\.\w+$
    """,
    re.VERBOSE,
)
_TEST_CONFIGURATION = re.compile(
    r"""
    (^|/)(\.github/workflows|\.ci)/
    | (^|/)(conftest\.py|pytest\.ini|tox\.ini|noxfile\.py|setup\.cfg|\.coveragerc)$
    | (^|/)(\.mocharc[^/]*|\.rspec|phpunit\.xml[^/]*|\.gitlab-ci\.yml)$
    | (^|/)(jest|vitest|karma|playwright|cypress)\.conf[^/]*$
    """,
    re.VERBOSE,
)
# What a shell command runs: its programs, and the scripts that it gives to an interpreter.
_SCRIPT = re.compile(
    r"""
    (?: ^ | [;&|(] | \b(?:sh|bash|zsh|python[\d.]*|node|ruby|perl|php|run)\s )
    (?= \s* (?:-\S+\s+|\w+=\S*\s+)* ['"]? (?:\./)? ([^\s;&|)'"]+) )
    """,
    re.VERBOSE,
)


def review_labels(job: Job, world: World) -> list[str]:
    changes = job.changes
    if job.state is not JobState.REVIEW or changes is None:
        return []
    if not changes.files:
        return [NO_CHANGES]
    standing = world.standings.get(job.id, Standing())
    evidence = {
        NO_CHECKS: not job.checks_passed,
        "tests or their configuration edited": _edits_tests(changes, world, job),
        "base has moved": standing.base_moved,
        "branch changed since its checks": standing.branch_moved,
        "branch is missing": standing.branch_missing,
    }
    overlapping = islice(_overlapping(job, changes, world), _MOST_OVERLAPS_NAMED)
    overlaps = [f"overlaps #{other.id}" for other in overlapping]
    return [label for label, holds in evidence.items() if holds] + overlaps


def _paths(files: Iterable[FileChange]) -> set[str]:
    return {path for file in files for path in (file.path, file.old_path) if path}


def _edits_tests(changes: Changes, world: World, job: Job) -> bool:
    """A new test cannot weaken the checks, but new configuration or a check's script can."""
    checks = world.projects[job.project_id].checks
    scripts = {script for check in checks for script in _SCRIPT.findall(check)}
    edited = _paths(file for file in changes.files if file.status != "added")
    return any(map(_TEST.search, edited)) or any(
        path in scripts or _TEST_CONFIGURATION.search(path) for path in _paths(changes.files)
    )


def _overlapping(job: Job, changes: Changes, world: World) -> Iterator[Job]:
    paths = _paths(changes.files)
    for other in world.in_review.get(job.project_id, ()):
        for file in other.changes.files if other.changes else ():
            if file.path in paths or file.old_path in paths:
                if other.id not in (job.id, job.parent_id) and other.parent_id != job.id:
                    yield other
                break
