"""The sample Project's check."""

import sys
import unittest
from pathlib import Path


def run_sample_tests() -> bool:
    """Runs the tests of the current folder, and says whether they passed."""
    sys.dont_write_bytecode = True
    sys.path.insert(0, str(Path.cwd()))
    suite = unittest.defaultTestLoader.discover("tests")
    result = unittest.TextTestRunner(sys.stdout, verbosity=2).run(suite)
    return result.wasSuccessful() and result.testsRun > 0
