import os
import tempfile
from pathlib import Path

import pytest

from owl_desktop.core.errors import OwlError
from owl_desktop.system.channel import address
from owl_desktop.system.paths import Paths


@pytest.fixture
def short_home():
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        yield Path(folder)


@pytest.mark.parametrize("name", [".", "long" * 40])
def test_the_socket_is_in_a_folder_closed_to_others(short_home, name):
    short_home.chmod(0o755)
    folder = Path(address(Paths.under(short_home / name))).parent.stat()
    assert (folder.st_uid, folder.st_mode & 0o777) == (os.getuid(), 0o700)


def test_another_users_folder_is_refused(monkeypatch, short_home):
    someone_else = os.getuid() + 1
    monkeypatch.setattr(os, "getuid", lambda: someone_else)
    with pytest.raises(OwlError, match="not a folder of yours"):
        address(Paths.under(short_home))
