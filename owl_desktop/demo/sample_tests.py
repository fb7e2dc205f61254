"""The sample Project's check."""

import sys
import unittest
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

REPORT = "report.xml"


def run_sample_tests() -> bool:
    """Runs the tests of the current folder, and says whether they passed."""
    sys.dont_write_bytecode = True
    sys.path.insert(0, str(Path.cwd()))
    suite = unittest.defaultTestLoader.discover("tests")
    names = list(_names_in(suite))  # a suite forgets its tests as it runs them
    result = unittest.TextTestRunner(sys.stdout, verbosity=2).run(suite)
    _write_report(names, result)
    return result.wasSuccessful() and result.testsRun > 0


def _names_in(suite: unittest.TestSuite) -> Iterator[str]:
    for each in suite:
        yield from _names_in(each) if isinstance(each, unittest.TestSuite) else [each.id()]


def _write_report(names: list[str], result: unittest.TestResult) -> None:
    """As JUnit XML, which unittest cannot write, so that Owl knows each test's result."""
    outcomes = {test.id(): "skipped" for test, _ in result.skipped + result.expectedFailures}
    outcomes |= {test.id(): "failure" for test, _ in result.failures + result.errors}
    suite = ElementTree.Element("testsuite")
    for name in names:
        group, _, test = name.rpartition(".")
        case = ElementTree.SubElement(suite, "testcase", classname=group, name=test)
        if name in outcomes:
            ElementTree.SubElement(case, outcomes[name])
    ElementTree.ElementTree(suite).write(REPORT, encoding="utf-8")
