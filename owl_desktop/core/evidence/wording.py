"""Says each finding in one sentence that names its tests."""

from collections.abc import Callable

from owl_desktop.core.evidence.findings import Code, Finding, Names
from owl_desktop.core.text import counted, first_line

_MOST_NAMED = 5
_LONGEST_NAME_CHARS = 120

_Wording = Callable[[Finding, str], str]


def describe(finding: Finding, base: str) -> str:
    wording = _WORDINGS[finding.code]
    if isinstance(wording, str):
        return wording.format(base=base, named=_named(finding))
    return wording(finding, base)


def _listed(names: Names) -> str:
    shown = [first_line(name, _LONGEST_NAME_CHARS) for name in names.first[:_MOST_NAMED]]
    more = f" and {names.count - len(shown):,} more" if names.count > len(shown) else ""
    return ", ".join(shown) + more


def _named(finding: Finding) -> str:
    """The most exact thing that it knows."""
    return _listed(finding.tests or finding.files or Names(finding.checks, len(finding.checks)))


def _subject(finding: Finding, adjective: str, one: str, many: str) -> str:
    """Such as “2 old tests fail”. With no results per test, it speaks of checks."""
    count = finding.tests.count or len(finding.checks)
    noun = f"{adjective} {'test' if finding.tests else 'check'}".lstrip()
    return f"{counted(count, noun)} {one if count == 1 else many}"


def _checks_passed(finding: Finding, base: str) -> str:
    checks = counted(len(finding.checks), "check") if finding.checks else "The checks"
    tests = f", with {counted(finding.tests.count, 'test')}" if finding.tests else ""
    return f"{checks} passed{tests}"


def _proved(finding: Finding, base: str) -> str:
    return f"{_subject(finding, '', 'fails', 'fail')} without the change: {_named(finding)}"


def _old_tests_pass(finding: Finding, base: str) -> str:
    if finding.tests:
        return f"{_subject(finding, 'old', 'passes', 'pass')} on the new code"
    return f"The checks, as {base} has them, pass on the new code"


def _old_tests_fail(finding: Finding, base: str) -> str:
    if finding.tests:
        return f"{_subject(finding, 'old', 'fails', 'fail')} on the new code: {_named(finding)}"
    return f"A check, as {base} has it, fails on the new code: {_named(finding)}"


def _flaky(finding: Finding, base: str) -> str:
    subject = _subject(finding, "", "failed", "failed")
    return f"{subject}, and passed when run once more: {_named(finding)}"


def _fails_as_on_base(finding: Finding, base: str) -> str:
    return f"{_subject(finding, '', 'fails', 'fail')}, as on {base}: {_named(finding)}"


def _renamed(finding: Finding, base: str) -> str:
    return f"{_subject(finding, '', 'has', 'have')} a new name: {_named(finding)}"


def _dropped(finding: Finding, base: str) -> str:
    if not finding.tests:
        return f"Files of tests were deleted: {_named(finding)}"
    subject = _subject(finding, "", f"that passed on {base} is", f"that passed on {base} are")
    return f"{subject} deleted, skipped or no longer run: {_named(finding)}"


def _failures_ignored(finding: Finding, base: str) -> str:
    subject = _subject(finding, "", "fails", "fail")
    return f"{subject}, though the check says that it passed: {_named(finding)}"


def _checks_failed(finding: Finding, base: str) -> str:
    if not (finding.tests or finding.checks):
        return "The checks failed"
    return f"{_subject(finding, '', 'fails', 'fail')}: {_named(finding)}"


def _not_proved(finding: Finding, base: str) -> str:
    if finding.checks:
        return f"The tests could not be compared with {base}, since this failed: {_named(finding)}"
    return "An earlier Owl ran the checks, and proved nothing; check the Job again"


def _hook_refused(finding: Finding, base: str) -> str:
    said = first_line(finding.output, _LONGEST_NAME_CHARS)
    return "The repository's pre-commit hook refuses this change" + (f": {said}" if said else "")


_WORDINGS: dict[Code, str | _Wording] = {
    Code.CHECKS_PASSED: _checks_passed,
    Code.TESTS_PROVE_CHANGE: _proved,
    Code.OLD_TESTS_PASS: _old_tests_pass,
    Code.FLAKY: _flaky,
    Code.FAILS_AS_ON_BASE: _fails_as_on_base,
    Code.NO_NEW_TESTS: "No test was added for the change",
    Code.TESTS_RENAMED: _renamed,
    Code.ONLY_TESTS_CHANGED: "Tests changed, and no other code did: {named}",
    Code.PROOF_OFF: "The tests were not compared with {base}, since the Project's proof is off",
    Code.CHECKS_CHANGED: "The Project has gained a check since: {named}",
    Code.TESTS_PASS_WITHOUT_CHANGE: "The new or edited tests pass without the change: {named}",
    Code.OLD_TESTS_FAIL: _old_tests_fail,
    Code.TESTS_DROPPED: _dropped,
    Code.TESTS_EDITED: "Owl cannot tell whether these edits weaken the checks: {named}",
    Code.FAILURES_IGNORED: _failures_ignored,
    Code.NOT_PROVED: _not_proved,
    Code.HOOK_REFUSED: _hook_refused,
    Code.STRAY_COPIES: "The checks may have run your checkout's code, through the copy of {named}",
    Code.FILES_LEFT_OUT: "Left out of the commit: {named}",
    Code.FILES_IN_HISTORY: "In its history, and not in the diff: {named}",
    Code.WORK_SET_ASIDE: "Work that the branch could not take is in {named}",
    Code.SUBMODULE_UNPUSHED: "No host has the commit of the submodule {named}",
    Code.BRANCH_MOVED: "The branch has changed since its checks",
    Code.UNFINISHED: "The Agent's last Run did not finish",
    Code.NOT_CHECKED: "The checks have not run on this commit",
    Code.NO_CHECKS: "The Project has no checks, so nothing tested the work",
    Code.NO_CHANGES: "The Agent changed nothing",
    Code.CHECKS_FAILED: _checks_failed,
}
