import sys
from pathlib import Path

import pytest

from owl_desktop import __version__

_FOLDERS = {"linux": "linux", "darwin": "macos", "win32": "windows"}
collect_ignore = [folder for platform, folder in _FOLDERS.items() if platform != sys.platform]


@pytest.fixture(scope="session")
def checkout():
    return Path(__file__).parents[2]


@pytest.fixture(scope="session")
def built(checkout):
    """Finds this version's installer by the end of its name."""

    def find(ending):
        found = list((checkout / "dist").glob(f"owl-desktop?{__version__}*{ending}"))
        assert len(found) == 1, f"./dev package should have built one {ending}, not {found}"
        return found[0]

    return find
