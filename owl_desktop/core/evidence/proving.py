"""What it shows when tests and code from before and after a change are run together."""

from collections.abc import Iterator

from owl_desktop.core.evidence.checking import beside
from owl_desktop.core.evidence.findings import Code, Finding, Names
from owl_desktop.core.evidence.idle_tests import asserts_as_much, hollow, none_ran, uncollected
from owl_desktop.core.evidence.renames import renamed
from owl_desktop.core.evidence.results import Check, Pass, Status
from owl_desktop.core.record import Record


class Edits(Record, frozen=True, kw_only=True):
    """What a change does to the tests, and to the definition of the checks."""

    changes_code: bool = False
    changes_others: bool = False  # documents or packages, on which tests may rest too
    only_reformats_code: bool = False  # so no test is expected to need the change
    written: tuple[str, ...] = ()  # the files of tests that gained lines
    created: tuple[str, ...] = ()  # the new ones among those
    deleted: tuple[str, ...] = ()
    redefined: tuple[str, ...] = ()  # the changed files that say what the checks do
    cut: tuple[str, ...] = ()  # the files of either kind that lost lines
    reformatted: tuple[str, ...] = ()  # changed in layout alone, so neither written nor cut
    examples: tuple[str, ...] = ()  # edits that cannot be undone for a run, such as to a doctest
    before: str = ""  # the text of the files of tests that changed
    after: str = ""

    @property
    def touches_tests(self) -> bool:
        return bool(self.written or self.deleted or self.redefined or self.cut or self.reformatted)


def needs_old_tests(edits: Edits) -> bool:
    """Otherwise they would be the same as the Job's own checks, or as the base's."""
    return (edits.changes_code or edits.changes_others) and edits.touches_tests


def needs_new_tests(edits: Edits, job: Pass) -> bool:
    """With no report, a Makefile's own lines may be the tests."""
    return edits.changes_code and bool(edits.written or (edits.redefined and not job.has_report))


def prove(
    edits: Edits, job: Pass, base: Pass, old_tests: Pass | None, new_tests: Pass | None
) -> Iterator[Finding]:
    """`old_tests` ran on the Job's code and `new_tests` on the base's, if they were needed."""
    passes = (base, old_tests, new_tests)
    if failed := next((each.failed_setup for each in passes if each and each.failed_setup), None):
        yield Finding(code=Code.NOT_PROVED, checks=(failed.command,), output=failed.output)
    survivors = list(_of_survivors(edits, job, base))
    yield from survivors
    if old_tests or (edits.changes_code and base.has_report):
        yield from _of_old_tests(job, base, old_tests or job)
    if edits.examples:
        yield Finding(code=Code.TESTS_EDITED, files=Names.of(edits.examples))
    if not_run := _not_run(edits, job, base):
        yield Finding(code=Code.NEW_TESTS_NOT_RUN, tests=Names.of(not_run))
    if new_tests and new_tests.checks:
        found = _of_new_tests(edits, job, base, new_tests)
        if not _repeats(found, survivors, not_run):
            yield found
        # One that guards old behaviour may well pass without the change, if it can fail at all.
        passing = new_tests.having(Status.PASSED) - base.tests
        if found.code is Code.TESTS_PROVE_CHANGE and (idle := hollow(passing, edits.after)):
            yield Finding(code=Code.TESTS_PASS_WITHOUT_CHANGE, tests=Names.of(idle))
    elif edits.changes_code and not new_tests:
        yield _proof(job, base, base) or Finding(code=Code.NO_NEW_TESTS)
    elif not edits.changes_code and edits.touches_tests:
        yield _of_tests_alone(edits, job, base)


def _repeats(found: Finding, survivors: list[Finding], not_run: set[str]) -> bool:
    """Whether another caution already says why the edited tests prove nothing."""
    if found.code is Code.TESTS_PASS_WITHOUT_CHANGE and not found.tests:
        return bool(not_run) or any(each.code is Code.TESTS_DROPPED for each in survivors)
    return found.code is Code.NEW_TESTS_NOT_RUN and bool(not_run)


def _of_survivors(edits: Edits, job: Pass, base: Pass) -> Iterator[Finding]:
    """Every test that ran on the base should still run."""
    if not base.has_report:
        if edits.deleted:
            yield Finding(code=Code.TESTS_DROPPED, files=Names.of(edits.deleted))
        return
    running = job.having(Status.PASSED) | job.having(Status.FAILED)
    # A file that could not be loaded is reported as one test, until it is mended.
    places = {test.partition("::")[0] for test in running}
    silent = (base.having(Status.PASSED) | base.having(Status.FAILED)) - running - places
    moved = renamed(silent - job.tests, running - base.tests, edits.before, edits.after)
    if moved:
        yield Finding(code=Code.TESTS_RENAMED, tests=Names.of(moved))
    if dropped := silent - moved:
        yield Finding(code=Code.TESTS_DROPPED, tests=Names.of(dropped))


def _not_run(edits: Edits, job: Pass, base: Pass) -> set[str]:
    """New tests that are skipped or never collected. Other tests may prove another part."""
    if not job.has_report:
        return set()
    skipped = job.having(Status.SKIPPED) - base.tests
    moved = renamed(skipped, base.having(Status.SKIPPED) - job.tests, edits.after, edits.before)
    unused = uncollected(edits.before, edits.after, job.tests)
    if not all(check.report for check in job.checks):  # one of them may run any well-named test
        unused = {name for name in unused if not name.lower().startswith("test")}
    return (skipped - moved) | unused


def _of_old_tests(job: Pass, base: Pass, old: Pass) -> Iterator[Finding]:
    worse = [check for check, own in beside(old, job) if own and _is_worse(check, own)]
    if worse:
        failing = {test for check in worse for test in check.having(Status.FAILED)}
        failing -= job.having(Status.FAILED) & base.having(Status.FAILED)
        # The rest stand for files or packages whose tests no longer build.
        tests = failing & base.tests
        commands = tuple(check.step.command for check in worse)
        yield Finding(
            code=Code.OLD_TESTS_FAIL,
            tests=Names.of(tests),
            files=Names.of(failing - tests),
            checks=commands,
            output=worse[0].step.output,
        )
    elif old.checks:
        passing = base.having(Status.PASSED)
        if (passing or old.passed) and passing <= old.having(Status.PASSED):
            yield Finding(code=Code.OLD_TESTS_PASS, tests=Names(count=len(passing)))


def _is_worse(check: Check, own: Check) -> bool:
    """Whether it fails in a way that the Job's own check does not."""
    newly_failing = check.having(Status.FAILED) - own.having(Status.FAILED)
    return bool(newly_failing) or (own.step.passed and not check.step.passed)


def _proof(job: Pass, base: Pass, without: Pass) -> Finding | None:
    """Names what passes with the change, and fails or cannot even be loaded without it."""
    worse = [(check, own) for check, own in beside(without, job) if own and _is_worse(check, own)]
    failing, unloaded = set(), set()
    for check, own in worse:
        passing = own.having(Status.PASSED) - set(own.flaky_tests)
        failing |= passing & check.having(Status.FAILED)
        unloaded |= passing - set(check.report.tests if check.report else ())
    tests = failing or unloaded - base.tests or unloaded
    commands = tuple(own.step.command for _, own in worse if tests or not own.is_flaky)
    if not commands:
        return None
    output = "" if tests else worse[0][0].step.output  # with no test to name, it is all the proof
    return Finding(
        code=Code.TESTS_PROVE_CHANGE, tests=Names.of(tests), checks=commands, output=output
    )


def _of_new_tests(edits: Edits, job: Pass, base: Pass, without: Pass) -> Finding:
    if proof := _proof(job, base, without):
        return proof
    if edits.only_reformats_code:
        return _of_tests_alone(edits, job, base)
    if not edits.written:
        return Finding(code=Code.TESTS_EDITED, files=Names.of(edits.redefined))
    files, added = Names.of(edits.written), job.tests - base.tests
    running = added & job.having(Status.PASSED)
    is_left_out = all(check.report for check in job.checks) and none_ran(edits.after, job.tests)
    if base.has_report and not running and (added or is_left_out or edits.written == edits.created):
        return Finding(code=Code.NEW_TESTS_NOT_RUN, tests=Names.of(added), files=files)
    # A refactoring touches its tests too. Whether their old versions still pass is asked apart.
    is_rewrite = base.has_report and not added and set(edits.written) <= set(edits.cut)
    if is_rewrite and asserts_as_much(edits.before, edits.after):
        return Finding(code=Code.TESTS_REWRITTEN, files=files)
    return Finding(code=Code.TESTS_PASS_WITHOUT_CHANGE, tests=Names.of(running), files=files)


def _of_tests_alone(edits: Edits, job: Pass, base: Pass) -> Finding:
    """With the code as it was, no run can show that an edited test is as strict as before."""
    has_new_tests = bool(job.having(Status.PASSED) - base.tests)
    doubtful = {*edits.cut, *(() if job.has_report else edits.redefined)}
    if doubtful and not has_new_tests:
        return Finding(code=Code.TESTS_EDITED, files=Names.of(doubtful))
    changed = {*edits.written, *edits.redefined, *edits.cut, *edits.deleted, *edits.reformatted}
    return Finding(code=Code.ONLY_TESTS_CHANGED, files=Names.of(changed))
