"""Newer desktop programs than Debian 12 has, in a Debian root of their own. They need root."""

import os
import signal
import subprocess
from contextlib import contextmanager
from pathlib import Path

from tests.support.debian_root import DebianRoot

_ROOT = DebianRoot(Path(__file__).parents[2] / ".tools" / "wayland" / "debian-13")
_PACKAGES = ("sway", "kwin-wayland", "mpv", "xfce4-power-manager", "xfce4-screensaver")


def command(argv, env, *folders):
    """The arguments that run a program there. It shares these folders, and the test's network."""
    env = {name: value for name, value in env.items() if name != "PATH"}
    shared = {folder: folder for folder in folders}
    return _ROOT.command(*argv, env=env, shared=shared, network=True)


@contextmanager
def running(argv, env, *folders):
    with subprocess.Popen(command(argv, env, *folders), start_new_session=True) as process:
        try:
            yield process
        finally:
            os.killpg(process.pid, signal.SIGKILL)


if __name__ == "__main__":
    _ROOT.create("trixie")
    _ROOT.run("apt-get", "install", "-qy", "--no-install-recommends", *_PACKAGES, network=True)
    (_ROOT.folder / "dev" / "shm").chmod(0o1777)
