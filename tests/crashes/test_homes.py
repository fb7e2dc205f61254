"""Owl's folder: closed to others, oddly named, unusable, gone, or on a full disk."""

import json
import logging
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from owl_desktop.control.app import GetStatus
from owl_desktop.core.errors import OwlError
from owl_desktop.core.limits import MIB
from owl_desktop.service.client import Client
from owl_desktop.service.logs import logging_to
from owl_desktop.system import channel
from owl_desktop.system.paths import Paths
from tests.crashes.site import Site
from tests.support.desktop import Desktop
from tests.support.owl_process import Owl

NOBODY = 65534
_AS_NOBODY = f"""
import json, os, socket, sys

def can_open(path):
    try:
        if path == sys.argv[1]:
            socket.socket(socket.AF_UNIX).connect(path)
        else:
            os.close(os.open(path, os.O_RDONLY))
    except PermissionError:
        return False
    return True

os.setgroups([])
os.setgid({NOBODY})
os.setuid({NOBODY})
print(json.dumps(list(filter(can_open, sys.argv[1:]))))
"""


def can_become_another_user():
    """Not so for an ordinary user, whom `./dev` makes the only one of a namespace."""
    return os.getuid() == 0 and int(Path("/proc/self/uid_map").read_text().split()[2]) > NOBODY


@pytest.fixture
def public_folder():
    """As open as a careless user's home, with a umask that hides nothing."""
    umask = os.umask(0)
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o755)
        yield Path(name)
    os.umask(umask)


@pytest.mark.parametrize("name", ["owl", "née 'a' $long name " * 9], ids=["plain", "long and odd"])
def test_a_home_works_and_another_user_can_open_nothing_of_it(tmp_path, public_folder, name):
    (home := public_folder / name).mkdir(mode=0o777)
    (notice := public_folder / "notice").touch()
    with Site(tmp_path, home=home) as owl:
        owl.start_app("--headless")
        owl.start_working(job_id := owl.add())
        owl.wait_for(job_id, "review")
        address = Path(channel.address(owl.paths))
        assert [each.stat().st_mode & 0o077 for each in (home, address, address.parent)] == [0] * 3
        if can_become_another_user():
            argv = [sys.executable, "-c", _AS_NOBODY, address, notice, home, *home.rglob("*")]
            assert json.loads(subprocess.check_output(argv)) == [str(notice)]


@pytest.mark.parametrize(
    ("name", "complaint"),
    [
        ("file", "File exists"),
        ("file/below", "Not a directory"),
        ("x" * 300, "File name too long"),
        ("\udcff", "not valid UTF-8"),
    ],
    ids=["a file", "below a file", "too long", "not text"],
)
def test_a_home_that_cannot_be_used_is_explained(tmp_path, name, complaint):
    (tmp_path / "file").touch()
    with pytest.raises(OwlError, match=complaint):
        Client(Paths.under(tmp_path / name)).send(GetStatus())


# With the whole home go the settings, so the next safety pass takes its usual 30 s.
@pytest.mark.parametrize("name", ["owl.db", "owl.lock", pytest.param(".", marks=pytest.mark.slow)])
def test_an_app_whose_files_are_deleted_says_so_and_quits(site, offspring, capfd, name):
    site.configure(safety_pass="1s")
    offspring.begin()
    site.start_app("--headless")
    site.start_working(site.add("hold"))
    shutil.move((site.paths.data / name).resolve(), site.notes / "trash")
    assert site.app.wait(60) == 1
    assert "was deleted or replaced while Owl ran" in capfd.readouterr().err
    assert offspring.alive() == []


def test_an_app_without_a_terminal_shows_why_it_cannot_open(tmp_path):
    (tmp_path / "owl.db").write_text("Not a database")
    with Desktop(tray=False, keyring=False) as desktop, Owl(tmp_path, desktop.env) as owl:
        owl.app = owl.spawn(stderr=subprocess.PIPE)
        desktop.focus(desktop.window("Owl cannot open"))
        desktop.press("Return")
        assert "owl.db is damaged" in owl.app.communicate(timeout=60)[1]
        assert owl.app.returncode == 1
        assert "owl.db is damaged" in owl.log


@pytest.mark.parametrize("scene", ["filling_during_a_run", "full_at_the_start", "read_only"])
def test_a_small_disk(tmp_path, scene):
    argv = [sys.executable, "-m", "tests.crashes.small_disk", scene, tmp_path]
    subprocess.run(["unshare", "--mount", *argv], cwd=Path(__file__).parents[2], check=True)


def test_the_log_is_rotated_and_keeps_its_end(tmp_path):
    (paths := Paths.under(tmp_path)).create()
    with logging_to(paths):
        for number in range(30):
            logging.getLogger("owl_desktop.any").info("%s %d", "x" * MIB, number)
    logs = sorted(paths.logs.iterdir())
    assert [log.name for log in logs] == ["owl.log", "owl.log.1", "owl.log.2", "owl.log.3"]
    assert max(log.stat().st_size for log in logs) <= 5 * MIB
    assert logs[0].read_text().endswith(" 29\n")
