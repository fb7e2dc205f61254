"""Turns what each runner reported into one Report, with ids that every checkout shares."""

import hashlib
import os
import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from owl_desktop.core.evidence.results import Report, Status
from owl_desktop.core.limits import MAX_REPORT_BYTES, MAX_REPORTED_TESTS, MAX_TEST_ID_CHARS

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


class Outcome(NamedTuple):
    parts: tuple[str, ...]  # of the id
    status: Status


class Invocation(NamedTuple):
    """What one start of a runner reported."""

    outcomes: list[Outcome]
    is_partial: bool = False


def read_limited(file: Path) -> bytes:
    if not file.is_file() or file.stat().st_size > MAX_REPORT_BYTES:
        raise ValueError(f"{file} is not a file of at most {MAX_REPORT_BYTES} bytes")
    return file.read_bytes()


def from_top(file: str | Path, checkout: Path) -> str:
    """The path from the top of the checkout, or only the name of a file that is elsewhere."""
    for path in (Path(os.path.normpath(file)), Path(os.path.realpath(file))):
        if path.is_relative_to(checkout):
            return path.relative_to(checkout).as_posix()
    return Path(file).name


def combine(invocations: Iterable[Invocation], checkout: Path) -> Report | None:
    tests: dict[str, Status] = {}
    is_partial = False
    for invocation in invocations:
        is_partial |= invocation.is_partial
        seen = Counter[str]()
        for parts, status in invocation.outcomes:
            test = _id(parts, checkout)
            seen[test] += 1
            if seen[test] > 1:
                test += f" #{seen[test]}"
            if test not in tests and len(tests) >= MAX_REPORTED_TESTS:
                return Report(tests, is_partial=True)
            # Some runners call a test skipped when a filter only leaves it to another invocation.
            if status is not Status.SKIPPED or test not in tests:
                tests[test] = status
    return Report(tests, is_partial) if tests else None


def _id(parts: tuple[str, ...], checkout: Path) -> str:
    # A test's parameters are often paths.
    test = "::".join(parts).replace(f"{checkout}{os.sep}", "").replace(str(checkout), ".")
    test = _CONTROL.sub(lambda found: repr(found[0])[1:-1], test)
    if len(test) <= MAX_TEST_ID_CHARS:
        return test
    digest = hashlib.sha256(test.encode()).hexdigest()[:12]
    return f"{test[: MAX_TEST_ID_CHARS - len(digest) - 1]}…{digest}"
