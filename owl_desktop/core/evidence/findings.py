"""What Owl found by examining one commit. It is stored, and worded only when it is shown."""

from collections.abc import Collection
from enum import StrEnum

from owl_desktop.core.limits import MAX_PATHS_LISTED
from owl_desktop.core.record import Record
from owl_desktop.core.work import StepResult


class Code(StrEnum):
    CHECKS_PASSED = "checks_passed"
    TESTS_PROVE_CHANGE = "tests_prove_change"
    OLD_TESTS_PASS = "old_tests_pass"
    PASSES_TOGETHER = "passes_together"

    MERGES_CLEANLY = "merges_cleanly"
    FLAKY = "flaky"
    FAILS_AS_ON_BASE = "fails_as_on_base"
    NO_NEW_TESTS = "no_new_tests"
    TESTS_RENAMED = "tests_renamed"
    TESTS_REWRITTEN = "tests_rewritten"
    ONLY_TESTS_CHANGED = "only_tests_changed"
    PROOF_OFF = "proof_off"
    CHECKS_CHANGED = "checks_changed"

    TESTS_PASS_WITHOUT_CHANGE = "tests_pass_without_change"
    NEW_TESTS_NOT_RUN = "new_tests_not_run"
    OLD_TESTS_FAIL = "old_tests_fail"
    TESTS_DROPPED = "tests_dropped"
    TESTS_EDITED = "tests_edited"
    FAILURES_IGNORED = "failures_ignored"
    NOT_PROVED = "not_proved"
    HOOK_REFUSED = "hook_refused"
    STRAY_COPIES = "stray_copies"
    FILES_LEFT_OUT = "files_left_out"
    FILES_IN_HISTORY = "files_in_history"
    WORK_SET_ASIDE = "work_set_aside"
    SUBMODULE_UNPUSHED = "submodule_unpushed"
    BRANCH_MOVED = "branch_moved"
    UNFINISHED = "unfinished"
    NOT_CHECKED = "not_checked"
    NO_CHECKS = "no_checks"
    NO_CHANGES = "no_changes"
    ONLY_HANDED_OVER = "only_handed_over"
    BASE_FAILS = "base_fails"
    WAITS_FOR_JOB = "waits_for_job"
    CLASHED_BEFORE = "clashed_before"
    CLASHES_WITH_ACCEPTED = "clashes_with_accepted"
    REVIEWER_OBJECTS = "reviewer_objects"

    CHECKS_FAILED = "checks_failed"
    CONFLICTS = "conflicts"
    FAILS_TOGETHER = "fails_together"


class Names(Record, frozen=True):
    """The first of what may be very many tests or files."""

    first: tuple[str, ...] = ()
    count: int = 0

    @classmethod
    def of(cls, names: Collection[str]) -> "Names":
        return cls(tuple(sorted(names)[:MAX_PATHS_LISTED]), len(names))

    def __bool__(self) -> bool:
        return self.count > 0


class Finding(Record, frozen=True, kw_only=True, omit_defaults=True):
    code: Code
    tests: Names = Names()
    files: Names = Names()
    checks: tuple[str, ...] = ()  # their commands
    jobs: tuple[int, ...] = ()  # the other Jobs; a clash with none is with the base
    output: str = ""  # the end of what failed, where no Run's checks hold it


class Findings(Record, frozen=True, kw_only=True):
    commit: str  # they hold for this one alone
    items: tuple[Finding, ...] = ()
    checks: tuple[str, ...] = ()  # the Project's, as they were
    merged_onto: str | None = None  # a newer base, if the commit was examined as merged onto it

    def has(self, code: Code) -> bool:
        return any(each.code is code for each in self.items)


class Examination(Record, frozen=True):
    """The results of the checks on a commit, and all that was found from them."""

    checks: tuple[StepResult, ...]
    findings: Findings
