"""Reads the JUnit XML reports that a check writes."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path
from xml.etree.ElementTree import ParseError

from defusedxml import ElementTree
from junitparser import Attr, TestCase

from owl_desktop.core.evidence.results import Status
from owl_desktop.core.limits import MAX_REPORTED_TESTS
from owl_desktop.runs.evidence.runners.outcomes import Invocation, Outcome, read_limited

_log = logging.getLogger(__name__)
_UNREADABLE = (OSError, ValueError, ParseError, LookupError)  # the last is an unknown encoding


class _Case(TestCase):
    file = Attr("file")
    status = Attr("status")  # GoogleTest and CTest mark a disabled test only here


class JUnitReports:
    """The reports that are written after this object is made."""

    def __init__(self, checkout: Path, start: Path, globs: Sequence[str]) -> None:
        self._checkout = checkout
        self._start = start
        self._globs = globs
        self._before = self._stamps()

    def read(self) -> Invocation:
        outcomes: list[Outcome] = []
        is_partial = False
        for file, stamp in sorted(self._stamps().items()):
            if len(outcomes) > MAX_REPORTED_TESTS:
                return Invocation(outcomes, is_partial=True)
            if stamp == self._before.get(file):
                continue
            try:
                outcomes += list(_outcomes(read_limited(file)))
            except _UNREADABLE as error:
                _log.warning("Could not read the JUnit report %s: %s", file, error)
                is_partial = True
        return Invocation(outcomes, is_partial)

    def _stamps(self) -> dict[Path, tuple[int, int, int]]:
        stamps = {}
        for glob in self._globs:
            try:
                for found in self._start.glob(glob):
                    if found.is_file() and (file := found.resolve()).is_relative_to(self._checkout):
                        stat = file.stat()
                        stamps[file] = (stat.st_mtime_ns, stat.st_ctime_ns, stat.st_size)
            except (OSError, ValueError, NotImplementedError) as error:
                _log.warning("Could not look for the JUnit reports %s: %s", glob, error)
        return stamps


def _outcomes(content: bytes) -> Iterator[Outcome]:
    root = ElementTree.fromstring(content)
    if root.tag not in ("testsuites", "testsuite"):
        raise ValueError("it holds no test suite")
    # Node.js puts the tests that are in no suite directly under <testsuites>.
    for suite in (*root.iter("testsuites"), *root.iter("testsuite")):
        for element in suite.findall("testcase"):
            case = _Case.fromelem(element)  # type: ignore[no-untyped-call]
            parts = (case.file, case.classname or suite.get("name"), case.name or "(unnamed)")
            yield Outcome(tuple(filter(None, parts)), _status(case))


def _status(case: _Case) -> Status:
    if case.is_failure or case.is_error:
        return Status.FAILED
    if case.is_skipped or case.status in ("notrun", "disabled", "skipped"):
        return Status.SKIPPED
    return Status.PASSED
