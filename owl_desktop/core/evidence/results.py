"""What one pass of the checks gave, test by test."""

from enum import StrEnum

from owl_desktop.core.record import Record
from owl_desktop.core.work import StepResult


class Status(StrEnum):
    PASSED = "passed"
    FAILED = "failed"  # also a file or package of tests that could not be loaded
    SKIPPED = "skipped"  # also a test that is expected to fail


class Report(Record, frozen=True):
    """What the test runners of one check reported."""

    tests: dict[str, Status]  # by an id that is the same in every checkout
    is_partial: bool = False  # a runner stopped before it had run every test

    def having(self, status: Status) -> set[str]:
        return {test for test, its in self.tests.items() if its is status}


class Check(Record, frozen=True):
    step: StepResult
    report: Report | None = None  # None if no runner reported
    is_flaky: bool = False  # something failed, and passed when it was run once more
    flaky_tests: tuple[str, ...] = ()

    def having(self, status: Status) -> set[str]:
        return self.report.having(status) if self.report else set()


class Pass(Record, frozen=True):
    """Every check of a Project, on one tree."""

    checks: tuple[Check, ...] = ()
    failed_setup: StepResult | None = None  # then no check ran
    stray_copies: tuple[str, ...] = ()  # copied files that lead back into the user's checkout

    @property
    def passed(self) -> bool:
        return not self.failed_setup and all(check.step.passed for check in self.checks)

    @property
    def has_report(self) -> bool:
        return any(check.report for check in self.checks)

    @property
    def tests(self) -> set[str]:
        return {test for check in self.checks if check.report for test in check.report.tests}

    def having(self, status: Status) -> set[str]:
        return {test for check in self.checks for test in check.having(status)}
