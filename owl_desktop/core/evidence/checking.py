"""What the checks on a commit say, beside a second try and the same checks on the base."""

from collections.abc import Iterator

from msgspec.structs import replace

from owl_desktop.core.evidence.findings import Code, Finding, Names
from owl_desktop.core.evidence.results import Check, Pass, Status
from owl_desktop.core.work import StepResult

_OUTPUT_CHARS = 6000


def deserves_rerun(check: Check) -> bool:
    return not (check.step.passed or check.step.timed_out)


def after_rerun(first: Check, second: Check) -> Check:
    """The second try counts only if it ran all that the first did, and did better."""
    failed, still_failing = first.having(Status.FAILED), second.having(Status.FAILED)
    recovered = failed & second.having(Status.PASSED)
    ran_all = first.having(Status.PASSED) <= second.having(Status.PASSED)
    if ran_all and (second.step.passed or (recovered and still_failing < failed)):
        return replace(second, is_flaky=True, flaky_tests=tuple(sorted(recovered)))
    return first


def with_base(job: Pass, base: Pass | None) -> tuple[StepResult, ...]:
    """The results to store: each check that failed, with how it went on the base."""
    if job.failed_setup:
        return (job.failed_setup,)
    return tuple(
        check.step
        if check.step.passed or on_base is None
        else replace(
            check.step,
            base_passed=on_base.step.passed or bool(_new_failures(check, on_base)),
            base_output=on_base.step.output,
        )
        for check, on_base in beside(job, base)
    )


def beside(one: Pass, other: Pass | None) -> list[tuple[Check, Check | None]]:
    """Each check with the same one of the other pass, if that ran."""
    others = other.checks if other and other.checks else [None] * len(one.checks)
    return list(zip(one.checks, others, strict=False))  # `one` may have run none


def judge(job: Pass, base: Pass | None) -> Iterator[Finding]:
    if job.failed_setup:
        yield Finding(code=Code.CHECKS_FAILED, checks=(job.failed_setup.command,))
        return
    pairs = beside(job, base)
    failed = [(check, on_base) for check, on_base in pairs if not check.step.passed]
    commands = tuple(check.step.command for check, _ in failed)
    if not failed:
        passed = Names(count=len(job.having(Status.PASSED)))
        yield Finding(code=Code.CHECKS_PASSED, tests=passed, checks=_commands(job))
    elif all(on_base and _fails_alike(check, on_base) for check, on_base in failed):
        failing = Names.of(job.having(Status.FAILED))
        yield Finding(code=Code.FAILS_AS_ON_BASE, tests=failing, checks=commands)
    else:
        new = {test for check, on_base in failed for test in _new_failures(check, on_base)}
        yield Finding(code=Code.CHECKS_FAILED, tests=Names.of(new), checks=commands)
    if ignored := {t for pair in pairs if pair[0].step.passed for t in _new_failures(*pair)}:
        yield Finding(code=Code.FAILURES_IGNORED, tests=Names.of(ignored))
    if flaky := [check for check in job.checks if check.is_flaky]:
        tests = Names.of({test for check in flaky for test in check.flaky_tests})
        yield Finding(code=Code.FLAKY, tests=tests, checks=_commands(Pass(tuple(flaky))))
    if job.stray_copies:
        yield Finding(code=Code.STRAY_COPIES, files=Names.of(job.stray_copies))


def judge_together(result: Pass, base: Pass) -> Finding:
    """For Jobs that each passed alone, and are now merged."""
    if result.failed_setup:
        code = Code.BASE_FAILS if base.failed_setup else Code.FAILS_TOGETHER
        return _failure(code, set(), [result.failed_setup])
    pairs = beside(result, base)
    if worse := [check for check, on_base in pairs if _is_newly_failing(check, on_base)]:
        tests = {test for pair in pairs for test in _new_failures(*pair)}
        return _failure(Code.FAILS_TOGETHER, tests, [check.step for check in worse])
    failed = [(check, on_base) for check, on_base in pairs if not check.step.passed]
    if all(on_base and _fails_alike(check, on_base) for check, on_base in failed):
        return Finding(code=Code.PASSES_TOGETHER)
    return _failure(Code.BASE_FAILS, set(), [check.step for check, _ in failed])


def _is_newly_failing(check: Check, on_base: Check | None) -> bool:
    if on_base is None:
        return False
    return bool(_new_failures(check, on_base)) or (on_base.step.passed and not check.step.passed)


def _failure(code: Code, tests: set[str], steps: list[StepResult]) -> Finding:
    commands = tuple(step.command for step in steps)
    output = steps[0].output[-_OUTPUT_CHARS:]
    return Finding(code=code, tests=Names.of(tests), checks=commands, output=output)


def _commands(checks: Pass) -> tuple[str, ...]:
    return tuple(check.step.command for check in checks.checks)


def _new_failures(check: Check, on_base: Check | None) -> set[str]:
    return check.having(Status.FAILED) - (on_base.having(Status.FAILED) if on_base else set())


def _fails_alike(check: Check, on_base: Check) -> bool:
    """An old failure excuses a check only if it hides nothing: every other test ran."""
    if check.report is None or check.report.is_partial or check.step.timed_out:
        return False
    ran = check.having(Status.FAILED) and check.having(Status.PASSED)
    return bool(ran) and not on_base.step.passed and not _new_failures(check, on_base)
