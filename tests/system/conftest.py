import sys

import pytest

from owl_desktop.system.processes import Warden

# The macOS tests replace the system's libraries, so they run on Linux too.
collect_ignore = {
    "linux": ["windows"],
    "darwin": ["windows", "linux"],
    "win32": ["linux", "macos", "test_editors.py"],  # whose editors are POSIX scripts
}[sys.platform]


@pytest.fixture
def warden():
    with Warden() as warden:
        yield warden
