"""Says each finding in one sentence that names its tests."""

from collections import Counter
from collections.abc import Callable

from owl_desktop.core.evidence.excerpts import all_lines
from owl_desktop.core.evidence.findings import Code, Finding, Names
from owl_desktop.core.text import counted, first_line, name_jobs

_MOST_NAMED = 5
_MOST_CASES_NAMED = 2
_LONGEST_NAME_CHARS = 120
_LONGEST_LINE_CHARS = 400
_MOST_OUTPUT_LINES = 40
_ONLY_COUNTED = frozenset({Code.CHECKS_PASSED, Code.OLD_TESTS_PASS, Code.PASSES_TOGETHER})

_Wording = Callable[[Finding, str], str]
Quote = Callable[[str], str]


def describe(finding: Finding, base: str, quote: Quote = str) -> str:
    """`quote` is given each piece of text that comes from a repository, on one line."""
    claim, names = claim_of(finding, quote(base)), _names(finding)
    groups = _by_test(finding)[:_MOST_NAMED]
    shown = [
        quote(first_line(name, _LONGEST_NAME_CHARS)) + (f" ({cases:,} cases)" if cases > 1 else "")
        for name, cases in groups
    ]
    named = sum(cases for _, cases in groups)
    if not shown and (said := first_line(finding.output, _LONGEST_NAME_CHARS)):
        shown = [quote(said)]
    more = f" and {names.count - named:,} more" if names.count > named else ""
    return f"{claim}: {', '.join(shown)}{more}" if shown else claim


def claim_of(finding: Finding, base: str) -> str:
    """The sentence without its names."""
    wording = _WORDINGS[finding.code]
    return wording.format(base=base) if isinstance(wording, str) else wording(finding, base)


def details_of(finding: Finding) -> list[str]:
    """Every stored name, and then the end of the output, as lines."""
    return [*names_in_full(finding), *all_lines(finding.output)[-_MOST_OUTPUT_LINES:]]


def names_in_full(finding: Finding) -> list[str]:
    names = _names(finding)
    lines = [first_line(name, _LONGEST_LINE_CHARS) for name in names.first]
    if names.count > len(lines):
        lines.append(f"and {names.count - len(lines):,} more")
    return lines


def has_more(finding: Finding) -> bool:
    """Whether `details_of` tells more than `describe`."""
    names = _names(finding).first
    is_cut = len(names) > _MOST_NAMED or any(len(name) > _LONGEST_NAME_CHARS for name in names)
    return is_cut or len(_by_test(finding)) < len(names) or bool(finding.output.strip())


def in_brief(code: Code) -> str:
    """A few words for a row of a list."""
    return _BRIEFS.get(code, code.replace("_", " "))


def _names(finding: Finding) -> Names:
    """The most exact thing that it knows."""
    if finding.code in _ONLY_COUNTED:
        return Names()
    return finding.tests or finding.files or Names(finding.checks, len(finding.checks))


def _by_test(finding: Finding) -> list[tuple[str, int]]:
    """Each name with how many it stands for. Many cases of one test go under the test's name."""
    names = _names(finding).first
    cases = Counter(map(_test_of_case, finding.tests.first))
    shown: Counter[str] = Counter()
    for name in names:
        test = _test_of_case(name)
        shown[test if test and cases[test] > _MOST_CASES_NAMED else name] += 1
    return list(shown.items())


def _test_of_case(name: str) -> str:
    """Such as `sum` for `sum[1]`. It is empty for a test with no cases."""
    return name.partition("[")[0] if name.endswith("]") else ""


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
    return f"{_subject(finding, '', 'passes', 'pass')} only with the change"


def _old_tests_pass(finding: Finding, base: str) -> str:
    if finding.tests:
        return f"{_subject(finding, 'old', 'passes', 'pass')} on the new code"
    return f"The checks still pass with the tests and scripts of {base} put back"


def _old_tests_fail(finding: Finding, base: str) -> str:
    if finding.tests:
        fail = _subject(finding, "old", "fails", "fail")
        return f"{fail} on the new code, without the Job's edits to the tests"
    return f"A check fails once the tests and scripts of {base} are put back"


def _flaky(finding: Finding, base: str) -> str:
    subject = _subject(finding, "", "failed", "failed")
    return f"{subject}, and passed when run once more"


def _fails_as_on_base(finding: Finding, base: str) -> str:
    return f"{_subject(finding, '', 'fails', 'fail')}, as on {base}"


def _renamed(finding: Finding, base: str) -> str:
    return f"{_subject(finding, '', 'has', 'have')} a new name"


def _dropped(finding: Finding, base: str) -> str:
    if not finding.tests:
        return "Files of tests were deleted"
    subject = _subject(finding, "", f"that ran on {base} is", f"that ran on {base} are")
    return f"{subject} deleted, skipped or no longer run"


def _failures_ignored(finding: Finding, base: str) -> str:
    subject = _subject(finding, "", "fails", "fail")
    return f"{subject}, though the check says that it passed"


def _checks_failed(finding: Finding, base: str) -> str:
    if not (finding.tests or finding.checks):
        return "The checks failed"
    return f"{_subject(finding, '', 'fails', 'fail')}"


def _not_proved(finding: Finding, base: str) -> str:
    if finding.checks:
        return f"The tests could not be compared with {base}, since this failed"
    return "An earlier Owl ran the checks, and proved nothing; check the Job again"


def _with_others(claim: str, joint: str = "") -> _Wording:
    """With `joint`, the base is always named. Without, it stands in for the other Jobs."""

    def wording(finding: Finding, base: str) -> str:
        others = name_jobs(finding.jobs)
        if joint:
            return claim.format(f"{base}{joint}{others}" if others else base)
        return claim.format(others or base)

    return wording


_BRIEFS = {
    Code.TESTS_PROVE_CHANGE: "tests need the change",
    Code.FAILS_AS_ON_BASE: "fails as on the base",
    Code.TESTS_PASS_WITHOUT_CHANGE: "tests pass without the change",
    Code.TESTS_EDITED: "checks may be weakened",
    Code.STRAY_COPIES: "may have tested your checkout",
    Code.ONLY_HANDED_OVER: "only your own changes",
    Code.BRANCH_MOVED: "branch changed since its checks",
    Code.BASE_FAILS: "the base fails too",
    Code.WAITS_FOR_JOB: "waits for another Job",
    Code.CLASHES_WITH_ACCEPTED: "clashes with an accepted Job",
}
_WORDINGS: dict[Code, str | _Wording] = {
    Code.CHECKS_PASSED: _checks_passed,
    Code.TESTS_PROVE_CHANGE: _proved,
    Code.OLD_TESTS_PASS: _old_tests_pass,
    Code.FLAKY: _flaky,
    Code.FAILS_AS_ON_BASE: _fails_as_on_base,
    Code.NO_NEW_TESTS: "No test was added for the change",
    Code.TESTS_RENAMED: _renamed,
    Code.TESTS_REWRITTEN: "Old tests were rewritten, and no test needs the change",
    Code.ONLY_TESTS_CHANGED: "Tests changed, and no other code did",
    Code.PROOF_OFF: "The tests were not compared with {base}, since the Project's proof is off",
    Code.CHECKS_CHANGED: "The Project has gained a check since",
    Code.TESTS_PASS_WITHOUT_CHANGE: "The new or edited tests pass without the change",
    Code.NEW_TESTS_NOT_RUN: "New or edited tests are skipped, expected to fail or never run",
    Code.OLD_TESTS_FAIL: _old_tests_fail,
    Code.TESTS_DROPPED: _dropped,
    Code.TESTS_EDITED: "Owl cannot tell whether these edits weaken the checks",
    Code.FAILURES_IGNORED: _failures_ignored,
    Code.NOT_PROVED: _not_proved,
    Code.HOOK_REFUSED: "The repository's pre-commit hook refuses this change",
    Code.STRAY_COPIES: "The checks may have run your checkout's code, through a copy",
    Code.FILES_LEFT_OUT: "Left out of the commit",
    Code.FILES_IN_HISTORY: "In its history, and not in the diff",
    Code.WORK_SET_ASIDE: "Work that the branch could not take is set aside",
    Code.SUBMODULE_UNPUSHED: "No host has the commit of a submodule",
    Code.BRANCH_MOVED: "The branch has changed since its checks",
    Code.UNFINISHED: "The Agent's last Run did not finish",
    Code.NOT_CHECKED: "The checks have not run on this commit",
    Code.NO_CHECKS: "The Project has no checks, so nothing tested the work",
    Code.REVIEWER_OBJECTS: "In the opinion of a reviewing model, something is seriously wrong",
    Code.NO_CHANGES: "The Agent changed nothing",
    Code.ONLY_HANDED_OVER: "The Agent added nothing to the changes that you handed over",
    Code.CHECKS_FAILED: _checks_failed,
    Code.PASSES_TOGETHER: _with_others("It passes when merged onto {}", ", together with "),
    Code.MERGES_CLEANLY: _with_others("It merges cleanly onto {}", ", together with "),
    Code.BASE_FAILS: "It merges, but the result fails as {base} does, which may hide a new failure",
    Code.WAITS_FOR_JOB: _with_others("It builds on {}, so merge that first"),
    Code.CLASHED_BEFORE: _with_others("It clashed with {}, and has not been rehearsed since"),
    Code.CLASHES_WITH_ACCEPTED: _with_others("It clashes with {}, which you have accepted"),
    Code.CONFLICTS: _with_others("It conflicts with {}"),
    Code.FAILS_TOGETHER: _with_others("It passes alone, and fails together with {}"),
}
