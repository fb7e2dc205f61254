"""The evidence on a Job, and the one word that it comes to."""

from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from typing import TYPE_CHECKING

from owl_desktop.core.evidence.excerpts import all_lines, excerpt_of
from owl_desktop.core.evidence.findings import Code, Finding, Names
from owl_desktop.core.evidence.wording import Quote, claim_of, describe, in_brief, names_in_full
from owl_desktop.core.jobs import FINISHED, Job, JobState
from owl_desktop.core.landing.accepted_rivals import kept_findings
from owl_desktop.core.landing.lapsing import rehearsal_finding
from owl_desktop.core.record import Record
from owl_desktop.core.work import Changes, Standing

if TYPE_CHECKING:  # every command imports this module, and few need a World
    from owl_desktop.core.world import World


class Verdict(StrEnum):
    READY = "ready"
    CAUTION = "caution"
    FAILED = "failed"


class Level(StrEnum):
    """From the worst to the best."""

    BAD = "bad"
    CAUTION = "caution"
    NOTE = "note"
    GOOD = "good"


class Evidence(Record, frozen=True):
    code: Code
    level: Level
    text: str


# Any other code is a caution, so that a new one cannot be green by an oversight.
_LEVELS = {
    Code.CHECKS_PASSED: Level.GOOD,
    Code.TESTS_PROVE_CHANGE: Level.GOOD,
    Code.OLD_TESTS_PASS: Level.GOOD,
    Code.PASSES_TOGETHER: Level.GOOD,
    Code.MERGES_CLEANLY: Level.NOTE,
    Code.FLAKY: Level.NOTE,
    Code.FAILS_AS_ON_BASE: Level.NOTE,
    Code.NO_NEW_TESTS: Level.NOTE,
    Code.TESTS_RENAMED: Level.NOTE,
    Code.TESTS_REWRITTEN: Level.NOTE,
    Code.ONLY_TESTS_CHANGED: Level.NOTE,
    Code.PROOF_OFF: Level.NOTE,
    Code.CHECKS_CHANGED: Level.NOTE,
    Code.CHECKS_FAILED: Level.BAD,
    Code.CONFLICTS: Level.BAD,
    Code.FAILS_TOGETHER: Level.BAD,
}
WEAKENED_TESTS = frozenset({Code.OLD_TESTS_FAIL, Code.TESTS_DROPPED, Code.TESTS_EDITED})
_ORDER = {level: place for place, level in enumerate(Level)}
MARKS = {Level.BAD: "✗", Level.CAUTION: "!", Level.NOTE: "·", Level.GOOD: "✓"}


def level_of(code: Code) -> Level:
    return _LEVELS.get(code, Level.CAUTION)


def verdict_of(evidence: Iterable[Evidence]) -> Verdict | None:
    """`None` before there is work."""
    return _verdict({each.level for each in evidence})


def verdict_on(job: Job, world: "World") -> Verdict | None:
    """The same as that of its evidence, and quicker, since nothing is worded."""
    return _verdict({level_of(each.code) for each in findings_of(job, world)})


def _verdict(levels: set[Level]) -> Verdict | None:
    if not levels:
        return None
    if Level.BAD in levels:
        return Verdict.FAILED
    return Verdict.CAUTION if Level.CAUTION in levels else Verdict.READY


def evidence_of(job: Job, world: "World") -> list[Evidence]:
    """The worst first."""
    base = job.workspace.base if job.workspace else "the base"
    return word_findings(findings_of(job, world), base)


def word_findings(findings: Iterable[Finding], base: str, quote: Quote = str) -> list[Evidence]:
    return [
        Evidence(each.code, level_of(each.code), describe(each, base, quote))
        for each in _worst_first(findings)
    ]


def in_full(
    findings: Iterable[Finding], base: str, *, whole_output: bool = False
) -> Iterator[tuple[Level, str, list[str]]]:
    """Each finding's level and claim, with all its names and an excerpt of its output as lines."""
    lines_of = all_lines if whole_output else excerpt_of
    for each in _worst_first(findings):
        lines = [*names_in_full(each), *lines_of(each.output)]
        yield level_of(each.code), claim_of(each, base), lines


def gist_of(evidence: Sequence[Evidence]) -> list[str]:
    """A few words on each item that is not good, or on all of them if all are good."""
    telling = [each for each in evidence if each.level is not Level.GOOD] or evidence
    return list(dict.fromkeys(in_brief(each.code) for each in telling))


def first_to_read(evidence: Sequence[Evidence]) -> Code | None:
    """The worst item, unless tests may be weakened. Only reading the diff can settle that."""
    codes = [each.code for each in evidence]
    return next((code for code in codes if code in WEAKENED_TESTS), codes[0] if codes else None)


def _worst_first(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda each: _ORDER[level_of(each.code)])


def findings_of(job: Job, world: "World") -> list[Finding]:
    together = rehearsal_finding(job, world)
    return [
        *own_findings(job, world),
        *([together] if together else []),
        *kept_findings(job, world),
    ]


def own_findings(job: Job, world: "World") -> list[Finding]:
    """What was found on the Job's commit, with what the Job and its repository say now."""
    changes = job.changes
    if changes is None:
        return []
    if not changes.files:
        is_final = job.state in (JobState.REVIEW, JobState.DONE)
        return [Finding(code=Code.NO_CHANGES), *_unseen(changes)] if is_final else []
    found = [*_of_commit(job, changes, world), *_unseen(changes)]
    if changes.only_handed_over:
        found.append(Finding(code=Code.ONLY_HANDED_OVER))
    if job.unfinished or job.state is JobState.ACTIVE:
        found.append(Finding(code=Code.UNFINISHED))
    if job.state is JobState.REVIEW and world.standings.get(job.id, Standing()).branch_moved:
        found.append(Finding(code=Code.BRANCH_MOVED))
    if job.opinion and (paths := {each.path for each in job.opinion.objections}):
        found.append(Finding(code=Code.REVIEWER_OBJECTS, files=Names.of(paths)))
    return found


def _of_commit(job: Job, changes: Changes, world: "World") -> Iterator[Finding]:
    wanted, findings = world.projects[job.project_id].checks, job.findings
    if findings and findings.commit == changes.head:
        yield from findings.items
        added = tuple(check for check in wanted if check not in findings.checks)
        if added and job.state not in FINISHED:
            yield Finding(code=Code.CHECKS_CHANGED, checks=added)
    elif job.checks_passed:  # by a release that gathered no evidence
        yield Finding(code=Code.CHECKS_PASSED)
        yield Finding(code=Code.NOT_PROVED)
    else:
        yield Finding(code=Code.NOT_CHECKED if wanted else Code.NO_CHECKS)


def _unseen(changes: Changes) -> Iterator[Finding]:
    """What the diff cannot show."""
    lists = {
        Code.FILES_LEFT_OUT: [each.path for each in changes.left_out],
        Code.FILES_IN_HISTORY: changes.history_only,
        Code.WORK_SET_ASIDE: changes.set_aside,
        Code.SUBMODULE_UNPUSHED: [each.path for each in changes.submodules],
    }
    return (Finding(code=code, files=Names.of(paths)) for code, paths in lists.items() if paths)
